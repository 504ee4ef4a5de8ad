// Reads a function's name as a debugger, a sanitizer or a linker prints it.

export interface PrintedName {
  /** The namespaces and classes, outermost first, without template arguments. */
  readonly scope: readonly string[];
  readonly name: string;
  /** Absent if the name has no parameter list. */
  readonly parameterCount?: number;
}

const NOISE = /\(anonymous namespace\)::|`anonymous[ -]namespace'::|\[abi:\w+\]/g;
const OPERATOR = /\boperator ?(\(\)|\[\]|[-+*/%^&|~!=<>,]{1,3})/;

/** What lies outside angle brackets and inside at most one pair of parentheses, up to the end of the first pair. */
function outline(text: string): string {
  let result = '';
  let [angles, parentheses] = [0, 0];
  for (const character of text) {
    if (character === '<') angles++;
    if (angles === 0 && character === '(') parentheses++;
    if (angles === 0 && parentheses <= 1) result += character;
    if (angles === 0 && character === ')' && --parentheses === 0) break;
    if (character === '>' && angles > 0) angles--;
  }
  return result;
}

/** The name of a lambda or of a local class gives that of the function around it. */
export function readPrintedName(printed: string): PrintedName | undefined {
  const plain = printed.replace(NOISE, '');
  // An operator's sign would pass for a bracket.
  const sign = OPERATOR.exec(plain)?.[1];
  const [head = '', parameters] = outline(plain.replace(OPERATOR, 'operator')).split(/[()]/);
  const withoutReturnType = head.trim().split(/[ *&]/).at(-1) ?? '';
  const scope = withoutReturnType.split('::');
  const last = scope.pop() ?? '';
  if (![...scope, last].every((part) => /^~?[\p{L}_][\p{L}\d_]*$/u.test(part))) return undefined;
  const name = last === 'operator' ? `operator${sign ?? ''}` : last;
  if (parameters === undefined) return { scope, name };
  return { scope, name, parameterCount: /^(void)?$/.test(parameters.trim()) ? 0 : parameters.split(',').length };
}
