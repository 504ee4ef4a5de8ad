import type { Defines } from './build-conditions';
import { looksSymbian } from './dialect';
import { lowerDeclarations } from './lower/declarations';
import { integerValue } from './lower/expressions';
import { mask } from './mask/mask';
import type { FileModel, FunctionModel, Macro } from './model';
import { loadParser, type Parse } from './parser';
import { preprocess, type MacroText } from './preprocess';
import { isMacroName, scan, type Token } from './tokens';

/** Source text in, plain data out. */
export type SourceReader = (text: string, defines: Defines) => FileModel;

export async function loadSourceReader(): Promise<SourceReader> {
  const parse = await loadParser();
  return (text, defines) => readSource(parse, text, defines);
}

function readSource(parse: Parse, text: string, defines: Defines): FileModel {
  const scanned = scan(text);
  const { tokens, includes, macros, assumptions } = preprocess(scanned.tokens, defines);
  const masked = mask(tokens);
  const declarations = lowerDeclarations(parse(masked), assumptions);
  const read = new Set(declarations.functions.flatMap(openingBraces));
  return {
    ...declarations,
    includes,
    macros: macros.map((macro) => lowerMacro(parse, macro)),
    lostFunctions: [...masked.bodies.keys()].filter((start) => !read.has(start)),
    pragmas: scanned.comments.filter((comment) => /landingpad-|codescanner::|CSI:/i.test(comment.text)),
    looksSymbian: looksSymbian(scanned.tokens, includes),
    words: wordsOf(scanned.tokens),
  };
}

function openingBraces({ body }: FunctionModel): number[] {
  const [first] = body.body;
  const isFunctionTryBlock = first?.kind === 'try' && first.start === body.start;
  return isFunctionTryBlock ? [first, ...first.handlers].map((part) => part.body.start) : [body.start];
}

function wordsOf(tokens: readonly Token[], words = new Set<string>()): Set<string> {
  for (const { kind, text } of tokens) {
    if (kind === 'word') words.add(text);
    else if (kind === 'directive') wordsOf(scan(`;${text}`.replace(/[\r\n]/g, ' ')).tokens, words);
  }
  return words;
}

/** Reads a macro's text as the body of a function. */
function lowerMacro(parse: Parse, { name, parameters, tokens, builds }: MacroText): Macro {
  if (tokens.length === 0) return { name, parameters, builds, body: [] };
  const doesSomething = tokens.some(({ text }) => /^(\(|;|=|return|delete|new|goto|break|continue)$/.test(text));
  const [first, second] = tokens;
  if (!parameters && first?.kind === 'number' && !second) return { name, builds, value: integerValue(first.text) };
  if (!parameters && !doesSomething && first?.kind !== 'number' && !isMacroName(first?.text ?? ''))
    return { name, builds };

  const text = tokens
    .map((token) => token.text)
    .join(' ')
    .replace(/ ## /g, '')
    .replace(/(\bL ?)?# \w+/g, '""');
  const [wrapper] = lowerDeclarations(parse(mask(scan(`void m() { ${text}; }`).tokens)), []).functions;
  return { name, parameters, builds, body: wrapper?.errorAt === undefined ? wrapper?.body.body : undefined };
}

/** Where an identifier occurs outside comments and strings. */
export function occurrencesOf(word: string, text: string): number[] {
  return scan(text).tokens.flatMap((token) => {
    if (token.kind === 'directive')
      return occurrencesOf(word, token.text.replace(/#/g, ' ')).map((at) => token.start + at);
    return token.text === word ? token.start : [];
  });
}
