/** Both count from 0. Columns are in UTF-16 units. */
export interface Position {
  readonly line: number;
  readonly character: number;
}

/** A file's text, by offset and by line. */
export class SourceText {
  private starts?: number[];

  constructor(
    /** The file's absolute path. */
    readonly path: string,
    readonly text: string,
  ) {}

  positionAt(offset: number): Position {
    const starts = this.lineStarts;
    let [low, high] = [0, starts.length - 1];
    while (low < high) {
      const middle = (low + high + 1) >> 1;
      if ((starts[middle] ?? 0) <= offset) low = middle;
      else high = middle - 1;
    }
    return { line: low, character: offset - (starts[low] ?? 0) };
  }

  offsetAt({ line, character }: Position): number {
    return this.lineStart(line) + Math.min(character, this.lineText(line).length);
  }

  lineStart(line: number): number {
    return this.lineStarts[line] ?? this.text.length;
  }

  /** The text of a line, without its line end. */
  lineText(line: number): string {
    return this.text.slice(this.lineStart(line), this.lineStart(line + 1)).replace(/[\r\n]+$/, '');
  }

  private get lineStarts(): number[] {
    return (this.starts ??= [
      0,
      ...Array.from(this.text.matchAll(/\r\n?|\n/g), (match) => match.index + match[0].length),
    ]);
  }
}
