/** What this process was started with, and so what a program that it runs on the user's behalf is owed. */
import { constants, readdirSync, readFileSync, readlinkSync, rmdirSync, rmSync } from 'node:fs';
import path from 'node:path';

/** Its strings hold a character for each byte, since arguments and variables need not be UTF-8. */
export interface Inheritance {
  argv: string[];
  env: NodeJS.ProcessEnv;
  /** Those above 2. */
  descriptors: number[];
  /** Of the standard streams, which Node makes blocking for a child. */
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

/** A command is the end of this process's own, unless that has been renamed. */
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

function openDescriptors(): Descriptor[] {
  const numbers = readdirSync('/proc/self/fd').map(Number);
  return numbers
    .sort((a, b) => a - b)
    .flatMap((number) => {
      try {
        return { number, target: readlinkSync(`/proc/self/fd/${number}`) };
      } catch {
        // It was that of the listing.
        return [];
      }
    });
}

/**
 * Node marks every descriptor to be closed at exec, so its own are known only by their pattern. Each event loop opens
 * an epoll, perhaps io_urings, a pipe that does not block, and an eventfd. The first also opens a pipe as a lock.
 */
function inheritedDescriptors(): number[] {
  const open = openDescriptors();
  const endsOf = (target: string): number[] => open.filter((end) => end.target === target).map(({ number }) => number);
  const own = new Set<number>();
  let isInLoop = false;
  let hasLock = false;
  for (const { number, target } of open) {
    const kind = /^anon_inode:\[(\w+)\]$/.exec(target)?.[1];
    if (kind === 'eventpoll') isInLoop = true;
    if (!isInLoop || own.has(number)) continue;
    if (kind === 'eventpoll' || kind === 'io_uring' || kind === 'eventfd') own.add(number);
    if (kind === 'eventfd') isInLoop = false;
    const ends = target.startsWith('pipe:') ? endsOf(target) : [];
    if (ends.length !== 2 || (hasLock && !ends.every(isNonBlocking))) continue;
    hasLock = true;
    for (const end of ends) own.add(end);
  }
  return open.map(({ number }) => number).filter((number) => number > 2 && !own.has(number));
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
