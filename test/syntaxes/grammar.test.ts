import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import path from 'node:path';
import { installedPath } from '../../common/installation';
import { codeServerPath } from '../editor/code-server';

const hostGrammar = (name: string) => codeServerPath('lib/vscode/extensions/cpp/syntaxes', `${name}.tmLanguage.json`);

describe("the grammars, beside VS Code's own for C++", () => {
  for (const fixture of readdirSync(__dirname).filter((name) => !name.endsWith('.ts'))) {
    it(`colours ${fixture}`, () => {
      const hosts = ['cpp', 'cpp.embedded.macro'].flatMap((name) => ['--grammar', hostGrammar(name)]);
      const runner = require.resolve('vscode-tmgrammar-test/dist/unit.js');
      const args = [runner, ...hosts, '--config', installedPath('package.json'), path.join(__dirname, fixture)];
      const { status, stdout, stderr } = spawnSync(process.execPath, args, { encoding: 'utf8' });
      assert.equal(status, 0, stdout + stderr);
      assert.ok(stdout.includes(fixture), `the runner did not find ${fixture}`);
    });
  }
});
