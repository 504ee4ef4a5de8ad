/** The errors and leaks of Valgrind's Memcheck and Helgrind, and the stack at which a signal ended the program. */
import type { Frame } from '../../trace/model';
import { atAddress, noCause, signalCause, type Cause } from '../reading/causes';
import { hex, lineNumber, numberIn, openingBefore, restOf, type LineRule, type LogFormat } from '../reading/format';
import { mixedStacks } from '../reading/frame-list';

const advice = "save all of Valgrind's output, as --log-file does";

/** Valgrind lets the program run on after each of these. */
// prettier-ignore
const errors: [start: string, kind: string, meaning: string][] = [
  ['Invalid read of size', 'invalid-read', 'Memory was read that the program does not own.'],
  ['Invalid write of size', 'invalid-write', 'Memory was written that the program does not own.'],
  ['Invalid free', 'bad-free', 'What was freed is not the start of a live block on the heap.'],
  ['Mismatched free', 'alloc-dealloc-mismatch', 'A block was not freed the way that it was allocated.'],
  ['Conditional jump or move', 'use-of-uninitialized-value', 'A value that was never set decided what the program does.'],
  ['Use of uninitialised value', 'use-of-uninitialized-value', 'A value that was never set was used as an address.'],
  ['Syscall param', 'bad-system-call-argument', 'A system call was given memory that is not set, or not owned.'],
  ['Source and destination overlap', 'overlapping-copy', 'A block was copied onto itself.'],
  ['Jump to the invalid address', 'bad-jump', 'The code jumped to an address that holds none.'],
  ['Possible data race during', 'data-race', 'Two threads may have used the same memory with nothing to order them.'],
];

const leakCauses: Record<string, string> = {
  'definitely lost': 'memory-leak',
  'indirectly lost': 'indirect-memory-leak',
  'possibly lost': 'possible-memory-leak',
  'still reachable': 'still-reachable-memory',
};

/** Reads "name (file.cpp:12)", "name (in /lib/libc.so.6)" or "???". */
function frameFrom(text: string, address: number): Frame {
  const start = text.endsWith(')') ? openingBefore(text, text.length - 1) : 0;
  const [, module, file, line] =
    (text[start - 1] === ' ' && /^\((?:(?:with)?in (.+)|(.+):(\d{1,9}))\)$/.exec(text.slice(start))) || [];
  const [name = ''] = ((module ?? file) === undefined ? text : text.slice(0, start - 1)).split('@', 1);
  if (name !== '???') return { function: name, module, file, line: lineNumber(line) };
  return { module, file, line: lineNumber(line), offset: module === undefined ? address : undefined };
}

const processOf = ({ input }: RegExpExecArray): number | undefined => numberIn(/==(\d{1,9})==/.exec(input)?.[1]);

export const valgrindFormat: LogFormat = {
  description: "Valgrind's output",
  open({ lacks }, crash) {
    let lastAddress: string | undefined;

    let pid: number | undefined;
    /** The errors whose stacks are still to come, by process. Several processes may write at once. */
    const waiting = new Map<number | undefined, Cause>();

    const tellOf = (process: number | undefined, cause: Cause): void => {
      if (crash.cause && !crash.hasStack && pid !== undefined && process !== undefined && process !== pid) {
        waiting.set(pid, crash.cause);
        crash.cause = undefined;
      }
      waiting.delete((pid = process));
      crash.tell(cause, advice);
      crash.describe(undefined, { pid });
    };
    const tell = (match: RegExpExecArray, cause: Cause): void => tellOf(processOf(match), cause);
    const end = (): void => {
      for (const [process, cause] of [...waiting]) {
        crash.flush();
        tellOf(process, cause);
      }
    };

    const rules: LineRule[] = [
      {
        pattern: /\b(at|by) (0x[\dA-F]{1,16}):(?: (?=\S)|$)/,
        proves: (match) =>
          /==\d{1,9}== /.test(match.input.slice(0, match.index)) ||
          /^\?\?\?|\((?:in \/.{1,500}|\S{1,200}:\d{1,9})\)$/.test(restOf(match)) ||
          (match.index === 0 && match[1] === 'by' && /^[\w:~]+$/.test(restOf(match))),
        // Mail and trackers wrap a frame between words, and its rest has no prefix.
        continues: (match, next) => !restOf(match).endsWith(')') && /^(?!==|--)\S.*[,)]$|\(in$/.test(next),
        take(match) {
          const [, word, address] = match;
          const process = processOf(match) ?? pid;
          const awaited = word === 'at' ? waiting.get(process) : undefined;
          if (awaited) tellOf(process, awaited);
          if (word === 'by' && pid !== undefined && process !== pid) {
            lacks(mixedStacks);
            return;
          }
          pid = process;
          if (word === 'at' || crash.isParted) crash.beginSingle();
          const [frame, callee] = [frameFrom(restOf(match), hex(address)), crash.lastFrame];
          // Inlined calls share an address. So do recursive ones, but those are alike in all else too.
          const isAlike = callee?.function === frame.function && callee?.line === frame.line;
          if (callee && address === lastAddress && !isAlike) callee.inlined = true;
          // Only the innermost frame has "at", so a stack that begins with "by" has lost it.
          crash.add(crash.nextNumber ?? Number(word === 'by' && !crash.hasStack), frame);
          lastAddress = address;
        },
      },
      {
        pattern: new RegExp(errors.map(([start]) => start).join('|')),
        take(match) {
          const [, kind, meaning = ''] = errors.find(([start]) => start === match[0]) ?? [];
          const message = match.input.slice(match.index).replace(/ at 0x.*/, '');
          tell(match, { kind: 'fault', type: kind, cause: kind, outcome: 'unknown', message, notes: [meaning] });
        },
      },
      {
        pattern: /Process terminating with default action of signal \d{1,2} \((SIG\w{1,12})\)/,
        proves: true,
        take: (match) => tell(match, signalCause(match[1] ?? '')),
      },
      {
        pattern: /(?:mapped region|physical address) at address (0x[\dA-F]{1,16})/,
        follows: true,
        take: ([, address = '']) => (crash.cause &&= atAddress(crash.cause, address)),
      },
      {
        pattern:
          / in ([\d,]{1,20}) blocks are ((?:definitely|indirectly|possibly) lost|still reachable) in loss record/,
        proves: true,
        take(match) {
          const [, blocks, state = ''] = match;
          const [, size = '0'] =
            /([\d,]{1,20}) (?:\([^)]{1,60}\) )?bytes$/.exec(match.input.slice(0, match.index)) ?? [];
          const leak = state === 'definitely lost' ? { bytes: Number(size.replaceAll(',', '')) } : undefined;
          const message = `${size} bytes in ${blocks} ${blocks === '1' ? 'block' : 'blocks'}`;
          tell(match, { ...noCause, cause: leakCauses[state], message, leak });
        },
      },
      {
        pattern: /Address 0x[\da-f]{1,16} is /,
        follows: true,
        take(match) {
          const words = restOf(match);
          const notes = crash.cause?.notes;
          if (notes && notes.length < 10) notes.push(`The address is ${words}.`);
          const label = /size [\d,]+ (free|alloc)'d/.exec(words)?.[1];
          crash.relate(label === undefined ? 'the address' : label === 'free' ? 'freed' : 'allocated');
        },
      },
      { pattern: /Block was alloc'd at/, follows: true, take: () => crash.relate('allocated') },
      {
        pattern: /Uninitialised value was created .{1,60}|(?<=This conflicts with a )previous .{1,60}/,
        follows: true,
        take: ([label]) => crash.relate(label),
      },
    ];
    return { rules, end };
  },
};
