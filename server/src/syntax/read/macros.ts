import { looksLike } from '../../platform/guesses';
import { integerValue } from '../lower/constants';
import { lowerDeclarations } from '../lower/declarations';
import { mask } from '../mask/mask';
import type { Macro } from '../model';
import type { Parse } from '../parse/parser';
import type { MacroText } from '../preprocess';
import { scan } from '../tokens';

/** Reads a macro's text as the body of a function. */
export function lowerMacro(parse: Parse, { name, parameters, tokens, builds }: MacroText): Macro {
  if (tokens.length === 0) return { name, parameters, builds, body: [] };
  const doesSomething = tokens.some(({ text }) => /^(\(|;|=|return|delete|new|goto|break|continue)$/.test(text));
  const [first, second] = tokens;
  if (!parameters && first?.kind === 'number' && !second) return { name, builds, value: integerValue(first.text) };
  if (!parameters && !doesSomething && first?.kind !== 'number' && !looksLike.macro(first?.text ?? ''))
    return { name, builds };

  const text = tokens
    .map((token) => token.text)
    .join(' ')
    .replace(/ ## /g, '')
    .replace(/(\bL ?)?# \w+/g, '""');
  const masked = mask(scan(`void m() { ${text}; }`).tokens, () => false);
  const [wrapper] = lowerDeclarations(parse.file(masked), [], masked.deferred).functions;
  return { name, parameters, builds, body: wrapper?.parseError ? undefined : wrapper?.body?.body };
}
