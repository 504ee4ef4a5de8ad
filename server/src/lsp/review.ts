// What a person is shown of a rename for review.
import type { ChangeAnnotation } from 'vscode-languageserver/node';
import { counted } from '../../../common/counted';
import { withQuotes } from '../../../common/plain-text';
import type { Fix } from '../diagnostics/diagnostic';

const MAX_NAMED = 8;

export interface LeftAlone {
  /** A summary for a message, which has room for only a few places. */
  readonly summary: string;
  /** Each as `file:line:column`, for the log. */
  readonly places: readonly string[];
}

/**
 * Returns undefined unless the fix is a rename for review. Any other fix is safe, or is in plain sight once it is made.
 */
export function previewOf(
  fix: Fix,
  onDisk: readonly string[],
  nameOf: (file: string) => string,
): ChangeAnnotation | undefined {
  if (fix.doubt === undefined || !fix.leftAlone) return undefined;
  const remarks = [
    `Review it: ${fix.doubt}.`,
    describeLeftAlone(fix, nameOf)?.summary,
    onDisk.length > 0 ? `Applying it also changes ${listed(onDisk.map(nameOf))} on disk.` : undefined,
  ];
  return {
    label: withQuotes(fix.title),
    description: withQuotes(remarks.filter((remark) => remark !== undefined).join(' ')),
    needsConfirmation: true,
  };
}

export function describeLeftAlone({ leftAlone = [] }: Fix, nameOf: (file: string) => string): LeftAlone | undefined {
  if (leftAlone.length === 0) return undefined;
  const lines = leftAlone.map(({ file, line }) => `${nameOf(file)}:${line + 1}`);
  return {
    summary: `The old name stays in ${counted(lines.length, 'place')}: ${listed(lines)}.`,
    places: leftAlone.map(({ file, line, character }) => `${file}:${line + 1}:${character + 1}`),
  };
}

export function listed(names: readonly string[]): string {
  const rest = names.length - MAX_NAMED;
  return names.slice(0, MAX_NAMED).join(', ') + (rest > 0 ? ` and ${rest} more` : '');
}
