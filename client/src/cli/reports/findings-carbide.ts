import path from 'node:path';
import { printable } from '../../../../common/terminal';
import type { Location } from '../../../../server/src/project/finding';
import { placeOf, type Results } from './findings';

/** The form that Carbide and Visual Studio turn into links. */
export function carbideReport({ findings }: Results): string {
  const line = (location: Location, level: string, message: string): string => {
    const place = placeOf(location);
    return `${printable(`${path.normalize(place.file)}(${place.line}) : ${level}: ${message}`)}\n`;
  };
  return findings
    .flatMap((finding) => [
      line(finding, finding.severity === 'error' ? 'error' : 'warning', `${finding.message} [${finding.rule}]`),
      ...finding.related.map((step) => line(step, 'note', step.message)),
    ])
    .join('');
}
