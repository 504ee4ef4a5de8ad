import type { Token } from '../tokens';
import { maskDeclaration, maskDecoration } from './declarations';
import { findBodies, type Body } from './outline';
import { maskNewPointerArray, maskStatement } from './statements';
import { TokenList } from './token-list';

/** Code that the C++ grammar can read, and the way back from it to the source. */
export interface Fragment {
  readonly text: string;
  /** The token that produced the character at an offset of `text`. */
  tokenAt(offset: number): Token | undefined;
}

/** Each body is parsed apart from the rest, so that a syntax error costs one function at most. */
export interface Masked {
  /** The file with its function bodies emptied. */
  readonly outline: Fragment;
  /** By the source offset of the opening brace. */
  readonly bodies: ReadonlyMap<number, Fragment>;
}

/** Rewrites the macros and dialects that the grammar does not know, with no need for their definitions. */
export function mask(tokens: readonly Token[]): Masked {
  const list = new TokenList(tokens);
  const bodies = findBodies(list);
  let nextBody = 0;
  for (let index = 0; index < list.length; index++) {
    if (index > (bodies[nextBody]?.close ?? Infinity)) nextBody++;
    if (list.isHidden(index) || maskAnywhere(list, index)) continue;
    if (index > (bodies[nextBody]?.open ?? Infinity)) maskStatement(list, index);
    else maskDeclaration(list, index);
  }
  return separate(tokens, bodies);
}

function separate(tokens: readonly Token[], bodies: readonly Body[]): Masked {
  const outline: Token[][] = [];
  const fragments = new Map<number, Fragment>();
  let next = 0;
  for (const { open, close } of bodies) {
    const [opening, closing] = [tokens[open], tokens[close]];
    if (!opening || !closing) continue;
    fragments.set(opening.start, render(tokens.slice(open, close + 1)));
    // Without the semicolon, `void Run() {};` would be read as a variable with an empty initialiser.
    outline.push(tokens.slice(next, open), [
      { ...opening, masked: '{;', trailer: '' },
      { ...closing, masked: '}', trailer: '' },
    ]);
    next = close + 1;
  }
  return { outline: render([...outline.flat(), ...tokens.slice(next)]), bodies: fragments };
}

function maskAnywhere(list: TokenList, index: number): boolean {
  if (list.isWord(index) && maskDecoration(list, index)) return true;
  if (list.is(index, '[') && list.is(index + 1, '[') && list.partner(index) === list.partner(index + 1) + 1) {
    list.hide(index, list.partner(index));
  } else if (list.is(index, 'alignas', '__attribute__', '__declspec') && list.callEnd(index) >= 0) {
    list.hide(index, list.callEnd(index));
  } else if (list.is(index, 'typeid') && list.callEnd(index) >= 0) {
    list.replace(index, list.callEnd(index), 'typeid_');
  } else if (list.is(index, 'new')) {
    maskNewPointerArray(list, index);
  } else if (list.is(index, '->*')) {
    // A call through a pointer to a member is read as a call of the member that holds it.
    list.replace(index, index, list.isWord(index + 1) ? '->' : '+');
  } else if (list.is(index, '.') && list.is(index + 1, '*')) {
    list.replace(index, index + 1, list.isWord(index + 2) ? '.' : '+');
  } else if (list.is(index + 1, '::') && list.is(index + 2, '*')) {
    let first = index;
    while (list.is(first - 1, '::') && list.isWord(first - 2)) first -= 2;
    list.hide(first, index + 1);
  } else if (list.isString(index) && list.text(index - 1) !== 'extern') {
    // Pieces of one string, some of them macros.
    let last = index;
    while (list.isString(last + 1) || (list.isMacro(last + 1) && !list.is(last + 2, '('))) last++;
    list.replace(list.isMacro(index - 1) ? index - 1 : index, last, '""');
  } else {
    return false;
  }
  return true;
}

function render(tokens: readonly Token[]): Fragment {
  const pieces = tokens.map(({ masked, trailer, startsLine }) => (startsLine ? '\n' : ' ') + masked + trailer);
  const text = pieces.join('');
  const owners = new Int32Array(text.length);
  let offset = 0;
  pieces.forEach((piece, index) => owners.fill(index, offset, (offset += piece.length)));
  return { text, tokenAt: (at) => tokens[owners[at] ?? tokens.length - 1] };
}
