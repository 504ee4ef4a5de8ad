/** What the name of a function shows by itself, whichever printer gave it. */
import type { Frame } from '../../trace/model';
import { roleOf } from '../../trace/runtime-functions';

/** An operator's sign and an arrow are no brackets. */
const bracket = /operator ?(?:<=>|[<>]{1,2}=?|->)|->|[<>()[\]]/g;

/** How many more brackets the text opens than it closes. */
export function openBrackets(text: string): number {
  let depth = 0;
  for (const token of text.match(bracket) ?? []) {
    if (token.length === 1) depth += '<(['.includes(token) ? 1 : -1;
  }
  return depth;
}

/** Whether `next` carries on a name that was wrapped inside its brackets. Prose may follow one that was cut instead. */
export function continuesName(text: string, next: string): boolean {
  const isCode = /::|\w[*&]|[,>]$|^[^\s`]+$|^(?:const|unsigned)\b/.test(next) || openBrackets(next) < 0;
  return isCode && /\w|[)>\]]/.test(next) && !/^\((?:gdb|lldb)\)/.test(next) && openBrackets(text) > 0;
}

/** Some linkers put an underscore before every name. One printer leaves it on, and another takes off one too many. */
function asDeclared(name: string, frame: Frame): string {
  if (name.startsWith('__Z')) return name.slice(1);
  if (name.startsWith('_Z') || roleOf({ function: name })) return name;
  return [name.slice(1), `_${name}`].find((other) => roleOf({ ...frame, function: other })) ?? name;
}

const longestName = 2000;

/** Nearly every name is plain, or ends with its parameters, and those need no closer look. */
const mayBeCut = (name: string): boolean => !/(?:\)(?: const)?|…)$/.test(name.slice(-7)) && /[<([]/.test(name);

/** A name that was plainly cut short ends in "…", wherever in the log it stands. */
export function tidyName(printed: string, frame: Frame): string {
  const name = printed.startsWith('_') ? asDeclared(printed, frame) : printed;
  if (name.endsWith(':')) return `${name}…`;
  const isCut = mayBeCut(name) && openBrackets(name) > 0;
  if (!isCut) return name;
  // The cut may have come after the name, in the brackets of a place or a module.
  const [, whole] = /^(.*\S)\s+(?:\((?!anon|[*&])[^()]*|\[[^[\]]*)$/.exec(name.slice(-longestName)) ?? [];
  const isWhole =
    whole !== undefined && whole !== 'decltype' && name.length <= longestName && openBrackets(whole) === 0;
  return isWhole ? whole.replace(/\+0x[\da-f]+$| \+ \d+$/, '') : `${name.replace(/\.{3}$/, '')}…`;
}

/** Nothing calls these, so a list of frames with no numbers ends at them. */
export const isOutermost = (frame: Frame): boolean =>
  /^(_start|_?_?clone3?|thread_start|_{0,2}RtlUserThreadStart)\b/.test(frame.function ?? '');

/** Every stack of a thread has one of these at or near its outer end. */
export const isEntryPoint = (frame: Frame): boolean =>
  isOutermost(frame) ||
  /^(__libc_start_(call_)?main|start_thread|BaseThreadInitThunk|main\b(?!:))/.test(frame.function ?? '');
