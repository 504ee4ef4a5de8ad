/** Finds the processes of a run, other than the first, that died of a signal which the recorder could not log. */
import { existsSync } from 'node:fs';
import path from 'node:path';
import { signalName } from '../host/signals';
import type { Death, Run } from './run';
import { eventsIn } from './reference-run';

const crashSignals = ['SIGSEGV', 'SIGBUS', 'SIGFPE', 'SIGILL', 'SIGABRT', 'SIGTRAP', 'SIGSYS'];

const anyGroup = 0;
const signalsByNumber = Array.from({ length: 65 }, (_, number) => signalName(number));

/** native/sweep/sent-signals.c leaves the marks. Closing a pipe is also a way to end a worker. */
function wasIntended({ folder, killed }: Run, { pid, signal }: Death): boolean {
  if (signal === 'SIGPIPE' || (signal === 'SIGKILL' && killed.length > 0)) return true;
  const number = signalsByNumber.indexOf(signal);
  return [pid, anyGroup].some((target) => existsSync(path.join(folder, `signal-${number}-to-${target}`)));
}

function* reapedDeaths({ logged }: Run): Generator<Death> {
  for (const log of logged.logs) {
    for (const event of eventsIn(log)) {
      if (event.what === 'child-ended' && event.end.signal !== undefined)
        yield { pid: event.pid, signal: event.end.signal };
    }
  }
}

/** An orphan's other signals may come from the system, because its parent has ended. */
const isCrash = ({ signal }: Death): boolean => crashSignals.includes(signal);

/** Leaves out the deaths that another process of the run brought about, and those that their own logs explain. */
export function unloggedDeaths(run: Run): Death[] {
  const { logs } = run.logged;
  if (run.hung) return [];
  const isLogged = ({ pid }: Death): boolean => logs.some((log) => log.pid === pid && log.end?.signal !== undefined);
  const deaths = [...reapedDeaths(run), ...run.orphans.filter(isCrash)];
  return deaths.filter((death) => !isLogged(death) && !wasIntended(run, death));
}

/** The pids of the processes that were stopped from outside the program, so that what they would have done is unknown. */
export function cutShort(run: Run): number[] {
  const stopped = run.orphans.filter((death) => !isCrash(death) && !wasIntended(run, death));
  return [...run.killed, ...stopped.map(({ pid }) => pid)];
}
