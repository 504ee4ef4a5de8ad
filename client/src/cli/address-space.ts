// V8 reserves 10 GB of addresses for each parser's memory, unless Node is started with a flag.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { exitStatus } from './signals';

const flag = '--disable-wasm-trap-handler';
const limits = '/proc/self/limits';

/** The bytes of address space that worker threads need. A thread that runs out ends the whole process, or hangs it. */
const roomForThreads = 16 * 2 ** 30;

/** Gives the limit that `ulimit -v` has set, in bytes. */
function addressSpace(): number {
  const limit = existsSync(limits) ? /^Max address space\s+(\d+)/m.exec(readFileSync(limits, 'latin1')) : null;
  return limit ? Number(limit[1]) : Infinity;
}

export const hasRoomForThreads = (): boolean => addressSpace() >= roomForThreads;

/** Whether there is a limit, and this Node has the flag but was not given it. */
export function needsSmallerReservations(): boolean {
  return process.allowedNodeEnvironmentFlags.has(flag) && !process.execArgv.includes(flag) && addressSpace() < Infinity;
}

/** Runs this very command with the flag, and gives its status. */
export async function rerunWithSmallerReservations(): Promise<number> {
  const child = spawn(process.execPath, [flag, ...process.execArgv, ...process.argv.slice(1)], {
    stdio: 'inherit',
    // glibc would reserve 64 MB for each thread that allocates.
    env: { MALLOC_ARENA_MAX: '1', ...process.env },
  });
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) process.on(signal, () => child.kill(signal));
  await once(child, 'exit');
  return exitStatus({ exitCode: child.exitCode ?? undefined, signal: child.signalCode ?? undefined });
}
