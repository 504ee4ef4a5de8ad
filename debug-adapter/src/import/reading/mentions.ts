/** Tells the words of a person from those of a program. A report names its crash in both, and may hold several logs. */
import type { Voice } from './events';

const markdownHeading = /^#{1,6} (?! )|^(?:title|subject):/i;

export const isTitle = (text: string): boolean => markdownHeading.test(text);

/** A title or a sentence has words of its own around what a rule has matched, or puts that in quotation marks. */
export function voiceOf({ input, index }: RegExpExecArray, isFirstLine: boolean): Voice {
  if (isTitle(input)) return isFirstLine ? 'title' : 'sentence';
  const before = input.slice(Math.max(index - 200, 0), index);
  const after = /instance of '[^']{1,500}'(.*)/.exec(input)?.[1] ?? '';
  const isQuoted = /["“`]$|\b[a-z]+ [a-z]+[:,]? $/i.test(before) || /^["”`]|^,? [a-z]+ [a-z]/.test(after);
  return isQuoted ? 'sentence' : 'log';
}

/** Two crashes of one program are printed alike, apart from times and other numbers. An echo has words of its own. */
export const leadOf = ({ input, index }: RegExpExecArray): string =>
  index === 0 ? '' : input.slice(Math.max(index - 200, 0), index).replace(/0x[\da-f]+|[^a-z>]/gi, '');

/** Programs print sentences too, but not about the writer, and they do not point from one log to another. */
const personalWord =
  /(?:^|\s)(?:I|I'(?:m|ve)|[Mm]y|me|[Hh]ere(?:'s)?|[Aa]nother|[Aa]gain|[Ss]ometimes|[Ll]ater)[\s,:.]/;
const runOfWords = /^(?:[A-Za-z][a-z']*,? ){2}[A-Za-z]/;

/** Whether the line parts one excerpt from the next: a fence, a heading of Markdown, or a person's sentence. */
export function isBreak(text: string): boolean {
  return (
    text.startsWith('```') || /^#{2,6} [A-Z][a-z]/.test(text) || (runOfWords.test(text) && personalWord.test(text))
  );
}
