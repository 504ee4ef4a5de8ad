/** Recognises a text log and writes its events. It is read several times over, so that it is never held whole. */
import path from 'node:path';
import { UserError } from '../../../common/errors';
import type { Frame } from '../trace/model';
import type { TraceWriter } from '../trace/writer';
import { dispatch } from './reading/dispatch';
import { EventWriter } from './event-writer';
import { FORMATS } from './formats/all';
import type { LoggedEvent, ReaderContext } from './reading/format';
import { SourcePlaces, type SourceFinder } from './sources';
import { detectFormats, type Detection } from './reading/detection';
import { SymbolFiles } from '../symbols/symbol-files';
import { linesOf, longestLine } from '../host/text-file';

export interface LogOptions {
  /** Files that name the log's addresses: linker maps, ELF files and ROM symbol files. */
  symbols?: readonly string[];
  /** Of a log that has no byte order mark. */
  encoding?: string;
  sources?: SourceFinder;
}

/** Most logs are long but hold few events. Those are kept, which saves a reading. */
const mostKeptFrames = 100_000;

const ignore = (): void => undefined;

function recognise(file: string, encoding: string | undefined): Detection {
  const idle: ReaderContext = { file, symbols: SymbolFiles.given([]), emit: ignore, lacks: ignore };
  const found = detectFormats(linesOf(file, encoding), new Map(FORMATS.map((format) => [format, format.open(idle)])));
  if (found.formats.length > 0) return found;
  const understood = FORMATS.map(({ description }) => description).join('; ');
  const hint = found.hasNul ? '. If it is UTF-16 with no byte order mark, give its encoding as utf-16le' : '';
  throw new UserError(
    `${file} is not a Landingpad trace, nor a log that can be read (those are: ${understood})${hint}`,
  );
}

function withFrames(event: LoggedEvent, change: (frame: Frame) => Frame | Frame[]): LoggedEvent {
  const related = event.related?.map(({ label, stack }) => ({ label, stack: stack.flatMap(change) }));
  return { ...event, stack: event.stack.flatMap(change), related };
}

/** Does whatever may be refused or must be waited for, and gives the function that then writes the trace. */
export async function readLog(file: string, options: LogOptions): Promise<(writer: TraceWriter) => void> {
  const { symbols: given = [], encoding, sources } = options;
  const found = recognise(file, encoding);
  const looksBeside = given.length === 0 && found.formats.some(({ needsSymbols }) => needsSymbols);
  const symbols = looksBeside ? SymbolFiles.beside(file) : SymbolFiles.given(given);

  const read = (take: (event: LoggedEvent) => void, lacks: ReaderContext['lacks'] = ignore): void => {
    const readers = found.formats.map((format) => {
      // A format that needs symbols names its own frames, since its offsets count from elsewhere.
      const isNamed = format.needsSymbols === true || symbols.isEmpty;
      const emit = (event: LoggedEvent): void =>
        take(isNamed ? event : withFrames(event, (frame) => symbols.named(frame)));
      return format.open({ file, symbols, emit, lacks });
    });
    if (dispatch(linesOf(file, encoding), readers, found.wrapWidth) > 0)
      lacks(`A line of ${path.basename(file)} is cut at the limit of ${longestLine.toLocaleString('en')} characters.`);
  };

  if (!symbols.isEmpty) {
    read(ignore);
    await symbols.resolve();
  }
  const places = new SourcePlaces();
  const gaps = new Set<string>();
  const kept: LoggedEvent[] = [];
  let frameCount = 0;
  const gather = (event: LoggedEvent): void => {
    const frames = [event, ...(event.related ?? [])].flatMap(({ stack }) => stack);
    if (sources) for (const frame of frames) places.request(frame);
    frameCount += 1 + frames.length;
    // A copy, since a piece of a line keeps the whole block that it was cut from alive.
    if (frameCount <= mostKeptFrames) kept.push(structuredClone(event));
  };
  read(gather, (gap) => gaps.add(gap));
  if (sources) await places.resolve(sources);

  return (writer) => {
    const events = new EventWriter(file, writer);
    const write = (event: LoggedEvent): void => events.write(withFrames(event, (frame) => places.placed(frame)));
    if (frameCount <= mostKeptFrames) kept.forEach(write);
    else read(write);
    events.finish();
    for (const gap of gaps) writer.addGap(gap);
  };
}
