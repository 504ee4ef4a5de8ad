import type { Defines } from '../build-conditions';
import { lowerDeclarations } from '../lower/declarations';
import { lowerBody } from '../lower/statements';
import { mask, maskBody } from '../mask/mask';
import type { FileModel, FunctionModel, FunctionOutline } from '../model';
import { loadParser, type Parse } from '../parse/parser';
import { closesItsConditionals, preprocess } from '../preprocess';
import { namesInString, quoted } from '../spellings';
import { scan, type Token } from '../tokens';
import { looksSymbian } from './dialect';
import { lowerMacro } from './macros';

/** Source text in, plain data out. */
export interface SourceReader {
  readFile(text: string, defines: Defines): FileModel;
  /** `text` is that of the file. */
  readFunction(outline: FunctionOutline, text: string, defines: Defines): FunctionModel;
}

export async function loadSourceReader(): Promise<SourceReader> {
  const parse = await loadParser();
  return {
    readFile: (text, defines) => readFile(parse, text, defines),
    readFunction: (outline, text, defines) => readFunction(parse, outline, text, defines),
  };
}

function readFile(parse: Parse, text: string, defines: Defines): FileModel {
  const scanned = scan(text);
  const { tokens, includes, macros, assumptions } = preprocess(scanned.tokens, defines);
  const masked = mask(tokens, ({ start, end }) => closesItsConditionals(text.slice(start, end)));
  const declarations = lowerDeclarations(parse.file(masked), assumptions, masked.deferred);
  const read = new Set(declarations.functions.flatMap(({ bodyStarts }) => bodyStarts));
  return {
    ...declarations,
    includes,
    macros: macros.map((macro) => lowerMacro(parse, macro)),
    lostFunctions: [...masked.bodies.keys(), ...masked.deferred]
      .filter((start) => !read.has(start))
      .sort((a, b) => a - b),
    pragmas: scanned.comments.filter((comment) => /landingpad-|codescanner::|CSI:/i.test(comment.text)),
    looksSymbian: looksSymbian(scanned.tokens, includes) || macros.some((macro) => looksSymbian(macro.tokens, [])),
    words: wordsOf(scanned.tokens),
  };
}

function readFunction(parse: Parse, outline: FunctionOutline, text: string, defines: Defines): FunctionModel {
  const {
    body,
    bodyStarts: [start = 0],
    end,
    parseError,
  } = outline;
  if (body) return outline as FunctionModel;
  const node = parse.body(maskBody(preprocess(scan(text.slice(start, end), start).tokens, defines).tokens));
  return {
    ...outline,
    body: lowerBody(node),
    parseError: parseError ?? node.parseError,
  };
}

function wordsOf(tokens: readonly Token[], words = new Set<string>()): Set<string> {
  for (const { kind, text } of tokens) {
    if (kind === 'word') words.add(text);
    else if (kind === 'string') for (const name of namesInString(text)) words.add(quoted(name));
    else if (kind === 'directive') wordsOf(scan(`;${text}`.replace(/[\r\n]/g, ' ')).tokens, words);
  }
  return words;
}
