// On Linux, has the installed command start in sh: see client/src/cli/front.sh. The package itself must name Node in
// its first line, from which npm makes the command on Windows. If this is not run, all else still works.
import { existsSync, readFileSync, renameSync, writeFileSync } from 'node:fs';

const command = 'dist/cli.js';

// In a fresh checkout it is not yet built.
if (process.platform === 'linux' && existsSync(command)) {
  // Some package managers link each file to a store that other projects share, so it is replaced and not changed.
  writeFileSync(`${command}.new`, readFileSync(command, 'utf8').replace(/^#!.*/, '#!/bin/sh'), { mode: 0o755 });
  renameSync(`${command}.new`, command);
}
