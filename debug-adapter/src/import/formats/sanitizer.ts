/** The reports of AddressSanitizer and its kin, for leaks, threads, uninitialised memory and undefined behaviour. */
import type { Frame, RelatedStack } from '../../trace/model';
import { noCause, signalCause, windowsCause, type Cause } from '../reading/causes';
import { hex, lineNumber, restOf, type LineRule, type LogFormat, type LoggedEvent } from '../reading/format';
import { addFrame } from '../reading/stack-limit';

const rootedPath = /(?:^| )(?:\/|\.\.?[\\/]|[A-Za-z]:[\\/]|\\\\)/;
const nameStart = /^(?:\w{1,30} )?[\w~]{1,200}(?:::|[(<]| \/| <null>)/;
const moduleEnd = /\+0x([\da-f]{1,16})\)/;
const fileEnd = /(?<=[^\s:]):(\d{1,9})(?::\d{1,9})?(?![\dA-Za-z.:<>])/;

/** Where the parenthesis opens that is still open at `end`. A module may lie in "Program Files (x86)". */
function openingBefore(text: string, end: number): number {
  let depth = 1;
  for (let index = end - 1; index >= 0; index--) {
    if (text[index] === ')') depth++;
    if (text[index] === '(' && --depth === 0) return index;
  }
  return 0;
}

/** Both a name and a path may hold spaces. A path that has no root begins after the name's last bracket. */
function pathStart(text: string): number {
  const rooted = rootedPath.exec(text);
  if (rooted) return rooted.index;
  const nameEnd = Math.max(text.lastIndexOf(')'), text.lastIndexOf('>'), text.lastIndexOf(']')) + 1;
  const [rest = ''] = /^\S*(?: (?:const|volatile|&&?)(?= |$))*/.exec(text.slice(nameEnd)) ?? [];
  return nameEnd + rest.length;
}

/** Reads "NAME FILE:LINE:COLUMN (MODULE+OFFSET)", of which any part may be missing. */
function frameFrom(whole: string): Frame {
  const frame: Frame = {};
  let text = whole.replace('(<unknown module>)', '');
  const inModule = moduleEnd.exec(text);
  if (inModule) {
    const start = openingBefore(text, inModule.index);
    frame.module = text.slice(start + 1, inModule.index).replace(/:(x86_64h?|arm64e?|i386)$/, '');
    frame.offset = hex(inModule[1]);
    text = text.slice(0, start);
  }
  const inFile = fileEnd.exec(text);
  text = text.slice(0, inFile?.index).replaceAll('<null>', '').trim();
  const hasFile = inFile !== null || /\.(c|cc|cpp|cxx|h|hpp|o|S)$/.test(text);
  const start = hasFile ? pathStart(text) : text.length;
  const name = text.slice(0, start).replace(/\+0x[\da-f]{1,16}$/, '');
  return {
    ...frame,
    function: name || undefined,
    file: text.slice(start).trim() || undefined,
    line: lineNumber(inFile?.[1]),
  };
}

const hasPlace = (text: string): boolean =>
  moduleEnd.test(text) || fileEnd.test(text) || /\(<unknown module>\)|\.(c|cc|cpp|cxx|h|hpp|o|S)$/.test(text);

const meanings: Record<string, string> = {
  'heap-use-after-free': 'Memory was used after it was freed.',
  'heap-buffer-overflow': 'Memory was used outside the bounds of a block on the heap.',
  'stack-buffer-overflow': 'Memory was used outside the bounds of a local variable.',
  'global-buffer-overflow': 'Memory was used outside the bounds of a global variable.',
  'stack-use-after-return': 'A local variable was used after its function had returned.',
  'stack-use-after-scope': 'A local variable or a temporary was used after its scope had ended.',
  'container-overflow': 'Memory was used that lies within the capacity of a container, but beyond its size.',
  'double-free': 'A block was freed twice.',
  'bad-free': 'What was freed is not the start of a block on the heap.',
  'alloc-dealloc-mismatch':
    'A block was not freed the way that it was allocated: new, new[] and malloc each have their own.',
  'new-delete-type-mismatch': 'An object was deleted as another type: mostly a base with no virtual destructor.',
  'stack-overflow': 'The thread ran out of stack: look for endless recursion, or a large local array.',
  'data-race': 'Two threads used the same memory with nothing to order them, and at least one wrote.',
  'use-of-uninitialized-value': 'A value that was never set decided what the program does.',
};

/** From what follows the sanitizer's name, as in "heap-use-after-free on address 0x602000000010 at pc …". */
function causeFrom(sanitizer: string, text: string): Cause {
  const digits = /address (0x[\da-f]{1,16})/.exec(text)?.[1];
  const address = digits === undefined ? undefined : hex(digits);
  const signal = /^(SEGV|BUS|FPE|ILL|ABRT) on /.exec(text)?.[1];
  if (signal !== undefined) return signalCause(`SIG${signal}`, address);
  if (text.startsWith('access-violation')) return windowsCause(0xc0000005, address);
  const [words = ''] = text
    .replace(/^attempting (free)?/, (_, free) => (free ? 'bad-free' : ''))
    .split(/ on | \(|:| 0x/, 1);
  const kind = words.trim().replaceAll(' ', '-').slice(0, 80);
  const notes = Object.hasOwn(meanings, kind) ? [meanings[kind] ?? ''] : [];
  // ThreadSanitizer lets the program run on.
  return { kind: 'fault', type: kind, cause: kind, outcome: sanitizer === 'Thread' ? 'unknown' : 'ended', notes };
}

const stackLabel =
  /(?:freed|(?:previously )?allocated) by thread T\d|Thread T\d{1,9} .{0,100}created by |Previous (?:atomic )?(?:read|write) of size |Location is heap block |Mutex M\d{1,20} |is located in stack of thread |Uninitialized value was /;

export const sanitizerFormat: LogFormat = {
  description: "a sanitizer's report",
  open(context) {
    const { emit, lacks } = context;
    let report: LoggedEvent | undefined;
    let pid: number | undefined;
    let stack: Frame[] = [];
    let last: { number: number; address?: string } | undefined;
    /** All that UndefinedBehaviorSanitizer gives, unless it is asked for stacks. */
    let site: Frame | undefined;

    const nextNumber = (): number | undefined => report && (last ? last.number + 1 : 0);
    const flush = (): void => {
      if (report?.stack.length === 0) {
        lacks(
          site
            ? 'A report has one line for a stack. Set UBSAN_OPTIONS=print_stacktrace=1 for all of it.'
            : "A sanitizer's report is cut off before its stack.",
        );
        if (site) report.stack.push(site);
      }
      const related = report?.related?.filter((other) => other.stack.length > 0);
      if (report) emit({ ...report, related: related?.length ? related : undefined });
      report = last = site = undefined;
    };
    const begin = (cause: Omit<LoggedEvent, 'stack'>): LoggedEvent => {
      flush();
      stack = [];
      return (report = { ...cause, stack, thread: { pid } });
    };
    const relate = (label: string): void => {
      const related: RelatedStack = { label, stack: (stack = []) };
      if (report && (report.related ??= []).length < 100) report.related.push(related);
      last = undefined;
    };
    const nameThread = (text: string): void => {
      const [words, number = '0', name] =
        /main thread|thread T(\d{1,9})(?: \(([^)]{1,64})\))?|\) T(\d{1,9})\)/.exec(text) ?? [];
      if (report && words !== undefined) report.thread = { pid, name: name ?? `T${/\d+/.exec(words)?.[0] ?? number}` };
    };

    const rules: LineRule[] = [
      {
        pattern: /(?<!\w)#(\d{1,7}) {1,2}(?:(0x[\da-f]{1,16}) {0,2}(in(?: |$))?)?/,
        proves: (match) =>
          match[2] !== undefined &&
          (match[3] !== undefined || moduleEnd.test(restOf(match))) &&
          hasPlace(restOf(match)),
        // ThreadSanitizer prints no address.
        accepts: (match) =>
          match[2] !== undefined || Number(match[1]) === nextNumber() || nameStart.test(restOf(match)),
        continues: (match) => !hasPlace(restOf(match)),
        take(match) {
          const [number, address] = [Number(match[1]), match[2]];
          if (!report || (last && number <= last.number && report.kind === 'snapshot')) begin(noCause);
          else if (last && number <= last.number) relate('another stack');
          const frame = frameFrom(restOf(match));
          if (number > (last?.number ?? -1) + 1) lacks('Some frames of a stack are missing from the log.');
          // Inlined calls share an address. So do recursive ones, but those are alike in all else too.
          const callee = stack.at(-1);
          const isAlike = callee?.function === frame.function && callee?.line === frame.line;
          if (callee && address !== undefined && address === last?.address && !isAlike) callee.inlined = true;
          if ((frame.function ?? frame.file ?? frame.module) === undefined && address) frame.offset = hex(address);
          addFrame(stack, frame, context);
          last = { number, address };
        },
      },
      {
        pattern: /(?:ERROR|WARNING): (\w{1,30})Sanitizer:/,
        proves: true,
        continues: ({ input }, next) =>
          /(Sanitizer:| on| in| address| unknown| attempting| thread)$/.test(input) ||
          /^(in thread T|thread T|T\d|\(\S+\):?$)/.test(next),
        take(match) {
          flush();
          const digits = /==(\d{1,9})==|\(pid=(\d{1,9})\)/.exec(match.input);
          pid = digits ? Number(digits[1] ?? digits[2]) : undefined;
          if (match[1] === 'Leak') return;
          begin(causeFrom(match[1] ?? '', restOf(match).trim()));
          nameThread(restOf(match));
        },
      },
      {
        pattern: /(Direct|Indirect) leak of (\d{1,15}) byte\(s\) in (\d{1,15}) object/,
        proves: true,
        take([, way, bytes, count]) {
          const message = `${bytes} bytes in ${count} ${count === '1' ? 'object' : 'objects'}`;
          // What only a leaked object points to is mended with that object.
          const leak = way === 'Direct' ? { bytes: Number(bytes) } : undefined;
          begin({ ...noCause, cause: leak ? 'memory-leak' : 'indirect-memory-leak', message, leak });
        },
      },
      {
        pattern: /:(\d{1,9}):\d{1,9}: runtime error: /,
        proves: true,
        take(match) {
          const before = match.input.slice(0, match.index);
          const file = before.slice(rootedPath.exec(before)?.index ?? before.lastIndexOf(' ') + 1).trim();
          const kind = 'undefined-behavior';
          pid = undefined;
          begin({ kind: 'fault', type: kind, cause: kind, outcome: 'unknown', message: restOf(match) });
          site = { file, line: lineNumber(match[1]) };
        },
      },
      {
        pattern: stackLabel,
        accepts: () => report !== undefined,
        take({ input, index }) {
          const label = input.slice(index, index + 200).replace(/^is located /, '');
          relate(label.replace(/( here| at| in frame)?:?$/, ''));
        },
      },
      {
        pattern: /(?:READ|WRITE|Read|Write|Atomic read|Atomic write) of size \d{1,15}|(?:READ|WRITE) memory access/,
        accepts: () => report?.stack.length === 0,
        take(match) {
          if (report) report.message = match[0].toLowerCase();
          nameThread(restOf(match));
        },
      },
      {
        pattern: /is located \d{1,15} bytes /,
        accepts: () => report !== undefined,
        take({ input, index }) {
          const [words = ''] = input.slice(index).split(/ \[0x| \(0x/, 1);
          if (report && (report.notes ??= []).length < 10) report.notes.push(`The address ${words}.`);
        },
      },
      { pattern: /SUMMARY: \w{1,30}Sanitizer:/, take: flush },
    ];
    return { rules, flush };
  },
};
