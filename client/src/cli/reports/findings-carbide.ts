import path from 'node:path';
import { printable } from '../../../../common/terminal';
import type { Location, Results } from '../../../../server/src';
import { relative } from '../../../../common/folders';
import { rangeOf } from './findings';
import { mapPath, type PathMap } from './path-map';

/** The form that Carbide and Visual Studio turn into links. */
export function carbideReport({ findings, unreadable }: Results, paths: PathMap): string {
  const entry = (file: string, line: number, level: string, message: string): string =>
    `${printable(`${mapPath(paths, file) ?? path.normalize(relative(file))}(${line}) : ${level}: ${message}`)}\n`;
  const at = (location: Location, level: string, message: string): string =>
    entry(location.file.path, rangeOf(location).line, level, message);
  return [
    ...unreadable.map(({ file, reason }) => entry(file, 1, 'error', `Not checked: ${reason}.`)),
    ...findings.flatMap((finding) => [
      at(finding, finding.severity === 'error' ? 'error' : 'warning', `${finding.message} [${finding.rule}]`),
      ...finding.related.map((step) => at(step, 'note', step.message)),
    ]),
  ].join('');
}
