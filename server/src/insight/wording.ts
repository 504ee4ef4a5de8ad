// The phrases that hovers, lenses and the hierarchy share.
import type { Site } from '../flow/graph/graph';
import type { Pushed } from '../flow/interpret/observations';
import type { Project } from '../program/project';
import type { Landing } from './failures';
import type { Codes } from './leave-codes';

const MAX_CODES = 6;

export function describeCodes({ known, hasOthers }: Codes): string {
  const shown = known.slice(0, MAX_CODES).join(', ');
  return known.length === 0 ? '' : hasOthers || known.length > MAX_CODES ? `${shown} and other codes` : shown;
}

export function labelOf({ label }: Site): string {
  return /^Leave(IfError|IfNull|NoMemory)?$/.test(label) ? `User::${label}` : label;
}

export function itemName({ name, site }: Pushed): string {
  return name ?? `${site.label}()`;
}

export function describeLanding(project: Project, { kind, file, site, caller, isDoubtful }: Landing): string {
  switch (kind) {
    case 'trap':
      return `${site.label} in ${caller}`;
    case 'catch': {
      const written = site.isInMacro ? site.label : project.files.get(file)?.text.slice(site.span.start, site.span.end);
      return `${written?.replace(/\s+/g, ' ') ?? 'catch'} in ${caller}${isDoubtful ? ', if it matches' : ''}`;
    }
    case 'noexcept':
      return `std::terminate, at the noexcept border of ${site.label === 'lambda' ? 'a lambda in ' : ''}${caller}`;
    case 'thread':
      return `the end of the program, at a thread's entry in ${caller}`;
    case 'main':
      return `the end of the program, in ${caller}`;
    case 'unseen':
      return `whatever calls ${site.label === 'lambda' ? 'a lambda in ' : ''}${caller}, which is not in the project`;
  }
}
