import type { FunctionModel, Span } from './model';

/** How many characters around a function are searched for its style, if it gives no example of its own. */
const NEIGHBOURHOOD = 10_000;
const CLEANUP_CALL = /CleanupStack::\w+\s*\(.[^)]/g;

/** How a file is laid out, so that an edit can look as if its author had made it. */
export class Layout {
  private isPadded?: boolean;

  constructor(
    readonly text: string,
    /** The function that is being edited, whose own style counts most. */
    private readonly near: FunctionModel,
  ) {}

  slice({ start, end }: Span): string {
    return this.text.slice(start, end);
  }

  get lineEnd(): string {
    const pattern = /\r\n?|\n/g;
    pattern.lastIndex = this.near.start;
    // A search that fails starts again from the top of the file.
    return (pattern.exec(this.text) ?? pattern.exec(this.text))?.[0] ?? '\n';
  }

  /** Writes a call as `name(a, b)` or `name( a, b )`, whichever the code around it does. */
  call(name: string, ...args: string[]): string {
    this.isPadded ??= this.padsParentheses();
    return this.isPadded && args.length > 0 ? `${name}( ${args.join(', ')} )` : `${name}(${args.join(', ')})`;
  }

  /** The lines of a block that holds these statements, indented relative to the line that introduces it. */
  block(statements: readonly string[]): string[] {
    const step = /^\t/m.test(this.slice(this.near)) ? '\t' : '    ';
    const braceIndent = this.indentsBraces ? step : '';
    return [`${braceIndent}{`, ...statements.map((statement) => step + statement), `${braceIndent}}`];
  }

  startOfLine(offset: number): number {
    let start = offset;
    while (start > 0 && !'\r\n'.includes(this.text.charAt(start - 1))) start--;
    return start;
  }

  indentAt(offset: number): string {
    return /^[ \t]*/.exec(this.text.slice(this.startOfLine(offset), offset))?.[0] ?? '';
  }

  startsLine(offset: number): boolean {
    return this.startOfLine(offset) + this.indentAt(offset).length === offset;
  }

  /** The end of the line, if only blanks and comments lie between `offset` and it. */
  endOfLineAfter(offset: number): number | undefined {
    const rest = /(?:[ \t]|\/\*[^\r\n]*?\*\/)*(?:\/\/[^\r\n]*)?(?=[\r\n]|$)/y;
    rest.lastIndex = offset;
    return rest.test(this.text) ? rest.lastIndex : undefined;
  }

  /** The span with its whole line, if nothing else is on it. */
  withOwnLine(span: Span): Span {
    const end = this.endOfLineAfter(span.end);
    if (!this.startsLine(span.start) || end === undefined) return span;
    return { start: this.startOfLine(span.start), end: end + (this.text.startsWith('\r\n', end) ? 2 : 1) };
  }

  /** Whether a block's braces are indented with its statements, as in Symbian's own style. */
  get indentsBraces(): boolean {
    const { body } = this.near;
    const [first] = body.body;
    return (
      first !== undefined && this.startsLine(body.start) && this.indentAt(body.start) === this.indentAt(first.start)
    );
  }

  /** The start of the line after the first `#include`, which may be a precompiled header; or else of the file. */
  offsetForInclude(): number {
    const first = /^[ \t]*#[ \t]*include.*(\r\n?|\n)/m.exec(this.text.slice(0, this.near.start));
    return first ? first.index + first[0].length : 0;
  }

  /** Whether the text holds something that may not stand inside a macro's argument. */
  hasDirective(span: Span): boolean {
    return /^[ \t]*#/m.test(this.slice(span));
  }

  private padsParentheses(): boolean {
    const { start, end } = this.near;
    const own = this.slice(this.near);
    const around = this.slice({ start: Math.max(start - NEIGHBOURHOOD, 0), end: end + NEIGHBOURHOOD });
    const samples = own.match(CLEANUP_CALL) ?? own.match(/\w\([^)\r\n][^)]/g) ?? around.match(CLEANUP_CALL) ?? [];
    return samples.filter((sample) => sample.includes('( ')).length * 2 > samples.length;
  }
}
