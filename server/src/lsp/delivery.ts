// Decides which of a fix's files the editor may change. An editor decodes a file and saves all of it again, which can
// damage its other bytes.
import { isUtf8 } from 'node:buffer';
import { existsSync, readFileSync } from 'node:fs';
import { describeError, UserError } from '../../../common/errors';
import type { Replacement } from '../disk/journal';
import { Content } from '../disk/rewrite';
import { requireWritable, WriteError } from '../disk/transaction';
import { normalized, type Edit } from '../syntax/edits';
import { SourceText } from '../syntax/source-text';
import type { EditorEncoding } from './preferences';

const LINE_END = /\r\n?|\n/g;
const UNDECODED = '\ufffd';

export interface TextChange {
  readonly file: SourceText;
  readonly edits: readonly Edit[];
}

export interface Delivery {
  readonly inEditor: readonly TextChange[];
  /** The server writes these itself. */
  readonly onDisk: readonly Replacement[];
}

export interface DeliveryOptions {
  readonly mayUseEditor: boolean;
  readonly isOpen: (path: string) => boolean;
  /** The project's `encoding` setting. */
  readonly encoding: string;
  readonly editorEncoding: EditorEncoding;
}

/** Throws a `WriteError` if some file can be changed neither in the editor nor on disk. */
export function planDelivery(changes: readonly TextChange[], options: DeliveryOptions): Delivery {
  const inEditor: TextChange[] = [];
  const onDisk: Replacement[] = [];
  for (const change of changes) {
    const { path } = change.file;
    try {
      const isOpen = options.isOpen(path);
      // The editor notices a read-only file only on saving it, when the fix's other files may already have been saved.
      if (!isOpen || (changes.length > 1 && existsSync(path))) requireWritable(path);
      const content = (isOpen ? openContentToWrite : closedContentToWrite)(change.file, options);
      if (content) onDisk.push(replacementOf(change, content));
      else inEditor.push(change);
    } catch (error) {
      throw new WriteError(path, describeError(error));
    }
  }
  return { inEditor, onDisk };
}

/** Compares two texts apart from their line ends, since an editor gives all lines of a buffer the same one. */
export function haveSameLines(a: string, b: string): boolean {
  return a.replace(LINE_END, '\n') === b.replace(LINE_END, '\n');
}

/**
 * Returns a closed file's content if the server must write it,
 * or undefined if the editor is sure to read and save it unharmed.
 */
function closedContentToWrite(
  file: SourceText,
  { encoding, editorEncoding, mayUseEditor }: DeliveryOptions,
): Content | undefined {
  const content = Content.of(file, encoding);
  const { bytes, text } = content;
  const isReadAlike = /^\p{ASCII}*$/u.test(content.binary)
    ? editorEncoding !== 'utf-16'
    : editorEncoding === 'utf-8' && isUtf8(bytes) && new Content(bytes, 'utf-8').text === text;
  return mayUseEditor && isReadAlike && !bytes.includes(0) && hasEvenLineEnds(text) ? undefined : content;
}

/**
 * Returns an open file's content if the server must write it, because saving the buffer would
 * change more than the user has.
 */
function openContentToWrite(
  { path, text }: SourceText,
  { encoding, mayUseEditor }: DeliveryOptions,
): Content | undefined {
  if (mayUseEditor && !existsSync(path)) return undefined;
  const bytes = readFileSync(path);
  const unedited = ['utf-8', encoding]
    .map((label) => new Content(bytes, label))
    .find((content) => haveSameLines(content.text, text));
  const hasLostBytes = text.includes(UNDECODED) && !(isUtf8(bytes) && bytes.includes(UNDECODED));
  if (!unedited) {
    if (hasLostBytes)
      throw new UserError(
        'the editor could not decode all of it, so saving it would lose bytes; reopen it in its own encoding',
      );
    if (!mayUseEditor) throw new UserError('it has edits that are not saved');
    return undefined;
  }
  const hasLostLineEnds = !hasEvenLineEnds(unedited.text) && unedited.text !== text;
  return hasLostBytes || hasLostLineEnds || !mayUseEditor ? unedited : undefined;
}

function hasEvenLineEnds(text: string): boolean {
  const ends = new Set(text.match(LINE_END));
  return ends.size <= 1 && !ends.has('\r');
}

/** `content` has the same lines as the text that the edits were made for, but its line ends may differ. */
function replacementOf({ file, edits }: TextChange, content: Content): Replacement {
  const stored = new SourceText(file.path, content.text);
  const moved = normalized(edits).map(({ start, end, text }) => {
    const from = file.positionAt(start);
    const lineEnd = stored.text.slice(
      stored.offsetAt({ ...from, character: Infinity }),
      stored.lineStart(from.line + 1),
    );
    return {
      start: stored.offsetAt(from),
      end: stored.offsetAt(file.positionAt(end)),
      text: text.replace(LINE_END, (own) => lineEnd || own),
    };
  });
  return { file: file.path, before: content.bytes, after: content.edited(content.plan(moved)).bytes };
}
