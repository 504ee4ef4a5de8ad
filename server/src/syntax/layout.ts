import type { Span } from './model';

/** How a file is laid out, so that an edit can look as if its author had made it. */
export class Layout {
  constructor(
    readonly text: string,
    /** The function whose habits count most. */
    private readonly near: Span,
  ) {}

  slice({ start, end }: Span): string {
    return this.text.slice(start, end);
  }

  get lineEnd(): string {
    return /\r\n?|\n/.exec(this.slice(this.near))?.[0] ?? /\r\n?|\n/.exec(this.text)?.[0] ?? '\n';
  }

  /** `name(a, b)` or `name( a, b )`. */
  call(name: string, ...args: string[]): string {
    const pushes = this.text.match(/CleanupStack::\w+\s*\(.[^)]/g) ?? [];
    const ownPushes = this.slice(this.near).match(/CleanupStack::\w+\s*\(.[^)]/g) ?? [];
    const calls = this.slice(this.near).match(/\w\([^)\r\n][^)]/g) ?? [];
    const samples = [ownPushes, calls, pushes].find(({ length }) => length > 0) ?? [];
    const isPadded = samples.filter((sample) => sample.includes('( ')).length * 2 > samples.length;
    return isPadded && args.length > 0 ? `${name}( ${args.join(', ')} )` : `${name}(${args.join(', ')})`;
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
  indentsBraces(block: Span, firstStatement: Span | undefined): boolean {
    return (
      firstStatement !== undefined &&
      this.startsLine(block.start) &&
      this.indentAt(block.start) === this.indentAt(firstStatement.start)
    );
  }

  /** The start of the line after the first `#include`, which may be a precompiled header; or else of the file. */
  placeForInclude(): number {
    const first = /^[ \t]*#[ \t]*include.*(\r\n?|\n)/m.exec(this.text.slice(0, this.near.start));
    return first ? first.index + first[0].length : 0;
  }

  /** Whether the text holds something that may not stand inside a macro's argument. */
  hasDirective(span: Span): boolean {
    return /^[ \t]*#/m.test(this.slice(span));
  }
}
