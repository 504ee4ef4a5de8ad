/** The reports of AddressSanitizer and its kin, for leaks, threads, uninitialised memory and undefined behaviour. */
import type { Frame } from '../../trace/model';
import { atUnknownAddress, noCause, signalCause, windowsCause, type Cause } from '../reading/causes';
import { hex, lineNumber, numberIn, openingBefore, restOf, type LineRule, type LogFormat } from '../reading/format';
import { continuesName } from '../reading/names';

const advice = "save the sanitizer's report as far as its SUMMARY line";
const headAdvice = "save the sanitizer's report from its first line";

const rootedPath = /(?:^| )(?:\/|\.\.?[\\/]|[A-Za-z]:[\\/]|\\\\)/;
const nameStart = /^(?:\w{1,30} )?[\w~]{1,200}(?:::|[(<]| \/| <null>)|^<null> /;
const moduleEnd = /\+0x([\da-f]{1,16})\)/;
const fileEnd = /(?<=[^\s:]):(?:(\d{1,9})|\?)(?::\d{1,9})?(?![\dA-Za-z.:<>])/;

/** The name of a lambda holds the place at which it was written. */
function findOutsideLambdas(pattern: RegExp, text: string): RegExpExecArray | null {
  if (!/(?:lambda|unnamed \w+) at /.test(text)) return pattern.exec(text);
  const masked = text.replace(/(?<=lambda|unnamed \w+) at [^)']{1,500}/g, (place) => '_'.repeat(place.length));
  return pattern.exec(masked);
}

/** Both a name and a path may hold spaces. A path that has no root begins after the name's last bracket. */
function pathStart(text: string): number {
  const rooted = findOutsideLambdas(rootedPath, text);
  if (rooted) return rooted.index;
  const nameEnd = Math.max(text.lastIndexOf(')'), text.lastIndexOf('>'), text.lastIndexOf(']')) + 1;
  const [rest = ''] = /^\S*(?: (?:const|volatile|&&?)(?= |$))*/.exec(text.slice(nameEnd)) ?? [];
  return nameEnd + rest.length;
}

/** Reads "NAME FILE:LINE:COLUMN (MODULE+OFFSET)", of which any part may be missing. */
function frameFrom(whole: string): Frame {
  // Chromium leaves out the brackets.
  const [, library, offset] = /^(\/\S{1,500})\+0x([\da-f]{1,16})$/.exec(whole) ?? [];
  if (library !== undefined) return { module: library, offset: hex(offset) };
  // The line was cut inside the brackets of a module.
  if (/^\(\/[^()]*$/.test(whole)) return { module: `${whole.slice(1)}…` };
  const frame: Frame = {};
  let text = whole.replace(/\(<unknown module>\)|^<unknown>|(?<=<null>):\d+|^\?\? | ?\?\?:[0?](?::0)?$/g, '');
  const inModule = moduleEnd.exec(text);
  if (inModule) {
    const start = openingBefore(text, inModule.index);
    frame.module = text.slice(start + 1, inModule.index).replace(/:(x86_64h?|arm64e?|i386)$/, '');
    frame.offset = hex(inModule[1]);
    text = text.slice(0, start);
  }
  const inFile = findOutsideLambdas(fileEnd, text);
  text = text.slice(0, inFile?.index).replaceAll('<null>', '').trim();
  const hasFile = inFile !== null || /\.(c|cc|cpp|cxx|h|hpp|o|S)$| (?:\.\.)?\/\S*$/.test(text.slice(-300));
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
  moduleEnd.test(text) || fileEnd.test(text) || /\(<unknown module>\)|\?\?:\?|\.(c|cc|cpp|cxx|h|hpp|o|S)$/.test(text);

/** Many frames have no place, and what follows the last of them is the rest of the report. */
function isWrapped(text: string, next: string): boolean {
  if (continuesName(text, next)) return true;
  if (hasPlace(text)) return false;
  const isCode = /^(?:\S*(?:::|[/\\(<])|[a-z_~]\w*$|const\b)/.test(next) && !/^(?:==|\[|<\/|\(gdb\))/.test(next);
  return text === '' ? /^[\w~(<]/.test(next) : isCode || (hasPlace(next) && /^(?:\S+ )?\S+$/.test(next));
}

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
  'lock-order-inversion': 'Mutexes are taken in opposite orders, so two threads could each wait for the other.',
  'thread-leak': 'The thread that was started here ended, and was neither joined nor detached.',
  'use-of-uninitialized-value': 'A value that was never set decided what the program does.',
};

/** From what follows the sanitizer's name, as in "heap-use-after-free on address 0x602000000010 at pc …". */
function causeFrom(sanitizer: string, text: string): Cause {
  const address = /address (0x[\da-f]{1,16})/.exec(text)?.[1];
  const signal = /^(SEGV|BUS|FPE|ILL|ABRT|TRAP) on /.exec(text)?.[1];
  if (signal !== undefined) return signalCause(`SIG${signal}`, address);
  if (text.startsWith('access-violation')) return windowsCause(0xc0000005, address);
  const [words = ''] = text
    .replace(/^attempting (free)?/, (_, free) => (free ? 'bad-free' : ''))
    .split(/ on | \(|[:"`]| 0x/, 1);
  const kind = words.trim().replaceAll(' ', '-').slice(0, 80);
  if (kind === '') return { kind: 'fault', outcome: 'unknown' };
  const notes = Object.hasOwn(meanings, kind) ? [meanings[kind] ?? ''] : [];
  // ThreadSanitizer lets the program run on.
  return { kind: 'fault', type: kind, cause: kind, outcome: sanitizer === 'Thread' ? 'unknown' : 'ended', notes };
}

/** A report that has lost its head still names its kind at its end, with the frame that it is about. */
const summary =
  /^(data race|[A-Za-z][\w-]{2,40}) (?:\([a-z ]{1,30}\) )?(\S{1,500}(?::\d{1,9}|\+0x\w{1,16}\)))(?:.{0,60}? in (.+))?/;

const stackLabel =
  /(?:freed|(?:previously )?allocated) by thread T\d|Thread T\d{1,9} .{0,100}created by |Previous (?:atomic )?(?:read|write) of size |Location is heap block |Mutex M\d{1,20} |is located in stack of thread |Uninitialized value was |As if synchronized via sleep|Location is file descriptor |and previously /;

export const sanitizerFormat: LogFormat = {
  description: "a sanitizer's report",
  open({ lacks }, crash) {
    let isOpen = false;
    let pid: number | undefined;
    let lastAddress: string | undefined;
    /** The report has had its own stack, so any other is a related one. */
    let isPastStack = false;
    /** Only the stacks that started threads may follow the summary. */
    let isSummed = false;
    let hasHead = false;
    /** All that UndefinedBehaviorSanitizer gives, unless it is asked for stacks. */
    let site: Frame | undefined;

    const flush = (): void => {
      // A symbolizer of the user's own may print the frames as gdb does.
      if (isOpen && !isPastStack && !isSummed && !site) isOpen = false;
      if (site && !crash.hasStack) {
        lacks('A report has one line for a stack. Set UBSAN_OPTIONS=print_stacktrace=1 for all of it.');
        crash.add(0, site);
      }
      if (isOpen) crash.flush();
      isOpen = isPastStack = isSummed = false;
      site = undefined;
    };
    const begin = (cause: Cause): void => {
      flush();
      crash.tell(cause, advice);
      crash.describe(undefined, { pid });
      isOpen = hasHead = true;
    };
    const nameThread = (text: string): void => {
      const [words, name] =
        /main thread|thread T\d{1,9}(?: \((?!mutexes:)([^)]{1,64})\))?|\) T\d{1,9}\)/.exec(text) ?? [];
      if (words !== undefined) crash.describe(undefined, { name: name ?? `T${/\d+/.exec(words)?.[0] ?? 0}` });
    };
    const frameRule: LineRule = {
      clue: /#\d/,
      pattern: /(?<!\w)#(\d{1,7}) {1,2}(?:(0x[\da-f]{1,16}) {0,2}(in(?: |$))?)?/,
      // LLVM and Chromium print no "in", and many frames with no place.
      continues: (match, next) =>
        (match[2] === undefined || match[3] !== undefined || restOf(match) === '') && isWrapped(restOf(match), next),
      take(match) {
        const [number, address] = [Number(match[1]), match[2]];
        if (isSummed) flush();
        else if (number < (crash.nextNumber ?? 0)) {
          if (isOpen && crash.cause?.kind !== 'snapshot') crash.relate('another stack');
          else crash.beginSingle();
        }
        const [frame, callee] = [frameFrom(restOf(match)), crash.lastFrame];
        // Inlined calls share an address. So do recursive ones, but those are alike in all else too.
        const isAlike = callee?.function === frame.function && callee?.line === frame.line;
        if (callee && address !== undefined && address === lastAddress && !isAlike) callee.inlined = true;
        if ((frame.function ?? frame.file ?? frame.module) === undefined && address) frame.offset = hex(address);
        crash.add(number, frame);
        lastAddress = address;
        isPastStack = true;
      },
    };

    const rules: LineRule[] = [
      {
        ...frameRule,
        proves: (match) =>
          match[3] === undefined
            ? moduleEnd.test(restOf(match)) && !match.input.includes('!')
            : hasPlace(restOf(match)),
        // ThreadSanitizer prints no address.
        accepts: (match) =>
          (match[2] !== undefined && !/^\s+in /.test(restOf(match))) ||
          nameStart.test(restOf(match)) ||
          /^\w+ \S+:\d+ \(/.test(restOf(match)),
      },
      { ...frameRule, follows: true, accepts: ([, digits]) => digits === '0' || Number(digits) === crash.nextNumber },
      {
        pattern: /(?:ERROR|WARNING): (\w{1,30})Sanitizer(?::|(?= attempting| [a-z]+-[a-z]))/,
        proves: true,
        continues: ({ input }, next) =>
          /(Sanitizer:| on| in| address| unknown| attempting| thread)$/.test(input) ||
          /^(in thread T|thread T|T\d|\(\S+\):?$)/.test(next),
        take(match) {
          flush();
          const digits = /==(\d{1,9})==|\(pid=(\d{1,9})\)/.exec(match.input);
          pid = numberIn(digits?.[1] ?? digits?.[2]);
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
        clue: /runtime error: /,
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
        follows: true,
        take({ input, index }) {
          const label = input.slice(index, index + 200).replace(/^is located /, '');
          // The first stack of a deadlock, or of a leaked thread, has a label like the others.
          const isOwn = !isPastStack && (label.includes(' acquired here ') || crash.cause?.type === 'thread-leak');
          isSummed = false;
          if (isOwn) nameThread(label);
          else crash.relate(label.replace(/( here| at| in frame)?:?$/, ''));
        },
      },
      {
        pattern: /(?:READ|WRITE|Read|Write|Atomic read|Atomic write) of size \d{1,15}|(?:READ|WRITE) memory access/,
        follows: true,
        accepts: () => !isPastStack,
        take(match) {
          if (crash.cause) crash.cause.message = match[0].toLowerCase();
          nameThread(restOf(match));
        },
      },
      {
        pattern: /dereference of a high value address/,
        follows: true,
        take: () => (crash.cause &&= atUnknownAddress(crash.cause)),
      },
      {
        pattern: /is located \d{1,15} bytes /,
        follows: true,
        take({ input, index }) {
          const [words = ''] = input.slice(index).split(/ \[0x| \(0x/, 1);
          const notes = crash.cause && (crash.cause.notes ??= []);
          if (notes && notes.length < 10) notes.push(`The address ${words}.`);
        },
      },
      {
        pattern: /SUMMARY: (\w{1,30})Sanitizer: /,
        proves: (match) => summary.test(restOf(match)),
        take(match) {
          const [, kind, place = '', name] = summary.exec(restOf(match)) ?? [];
          if (kind !== undefined && !hasHead && !crash.cause) {
            const cause = causeFrom(match[1] ?? '', `${kind} on `);
            if (crash.holds(name ?? '')) crash.cause = cause;
            else {
              crash.tell(cause, headAdvice);
              crash.stopAt(frameFrom(`${name ?? ''} ${place}`));
            }
          }
          crash.closeStack();
          [isSummed, hasHead] = [true, false];
        },
      },
    ];
    return { rules, flush };
  },
};
