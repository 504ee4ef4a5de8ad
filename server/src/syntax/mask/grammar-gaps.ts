// Rewrites for standard C++ inside function bodies that the grammar does not know.
import type { TokenList } from './token-list';
import { skipType } from './type-names';

/** True if the word at `index` needs no other rewrite. */
export function maskGrammarGap(list: TokenList, index: number): boolean {
  const text = list.text(index);
  if (text === 'typename' || (text === 'template' && list.is(index - 1, '.', '->', '::'))) list.hide(index);
  else if (text === 'delete' && list.is(index + 1, '[')) maskArrayDelete(list, index + 3);
  else if (text === 'enum' && list.is(index + 1, ':')) list.append(index, ' Unnamed');
  else if (text === 'operator') maskOperatorCall(list, index);
  else if (text === 'decltype' && list.callEnd(index) >= 0 && list.is(list.callEnd(index) + 1, '('))
    list.replace(index, list.callEnd(index), 'decltype_');
  else if (list.is(index + 1, '<') && list.is(index - 1, '~') && list.is(index - 2, '.', '->'))
    list.hide(index + 1, skipType(list, index) - 1);
  else if (list.is(index + 1, '=') && list.is(index - 1, '(')) maskAssignmentBeforeComma(list, index - 1);
  else return false;
  return true;
}

/** The grammar takes `[] *` and `[] (` for the start of a lambda. */
function maskArrayDelete(list: TokenList, operand: number): void {
  if (list.is(operand, '*')) list.replace(operand, operand, '+');
  else if (list.is(operand, '(') && list.isWord(list.partner(operand) + 1)) list.hide(operand, list.partner(operand));
}

/** The grammar takes `(a = b, c)` for the start of a fold. */
function maskAssignmentBeforeComma(list: TokenList, open: number): void {
  if (!list.is(open - 1, '&&', '||', '(', '=', '?', ':', 'if', 'while', 'return')) return;
  const comma = list.outermost(open + 1, list.partner(open)).find((index) => list.is(index, ','));
  if (comma === undefined) return;
  list.append(open, '(');
  list.append(comma - 1, ')');
}

/** The grammar misreads `new T*[n]`. */
export function maskNewPointerArray(list: TokenList, index: number): void {
  const type = Math.max(index, list.callEnd(index)) + 1;
  const end = skipType(list, type);
  if (list.is(end - 1, '*') && list.is(end, '[')) list.replace(type, end - 1, 'TAny');
}

function maskOperatorCall(list: TokenList, index: number): void {
  let last = list.is(index + 1, '(') ? index + 2 : index + 1;
  while (last < index + 6 && !list.is(last + 1, '(')) last++;
  if (list.is(last + 1, '(')) list.replace(index, last, 'operator_');
}
