import assert from 'node:assert/strict';
import { copyFileSync, rmSync } from 'node:fs';
import path from 'node:path';
import { openTrace } from '../../../debug-adapter/src/trace/file';
import { Debugger } from '../../support/debugger';
import { compile, programSource, record } from '../../support/recording';
import { scratchFolder } from '../../support/scratch';

const program = () => compile(programSource('variables.cpp'), ['g++', '-g', '-std=c++17']);

describe('variables in the debugger', () => {
  let client: Debugger;
  beforeEach(() => (client = new Debugger()));
  afterEach(() => client.end());

  const frameNamed = async (name: string) => (await client.frames()).find((frame) => frame.name.startsWith(name))!.id;
  const evaluate = async (expression: string, frame = 'price', context = 'watch') =>
    (await client.evaluateRequest({ expression, context, frameId: await frameNamed(frame) })).body;
  const membersOf = async (parent) =>
    Object.fromEntries((await client.variablesRequest(parent)).body.variables.map((each) => [each.name, each]));

  it('are recorded by a plain launch, and expand', async () => {
    await client.begin({ program: program(), args: ['rows'] });
    const frameId = await frameNamed('price');
    const { scopes } = (await client.scopesRequest({ frameId })).body;
    assert.deepEqual(
      scopes.slice(0, 4).map(({ name }) => name),
      ['Locals at the throw', 'Arguments at the throw', 'Passed to std::map::at', 'Exception'],
    );
    const { key, sizes } = await membersOf((await membersOf(scopes[1])).row);
    assert.deepEqual([key.value, key.variablesReference], ['"secret plum"', 0]);
    assert.equal((await membersOf(sizes))['[0]'].value, '777');
    assert.equal((await client.scope('Locals at the throw', await frameNamed('importRows'))).index, '777');
  });

  it('stay those of the throw while the unwind is stepped through', async () => {
    await client.begin({ program: program(), args: ['routine', '1'] });
    while ((await client.frames())[0].name.startsWith('check')) await client.go('stepOut');
    assert.ok((await client.frames()).some(({ name }) => name === 'unwound: check'));
    assert.deepEqual(await client.scope('Arguments at the throw', await frameNamed('check')), { number: '1' });
    assert.equal((await client.scope('Exception', await frameNamed('routine'))).value, '{belt = 1}');
  });

  it('are evaluated in a hover, a watch and the console', async () => {
    await client.begin({ program: program(), args: ['rows'] });
    assert.equal((await evaluate('row.key', 'price', 'hover')).result, '"secret plum"  (at the throw)');
    assert.equal((await evaluate('index * 2 + shift', 'importRows', 'repl')).result, '1563  (at the throw)');
    assert.equal((await evaluate('attempt', 'price', 'clipboard')).result, '3');
    assert.equal((await membersOf(await evaluate('stock')))['["pear"]'].value, '2');
    await assert.rejects(evaluate('nothing'), /No symbol "nothing"/);
    await assert.rejects(evaluate('getpid()'), /call|running|type/);
    await assert.rejects(evaluate('attempt = 5'), /cannot change anything/);
    await assert.rejects(evaluate('$_shell("true")'), /may not run a command/);
  });

  it('are not taken from a local whose declaration is still to come', async () => {
    await client.begin({ program: program(), args: ['wrapped'] });
    await assert.rejects(evaluate('shift + 1', 'wrapped'), /declared further down/);
    assert.equal((await evaluate('::shift', 'wrapped')).result, '9  (at the throw)');
  });

  it("never take memory that was not kept from the program's file", async () => {
    await client.begin({ program: program(), args: ['rows'] });
    assert.equal((await evaluate('faraway.total')).result, '<not recorded>  (at the throw)');
  });

  it('are found by a plain path when the program has gone, and anything else says why not', async () => {
    const copy = path.join(scratchFolder(), 'program');
    copyFileSync(program(), copy);
    const { trace } = record([copy, 'rows'], {}, ['--values']);
    rmSync(copy);
    await client.begin({ trace });
    assert.equal((await evaluate('row.sizes[0]')).result, '777  (at the throw)');
    await assert.rejects(evaluate('attempt + 1'), /program is missing or has changed/);
  });

  it('are not recorded into a trace that is kept, unless the launch asks', async () => {
    const trace = path.join(scratchFolder(), 'kept.unwind');
    await client.begin({ program: program(), args: ['rows'], trace });
    await assert.rejects(evaluate('row'), /launch with "values": true/);
    const kept = openTrace(trace);
    assert.equal(kept.unwindsWithValues.size, 0);
    kept.close();
  });

  it('say so at an unwind that has no snapshot', async () => {
    await client.begin({ program: program(), args: ['routine', '100'], unwind: 55 });
    const scope = await client.scope('Variables at the throw', await frameNamed('check'));
    assert.match(scope['not shown'], /were not recorded/);
  });
});
