/** Pairs the frames of a route with gdb's, which include the recorder's own and may differ in what is inlined. */
import type { Frame, Route } from '../trace/model';
import type { LoadedModule } from '../trace/values';
import type { GdbFrame } from './gdb';

type Numbered<T> = [index: number, frame: T];

/** Each machine frame as its source frames, innermost first. */
function machineFrames<T extends Pick<Frame, 'inlined'>>(frames: readonly T[]): Numbered<T>[][] {
  const groups: Numbered<T>[][] = [[]];
  for (const entry of frames.entries()) {
    groups.at(-1)?.push(entry);
    if (!entry[1].inlined) groups.push([]);
  }
  return groups.filter((group) => group.length > 0);
}

function addressOf({ module, offset }: Frame, modules: readonly LoadedModule[]): number | undefined {
  return offset === undefined ? undefined : offset + (modules.find(({ path }) => path === module)?.bias ?? 0);
}

/** Gives gdb's level for each depth of the route that it has too. */
export function alignFrames(
  { stack, folds }: Route,
  seen: readonly GdbFrame[],
  modules: readonly LoadedModule[],
): Map<number, number> {
  const levels = new Map<number, number>();
  const candidates = machineFrames(seen).values();
  // How many frames a fold leaves out is not always known, so nothing beyond one can be counted.
  for (const own of machineFrames(stack.slice(0, folds?.[0]?.depth))) {
    const address = addressOf(own[0]?.[1] ?? {}, modules);
    let match = candidates.next().value;
    while (match && match[0]?.[1].address !== address) match = candidates.next().value;
    if (!match) break;
    for (const [fromOutside, [depth, frame]] of own.toReversed().entries()) {
      const [level, other] = match.at(-1 - fromOutside) ?? [];
      if (level === undefined || (own.length !== match.length && other?.line !== frame.line)) break;
      levels.set(depth, level);
    }
  }
  return levels;
}
