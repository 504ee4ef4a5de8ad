/** Starts the program that is to be recorded: on Linux through debug-adapter/native/starter. */
import { spawn, type IOType, type StdioOptions } from 'node:child_process';
import { once } from 'node:events';
import { constants } from 'node:os';
import { createInterface } from 'node:readline';
import type { Duplex, Readable } from 'node:stream';
import { UserError } from '../../../common/errors';
import { toBytes, type Inheritance } from './inheritance';
import { buildProgram } from '../toolchain/native-cache';
import { signalName } from '../host/signals';
import type { ProcessEnd } from '../raw-log/records';
import { cannotStart, type Command } from '../host/tools';

export interface StartRequest extends Command {
  /** With `captured`, its output comes through pipes, it has no input, and it leads a process group of its own. */
  streams: 'shared' | 'captured';
  /** Takes the place of the command's own arguments and variables, which it gives more exactly. */
  inheritance?: Inheritance;
  /** The program has been suspended by this signal. */
  onSuspension?: (signal: string) => void;
}

export interface RunningProgram {
  pid: number | undefined;
  stdout: Readable | null;
  stderr: Readable | null;
  /** Passes on a signal that this process got, unless the program got it too. */
  forward(signal: NodeJS.Signals): void;
  /** Stops a program with captured streams, and its children, at the user's wish. */
  stop(signal: NodeJS.Signals): void;
  ended: Promise<ProcessEnd>;
}

/** Changes a set of variables. `encode` puts a text in the form that their values have. */
export type Adjustment = (env: NodeJS.ProcessEnv, encode: (text: string) => string) => NodeJS.ProcessEnv;

export type Start = (request: StartRequest, adjust: Adjustment) => Promise<RunningProgram>;

const standardStreams = {
  shared: ['inherit', 'inherit', 'inherit'],
  captured: ['ignore', 'pipe', 'pipe'],
} as const;

const startDirectly: Start = async ({ program, args, cwd, env, streams }, adjust) => {
  const child = spawn(program, args, { cwd, env: adjust(env, String), stdio: [...standardStreams[streams]] });
  await once(child, 'spawn').catch((error: unknown) => Promise.reject(cannotStart(program, error)));
  return {
    pid: child.pid,
    stdout: child.stdout,
    stderr: child.stderr,
    // A console sends its interrupt to the program itself.
    forward: (signal) => signal === 'SIGINT' || child.kill(signal),
    stop: (signal) => child.kill(signal),
    ended: once(child, 'exit').then(() => ({
      exitCode: child.exitCode ?? undefined,
      signal: child.signalCode ?? undefined,
    })),
  };
};

function settingsOf({ program, args, env, inheritance }: StartRequest, adjust: Adjustment): Buffer {
  const encoded = Object.entries(env).map(([name, value]) => [toBytes(name), value && toBytes(value)] as const);
  const variables = Object.entries(adjust(inheritance?.env ?? Object.fromEntries(encoded), toBytes));
  const settings = [
    ...(inheritance?.argv ?? [program, ...args].map(toBytes)).map((argument) => `a${argument}`),
    ...variables.flatMap(([name, value]) => (value === undefined ? [] : `e${name}=${value}`)),
    ...(inheritance?.nonBlocking ?? []).map((descriptor) => `n${descriptor}`),
    `i${inheritance?.ignoredSignals?.toString(16) ?? 0}`,
    `b${inheritance?.blockedSignals?.toString(16) ?? 0}`,
    `f${inheritance?.openFiles ?? 0}`,
  ];
  if (settings.some((setting) => setting.includes('\0')))
    throw new UserError(`cannot start ${program}: an argument or a variable holds a zero byte`);
  return Buffer.from(`${settings.join('\0')}\0\0`, 'latin1');
}

/** Each inherited descriptor keeps its number, and the starter's channel takes the first that is free. */
function layOutDescriptors({ streams, inheritance }: StartRequest): { stdio: StdioOptions; channel: number } {
  const inherited = new Set(inheritance?.descriptors);
  let channel = standardStreams[streams].length;
  while (inherited.has(channel)) channel++;
  const slotOf = (number: number): IOType | number =>
    standardStreams[streams][number] ?? (inherited.has(number) ? number : number === channel ? 'pipe' : 'ignore');
  return { stdio: Array.from({ length: Math.max(channel, ...inherited) + 1 }, (_, number) => slotOf(number)), channel };
}

/** Reads a line of the starter's or the launcher's that tells how a process ended. */
export function endOf(word: string | undefined, number: number): ProcessEnd {
  return word === 'exited' ? { exitCode: number } : { signal: signalName(number) };
}

export function signalGroup(leader: number | undefined, signal: NodeJS.Signals): void {
  try {
    if (leader !== undefined) process.kill(-leader, signal);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ESRCH') throw error;
  }
}

async function startThrough(starter: string, request: StartRequest, adjust: Adjustment): Promise<RunningProgram> {
  const { program, cwd, streams, inheritance, onSuspension } = request;
  const settings = settingsOf(request, adjust);
  const { stdio, channel: slot } = layOutDescriptors(request);
  const options = { cwd: inheritance ? undefined : cwd, env: {}, stdio, detached: streams === 'captured' };
  const child = spawn(starter, [String(slot)], options);
  await once(child, 'spawn').catch((error: unknown) => Promise.reject(cannotStart(program, error)));
  const starterEnded = once(child, 'exit');
  const channel = child.stdio[slot] as Duplex;
  const lines = createInterface(channel)[Symbol.asyncIterator]();
  // A starter that has failed shows it by giving no answer.
  channel.on('error', () => undefined).write(settings);
  const answer = async (): Promise<[string | undefined, number]> => {
    const line = await lines.next().catch(() => undefined);
    const [word, number] = line?.done === false ? line.value.split(' ') : [];
    return [word, Number(number)];
  };
  let stopped: true | undefined;
  const awaitEnd = async (): Promise<ProcessEnd> => {
    let [word, number] = await answer();
    for (; word === 'stopped'; [word, number] = await answer()) onSuspension?.(signalName(number));
    await starterEnded;
    // Only SIGKILL ends the starter before the program.
    return { ...(word === undefined ? { signal: 'SIGKILL' } : endOf(word, number)), stopped };
  };

  const [beginning, pid] = await answer();
  if (beginning !== 'started') throw cannotStart(program, beginning === 'refused' ? pid : 'it was interrupted');
  return {
    pid,
    stdout: child.stdout,
    stderr: child.stderr,
    forward: (signal) => channel.write(Buffer.of(constants.signals[signal])),
    stop(signal) {
      stopped = true;
      signalGroup(child.pid, signal);
    },
    ended: awaitEnd(),
  };
}

/** Builds what it needs on first use. */
export async function prepareToStart(): Promise<Start> {
  if (process.platform !== 'linux') return startDirectly;
  const starter = await buildProgram('starter');
  return (request, adjust) => startThrough(starter, request, adjust);
}
