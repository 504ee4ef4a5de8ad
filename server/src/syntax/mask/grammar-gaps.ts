// Rewrites for C++ that the grammar does not know. Each returns true if the token needs no further rewrite.
import type { TokenList } from './token-list';
import { skipTemplateArguments, skipType } from './type-names';

export function maskGapAnywhere(list: TokenList, index: number): boolean {
  switch (list.text(index)) {
    case 'typeid':
      // Like `sizeof`, it runs nothing, and gives a value that is not followed.
      if (list.callEnd(index) >= 0) list.replace(index, list.callEnd(index), '(sizeof *typeid_)');
      return true;
    case 'new':
      maskNewPointerArray(list, index);
      return true;
    case 'throw':
      // The grammar knows `throw` only as a statement.
      // Lowering sees the original token, and turns this `delete` back into a throw.
      if (list.is(index - 1, '?', ':', '(', ',') && (list.isWord(index + 1) || /^[\d"]/.test(list.text(index + 1))))
        list.replace(index, index, 'delete');
      return true;
    case 'this':
      if (list.is(index - 1, '(') && list.isWord(index + 1) && !list.is(index + 1, 'and', 'or')) list.hide(index);
      return true;
    case '->*':
      // A call through a pointer to a member is read as a call of the member that holds it.
      list.replace(index, index, list.isWord(index + 1) ? '->' : '+');
      return true;
    case '.':
      if (list.is(index + 1, '*')) list.replace(index, index + 1, list.isWord(index + 2) ? '.' : '+');
      else if (list.is(index + 2, '{') && list.is(index - 1, '{', ',')) list.append(index + 1, ' =');
      return true;
    case '[':
      maskCaptures(list, index);
      return false;
    default:
      return maskPointerToMember(list, index);
  }
}

export function maskGapInBody(list: TokenList, index: number): boolean {
  const text = list.text(index);
  if (text === 'typename' || (text === 'template' && list.is(index - 1, '.', '->', '::'))) list.hide(index);
  else if (text === 'delete' && list.is(index + 1, '[')) maskArrayDelete(list, index + 3);
  else if (text === '[' && isCallOfElement(list, index)) list.append(index + 1, '+0');
  else if (text === 'enum' && list.is(index + 1, ':')) list.append(index, ' Unnamed');
  else if (text === 'operator') maskOperatorCall(list, index);
  else if (text === 'unsigned' && list.is(index + 1, '(')) list.replace(index, index, 'int');
  else if (text === 'decltype' && list.callEnd(index) >= 0 && list.is(list.callEnd(index) + 1, '(', '{'))
    list.replace(index, list.callEnd(index), 'decltype_');
  else if (text === '...' && list.is(index - 2, 'case')) list.replace(index, index, '+');
  else if (text === 'switch' && isElseBlocker(list, index)) list.hide(index, index + ELSE_BLOCKER.length - 1);
  else if (text === '__builtin_expect') maskExpectation(list, index);
  else if (text === '<' && list.isWord(index - 1)) maskDeepArguments(list, index);
  else if (text === '~') maskTilde(list, index);
  else if (text === '=' && list.is(index + 1, '{') && list.is(index + 2, '}') && list.isWord(index - 2))
    maskDefault(list, index);
  else if (text === '=' && list.is(index - 2, '(')) maskAssignmentBeforeComma(list, index - 2);
  else return false;
  return true;
}

export function maskGapInDeclaration(list: TokenList, index: number): boolean {
  // In an operator's name the grammar takes `()` and `[]` as one token.
  if (list.is(index - 1, 'operator') && list.is(index + 1, ')', ']')) joinBrackets(list, index);
  else if (list.is(index - 2, 'operator') && list.is(index + 1, ']')) joinBrackets(list, index);
  else if (list.is(index, 'operator') && list.is(index - 1, '.', '->')) maskOperatorCall(list, index);
  else if (list.is(index, 'inline') && list.is(index + 1, 'friend')) list.hide(index);
  else if (list.is(index, 'extern') && list.is(index + 1, 'template')) list.hide(index + 1);
  else if (list.is(index, 'typename') && list.is(index - 1, '(', '{')) list.hide(index);
  else if (list.is(index, 'decltype') && list.arguments(index).length > 1)
    list.replace(index + 2, list.callEnd(index) - 1, '0');
  else if (list.is(index, '=')) maskDefault(list, index);
  else if (list.is(index, 'requires') && list.is(index + 1, 'requires')) list.hide(index, requirementEnd(list, index));
  else return false;
  return true;
}

/** The closing brace of the `requires requires` at `index`, or -1. */
export function requirementEnd(list: TokenList, index: number): number {
  return list.partner(Math.max(index + 1, list.callEnd(index + 1)) + 1);
}

/** A macro starts with this so that its own `if` takes no `else` of the user's. */
const ELSE_BLOCKER = 'switch ( 0 ) case 0 : default :'.split(' ');

function isElseBlocker(list: TokenList, index: number): boolean {
  return ELSE_BLOCKER.every((text, offset) => list.is(index + offset, text));
}

/** `__builtin_expect(test, 1)` has the value of its test. */
function maskExpectation(list: TokenList, index: number): void {
  const [, [expected] = []] = list.arguments(index);
  if (expected === undefined) return;
  list.hide(index);
  list.hide(expected - 1, list.callEnd(index) - 1);
}

function joinBrackets(list: TokenList, open: number): void {
  list.hide(open);
  list.replace(open + 1, open + 1, list.text(open) + list.text(open + 1));
}

/** The grammar wants a name before the default of a pointer, and no braces around any default. */
function maskDefault(list: TokenList, equals: number): void {
  if (list.is(equals - 1, '*', '&')) list.append(equals - 1, ' unnamed_');
  const close = list.is(equals + 1, '{') ? list.partner(equals + 1) : -1;
  if (close >= 0 && list.is(close + 1, ',', ')')) list.replace(equals + 1, close, 'braced_');
}

function maskPointerToMember(list: TokenList, index: number): boolean {
  if (!list.is(index + 1, '::') || !list.is(index + 2, '*')) return false;
  let first = index;
  while (list.is(first - 1, '::') && list.isWord(first - 2)) first -= 2;
  list.hide(first, index + 1);
  return true;
}

/** Rewrites the lambdas that the grammar misreads: `[item{value}]`, and `[&] -> Item` with no parameters. */
function maskCaptures(list: TokenList, open: number): void {
  const close = list.partner(open);
  if (!list.is(open - 1, '(', ',', '=', '{', 'return') || close < 0) return;
  for (const index of list.outermost(open + 1, close - 1)) {
    if (!list.is(index, '{') || !list.is(index - 2, '[', ',')) continue;
    list.replace(index, index, '=(');
    list.replace(list.partner(index), list.partner(index), ')');
  }
  if (list.is(close + 1, '->', 'mutable', 'noexcept')) list.append(close, '()');
}

/** The grammar takes `(~mask)` for a cast, and knows a destructor's call only by the bare class name. */
function maskTilde(list: TokenList, index: number): void {
  if (list.is(index - 1, '(') && list.is(index + 2, ')')) list.replace(index, index, '+');
  else if (list.is(index - 1, '::') && list.is(index - 3, '.', '->')) list.hide(index - 2, index - 1);
  else if (list.is(index + 2, '<') && list.is(index - 1, '.', '->'))
    list.hide(index + 2, skipType(list, index + 1) - 1);
}

/** The grammar takes the statement `actions[index](…);` for the declaration of a structured binding. */
function isCallOfElement(list: TokenList, open: number): boolean {
  return (
    list.is(open + 3, '(') &&
    list.is(open + 2, ']') &&
    list.isWord(open - 1) &&
    list.isWord(open + 1) &&
    !list.is(open - 1, 'auto', 'return', 'co_return', 'co_yield', 'else') &&
    list.is(open - 2, ';', '{', '}', ')', 'else')
  );
}

/** The parser runs out of guesses in a call such as `get<map<Key, vector<Item>>>()`, so it is shown two levels. */
function maskDeepArguments(list: TokenList, open: number): void {
  const end = skipTemplateArguments(list, open);
  if (!list.is(end, '(') || list.is(open - 2, 'new') || list.text(open - 1).endsWith('_cast')) return;
  for (let index = open, depth = 0; index < end; index++) {
    const closed = list.is(index, '>', '>>') ? list.text(index).length : 0;
    if (list.is(index, '<')) depth++;
    // An outer list has hidden it already, if this one shares its last `>>`.
    if (depth > 2 && !list.isHidden(index)) list.replace(index, index, closed > depth - 2 ? '>' : '');
    depth -= closed;
  }
}

/** The grammar takes `[] *` and `[] (` for the start of a lambda. */
function maskArrayDelete(list: TokenList, operand: number): void {
  if (list.is(operand, '*')) list.replace(operand, operand, '+');
  else if (list.is(operand, '(') && list.isWord(list.partner(operand) + 1)) list.hide(operand, list.partner(operand));
  else if (list.is(operand, '(')) for (const bracket of [operand, list.partner(operand)]) list.hide(bracket);
}

/** The grammar takes `(a = b, c)` for the start of a fold. */
function maskAssignmentBeforeComma(list: TokenList, open: number): void {
  if (!list.is(open - 1, '&&', '||', '(', ',', '=', '?', ':', 'if', 'while', 'return')) return;
  const comma = list.outermost(open + 1, list.partner(open)).find((index) => list.is(index, ','));
  if (comma === undefined) return;
  list.append(open, '(');
  list.append(comma - 1, ')');
}

/** The grammar misreads `new T*[n]`, and `new T*`. */
function maskNewPointerArray(list: TokenList, index: number): void {
  const type = Math.max(index, list.callEnd(index)) + 1;
  const end = skipType(list, type);
  if (list.is(end - 1, '*') && list.is(end, '[', ';')) list.replace(type, end - 1, 'TAny');
}

function maskOperatorCall(list: TokenList, index: number): void {
  if (list.isString(index + 1)) return list.replace(index, index + 1, 'operator_');
  let last = list.is(index + 1, '(') ? index + 2 : index + 1;
  // It is either called, or its address is taken.
  const endsName = (at: number): boolean => list.is(at + 1, '(', ')', ',', ';');
  while (last < index + 6 && !endsName(last)) last++;
  if (endsName(last)) list.replace(index, last, 'operator_');
}
