/** Reads logs as `show` does, and saves them again as people do. */
import assert from 'node:assert/strict';
import path from 'node:path';
import { openTraceOrLog, type ImportOptions } from '../../debug-adapter/src/import/import';
import { unwindsOf, type Frame } from '../../debug-adapter/src/trace/model';
import { scratchFolder } from './scratch';

type Files = Record<string, string | Uint8Array>;

export const savedLog = (content: string | Uint8Array, beside: Files = {}) =>
  path.join(scratchFolder({ ...beside, 'crash.log': content }), 'crash.log');

export async function readLog(content: string | Uint8Array, beside: Files = {}, options: ImportOptions = {}) {
  const trace = await openTraceOrLog(savedLog(content, beside), options);
  try {
    const events = [...unwindsOf(trace)].map(({ route, message, address, thread }) => {
      return { ...route, message, address, thread: thread.name, systemId: thread.systemId, pid: thread.process.pid };
    });
    return { events, gaps: trace.gaps, leaks: [...trace.leaks().values()].flat() };
  } finally {
    trace.close();
  }
}

/** As in "pay shop.cpp:12", "till.dll+0x1b" or "~pay" for a guess. A "+" ends an inlined frame. */
export function outline({ function: name, file, line, module, offset, guessed, inlined }: Frame) {
  const address = [module, offset?.toString(16).replace(/^/, '0x')].filter(Boolean).join('+');
  const text = [name, [file, line].filter(Boolean).join(':')].filter(Boolean).join(' ') || address;
  return `${guessed ? '~' : ''}${text}${inlined ? ' +' : ''}`;
}

const eachLine = (change: (line: string, index: number) => string) => (log: string) =>
  log.split(/\r?\n/).map(change).join('\n');
export const cutAt = (width: number) => eachLine((line) => line.replace(new RegExp(`.{${width}}(?=.)`, 'g'), '$&\n'));
const second = (index: number) => String(index % 60).padStart(2, '0');
const quoted = eachLine((line) => `> ${line}`);

const savings: Record<string, (log: string) => string | Uint8Array> = {
  CRLF: eachLine((line) => `${line}\r`),
  'a byte order mark': (log) => `\ufeff${log}`,
  'UTF-16 from PowerShell': (log) => Buffer.from(`\ufeff${log.replace(/\r?\n/g, '\r\n')}`, 'utf16le'),
  timestamps: eachLine((line, index) => `2024-03-01T10:00:${second(index)}.1234567Z ${line}`),
  'a logger': eachLine((line, index) => `[2024-03-01 10:00:${second(index)}.250] [error] ${line}`),
  'a prefix that nobody foresaw': eachLine((line) => `till(7) says: ${line}`),
  logcat: eachLine((line, index) => `03-01 10:00:${second(index)}.250  6434  6493 F till    : ${line}`),
  "logcat's brief form": eachLine((line) => `F/till    ( 6434): ${line}`),
  syslog: eachLine((line, index) => `Mar  1 10:00:${second(index)} host till[6434]: ${line}`),
  DebugView: eachLine((line, index) => `000001${second(index)}\t10:00:01\t[6434] ${line}\t`),
  colours: eachLine((line) => `\x1b[1m${line.replace(/0x\w+/g, '\x1b[34m$&\x1b[m')}\x1b[0m`),
  'a Markdown fence': (log) => `It crashed again:\n\n\`\`\`text\n${log}\n\`\`\`\n\nAny idea? See #12 for more.\n`,
  'a web page': (log) => log.replaceAll('  ', '\u00a0 '),
  'a quote': quoted,
  'an indent': eachLine((line) => `    ${line}`),
  'a blank line after each': (log) => log.replaceAll('\n', '\n\n'),
  // Output between what() and the abort cannot be told from the rest of the message.
  'other output in between': eachLine((line, index) =>
    index % 2 && !/what\(\)|exception of type|^$/.test(line)
      ? `${line}\nserved 3 requests in 12 ms (cache: warm)`
      : line,
  ),
  Docker: (log) => eachLine((line) => JSON.stringify({ log: `${line}\n`, stream: 'stderr' }))(log),
  'a terminal of 80 columns': cutAt(80),
  'a terminal of 100 columns, and a quote': (log) => quoted(cutAt(100)(log)),
};

export async function assertSurvivesSaving(log: string, beside: Files = {}) {
  // Only a log whose last line is that of a frame may have been cut there.
  const readWhole = async (content: string | Uint8Array) => {
    const reading = await readLog(content, beside);
    return { ...reading, gaps: reading.gaps.filter((gap) => !gap.startsWith('The log ends with')) };
  };
  const clean = await readWhole(log);
  assert.notEqual(clean.events.length, 0);
  for (const [how, save] of Object.entries(savings)) {
    assert.deepEqual({ how, ...(await readWhole(save(log))) }, { how, ...clean });
  }
  assert.deepEqual((await readLog(`${log}\n${log}`, beside)).events, [...clean.events, ...clean.events]);
}

/** Each event of the log that the lines make, as its type and then its frames. */
export const eventsOf = async (...lines: string[]) =>
  (await readLog(lines.join('\n'))).events.map(({ type, stack }) => [type, ...stack.map(outline)]);
