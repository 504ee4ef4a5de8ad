import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { chmodSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { installedPath } from '../../common/installation';
import { allocationLine, assertPushed, notes } from '../editor/notes-example';
import { cliPath } from '../support/cli';
import { scratchFolder } from '../support/scratch';
import { toolPath } from '../support/tools';

const [, setUp] = /```lua\n([^]*?)```/.exec(readFileSync(installedPath('docs', 'editor.md'), 'utf8'))!;

/** Prints the leak's line and message, takes the preferred fix there, and saves once the leak has gone. */
const session = `
local function leak()
  return vim.iter(vim.diagnostic.get(0)):find(function(found) return found.code == 'unpushed-allocation' end)
end
vim.cmd.edit(arg[1])
assert(vim.wait(60000, function() return leak() ~= nil end), 'no diagnostic came')
io.write(leak().lnum + 1, ': ', leak().message)

vim.api.nvim_win_set_cursor(0, { leak().lnum + 1, leak().col })
vim.lsp.buf.code_action({ apply = true, filter = function(action) return action.isPreferred end })
assert(vim.wait(60000, function() return leak() == nil end), 'the diagnostic stayed')
vim.cmd.write()
`;

describe('Neovim', () => {
  it('gets a diagnostic and applies its fix, with the set-up of the manual', () => {
    const project = scratchFolder({ [notes]: readFileSync(installedPath('examples', notes)), 'landingpad.json': '{}' });
    const home = scratchFolder({
      'init.lua': setUp,
      'session.lua': session,
      landingpad: '#!/bin/sh\nexec "$NODE" "$CLI" "$@"\n',
    });
    chmodSync(path.join(home, 'landingpad'), 0o755);

    const env = { HOME: home, PATH: `${home}:${process.env.PATH}`, NODE: process.execPath, CLI: cliPath };
    const args = ['--headless', '-u', 'init.lua', '-l', 'session.lua', path.join(project, notes)];
    const { status, stdout, stderr } = spawnSync(toolPath('nvim', 'bin', 'nvim'), args, {
      cwd: home,
      env,
      encoding: 'utf8',
    });
    assert.equal(status, 0, stderr);
    assert.equal(stdout, `${allocationLine}: \`name\` leaks if \`StoreL\` leaves.`);
    assertPushed(project);
  });
});
