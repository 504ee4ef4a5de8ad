import { counted } from '../../../../common/counted';
import type { Process, Trace } from '../../trace/model';

/** A test suite or a script may start hundreds of processes. */
const mostProcesses = 10;

export function hasFailed({ exitCode = 0, signal, stopped }: Process): boolean {
  return !stopped && (exitCode !== 0 || signal !== undefined);
}

function describeProcess({ pid, command, exitCode, signal, stopped }: Process): string {
  const name = `${command.join(' ')}${pid === undefined ? '' : ` (process ${pid})`}`;
  if (stopped) return `${name} was stopped`;
  if (signal !== undefined) return `${name} was ended by ${signal}`;
  return exitCode === undefined ? name : `${name} exited with ${exitCode}`;
}

/** If there are too many, lists the first and then those that failed, preferring those that had an unwind. */
export function describeProcesses(trace: Trace, processes: readonly Process[] = trace.processes): string[] {
  if (processes.length <= mostProcesses) return processes.map(describeProcess);
  const withThreads = new Set(trace.threads().map(({ process }) => process));
  const failed = processes.slice(1).filter(hasFailed);
  failed.sort((a, b) => Number(withThreads.has(b)) - Number(withThreads.has(a)));
  const told = [...processes.slice(0, 1), ...failed.slice(0, mostProcesses - 1)];
  const untoldFailures = failed.length - (told.length - 1);
  const rest = `… and ${processes.length - told.length} more, with ${counted(untoldFailures, 'failure')} among them`;
  return [...told.map(describeProcess), rest];
}
