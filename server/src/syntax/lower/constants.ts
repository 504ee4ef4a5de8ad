import type { SyntaxNode } from '../parse/syntax-node';

const CONSTANTS = new Map([
  ['NULL', 0],
  ['nullptr', 0],
  ['false', 0],
  ['EFalse', 0],
  ['FALSE', 0],
  ['KErrNone', 0],
  ['true', 1],
  ['ETrue', 1],
  ['TRUE', 1],
]);

export function constantIn(node: SyntaxNode): number | undefined {
  return CONSTANTS.get(node.text) ?? (node.type === 'number_literal' ? integerValue(node.spelling) : undefined);
}

export function integerValue(spelling: string): number | undefined {
  const value = Number(spelling.replace(/[ul]+$/i, ''));
  return Number.isInteger(value) ? value : undefined;
}
