import { spawnSync, type SpawnSyncOptions } from 'node:child_process';
import { installedPath } from '../../common/installation';
import './environment';

export const cliPath = installedPath('dist', 'cli.js');

/** Runs the built command, as a user would. */
export function landingpad(args: string[], options: SpawnSyncOptions = {}) {
  return spawnSync(process.execPath, [cliPath, ...args], { maxBuffer: 1 << 28, ...options, encoding: 'utf8' });
}
