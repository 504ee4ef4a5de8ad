/** People paste pieces of logs, and several logs at once. Nothing that is said of those may be false of the whole. */
import assert from 'node:assert/strict';
import fc from 'fast-check';
import { UserError } from '../../../common/errors';
import { falseClaims, type Reading } from '../../support/log-claims';
import { eventsOf, readLog } from '../../support/logs';
import { hunt } from '../../support/mangling';
import { samples } from './samples';

/** To refuse a piece is to say nothing of it. */
const read = (text: string): Promise<Reading> =>
  readLog(text).catch((error: unknown) => {
    if (error instanceof UserError) return { events: [], gaps: [], leaks: [] };
    throw error;
  });

const wholes = new Map<string, Promise<Reading>>();
const readWhole = (log: string) => wholes.get(log) ?? wholes.set(log, read(log)).get(log)!;

const anyLog = fc.constantFrom(...Object.values(samples));
const anyPlace = fc.noBias(fc.nat(1_000_000));
const linesFrom = (log: string, place: number) => log.split('\n').slice(place % log.split('\n').length);
const linesUpTo = (log: string, place: number) => log.split('\n').slice(0, 1 + (place % log.split('\n').length));

describe('an excerpt of a log', () => {
  it('gets no false statement wherever it ends', () => {
    const property = fc.asyncProperty(anyLog, anyPlace, async (log, place) => {
      const excerpt = log.slice(0, place % log.length);
      assert.deepEqual(falseClaims(await read(excerpt), await readWhole(log)), [], excerpt);
    });
    return fc.assert(property, hunt(600));
  });

  it('gets none whatever line it begins with', () => {
    const property = fc.asyncProperty(anyLog, anyPlace, async (log, place) => {
      const excerpt = linesFrom(log, place).join('\n');
      assert.deepEqual(falseClaims(await read(excerpt), await readWhole(log)), [], excerpt);
    });
    return fc.assert(property, hunt(200));
  });

  it('lends nothing to an unrelated one that follows it', () => {
    const between = fc.constantFrom('And here is what I got on the other machine:', '```\n\nBefore the update:\n\n```');
    const property = fc.asyncProperty(
      anyLog,
      anyPlace,
      between,
      anyLog,
      anyPlace,
      async (log, end, prose, other, start) => {
        const pieces = [linesUpTo(log, end), linesFrom(other, start % 2 && start)].map(
          (lines) => `${lines.join('\n')}\n`,
        );
        const report = pieces.join(`${prose}\n`);
        const truths = await Promise.all([...pieces.map(read), readWhole(log), readWhole(other)]);
        assert.deepEqual(falseClaims(await read(report), ...truths), [], report);
      },
    );
    return fc.assert(property, hunt(200));
  });

  it('is caught out by the judge if it does get one', async () => {
    const [whole, other] = await Promise.all([samples['gdb-core'], samples.minidump].map(readWhole));
    const [event] = whole.events;
    const claimsWith = (...events: Reading['events']) => falseClaims({ ...whole, events }, whole).length;
    const misplaced = event.stack.map((frame) => ({ ...frame, line: 1000 }));
    assert.equal(claimsWith(event), 0);
    for (const events of [
      [event, event],
      [{ ...event, type: 'SIGBUS' }],
      [{ ...event, stack: misplaced }],
      other.events,
    ])
      assert.notEqual(claimsWith(...events), 0);
  });
});

describe('a number at the end of a log', () => {
  const frames = '#0  0x0000000000401136 in pay () at till.c:3\n#1  0x0000000000401236 in ';
  const doubts = async (log: string) => (await readLog(log)).gaps.filter((gap) => gap.includes('cut short'));

  it('is doubted if its line has no end, or its fence stays open', async () => {
    const doubt = ['The log ends with "till.c:12", which may have been cut short.'];
    assert.deepEqual(await doubts(`${frames}main () at till.c:12`), doubt);
    assert.deepEqual(await doubts(`\`\`\`\n${frames}main () at till.c:12\n`), doubt);
  });

  it('is believed in a line that has its end', async () => {
    assert.deepEqual(await doubts(`${frames}fill () at till.c:12\n`), []);
    assert.deepEqual(await doubts(`${frames}main () at till.c:12\n`), []);
    assert.deepEqual(await doubts(`\`\`\`\n${frames}fill () at till.c:12\n\`\`\``), []);
  });

  it('is no null pointer if it is the padding of an address', async () => {
    const [{ type, address }] = (await readLog('==7==ERROR: AddressSanitizer: SEGV on unknown address 0x0000')).events;
    assert.deepEqual([type, address], ['SIGSEGV', undefined]);
  });

  it('keeps its digits where a line of the log follows', async () => {
    assert.deepEqual(await eventsOf(`${frames}fill () at till.c:12`, '(gdb) qu'), [
      [undefined, 'pay till.c:3', 'fill till.c:12'],
    ]);
  });
});
