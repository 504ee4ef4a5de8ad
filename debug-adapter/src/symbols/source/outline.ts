/** Finds what debug information does not tell of a function: its try blocks, and what it promises about exceptions. */
import { readBrackets, type Token } from './brackets';
import { covers, type Lines } from './conditionals';

/** Its lines are those from `catch` to the end of the handler. */
export interface Clause extends Lines {
  /** The tokens between its parentheses. */
  words: string[];
  /** The tokens of its handler. An optimiser may merge handlers that have the same. */
  body: string;
  /** The branch of an `#if` that it stands in. */
  branch: Lines | undefined;
  /** A macro stands here for any number of clauses. After the last clause, it is as likely to be a statement. */
  macro?: 'certain' | 'possible';
}

/** Its lines are those from `try` to the end of the block, without the handlers. */
export interface TryBlock extends Lines {
  clauses: Clause[];
  /** Those of its first and last lines that also hold code outside it. */
  sharedLines: number[];
}

/**
 * `throw()` is `none`, and a macro that is named after `noexcept` is `likely-none`. What depends on an expression, an
 * `#if` or another macro is `conditional`. A list holds the tokens of `throw(Types)`.
 */
export type Throws = 'any' | 'none' | 'likely-none' | 'conditional' | string[];

export interface FunctionOutline extends Lines {
  /** Without its scope. A lambda's is `operator()`. */
  name: string;
  /** Absent if it has no exception specification. */
  throws: Throws | undefined;
  /** A try block comes before those around it. */
  tries: TryBlock[];
  /** The uses of macros that take arguments, which may hide a try block. */
  macros: Lines[];
  loops: Lines[];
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

/** `bodyLine` is known to have been compiled. */
function throwsOf(tokens: readonly Token[], bodyLine: number): Throws | undefined {
  const arrow = tokens.findIndex(({ text }) => text === '->');
  const specifiers = arrow < 0 ? tokens : tokens.slice(0, arrow);
  const at = specifiers.findIndex(({ text }) => text === 'throw' || noexceptWord.test(text));
  const keyword = specifiers[at];
  if (!keyword) return specifiers.some(({ text }) => macroName.test(text)) ? 'conditional' : undefined;
  const next = specifiers[at + 1];
  const operand = next?.text === '(' ? next.inside?.map(({ text }) => text).join(' ') : '';
  const parts = [keyword, ...(next?.text === '(' ? (next.inside ?? []) : [])];
  if (parts.some(({ branch }) => branch && !covers(branch, bodyLine))) return 'conditional';
  if (operand === '' || operand === 'true')
    return macroName.test(keyword.text.replace(/^_+/, '')) ? 'likely-none' : 'none';
  if (keyword.text === 'throw') return operand?.split(' ');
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

/** The lines from a statement's first token to its first block or semicolon. */
function statementAt(tokens: readonly Token[], start: number): Lines {
  let end = start;
  while (end < tokens.length - 1 && !/^[;{]$/.test(tokens[end]?.text ?? '')) end++;
  return { line: tokens[start]?.line ?? 0, lastLine: tokens[end]?.lastLine ?? 0 };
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
    const throws = throwsOf(specifiers, lastLine);
    const outline: FunctionOutline = { name, line, lastLine, throws, tries: [], macros: [], loops: [] };
    this.readStatements(body, outline);
    this.functions.push(outline);
  }

  private readStatements(tokens: readonly Token[], owner: FunctionOutline | undefined): void {
    let keyword: Token | undefined;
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
      if (/^(for|while|do)$/.test(token.text)) owner?.loops.push(statementAt(tokens, at));
      if (tryWord.test(token.text)) keyword = token;
      if (token.text !== '{' || !keyword) continue;
      const clauses = clausesAt(tokens, at + 1, before === keyword);
      if (clauses.length === 0) continue;
      const sharedLines = keyword.isFirstOnLine ? [] : [keyword.line];
      if (clauses[0]?.line === token.lastLine) sharedLines.push(token.lastLine);
      owner?.tries.push({ line: keyword.line, lastLine: token.lastLine, clauses, sharedLines });
      keyword = undefined;
    }
  }
}

function spell({ text, line, inside = [] }: Token): string {
  return [text === '__LINE__' ? line : text, ...inside.map(spell)].join(' ');
}

/** The clauses that begin at `start`. If one `isDue`, as after a try block, then any word there must make one. */
function clausesAt(tokens: readonly Token[], start: number, isDue: boolean): Clause[] {
  const clauses: Clause[] = [];
  for (let at = start; ;) {
    const first = tokens[at++];
    if (!first) return clauses;
    const parentheses = tokens[at]?.text === '(' ? tokens[at++] : undefined;
    const block = tokens[at]?.text === '{' ? tokens[at++] : undefined;
    const { line, branch } = first;
    const place = { line, lastLine: (block ?? parentheses ?? first).lastLine, branch, body: spell(block ?? first) };
    if (catchWord.test(first.text) && parentheses?.inside && block)
      clauses.push({ ...place, words: parentheses.inside.map(({ text }) => text) });
    else if (!isWord(first) || tryWord.test(first.text)) return clauses;
    else if (clauses.length === 0 ? isDue : catchWord.test(tokens[at]?.text ?? ''))
      clauses.push({ ...place, words: [], macro: 'certain' });
    else if (clauses.length > 0 && macroName.test(first.text)) clauses.push({ ...place, words: [], macro: 'possible' });
    else return clauses;
  }
}

/** A function comes before those around it. */
export function outlineOf(source: string): FunctionOutline[] {
  const outliner = new Outliner();
  outliner.readDeclarations(readBrackets(source) ?? []);
  return outliner.functions;
}
