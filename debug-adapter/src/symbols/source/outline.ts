/** Finds what debug information does not tell of a function: its try blocks, and what it promises about exceptions. */
import { readBrackets, type Token } from './brackets';

export interface Lines {
  line: number;
  lastLine: number;
}

/** Its lines are those from `catch` to the end of the handler. */
export interface Clause extends Lines {
  /** The tokens between its parentheses. */
  words: string[];
}

/** Its lines are those from `try` to the end of the block, without the handlers. */
export interface TryBlock extends Lines {
  clauses: Clause[];
}

/** `throw()` is `none`, and `noexcept(expression)` is `conditional`. A list holds the tokens of `throw(Types)`. */
export type Throws = 'any' | 'none' | 'conditional' | string[];

export interface FunctionOutline extends Lines {
  /** Without its scope. A lambda's is `operator()`. */
  name: string;
  /** Absent if it has no exception specification. */
  throws: Throws | undefined;
  /** A try block comes before those around it. */
  tries: TryBlock[];
  /** The uses of macros that take arguments, which may hide a try block. */
  macros: Lines[];
}

export const lambdaName = 'operator()';

/** Libraries that can be built without exceptions spell these as macros, such as `__try` and `JSON_CATCH`. */
const tryWord = /^(\w*_)?(try|TRY)$/;
const catchWord = /^(\w*_)?(catch|CATCH)$/;
const noexceptWord = /^noexcept$|^[A-Z_]*(NOEXCEPT|NOTHROW)[A-Z_]*$/;
const macroName = /^[A-Z][A-Z\d_]+$/;
const classKey = /^(class|struct|union|namespace)$/;
/** The parentheses after these hold no parameters. */
const specifier = /^(__attribute__|__declspec|alignas|decltype|noexcept|throw|requires)$/;

const isWord = (token: Token | undefined): boolean => /^\w/.test(token?.text ?? '');

function throwsOf(specifiers: readonly Token[]): Throws | undefined {
  const at = specifiers.findIndex(({ text }) => text === 'throw' || noexceptWord.test(text));
  if (at < 0) return undefined;
  const next = specifiers[at + 1];
  const operand = next?.text === '(' ? next.inside?.map(({ text }) => text).join(' ') : '';
  if (operand === '' || operand === 'true') return 'none';
  if (specifiers[at]?.text === 'throw') return operand?.split(' ');
  return operand === 'false' ? 'any' : 'conditional';
}

/** Where the parameters of a declaration stand, or -1. */
function parametersIn(head: readonly Token[]): number {
  return head.findIndex(({ text }, index) => text === '(' && !specifier.test(head[index - 1]?.text ?? ''));
}

function nameBefore(head: readonly Token[], parameters: number): string {
  const name = head[parameters - 1]?.text ?? '';
  if (name === 'operator') return lambdaName;
  return head[parameters - 2]?.text === '~' ? `~${name}` : name;
}

/** If a lambda begins with the square brackets at `start`, where its body stands. Otherwise -1. */
function lambdaBodyAfter(tokens: readonly Token[], start: number): number {
  const before = tokens[start - 1];
  const isSubscript = before?.text === '[' || (isWord(before) && !/^(co_)?return$/.test(before?.text ?? ''));
  if (isSubscript || tokens[start]?.inside?.[0]?.text === '[') return -1;
  for (let at = start + 1; at < tokens.length; at++) {
    const text = tokens[at]?.text ?? '';
    if (text === '{') return at;
    if (/^[;=.[]$/.test(text)) break;
  }
  return -1;
}

/** The handlers that begin at `start`. Each is three tokens: the keyword, the parentheses and the block. */
function handlersAt(tokens: readonly Token[], start: number): Token[] {
  let end = start;
  while (catchWord.test(tokens[end]?.text ?? '') && tokens[end + 1]?.text === '(' && tokens[end + 2]?.text === '{')
    end += 3;
  return tokens.slice(start, end);
}

class Outliner {
  readonly functions: FunctionOutline[] = [];

  /** Reads the inside of a file, a namespace or a class. */
  readDeclarations(tokens: readonly Token[]): void {
    let start = 0;
    for (let at = 0; at < tokens.length; at++) {
      const token = tokens[at];
      if (token?.text !== ';' && token?.text !== '{') continue;
      const head = tokens.slice(start, at);
      const parameters = parametersIn(head);
      const colon = parameters < 0 ? -1 : head.findIndex(({ text }, index) => text === ':' && index > parameters);
      // These braces initialise a member or a base, and the constructor's body is still to come.
      if (token.text === '{' && colon >= 0 && (isWord(head.at(-1)) || head.at(-1)?.text === '>')) continue;
      const isVariable = head.some(({ text }, index) => text === '[' && head[index - 1]?.text === '=');
      if (token.text === ';' || isVariable) this.readStatements([...head, token], undefined);
      else if (
        parameters < 0 ||
        /^(class|struct|namespace)$/.test(head[parameters + 1]?.text ?? '') ||
        head[0]?.text === 'namespace'
      )
        this.readDeclarations(token.inside ?? []);
      else {
        const handlers = handlersAt(tokens, at + 1);
        const specifiers = head.slice(parameters + 1, colon < 0 ? undefined : colon);
        const body = [...head.slice(parameters + 1), token, ...handlers];
        this.addFunction(nameBefore(head, parameters), head[parameters - 1] ?? token, specifiers, body);
        at += handlers.length;
      }
      start = at + 1;
    }
  }

  private addFunction(name: string, { line }: Token, specifiers: readonly Token[], body: readonly Token[]): void {
    const lastLine = body.at(-1)?.lastLine ?? line;
    const outline: FunctionOutline = { name, line, lastLine, throws: throwsOf(specifiers), tries: [], macros: [] };
    this.readStatements(body, outline);
    this.functions.push(outline);
  }

  private readStatements(tokens: readonly Token[], owner: FunctionOutline | undefined): void {
    let tryLine: number | undefined;
    let isInClassHead = false;
    for (let at = 0; at < tokens.length; at++) {
      const [before, token] = [tokens[at - 1], tokens[at]];
      if (!token) break;
      const lambdaBody = token.text === '[' ? lambdaBodyAfter(tokens, at) : -1;
      if (lambdaBody >= 0) {
        this.addFunction(lambdaName, token, tokens.slice(at, lambdaBody), tokens.slice(lambdaBody, lambdaBody + 1));
        at = lambdaBody;
        continue;
      }
      if (token.text === '{' && isInClassHead) this.readDeclarations(token.inside ?? []);
      else if (token.inside) this.readStatements(token.inside, owner);
      isInClassHead = classKey.test(token.text) || (isInClassHead && !/^[;={(]$/.test(token.text));
      if (before && token.text === '(' && macroName.test(before.text))
        owner?.macros.push({ line: before.line, lastLine: token.lastLine });
      if (tryWord.test(token.text)) tryLine = token.line;
      const handlers = token.text === '{' && tryLine !== undefined ? handlersAt(tokens, at + 1) : [];
      if (handlers.length === 0) continue;
      owner?.tries.push({ line: tryLine ?? token.line, lastLine: token.lastLine, clauses: clausesOf(handlers) });
      tryLine = undefined;
    }
  }
}

function clausesOf(handlers: readonly Token[]): Clause[] {
  return handlers.flatMap(({ text, inside = [] }, index) => {
    const [keyword, block] = [handlers[index - 1], handlers[index + 1]];
    if (text !== '(' || !keyword || !block) return [];
    return [{ line: keyword.line, lastLine: block.lastLine, words: inside.map((word) => word.text) }];
  });
}

/** A function comes before those around it. */
export function outlineOf(source: string): FunctionOutline[] {
  const outliner = new Outliner();
  outliner.readDeclarations(readBrackets(source) ?? []);
  return outliner.functions;
}
