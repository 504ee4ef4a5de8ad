import assert from 'node:assert/strict';
import { check } from '../../support/analysis';

const LEAK = 'void load(const std::string& text) { int* cells = new int[9]; use(std::stoi(text)); delete[] cells; }';
const findingsOf = (files) => check(files, { dialect: 'standard' });

describe('a leak that no handler is seen above', () => {
  it('is not reported in a program, only because one of its many callers seems unused', async () => {
    const steps = Array.from(
      { length: 10 },
      (_, at) => `void step${at}() { ${at ? `step${at - 1}()` : 'load(next())'}; }`,
    );
    const library = { 'src/load.cpp': [LEAK, ...steps].join('\n') };
    assert.deepEqual(await findingsOf(library), ['leak-on-throw in load']);
    assert.deepEqual(await findingsOf({ ...library, 'src/main.cpp': 'int main() { return 0; }' }), []);
  });

  it('is not reported in a program whose call of it cannot be resolved', async () => {
    const table = `struct Table { ${LEAK} };`;
    const main = 'int main() { for (auto& table : tables()) table.load(next()); }';
    assert.deepEqual(await findingsOf({ 'table.h': table, 'main.cpp': `#include "table.h"\n${main}` }), []);
  });

  it('is reported behind a table of callables, if main goes on after what those throw', async () => {
    const shell = `${LEAK}
      struct Shell {
        Shell() { commands["load"] = [](const std::string& line) { load(line); }; }
        void run(const std::string& line) { commands[line](line); }
        std::map<std::string, std::function<void(const std::string&)>> commands;
      };`;
    const run = (after) =>
      `${shell} int main() { Shell shell; for (;;) try { shell.run(next()); } catch (...) { ${after} } }`;
    assert.deepEqual(await findingsOf(run('')), ['leak-on-throw in load']);
    assert.deepEqual(await findingsOf(run('return 1;')), []);
  });
});
