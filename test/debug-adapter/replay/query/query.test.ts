import assert from 'node:assert/strict';
import { parseHitCondition } from '../../../../debug-adapter/src/replay/stepping/breakpoints';
import { matchesFrame } from '../../../../debug-adapter/src/trace/patterns';
import { parseQuery, select } from '../../../../debug-adapter/src/replay/query/query';
import { openTrace } from '../../../../debug-adapter/src/trace/file';
import { serviceLine, serviceTrace } from '../../../support/service';

describe('a condition', () => {
  let trace;
  before(() => (trace = openTrace(serviceTrace())));
  after(() => trace.close());

  const counts = {
    '': 42,
    timeout: 20,
    'type:time': 0,
    'type:out_of_range': 20,
    'type: std::*': 22,
    'std::out_of_range, Timeout': 40,
    '!Timeout': 22,
    '-type:Timeout,out_of_range': 2,
    'message:"DISK full" -kind:rethrow': 1,
    'thread:worker-3': 11,
    'thread:worker-1 thread:worker-2 type:Timeout': 10,
    'process:service outcome:caught': 42,
    'process:other': 0,
    '-caller:fetch': 2,
    'site:refuse': 1,
    'handler:main': 1,
    [`site:service.cpp:${serviceLine('throw Timeout')}`]: 20,
  };
  for (const [text, count] of Object.entries(counts))
    it(`"${text}" finds ${count}`, () => assert.equal(select(trace, parseQuery(text)).length, count));

  it('knows a leave code by its number and by its name', () => {
    const leave = { kind: 'leave', code: -4, outcome: 'caught', stack: [], steps: [] };
    const accepted = ['code:-4', '-4', 'code:KErrNoMemory', 'kerrnomemory', '-code:-4', 'code:4'];
    assert.deepEqual(
      accepted.map((text) => parseQuery(text).route(leave)),
      [true, true, true, true, false, false],
    );
  });

  it('names a function without its return type, scopes, template arguments or parameters', () => {
    const frame = { function: 'int db::Table<std::pair<int, int> >::get(char const*) const', file: 'C:\\Src\\db.cpp' };
    for (const pattern of ['get', 'Table::get', 'db::*', 'src/DB.cpp'])
      assert.ok(matchesFrame(pattern, frame), pattern);
    for (const pattern of ['et', 'Table', 'b.cpp', 'char']) assert.ok(!matchesFrame(pattern, frame), pattern);
  });

  it('is refused with the cause', () => {
    assert.throws(() => parseQuery('colour:red'), /"colour" is not a key/);
    assert.throws(() => parseQuery('type:'), /needs a value/);
    assert.throws(() => parseQuery('message:"open'), /not closed/);
    assert.throws(() => parseQuery('outcome:lost'), /"lost" is no outcome/);
    assert.throws(() => parseQuery('x == 3'), /has no "=="/);
  });

  it('on the count of hits takes the usual forms', () => {
    const hits = (text: string) => [1, 2, 3, 4].filter(parseHitCondition(text)).join('');
    assert.deepEqual(['2', '== 2', '>2', '>= 2', '<2', '<=2', '%2'].map(hits), [
      '2',
      '2',
      '34',
      '234',
      '1',
      '12',
      '24',
    ]);
    assert.throws(() => parseHitCondition('often'), /not a hit count/);
  });
});
