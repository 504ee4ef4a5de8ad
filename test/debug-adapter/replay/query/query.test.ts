import assert from 'node:assert/strict';
import { installedPath } from '../../../../common/installation';
import { parseHitCondition } from '../../../../debug-adapter/src/replay/stepping/breakpoints';
import { matchesFrame } from '../../../../debug-adapter/src/trace/patterns';
import { matchesThread, select } from '../../../../debug-adapter/src/replay/query/query';
import { parseQuery } from '../../../../debug-adapter/src/replay/query/syntax';
import { openTrace } from '../../../../debug-adapter/src/trace/file';
import { compile, programSource, record } from '../../../support/recording';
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
    'type:std::exception': 42,
    'type:runtime_error': 22,
    'type:runtime_error*': 2,
    'type:logic_error': 20,
    'clause:Timeout': 20,
    'clause:...': 2,
    'clause:"catch (...)" kind:rethrow': 1,
    '-clause:std::*': 22,
    'type:Timeout or type:out_of_range': 40,
    'type:Timeout and thread:worker-1': 5,
    'type:Timeout AND type:out_of_range': 0,
    'caller:fetch(int) && caller:serve': 40,
    'kind:rethrow or thread:worker-1 and type:Timeout': 6,
    '(kind:rethrow || thread:worker-1) and type:Timeout': 5,
    'not (Timeout or out_of_range)': 2,
    'Timeout slow': 20,
    'Timeout disk': 0,
    'disk full': 2,
    '"or"': 2,
    refuse: 1,
    rethrow: 1,
    'service.cpp': 42,
    [`service.cpp:${serviceLine('throw Timeout')}`]: 20,
    [`service.cpp:${serviceLine('catch (const std::out_of_range')}`]: 20,
    'service.cpp:2': 0,
    'vector:12': 0,
  };
  for (const [text, count] of Object.entries(counts))
    it(`"${text}" finds ${count}`, () => assert.equal(select(trace, parseQuery(text)).length, count));

  function countsIn(file: string, ...conditions: string[]) {
    const other = openTrace(file);
    const found = conditions.map((text) => select(other, parseQuery(text)).length);
    other.close();
    return found;
  }
  const stored = (name: string) =>
    installedPath('test', 'debug-adapter', 'trace', 'stored', `version-1-${name}.unwind`);

  it('knows a leave code by its number and by its name', () => {
    const conditions = ['code:-1', '-1', 'code:KErrNotFound', 'kerrnotfound', 'code:1', 'code:-1 -code:-1'];
    const [leaves, ...others] = countsIn(stored('leaves'), ...conditions);
    assert.ok(leaves > 0);
    assert.deepEqual(others, [leaves, leaves, leaves, 0, 0]);
  });

  it('knows the public bases of a type, virtual or not', () => {
    const { trace: file } = record([compile(programSource('triage.cpp')), 'two-callers']);
    assert.deepEqual(countsIn(file, 'type:Marker', 'type:std::exception', 'type:Hidden'), [2, 2, 0]);
  });

  it('knows the standard bases in a trace that does not hold any', () => {
    const [exact, byBase] = countsIn(
      stored('exceptions'),
      'type:std::runtime_error*',
      'type:std::runtime_error* and type:std::exception',
    );
    assert.ok(exact > 0 && byBase === exact);
  });

  it('holds together when it stands beside another', () => {
    assert.equal(select(trace, parseQuery('Timeout or kind:rethrow', 'thread:worker-1', 'thread:worker-2')).length, 10);
  });

  it('judges a push or a pop by its thread alone', () => {
    const worker = trace.threads().find(({ name }) => name === 'worker-1');
    const conditions = ['thread:worker-1', '-thread:worker-1 code:-4', 'thread:other or code:-4', 'not code:-4'];
    assert.deepEqual(
      conditions.map((text) => matchesThread(parseQuery(text), worker)),
      [true, false, undefined, undefined],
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
    assert.throws(() => parseQuery('Timeout or'), /a term is missing at the end/);
    assert.throws(() => parseQuery('and Timeout'), /a term is missing before "and"/);
    assert.throws(() => parseQuery('(Timeout'), /parenthesis is not closed/);
    assert.throws(() => parseQuery('Timeout)'), /parenthesis is not opened/);
    assert.throws(() => parseQuery('('.repeat(100_000)), /at most 100 parentheses/);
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
