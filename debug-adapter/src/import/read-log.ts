/** Recognises a text log and writes its events. It is read several times over, so that a large one is never held whole. */
import { statSync } from 'node:fs';
import path from 'node:path';
import { UserError } from '../../../common/errors';
import type { Frame } from '../trace/model';
import type { TraceWriter } from '../trace/writer';
import { dispatch } from './reading/dispatch';
import { Candidates, typeToLookFor } from './candidates';
import { EventWriter } from './event-writer';
import { FORMATS } from './formats/all';
import { announcementFormat } from './formats/announcement';
import { lastWordsFormat } from './formats/last-words';
import { interpreted } from './interpretation';
import { Crash } from './reading/crash';
import { withEndMarked } from './reading/cut-end';
import { withStacks, type LoggedEvent, type Output } from './reading/events';
import { FrameList, type Scrutiny } from './reading/frame-list';
import type { LogFormat, LogReader } from './reading/format';
import { SourcePlaces, type SourceFinder } from './sources';
import { detectFormats, type Detection } from './reading/detection';
import { lastLineOf, type LastLine } from './reading/last-line';
import { inOrder } from './reading/order';
import { unpasted } from './reading/pasting';
import { unpacked } from './reading/prefixes';
import { Surroundings } from './reading/surroundings';
import { Retellings } from './retellings';
import { SymbolFiles } from '../symbols/symbol-files';
import { demangleTypes } from '../symbols/symbolizer';
import { linesOf, longestLine } from '../host/text-file';

export interface LogOptions {
  /** Files that name the log's addresses: linker maps, ELF files and ROM symbol files. */
  symbols?: readonly string[];
  /** Of a log that has no byte order mark. */
  encoding?: string;
  sources?: SourceFinder;
  /** What to call a log whose file is only a copy, such as one of the clipboard. */
  name?: string;
}

interface Log {
  file: string;
  name: string;
  encoding?: string;
  lines: () => Iterable<string>;
  /** Of a log that is small enough to have been pasted. */
  end?: LastLine;
}

/** Nobody pastes a larger log, so one that is larger needs no repairs. */
const largestPasted = 4 << 20;

function textOf(file: string, encoding: string | undefined): Pick<Log, 'lines' | 'end'> {
  const streamed = (): Iterable<string> => unpacked(linesOf(file, encoding));
  if ((statSync(file, { throwIfNoEntry: false })?.size ?? 0) > largestPasted) return { lines: streamed };
  const end = lastLineOf(inOrder(unpasted([...streamed()])));
  return { lines: () => end.lines, end };
}

/** Most logs are long but hold few events. Those are kept, which saves a reading. */
const mostKeptFrames = 100_000;

const ignore = (): void => undefined;

function recognise(log: Log): Detection {
  const idle = { ...log, symbols: SymbolFiles.given([]), emit: ignore, lacks: ignore, list: { addCertain: ignore } };
  const open = (format: LogFormat): LogReader => format.open(idle, new Crash(idle, new Surroundings(false)));
  const readers = new Map(FORMATS.map((format) => [format, open(format)]));
  return detectFormats(log.lines(), readers, log.end?.stump);
}

function refusal({ name, file }: Log, { hasNul }: Detection): UserError {
  if (statSync(file).size === 0) return new UserError(`${name} is empty`);
  const understood = FORMATS.map(({ description }) => description).join('; ');
  const hint = hasNul ? '. If it is UTF-16 with no byte order mark, give its encoding as utf-16le' : '';
  return new UserError(
    `${name} is not a Landingpad trace, nor a log that can be read (those are: ${understood})${hint}`,
  );
}

/** Reads the log once, from its start to its end. */
type Reading = (take: Output['emit'], lacks?: Output['lacks']) => void;

interface Approach {
  formats: readonly LogFormat[];
  scrutiny: Scrutiny;
  symbols: SymbolFiles;
  wrapWidth?: number;
}

function readingOf(log: Log, { formats, scrutiny, symbols, wrapWidth }: Approach): Reading {
  return (take, lacks = ignore) => {
    const named = (event: LoggedEvent): void =>
      take(symbols.isEmpty ? event : withStacks(event, (stack) => stack.flatMap((frame) => symbols.named(frame))));
    const marked = (event: LoggedEvent): LoggedEvent => (log.end ? withEndMarked(event, log.end, lacks) : event);
    const output: Output = { name: log.name, emit: (event) => named(marked(event)), lacks };
    const crash = new Crash(output, new Surroundings(log.end !== undefined));
    const list = new FrameList(output, crash, scrutiny);
    const readers = formats.map((format) => {
      const emit = (event: LoggedEvent): void => {
        crash.flush();
        // A format that needs symbols names its own frames, since its offsets count from elsewhere.
        (format.needsSymbols ? take : named)(marked(event));
      };
      return format.open({ ...log, symbols, list, emit, lacks }, crash);
    });
    if (dispatch(log.lines(), { readers, list, crash }, { wrapWidth, stump: log.end?.stump }) > 0) {
      const limit = `the limit of ${longestLine.toLocaleString('en')} characters`;
      lacks(`A line of ${path.basename(log.name)} is cut at ${limit}.`);
    }
  };
}

/** What a reading finds out before anything is written. */
class Survey {
  readonly places = new SourcePlaces();
  readonly candidates = new Candidates();
  readonly gaps = new Set<string>();
  readonly mangled = new Set<string>();
  /** It is absent if there were too many. */
  kept: LoggedEvent[] | undefined = [];
  private eventCount = 0;
  private frameCount = 0;
  private lacksStack = false;

  constructor(readonly read: Reading) {
    read(
      (event) => this.add(event),
      (gap) => this.gaps.add(gap),
    );
  }

  get isEmpty(): boolean {
    return this.eventCount === 0 && this.gaps.size === 0;
  }

  /** The log may still hold a stack in a form that no format knows. */
  get wantsFrames(): boolean {
    return this.isEmpty || (this.lacksStack && this.frameCount <= this.eventCount);
  }

  private add(event: LoggedEvent): void {
    this.candidates.request(event);
    this.lacksStack ||= event.provenance?.lack !== undefined;
    // Copies are kept, since a piece of a line keeps the whole block that it was cut from alive.
    for (const { stack } of [event, ...(event.related ?? [])]) {
      for (const frame of stack) {
        const { function: name = '' } = frame;
        if (/^_Z[\w.$]+$/.test(name) && !this.mangled.has(name)) this.mangled.add(structuredClone(name));
        this.places.request(frame);
      }
      this.frameCount += stack.length;
    }
    if (++this.eventCount + this.frameCount > mostKeptFrames) this.kept = undefined;
    this.kept?.push(structuredClone(event));
  }
}

/** Does whatever may be refused or must be waited for, and gives the function that then writes the trace. */
export async function readLog(file: string, options: LogOptions): Promise<(writer: TraceWriter) => void> {
  const { symbols: given = [], encoding, sources, name = file } = options;
  const log = { file, name, encoding, ...textOf(file, encoding) };
  const found = recognise(log);
  const looksBeside = given.length === 0 && found.formats.some(({ needsSymbols }) => needsSymbols);
  const symbols = looksBeside ? SymbolFiles.beside(file) : SymbolFiles.given(given);

  const surveyAs = async (formats: readonly LogFormat[], scrutiny: Scrutiny): Promise<Survey> => {
    const read = readingOf(log, { formats, scrutiny, symbols, wrapWidth: found.wrapWidth });
    if (!symbols.isEmpty) {
      read(ignore);
      await symbols.resolve();
    }
    return new Survey(read);
  };
  // Some last words are too plain to prove anything, and they may come before any format.
  const formats = FORMATS.filter((format) => format === lastWordsFormat || found.formats.includes(format));
  let survey = formats.length > 1 ? await surveyAs(formats, log.end ? 'announced' : 'headed') : undefined;
  if (!survey || survey.wantsFrames) survey = await surveyAs(formats, 'any');
  if (survey.isEmpty) survey = await surveyAs([announcementFormat], 'headed');
  if (survey.isEmpty) throw refusal(log, found);

  const { read, kept, places, candidates, gaps, mangled } = survey;
  const names = await demangleTypes([...mangled]);
  const readable = (frame: Frame): Frame => {
    const demangled = names.get(frame.function ?? '')?.replace(/( \[clone [^\]]*\])+$/, '');
    return demangled === undefined ? frame : { ...frame, function: demangled };
  };
  if (sources) await places.resolve(sources, readable);
  if (sources) await candidates.resolve(sources);

  return (writer) => {
    const events = new EventWriter(name, writer);
    const crashes = new Retellings((logged) =>
      events.write(candidates.offeredFor(interpreted(logged), typeToLookFor(logged))),
    );
    const write = (logged: LoggedEvent): void =>
      crashes.add(withStacks(logged, (stack) => stack.map((frame) => readable(places.placed(frame)))));
    if (kept) kept.forEach(write);
    else read(write);
    crashes.end();
    events.finish();
    for (const gap of gaps) writer.addGap(gap);
  };
}
