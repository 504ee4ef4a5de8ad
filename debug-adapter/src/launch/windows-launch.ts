/** Starts a Windows program, which must have the recorder linked in: by itself on Windows, and elsewhere under Wine. */
import path from 'node:path';
import which from 'which';
import { UserError } from '../../../common/errors';
import { LoggedRun, type Launched } from '../convert/logged-run';
import { inspectPe } from '../symbols/pe';
import { rawLogFiles } from '../raw-log/file';
import type { Command } from '../host/tools';

/** Debian's wine64 package puts nothing on the path. */
const usualWines = ['wine', 'wine64', '/usr/lib/wine/wine64'];

function findWine({ program, env }: Command): string {
  const names = env.WINE ? [env.WINE] : usualWines;
  const wine = names.map((name) => which.sync(name, { path: env.PATH, nothrow: true })).find((found) => found !== null);
  if (wine !== undefined) return wine;
  throw new UserError(
    `cannot start ${program}: it is a Windows program, and "${names[0]}" is not there (install Wine, or set WINE)`,
  );
}

/** False for a file that is no Windows program. */
function checkLinked(file: string, cwd: string): boolean {
  const found = inspectPe(path.resolve(cwd, file), ({ isX64, containsRecorder }) => ({ isX64, containsRecorder }));
  if (!found || found.containsRecorder) return found !== undefined;
  const reason = found.isX64
    ? 'a Windows program needs the recorder linked in (link it again with $(landingpad flags windows))'
    : 'only x86-64 Windows programs can be recorded';
  throw new UserError(`cannot record ${file}: ${reason}`);
}

/** Gives nothing unless the program is one for Windows, or is Wine. */
export function windowsCommand(request: Command): Command | undefined {
  const { program, args, cwd } = request;
  if (/^wine(64)?(-\w+)?$/.test(path.basename(program))) {
    checkLinked(args[0] ?? '', cwd);
    return request;
  }
  const isLinked = checkLinked(program, cwd);
  if (process.platform === 'win32') return request;
  return isLinked ? { ...request, program: findWine(request), args: [program, ...args] } : undefined;
}

/** Wine may exit with 0 after a crash, if its debugger ran, or if the low byte of the exit code is 0. */
export function withLoggedFailure(launched: Launched, logFolder: string): Launched {
  const code = new LoggedRun(rawLogFiles(logFolder)).logs[0]?.end?.exitCode;
  return launched.exitCode === 0 && code ? { ...launched, exitCode: code % 256 || 1 } : launched;
}
