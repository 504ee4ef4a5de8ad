import assert from 'node:assert/strict';
import { Baseline } from '../../../server/src/workspace/baseline';
import { Fixer } from '../../../server/src/batch/fix-all';
import { Content } from '../../../server/src/disk/rewrite';
import { Workspace } from '../../../server/src/workspace/workspace';
import { pathOf, projectOf } from '../../support/analysis';
import { LEAK, withLeakFixed } from '../../support/check';

const main = pathOf('main.cpp');
const inMemory = { namesOf: (file) => [file], contentOf: ({ text }) => new Content(Buffer.from(text), 'utf-8') };
const workspaceOf = async (source) => new Workspace(await projectOf(source), Baseline.empty(pathOf('baseline.json')));

function fixAll(workspace, takesUnsafe = false) {
  const fixer = new Fixer(workspace, inMemory);
  while (fixer.fixFile(main, takesUnsafe));
  return fixer;
}

/** In place of the rules: a finding at each `todo`, whose fix for review puts `text` there. */
function findTodos(workspace, text) {
  workspace.check = (file) => ({
    findings: [...file.text.matchAll(/todo/g)].map(({ index: start }) => {
      const span = { start, end: start + 4 };
      const fixes = () => [{ title: 'Do it', doubt: 'who knows', edits: [{ ...span, text, file: main }] }];
      return { file, span, rule: 'todo', function: 'Run', fixes };
    }),
  });
}

describe('fixing everything', () => {
  it('mends all the functions of a file in one round, even if they share a name', async () => {
    const workspace = await workspaceOf(LEAK.repeat(30));
    const check = workspace.check.bind(workspace);
    let checks = 0;
    workspace.check = (file) => (checks++, check(file));
    assert.equal(fixAll(workspace).changes.get(main).after.text, withLeakFixed(LEAK).repeat(30));
    assert.equal(checks, 3);
  });

  it('takes as many rounds as one function needs', async () => {
    const workspace = await workspaceOf(`void Run() { ${'todo(); '.repeat(200)}}`);
    findTodos(workspace, 'done');
    assert.equal(fixAll(workspace, true).changes.get(main).after.text, `void Run() { ${'done(); '.repeat(200)}}`);
  });

  it('ends, and says so, if each fix brings its finding back', async () => {
    const workspace = await workspaceOf('void Run() { todo(); }');
    findTodos(workspace, 'todo(); todo');
    assert.deepEqual([...fixAll(workspace, true).declined], [[main, 'todo in Run comes back after each fix']]);
  });
});
