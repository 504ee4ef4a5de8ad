// V8 reserves 10 GB of addresses for each parser's memory, unless Node is started with a flag.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { exitStatus } from './signals';

const flag = '--disable-wasm-trap-handler';
const limits = '/proc/self/limits';

/** Whether `ulimit -v` is set, and this Node has the flag but was not given it. */
export function needsSmallerReservations(): boolean {
  if (!process.allowedNodeEnvironmentFlags.has(flag) || process.execArgv.includes(flag)) return false;
  return existsSync(limits) && /^Max address space\s+\d/m.test(readFileSync(limits, 'latin1'));
}

/** Runs this very command with the flag, and gives its status. */
export async function rerunWithSmallerReservations(): Promise<number> {
  const child = spawn(process.execPath, [flag, ...process.execArgv, ...process.argv.slice(1)], { stdio: 'inherit' });
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) process.on(signal, () => child.kill(signal));
  await once(child, 'exit');
  return exitStatus({ exitCode: child.exitCode ?? undefined, signal: child.signalCode ?? undefined });
}
