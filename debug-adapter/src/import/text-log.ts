import { stripVTControlCharacters } from 'node:util';
import { getBOMEncoding, TextDecoder } from '@exodus/bytes/encoding-lite.js';
import { openBytes } from '../trace/file';
import type { TextLog } from './format';

const blockSize = 1 << 20;
/** No format has a longer line, and a binary file may have no line end at all. */
const longestLine = 1 << 16;

function* linesOf(file: string): Generator<string> {
  const source = openBytes(file);
  try {
    const decoder = new TextDecoder(getBOMEncoding(source.read(0, 3)) ?? 'utf-8');
    let unfinished = '';
    for (let offset = 0; offset < source.size; offset += blockSize) {
      const stream = offset + blockSize < source.size;
      const lines = (unfinished + decoder.decode(source.read(offset, blockSize), { stream })).split(/\r\n?|\n/);
      unfinished = stream ? (lines.pop() ?? '').slice(0, longestLine) : '';
      for (const line of lines) yield stripVTControlCharacters(line.slice(0, longestLine));
    }
  } finally {
    source.close();
  }
}

/** Its lines come decoded and without colour codes. */
export function textLog(file: string): TextLog {
  return { name: file, lines: () => linesOf(file) };
}
