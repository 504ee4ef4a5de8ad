/** Says what a panic means, and which entries of the cleanup stack brought it about. */
import { findPanic } from '../../../../common/panics';
import type { CleanupEntry, Unwind } from '../../trace/model';
import { describeEntry, entriesOf } from './cleanup-stack';
import { explainFault } from './stacks';
import { explainTermination } from './terminations';

export interface Remark {
  /** One or two words. */
  topic: string;
  /** A whole sentence. */
  text: string;
  /** What to show under the topic as a heading, if that is less than the whole sentence. */
  detail?: string;
}

function about(topic: string, entry: CleanupEntry | undefined): Remark[] {
  if (!entry) return [];
  const detail = `${describeEntry(entry)}.`;
  return [{ topic, text: `${topic}: ${detail}`, detail }];
}

function entriesInvolved(panic: string, { cleanupStack, suspect }: Unwind): Remark[] {
  const entries = entriesOf(cleanupStack);
  const trapIndex = entries.findIndex(({ kind }) => kind === 'trap');
  const level = trapIndex < 0 ? entries : entries.slice(0, trapIndex);
  switch (panic) {
    case 'E32USER-CBase 63':
      return [...about('In the way', entries[trapIndex]), ...about('Beyond it', entries[trapIndex + 1])];
    case 'E32USER-CBase 64':
      return level.flatMap((item) => about('Left to pop', item));
    case 'E32USER-CBase 71':
      return level.flatMap((item) => about('Still pushed', item));
    case 'E32USER-CBase 90':
      return [...about('On top', entries[0]), ...about('Named', suspect)];
    default:
      return about('The item', suspect);
  }
}

/** Gives nothing for an unwind that is not a known panic. */
export function explainPanic(unwind: Unwind): Remark[] {
  const { kind, type, code } = unwind.route;
  const panic = kind === 'panic' && type !== undefined && code !== undefined ? findPanic(type, code) : undefined;
  if (!panic) return [];
  return [
    { topic: 'Meaning', text: panic.meaning },
    ...entriesInvolved(`${panic.category} ${panic.reason}`, unwind),
    { topic: 'Remedy', text: panic.remedy },
  ];
}

function explainOrigin({ route, origin }: Unwind): Remark[] {
  const isUnknown = route.kind === 'rethrow' && origin === undefined && !route.related && !route.fromCrashLog;
  const detail = 'unknown: the trace holds neither its first throw nor the place where it was made.';
  // A bare `throw;` with nothing to rethrow takes no steps.
  return isUnknown && route.steps.length > 0 ? [{ topic: 'Origin', text: `Its origin is ${detail}`, detail }] : [];
}

export function explain(unwind: Unwind): Remark[] {
  const notes = (unwind.route.notes ?? []).map((text) => ({ topic: 'Note', text }));
  const cause = explainFault(unwind) ?? explainTermination(unwind.route);
  const causes = cause === undefined ? [] : [{ topic: 'Cause', text: cause }];
  return [...explainPanic(unwind), ...causes, ...explainOrigin(unwind), ...notes];
}
