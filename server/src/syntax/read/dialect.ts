import { looksLike } from '../../platform/guesses';
import type { Token } from '../tokens';

const OWN_WORDS = new Set([
  'CleanupStack',
  'TRAPD',
  'TRAP_IGNORE',
  'ELeave',
  'TDesC',
  'TDesC8',
  'HBufC',
  'E32Main',
  'KErrNone',
]);
const USER_FUNCTIONS = /^(Leave\w*|Panic|Invariant|After|Alloc\w*|Free|Exit|WaitForRequest|RequestComplete)$/;

/** Other code may have a template parameter `TInt`, a class `User` or a constant `TRAP`, so those need their context. */
export function looksSymbian(tokens: readonly Token[], includes: readonly string[]): boolean {
  const text = (index: number): string => tokens[index]?.text ?? '';
  const declaresTInt = tokens.some(
    (token, index) => token.text === 'TInt' && /^(typename|class)$/.test(text(index - 1)),
  );
  return (
    includes.some((name) => looksLike.symbianHeader(name)) ||
    tokens.some(({ kind, text: word }, index) => {
      if (kind !== 'word') return false;
      if (word === 'TInt') return !declaresTInt;
      if (word === 'TRAP') return text(index + 1) === '(' && text(index + 3) === ',';
      return (
        OWN_WORDS.has(word) || (word === 'User' && text(index + 1) === '::' && USER_FUNCTIONS.test(text(index + 2)))
      );
    })
  );
}
