/**
 * Reads in one go a throw that is caught with nothing else logged on the way. A storm is made of those, and following
 * each through all the runtime's bookkeeping would cost several times as much.
 */
import type { ChunkReader } from './chunk';
import type { RawRoute, RawUnwind } from './events';
import type { Facts } from './facts';
import { RecordKind } from './format';
import type { Handlers } from './handlers';
import { outcomeOf } from './outcome';
import type { UnwindDecoder } from './pending-unwind';
import { decodeCatch, decodeThrow, isAboutVisits, latestLanding, word, type Module, type RawRecord } from './records';
import { Repeats } from './repeats';

interface PlainThrow {
  route: RawRoute;
  type: RawRecord;
  message: RawRecord | undefined;
  value: RawRecord | undefined;
  thrown: RawRecord;
  caught: RawRecord;
}

export class PlainThrows {
  /** `false` stands for a catch that only leads to std::terminate. */
  private readonly routes = new Repeats<RawRoute | false>();

  constructor(private readonly decoder: UnwindDecoder) {}

  /** If the next records are anything else, it leaves them to be read. */
  read(records: ChunkReader, facts: Facts): PlainThrow | undefined {
    const { position } = records;
    const plain = this.match(records, facts);
    if (!plain) records.position = position;
    return plain;
  }

  private match(records: ChunkReader, facts: Facts): PlainThrow | undefined {
    const thread = records.nextIf(RecordKind.thread);
    const stack = thread && records.nextIf(RecordKind.stack);
    const type = stack && records.nextIf(RecordKind.type);
    if (!thread || !stack || !type) return undefined;
    const message = records.nextIf(RecordKind.message);
    const value = records.nextIf(RecordKind.thrownValue);
    const thrown = records.nextIf(RecordKind.throw);
    if (!thrown || !records.nextIf(RecordKind.subject)) return undefined;

    facts.read(thread);
    const firstVisit = records.position;
    let known = this.routes.start().along(facts.modules).alongRecord(stack).alongRecord(type);
    for (let visits = nextVisits(records); visits; visits = nextVisits(records)) known = known.alongRecord(visits);
    const caught = records.nextIf(RecordKind.catch);
    // A handler that does nothing but terminate shows in the record after its catch, which may be in the next chunk.
    if (!caught?.numberAt(word) || records.nextKind === 0 || records.nextKind === RecordKind.terminate)
      return undefined;

    known.value ??= this.decode(facts.modules, stack, type, records.between(firstVisit, records.position));
    return known.value ? { route: known.value, type, message, value, thrown, caught } : undefined;
  }

  private decode(modules: readonly Module[], stack: RawRecord, type: RawRecord, rest: RawRecord[]): RawRoute | false {
    const visits = rest.filter(({ kind }) => isAboutVisits(kind));
    const unwind = { modules, stack: [stack], exception: { type }, visits, destroyed: 0 };
    const route = this.decoder.routeOf({ kind: 'throw', ending: 'catch', ...unwind });
    const breaksSpecification = (latestLanding(visits)?.selector ?? 0) < 0;
    return outcomeOf(route, {}) === 'caught' && !breaksSpecification && route;
  }
}

/** Enters the handler, as the records of the throw and its catch would have done one by one. */
export function caughtUnwind(
  { route, type, message, value, thrown, caught }: PlainThrow,
  thread: RawUnwind['thread'],
  handlers: Handlers,
  cleanupStack: RawUnwind['cleanupStack'],
): RawUnwind {
  const { object, handler } = decodeThrow(thrown);
  handlers.doubt(handler);
  const handledObject = handlers.exception?.object;
  const { depth, number } = decodeCatch(caught);
  handlers.enter(depth, number, { object, type, message, value });
  return {
    what: 'unwind',
    time: thrown.numberAt(0),
    endTime: caught.numberAt(0),
    route,
    thread,
    message: message?.text,
    value: value?.payload,
    object,
    handledObject,
    cleanupStack,
    suspect: undefined,
    followsLeave: undefined,
    failedAllocation: undefined,
    losses: [],
    extent: undefined,
    fault: undefined,
  };
}

const nextVisits = (records: ChunkReader): RawRecord | undefined =>
  isAboutVisits(records.nextKind) ? records.next() : undefined;
