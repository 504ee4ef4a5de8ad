// Making edits to a file's bytes, so that nothing outside them changes, whatever its encoding.
import { readFile } from 'node:fs/promises';
import { getBOMEncoding, legacyHookDecode, normalizeEncoding } from '@exodus/bytes/encoding.js';
import { UserError } from '../../../common/errors';
import { applyEdits, type Edit } from '../rules/fixes/edits';
import { SETTINGS_FILE } from './settings';

/** A file's content, as bytes and as the text that they decode to. */
export interface Content {
  readonly bytes: Buffer;
  readonly text: string;
}

export async function readContent(file: string, text: string, encoding: string): Promise<Content> {
  const bytes = await readFile(file);
  if (legacyHookDecode(bytes, encoding) !== text) throw new UserError('it has changed since it was read');
  return { bytes, text };
}

export function editContent({ bytes, text }: Content, edits: readonly Edit[], encoding: string): Content {
  const actual = getBOMEncoding(bytes) ?? normalizeEncoding(encoding);
  const encode = (piece: string): Buffer => {
    if (actual === 'utf-16be') return Buffer.from(piece, 'utf16le').swap16();
    return Buffer.from(piece, actual === 'utf-16le' ? 'utf16le' : 'utf8');
  };

  const pieces: Buffer[] = [];
  let copied = 0;
  for (const edit of edits.toSorted((a, b) => a.start - b.start || a.end - b.end)) {
    pieces.push(bytes.subarray(copied, byteOffset(bytes, edit.start, encoding)), encode(edit.text));
    copied = byteOffset(bytes, edit.end, encoding);
  }
  const edited = { bytes: Buffer.concat([...pieces, bytes.subarray(copied)]), text: applyEdits(text, edits) };
  if (edits.some((edit) => edit.text.includes('\ufffd')) || legacyHookDecode(edited.bytes, encoding) !== edited.text) {
    throw new UserError(
      `the fix would change other bytes; set "encoding" in ${SETTINGS_FILE} to the one that the file was saved in`,
    );
  }
  return edited;
}

/** The length of the longest run of bytes that decodes to no more than `offset` units. */
function byteOffset(bytes: Buffer, offset: number, encoding: string): number {
  let [low, high] = [offset, bytes.length];
  while (low < high) {
    const middle = (low + high + 1) >> 1;
    if (legacyHookDecode(bytes.subarray(0, middle), encoding).length <= offset) low = middle;
    else high = middle - 1;
  }
  return low;
}
