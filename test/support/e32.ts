import { readdirSync } from 'node:fs';
import path from 'node:path';
import { installedPath } from '../../common/installation';
import { e32Flags } from '../debug-adapter/e32/suite';
import { compile } from './recording';

export const engineFolder = installedPath('examples', 'engine');

/** Builds a program on the e32 runtime, once for each command line. */
export function compileE32([source, ...otherSources]: string[], [compiler, ...options] = ['g++', '-g']) {
  return compile(source, [compiler, ...options, ...otherSources, ...e32Flags({ CXX: 'g++' })]);
}

export function sourcesIn(folder: string) {
  return readdirSync(folder).flatMap((name) => (name.endsWith('.cpp') ? path.join(folder, name) : []));
}
