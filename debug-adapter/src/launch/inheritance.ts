/** What this process inherited from its parent. A recorded program must get the same, as if it were run directly. */
import { constants, readdirSync, readFileSync, readlinkSync, rmdirSync, rmSync } from 'node:fs';
import path from 'node:path';
import { groupBy } from '../../../common/groups';

/** Its strings hold a character for each byte, since arguments and variables need not be UTF-8. */
export interface Inheritance {
  argv: string[];
  env: NodeJS.ProcessEnv;
  /** The open descriptors above 2. */
  descriptors: number[];
  /** Which standard streams are non-blocking. Node would make them blocking for a child. */
  nonBlocking: number[];
  /** Node resets these three as it starts, so they are known only if client/src/cli/front.sh has saved them. */
  ignoredSignals?: bigint;
  blockedSignals?: bigint;
  openFiles?: string;
}

export const toBytes = (text: string): string => Buffer.from(text).toString('latin1');

const readList = (file: string): string[] => readFileSync(file, 'latin1').split('\0').slice(0, -1);

function readVariables(file: string): NodeJS.ProcessEnv {
  const entries = readList(file).map((entry) => /^([^=]*)=(.*)$/s.exec(entry) ?? []);
  return Object.fromEntries(entries.flatMap(([, name, value]) => (name === undefined ? [] : [[name, value] as const])));
}

/** The command is the tail of this process's own command line, unless the process has changed its title. */
function exactBytesOf(command: readonly string[]): string[] {
  const own = readList('/proc/self/cmdline').slice(-command.length);
  const isSame = command.every((text, index) => text === Buffer.from(own[index] ?? '', 'latin1').toString());
  return isSame ? own : command.map(toBytes);
}

function isNonBlocking(descriptor: number): boolean {
  const flags = /^flags:\s*(\d+)/m.exec(readFileSync(`/proc/self/fdinfo/${descriptor}`, 'latin1'))?.[1] ?? '0';
  return (Number.parseInt(flags, 8) & constants.O_NONBLOCK) !== 0;
}

interface Descriptor {
  number: number;
  target: string;
}

type Pipe = [Descriptor, Descriptor];

function openDescriptors(): Descriptor[] {
  const numbers = readdirSync('/proc/self/fd').map(Number);
  return numbers
    .sort((a, b) => a - b)
    .flatMap((number) => {
      try {
        return { number, target: readlinkSync(`/proc/self/fd/${number}`) };
      } catch {
        // This descriptor was the one that listed the folder, and is closed by now.
        return [];
      }
    });
}

/**
 * Node marks every descriptor to be closed at exec, so its own are known only by their pattern. Each event loop opens
 * an epoll, perhaps io_urings, a pipe and an eventfd, of which the last two do not block. Just before its pipe, the
 * first loop makes another as a lock. Inherited descriptors may lie anywhere among these.
 */
function inheritedDescriptors(): number[] {
  const open = openDescriptors();
  const ofKind = (kind: string): Descriptor[] => open.filter(({ target }) => target === `anon_inode:[${kind}]`);
  const byPipe = groupBy(
    open.filter(({ target }) => target.startsWith('pipe:')),
    ({ target }) => target,
  );
  const pipes = [...byPipe.values()].filter((ends): ends is Pipe => ends.length === 2);
  const inodeOf = ([end]: Pipe): number => Number(/\d+/.exec(end.target));

  const own = new Set([...ofKind('eventpoll'), ...ofKind('io_uring')]);
  for (const [index, epoll] of ofKind('eventpoll').entries()) {
    const later = pipes.filter(([end]) => end.number > epoll.number);
    const pipe = later.find((ends) => ends.every(({ number }) => isNonBlocking(number)));
    if (!pipe) continue;
    const distance = (other: Pipe): number => Math.abs(inodeOf(other) - inodeOf(pipe));
    const [lock = []] = index > 0 ? [] : later.slice(0, later.indexOf(pipe)).sort((a, b) => distance(a) - distance(b));
    const waker = ofKind('eventfd').filter(({ number }) => number > pipe[1].number && isNonBlocking(number));
    for (const descriptor of [...lock, ...pipe, ...waker.slice(0, 1)]) own.add(descriptor);
  }
  return open.filter((descriptor) => descriptor.number > 2 && !own.has(descriptor)).map(({ number }) => number);
}

function takeSavedByFront(folder: string): Partial<Inheritance> {
  const field = (file: string, pattern: RegExp): string | undefined =>
    pattern.exec(readFileSync(path.join(folder, file), 'latin1'))?.[1];
  const saved = {
    env: readVariables(path.join(folder, 'environ')),
    ignoredSignals: BigInt(`0x${field('status', /^SigIgn:\s*(\w+)/m) ?? 0}`),
    blockedSignals: BigInt(`0x${field('blocked', /(\w+)/) ?? 0}`),
    openFiles: field('limits', /^Max open files\s+(\d+)/m),
  };
  for (const file of ['environ', 'status', 'blocked', 'limits']) rmSync(path.join(folder, file));
  rmdirSync(folder);
  return saved;
}

/** For Linux. Call it before anything opens a file or a stream that stays open. */
export function takeInheritance(command: readonly string[]): Inheritance {
  const { LANDINGPAD_INHERITANCE: saved } = process.env;
  return {
    argv: exactBytesOf(command),
    env: readVariables('/proc/self/environ'),
    descriptors: inheritedDescriptors(),
    nonBlocking: [0, 1, 2].filter(isNonBlocking),
    ...(saved !== undefined && takeSavedByFront(saved)),
  };
}
