/** The lines of the on-device tracer, debug-adapter/native/symbian, in any log that they are mixed into. */
import { UserError } from '../../../common/errors';
import type { Frame, Process, Route, Step, Thread } from '../trace/model';
import type { TraceWriter } from '../trace/writer';
import type { LogFormat, TextLog } from './format';
import { openSymbolFile } from './symbol-file';

const tag = /\[landingpad\] [\da-f]+ /i;
const wholeEvent = /^([\da-f]+) (start|trap|untrap|stack|leave)(?: (.*?))? ;/i;
const argumentShapes: Record<string, RegExp> = {
  start: /^([\da-f]{1,8})(?: (.*))?$/i,
  trap: /^([\da-f]{1,8})(?: (.+):(\d{1,9}))?$/i,
  untrap: /^$/,
  stack: /^[\da-f]{1,8} [\da-f]{1,8}(?: [\da-f]{1,8} [\da-f]{1,8})*$/i,
  leave: /^(-?\d{1,10})$/,
};
const anchorName = 'LandingpadAnchor';

/** A height is a distance from the base of the thread's stack. An offset is one from the start of the EXE's code. */
interface Guess {
  height: number;
  offset: number;
}

interface Trap {
  height: number;
  frame: Frame;
}

interface TracedThread {
  systemId: number;
  name?: string;
  /** The offset of the tracer's anchor. Unknown if the log lacks its beginning. */
  anchor?: number;
  traps: Trap[];
  guesses: Guess[];
}

type Finding = { what: 'leave'; thread: TracedThread; code: number } | { what: 'damage' };

const hex = (digits = ''): number => parseInt(digits, 16);

function guessesIn(text: string): Guess[] {
  return [...text.matchAll(/(\w+) (\w+)/g)].map(([, height, offset]) => ({ height: hex(height), offset: hex(offset) }));
}

/** A leave's thread is as the leave found it only until the next finding is asked for. */
function* findingsIn(log: TextLog): Generator<Finding> {
  const threads = new Map<number, TracedThread>();
  for (const line of log.lines()) {
    // A viewer may run two messages together.
    for (const message of line.split(/\[landingpad\] /i).slice(1)) {
      const [, id, event = '', text = ''] = wholeEvent.exec(message) ?? [];
      const parts = argumentShapes[event]?.exec(text);
      if (!parts) {
        yield { what: 'damage' };
        continue;
      }
      const systemId = hex(id);
      const thread = (event !== 'start' && threads.get(systemId)) || { systemId, traps: [], guesses: [] };
      threads.set(systemId, thread);
      if (event === 'leave') yield { what: 'leave', thread, code: Number(text) };
      apply(event, parts, thread);
    }
  }
}

function apply(event: string, [text, number, name, line]: RegExpExecArray, thread: TracedThread): void {
  thread.guesses = event === 'stack' ? [...thread.guesses, ...guessesIn(text)] : [];
  if (event === 'start') Object.assign(thread, { anchor: hex(number), name });
  if (event === 'trap') {
    thread.traps.push({
      height: hex(number),
      frame: { function: 'TRAP', file: name, line: Number(line) || undefined },
    });
  }
  if (event === 'untrap' || event === 'leave') thread.traps.pop();
}

/** Gives the frames that a word on the stack stands for: none if it turns out to be no code. */
type Namer = (guess: Guess, thread: TracedThread) => Frame[];

const unnamed: Namer = ({ offset }) => [{ offset, guessed: true }];

async function namerFrom(file: string, log: TextLog): Promise<Namer> {
  const symbols = openSymbolFile(file);
  const anchor = symbols.addressOf(anchorName);
  if (anchor === undefined)
    throw new UserError(`${file} has no ${anchorName}: it is stripped, or not of the traced EXE`);
  // A return address lies after its call, and one more on in Thumb code. No call is shorter than two bytes.
  const addressOf = ({ offset }: Guess, loggedAnchor: number): number => anchor - loggedAnchor + offset - 2;

  const addresses = new Set<number>();
  for (const finding of findingsIn(log)) {
    if (finding.what !== 'leave' || finding.thread.anchor === undefined) continue;
    for (const guess of finding.thread.guesses) addresses.add(addressOf(guess, finding.thread.anchor));
  }
  const names = await symbols.name([...addresses].filter((address) => address >= 0));
  return (guess, thread) => {
    if (thread.anchor === undefined) return unnamed(guess, thread);
    const offset = addressOf(guess, thread.anchor);
    const frames = names.get(offset) ?? [];
    return frames.map((frame, index) => ({
      ...frame,
      offset,
      inlined: index < frames.length - 1 || undefined,
      guessed: true,
    }));
  };
}

/** The TRAPs are certain, and stand among the guesses by their heights. */
function routeOf(thread: TracedThread, code: number, name: Namer): Route {
  const guesses = thread.guesses.flatMap((guess) => name(guess, thread).map((frame) => ({ ...guess, frame })));
  const places = [...guesses, ...thread.traps.toReversed()].sort((a, b) => b.height - a.height);
  const trap = thread.traps.at(-1);
  const steps: Step[] = trap ? [{ action: 'catch', depth: places.indexOf(trap) }] : [];
  return { kind: 'leave', code, outcome: trap ? 'caught' : 'unknown', stack: places.map(({ frame }) => frame), steps };
}

function write(log: TextLog, name: Namer, writer: TraceWriter): void {
  const process: Process = { command: [log.name] };
  writer.addProcess(process);
  const threads = new Map<TracedThread, Thread>();
  let damaged = 0;
  for (const finding of findingsIn(log)) {
    if (finding.what === 'damage') {
      damaged++;
      continue;
    }
    const traced = finding.thread;
    const thread = threads.get(traced) ?? {
      id: threads.size + 1,
      systemId: traced.systemId,
      name: traced.name,
      process,
    };
    threads.set(traced, thread);
    writer.addUnwind({ route: routeOf(traced, finding.code, name), thread });
    if (traced.anchor === undefined) writer.addGap(`The log lacks the start of thread ${traced.systemId}.`);
  }
  if (damaged > 0) writer.addGap(`Lines of the tracer that are cut short or damaged, and were left out: ${damaged}.`);
}

export const deviceTracer: LogFormat = {
  description: "the on-device tracer's",
  recognises: (line) => tag.test(line),
  async read(log, { symbols: [symbols] = [] }) {
    const name = symbols === undefined ? unnamed : await namerFrom(symbols, log);
    return (writer) => write(log, name, writer);
  },
};
