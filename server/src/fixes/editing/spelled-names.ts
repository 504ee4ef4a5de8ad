// The names that code uses, including those that its macros expand to.
import type { Names } from '../../semantics/names';
import { variableName, walk, type Part } from '../../syntax/walk';

/** The words, and every variable or function that the macros among them name, however deeply. */
export function throughMacros(names: Names, words: Iterable<string>): Set<string> {
  const all = new Set(words);
  for (const word of all)
    for (const { body = [], parameters = [] } of names.macros(word))
      for (const name of body.flatMap(namesIn)) if (!parameters.includes(name)) all.add(name);
  return all;
}

/** A macro whose text is not kept, such as a lone name, may stand for any variable. */
export function isOpaqueMacro(names: Names, word: string): boolean {
  return names.macros(word).some(({ body, value }) => !body && value === undefined);
}

function namesIn(code: Part): string[] {
  const found: string[] = [];
  walk(code, (part) => {
    const name = part.kind === 'name' || part.kind === 'member' ? variableName(part) : undefined;
    if (name !== undefined) found.push(name);
  });
  return found;
}
