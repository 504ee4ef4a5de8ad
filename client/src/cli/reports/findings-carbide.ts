import path from 'node:path';
import { printable } from '../../../../common/terminal';
import type { Location } from '../../../../server/src/project/finding';
import { placeOf, type Results } from './findings';
import { mapPath, type PathMap } from './path-map';

/** The form that Carbide and Visual Studio turn into links. */
export function carbideReport({ findings }: Results, paths: PathMap): string {
  const line = (location: Location, level: string, message: string): string => {
    const place = placeOf(location, paths);
    const file = mapPath(paths, location.file.path) ?? path.normalize(place.file);
    return `${printable(`${file}(${place.line}) : ${level}: ${message}`)}\n`;
  };
  return findings
    .flatMap((finding) => [
      line(finding, finding.severity === 'error' ? 'error' : 'warning', `${finding.message} [${finding.rule}]`),
      ...finding.related.map((step) => line(step, 'note', step.message)),
    ])
    .join('');
}
