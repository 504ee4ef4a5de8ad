/** Makes demangled C++ names fit for reading. The trace and the JSON keep them whole. */

const stringType = /std::(?:__cxx11|__1)::basic_string<char, [\w:]+<char>, [\w:]+<char> ?> ?(const)?/g;
const comfortableLength = 60;

export function readableName(name: string): string {
  return name
    .replace(stringType, (_, qualifier?: string) => (qualifier ? 'std::string const' : 'std::string'))
    .replaceAll('std::__1::', 'std::')
    .replaceAll('[abi:cxx11]', '');
}

/** Empties each outermost pair of brackets. A name with an unpaired one, as in `operator<`, is left alone. */
function elide(name: string, open: string, close: string): string {
  let result = '';
  let depth = 0;
  let elided = false;
  for (const character of name) {
    if (character === close && --depth < 0) return name;
    if (depth === 0) result += (elided ? '…' : '') + character;
    elided = depth > 0;
    if (character === open) depth++;
  }
  return depth === 0 ? result : name;
}

/** Drops the template arguments of a long function name, and then its parameters. */
export function shortName(demangled: string): string {
  let name = readableName(demangled).replaceAll('(anonymous namespace)::', '');
  if (name.length > comfortableLength) name = elide(name, '<', '>');
  if (name.length > comfortableLength) name = elide(name, '(', ')');
  return name;
}
