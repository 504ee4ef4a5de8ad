import { describeErrorCode, errorCode, errorMeaning } from '../../../common/error-codes';
import { PANICS } from '../../../common/panics';
import type { SourceFile } from '../semantics/source-file';
import { touches } from './locate';
import { passage, type Hover } from './passages';

/** Matches an error's name, a number that stands for an error, or a panic as a log or `User::Panic` spells it. */
const CONSTANT =
  /\bKErr\w+|(?<=(?:Leave|LeaveIfError|\berr\w* *[=!]=) *\(? *)-\d+|\b(E32USER-CBase|KERN-EXEC|USER)\b["):, ]+(\d+)/gi;

export function explainConstant(file: SourceFile, offset: number): Hover | undefined {
  const { line, character } = file.positionAt(offset);
  const match = [...file.lineText(line).matchAll(CONSTANT)].find(({ index, 0: { length } }) =>
    touches({ start: index, end: index + length }, character),
  );
  if (!match) return undefined;
  const [text, category, reason] = match;
  const start = file.lineStart(line) + match.index;
  const say = (...sentences: string[]): Hover => ({
    span: { start, end: start + text.length },
    passages: [passage(sentences.join(' '), [])],
  });

  const panic = PANICS.find(
    (known) => known.category.toLowerCase() === category?.toLowerCase() && known.reason === Number(reason),
  );
  if (panic) return say(`Panic ${panic.category} ${panic.reason}:`, panic.meaning, panic.remedy);
  const code = text.startsWith('-') ? Number(text) : errorCode(text);
  const meaning = code === undefined ? undefined : errorMeaning(code);
  return code === undefined || !meaning ? undefined : say(`${describeErrorCode(code)}:`, meaning);
}
