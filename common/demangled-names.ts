/** Reads C++ names as a demangler, a debugger, a sanitizer or a linker prints them. */

export interface FunctionName {
  /** The namespaces and classes, outermost first, without template arguments. */
  readonly scope: readonly string[];
  readonly name: string;
  /** Absent if the name has no parameter list. */
  readonly parameterCount?: number;
}

const stringType = /std::(?:__cxx11|__1)::basic_string<char, [\w:]+<char>, [\w:]+<char> ?> ?(const)?/g;
const anonymousNamespace = /\(anonymous namespace\)::|`anonymous[ -]namespace'::/g;
const operatorName = /\boperator ?(\(\)|\[\]|<=>|->\*?|<<=?|>>=?|&&|\|\||\+\+|--|[-+*/%^&|!=<>]=?|[~,])/;
/** An operator's name is one token, so that its sign is not taken for a bracket. */
const bracketToken = new RegExp(`${operatorName.source}|[<>()]`, 'g');
const identifier = /^~?[\p{L}_][\p{L}\d_]*$/u;
const comfortableLength = 60;

/** Replaces each outermost pair of brackets, with all that it holds. A pair that is never closed is left as it is. */
function replaceBrackets(name: string, brackets: '<>' | '()', replace: (inside: string) => string): string {
  let [result, copied, opened, depth] = ['', 0, 0, 0];
  for (const { 0: token, index } of name.matchAll(bracketToken)) {
    if (token === brackets[0] && depth++ === 0) opened = index;
    if (token !== brackets[1] || depth === 0 || --depth > 0) continue;
    result += name.slice(copied, opened) + replace(name.slice(opened + 1, index));
    copied = index + 1;
  }
  return result + name.slice(copied);
}

/** The whole name, with the standard library's types spelled as a programmer writes them. */
export function readableName(demangled: string): string {
  return demangled
    .replace(stringType, (_, qualifier?: string) => (qualifier ? 'std::string const' : 'std::string'))
    .replace(/(?<=\bstd::(filesystem::)?)((__1|__cxx11|__fs)::)+/g, '')
    .replace(/\[abi:\w+\]/g, '');
}

/** The readable name without anonymous namespaces, which nobody can write. */
export function plainName(demangled: string): string {
  return readableName(demangled).replace(anonymousNamespace, '');
}

/** Elides the template arguments of a long function name, and then its parameters if it is still long. */
export function shortName(demangled: string): string {
  let name = plainName(demangled);
  if (name.length > comfortableLength) name = replaceBrackets(name, '<>', (inside) => (inside ? '<…>' : '<>'));
  if (name.length > comfortableLength) name = replaceBrackets(name, '()', (inside) => (inside ? '(…)' : '()'));
  return name;
}

/** The name without template arguments and parameters, as in `db::Table::get`. A return type stays. */
export function bareName(demangled: string): string {
  const name = replaceBrackets(plainName(demangled), '<>', () => '');
  return replaceBrackets(name, '()', () => '()').replace(/(?<!\boperator)\(\)( const)?( &&?)?/g, '');
}

/** Splits a name into its parts. The name of a lambda or of a local class gives that of the function around it. */
export function parseFunctionName(demangled: string): FunctionName | undefined {
  const plain = replaceBrackets(plainName(demangled), '<>', () => '');
  const sign = operatorName.exec(plain)?.[1] ?? '';
  // A debugger may cut a long name off inside its template arguments.
  const [outline = ''] = plain.replace(operatorName, 'operator').split('<');
  const flat = replaceBrackets(outline, '()', (inside) => `(${replaceBrackets(inside, '()', () => '')})`);
  const [head = '', parameters] = flat.split(/[()]/);
  const withoutReturnType = head.trim().split(/[ *&]/).at(-1) ?? '';
  const scope = withoutReturnType.split('::');
  const last = scope.pop() ?? '';
  if (![...scope, last].every((part) => identifier.test(part))) return undefined;
  const name = last === 'operator' ? `operator${sign}` : last;
  if (parameters === undefined) return { scope, name };
  return { scope, name, parameterCount: /^(void)?$/.test(parameters.trim()) ? 0 : parameters.split(',').length };
}
