/** The JSON of an .ips file, in which macOS and iOS keep a crash report. */
import { parse } from 'jsonc-parser';
import * as z from 'zod';
import { linesOf } from '../../host/text-file';
import type { Frame } from '../../trace/model';
import { atUnknownAddress, signalCause, type Cause } from '../reading/causes';
import { missingTop, type Crash } from '../reading/crash';
import { lineNumber, type ReaderContext } from '../reading/format';
import { withoutPrefix } from '../reading/prefixes';
import { causeInWords } from './last-words';

export const appleAdvice = 'copy the whole report from the Console, with its threads';
export const exceptionStackLabel = 'the exception was thrown from';

const protectedMemory =
  'The code used memory in a way that its protection forbids, as in a write to a constant or an overflow of the stack.';

/** From "EXC_BAD_ACCESS (SIGSEGV)" and "KERN_INVALID_ADDRESS at 0x8", for example. */
export function appleCause(exception: string, subtype: string): Cause {
  const name = /SIG[A-Z]{2,8}/.exec(exception)?.[0] ?? /\w{0,40}/.exec(exception)?.[0] ?? '';
  const cause = signalCause(
    name,
    / at (0x[\da-f]{1,16})/.exec(subtype)?.[1] ?? (subtype.includes('GPFLT') ? 0 : undefined),
  );
  if (cause.kind === 'snapshot') return { kind: 'fault', type: name, outcome: 'ended' };
  // Apple's systems send SIGBUS where others send SIGSEGV.
  if (subtype.includes('KERN_PROTECTION_FAILURE') && name === 'SIGBUS') return { ...cause, notes: [protectedMemory] };
  return subtype.includes('GPFLT') ? atUnknownAddress(cause) : cause;
}

/** A report that was pasted may stop anywhere, so each part is taken only if it is there and sound. */
const maybe = <T extends z.ZodType>(schema: T): z.ZodCatch<z.ZodOptional<T>> => schema.optional().catch(undefined);
const [text, count] = [maybe(z.string()), maybe(z.int().nonnegative())];
const frames = maybe(
  z.array(
    z.object({
      imageIndex: count,
      imageOffset: count,
      symbol: text,
      sourceFile: text,
      sourceLine: count,
      inline: maybe(z.boolean()),
    }),
  ),
);
const reportSchema = z.object({
  pid: count,
  exception: maybe(z.object({ type: text, signal: text, subtype: text })),
  /** The "application specific information", by library. */
  asi: maybe(z.record(z.string(), z.array(z.string()))),
  faultingThread: count,
  lastExceptionBacktrace: frames,
  threads: maybe(z.array(z.object({ id: count, name: text, triggered: maybe(z.boolean()), frames }))),
  usedImages: maybe(z.array(z.object({ name: text }))),
});
type Report = z.infer<typeof reportSchema>;

/** All the threads are on one line, so the limit on a line does not hold here. */
const longestReport = 1 << 24;

const firstKey = /"(pid|exception|asi|faultingThread|threads|frames|imageOffset)" ?:/;

/** A copy may begin inside the list of threads, or inside a stack. This puts back what was open there. */
function opened(text: string, lacks: ReaderContext['lacks']): string {
  if (text.startsWith('"frames"')) return `{"threads":[{${text}`;
  if (!text.startsWith('"imageOffset"')) return `{${text}`;
  lacks(missingTop);
  return `{"threads":[{"frames":[{${text}`;
}

/** Begins at the first key that matters, past the line of JSON that heads the file and anything else before it. */
function reportIn({ file, encoding, lacks }: ReaderContext): Report {
  let json = '';
  for (const line of linesOf(file, encoding, longestReport)) {
    const start = json === '' ? line.search(firstKey) : 0;
    if (start >= 0) json += json === '' ? opened(line.slice(start), lacks) : withoutPrefix(line);
    if (json.length < longestReport) continue;
    lacks(`An .ips report is cut at the limit of ${longestReport.toLocaleString('en')} characters.`);
    break;
  }
  try {
    return reportSchema.parse(parse(json) ?? {});
  } catch {
    lacks('An .ips report is damaged.');
    return {};
  }
}

export function readIpsReport(context: ReaderContext, crash: Crash): void {
  const { pid, exception, asi, faultingThread, lastExceptionBacktrace, threads = [], usedImages } = reportIn(context);
  const add = (stack: Report['lastExceptionBacktrace'] = []): void => {
    for (const [depth, { imageIndex = -1, imageOffset, symbol, sourceFile, sourceLine, inline }] of stack.entries()) {
      // The digits of such a frame's offset may have gone on.
      if (imageIndex < 0 && symbol === undefined) return context.lacks('An .ips report ends inside a stack.');
      const source: Frame = { function: symbol || undefined, file: sourceFile, line: lineNumber(String(sourceLine)) };
      crash.add(depth, { ...source, module: usedImages?.[imageIndex]?.name, offset: imageOffset, inlined: inline });
    }
  };

  const { signal, type, subtype = '' } = exception ?? {};
  const name = signal ?? type;
  crash.flush();
  if (name !== undefined) crash.tell(appleCause(name, subtype), appleAdvice);
  else if (faultingThread !== undefined || threads.some(({ triggered }) => triggered))
    crash.tell({ kind: 'fault', outcome: 'ended' }, appleAdvice);
  const said = Object.values(asi ?? {}).flat();
  const words = said.map(causeInWords).find(({ kind }) => kind === 'throw');
  if (words && crash.cause?.cause === 'abort') crash.cause = words;
  crash.relate(exceptionStackLabel);
  add(lastExceptionBacktrace);
  for (const [number, thread] of threads.entries()) {
    crash.head(number, { pid, systemId: thread.id, name: thread.name });
    if (thread.triggered ?? number === faultingThread) crash.blame(number);
    else if (thread.id !== undefined) crash.acquit(number);
    add(thread.frames);
  }
}
