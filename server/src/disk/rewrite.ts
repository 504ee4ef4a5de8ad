// Making edits to a file's bytes, so that nothing outside them changes, whatever its encoding.
import { readFileSync } from 'node:fs';
import { getBOMEncoding, legacyHookDecode, normalizeEncoding, TextDecoder } from '@exodus/bytes/encoding.js';
import { UserError } from '../../../common/errors';
import { countWhile } from '../../../common/search';
import { SETTINGS_FILE } from '../settings/schema';
import { applyEdits, composed, withResults, type Edit } from '../syntax/edits';
import { SourceText } from '../syntax/source-text';
import { CHANGED_MEANWHILE } from './transaction';

const WRONG_ENCODING = `the fix would change other bytes; set "encoding" in ${SETTINGS_FILE} to the one that the file was saved in`;

/**
 * These match, in each line, the stretch of characters that cannot be encoded again, and whose bytes must be copied.
 */
const UNDECODED = /(\ufffd(?:.*\ufffd)?)/;
const BEYOND_ASCII = /([^\p{ASCII}](?:.*[^\p{ASCII}])?)/u;

/** Edits to a text, and the same edits to its bytes, in which each character stands for one byte. */
export interface Rewrite {
  readonly ofText: readonly Edit[];
  readonly ofBytes: readonly Edit[];
}

/** A file's content, as bytes and as the text that they decode to. */
export class Content {
  readonly text: string;
  /** The bytes as a string, with one character for each byte. */
  readonly binary: string;
  private readonly encoding: string;
  private readonly markLength: number;
  private readonly lines: { readonly ofText: SourceText; readonly ofBytes: SourceText };

  constructor(
    readonly bytes: Buffer,
    private readonly label: string,
  ) {
    const marked = getBOMEncoding(bytes);
    this.text = legacyHookDecode(bytes, label);
    this.binary = bytes.toString('latin1');
    this.encoding = marked ?? normalizeEncoding(label) ?? label;
    this.markLength = marked === null ? 0 : marked === 'utf-8' ? 3 : 2;
    this.lines = { ofText: new SourceText('', this.text), ofBytes: new SourceText('', this.binary) };
  }

  /** Reads the file's bytes, and throws if they no longer decode to the given text. */
  static of({ path, text }: SourceText, encoding: string): Content {
    const content = new Content(readFileSync(path), encoding);
    if (content.text !== text) throw new UserError(CHANGED_MEANWHILE);
    return content;
  }

  /**
   * Translates edits of the text into edits of the bytes. They must belong to one fix, since text that one edit removes
   * and another inserts keeps its original bytes.
   */
  plan(edits: readonly Edit[]): Rewrite {
    const needsCopying = this.encoding.startsWith('utf-') ? UNDECODED : BEYOND_ASCII;
    const ofBytes = edits.map(({ start, end, text }) => ({
      start: this.byteOffset(start),
      end: this.byteOffset(end),
      text: text
        .split(needsCopying)
        .map((piece, index) => (index % 2 === 0 ? this.encode(piece) : this.bytesOfMoved(piece, edits)))
        .join(''),
    }));
    return { ofText: edits, ofBytes };
  }

  edited({ ofText, ofBytes }: Rewrite): Content {
    const edited = new Content(Buffer.from(applyEdits(this.binary, ofBytes), 'latin1'), this.label);
    if (edited.text !== applyEdits(this.text, ofText)) throw new UserError(WRONG_ENCODING);
    return edited;
  }

  private encode(piece: string): string {
    const bytes = Buffer.from(piece, this.encoding.startsWith('utf-16') ? 'utf16le' : 'utf8');
    return (this.encoding === 'utf-16be' ? bytes.swap16() : bytes).toString('latin1');
  }

  /**
   * Finds the original bytes of text that a fix moves. Different bytes may decode alike, so every place that the text
   * could have come from must agree.
   */
  private bytesOfMoved(piece: string, edits: readonly Edit[]): string {
    const spellings = new Set<string>();
    for (const { start, end } of edits) {
      const removed = this.text.slice(start, end);
      for (let at = removed.indexOf(piece); at >= 0; at = removed.indexOf(piece, at + 1))
        spellings.add(this.binary.slice(this.byteOffset(start + at), this.byteOffset(start + at + piece.length)));
    }
    const [spelling, another] = spellings;
    if (spelling === undefined || another !== undefined) throw new UserError(WRONG_ENCODING);
    return spelling;
  }

  /** Apart from UTF-16, no encoding has a line end's byte inside a character, so only one line need be decoded. */
  private byteOffset(offset: number): number {
    if (this.encoding.startsWith('utf-16')) return this.markLength + 2 * offset;
    const { ofText, ofBytes } = this.lines;
    const { line, character } = ofText.positionAt(offset);
    const start = Math.max(ofBytes.lineStart(line), this.markLength);
    const length = ofBytes.lineStart(line + 1) - start;
    if (length === ofText.lineStart(line + 1) - ofText.lineStart(line)) return start + character;
    const decoder = new TextDecoder(this.encoding, { ignoreBOM: true });
    const fits = (last: number): boolean =>
      decoder.decode(this.bytes.subarray(start, start + last + 1)).length <= character;
    return start + countWhile(length, fits);
  }
}

/** A file as it was read, as it is after some fixes, and the edits that lead from one to the other. */
export class Revision {
  private placed?: ReturnType<typeof withResults>;

  constructor(
    readonly before: Content,
    readonly after = before,
    readonly rewrite: Rewrite = { ofText: [], ofBytes: [] },
  ) {}

  /** Adds further rewrites, each of which was planned against `after`. */
  followedBy(rewrites: readonly Rewrite[]): Revision {
    const ofText = rewrites.flatMap((rewrite) => rewrite.ofText);
    const ofBytes = rewrites.flatMap((rewrite) => rewrite.ofBytes);
    const after = this.after.edited({ ofText, ofBytes });
    return new Revision(this.before, after, {
      ofText: composed(this.rewrite.ofText, ofText, after.text),
      ofBytes: composed(this.rewrite.ofBytes, ofBytes, after.binary),
    });
  }

  /**
   * Maps an offset in the present text back to the original.
   * An offset in inserted text maps into the text that it replaced.
   */
  originOf(offset: number): number {
    const placed = (this.placed ??= withResults(this.rewrite.ofText));
    const last = placed[countWhile(placed.length, (index) => (placed[index]?.result.start ?? 0) <= offset) - 1];
    if (!last) return offset;
    const { edit, result } = last;
    return offset < result.end
      ? Math.min(edit.start + offset - result.start, edit.end)
      : edit.end + offset - result.end;
  }
}
