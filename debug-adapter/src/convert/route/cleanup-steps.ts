/** The steps of the cleanup phase in one machine frame. */
import type { Way } from '../../symbols/pads/way';
import type { Frame, Step } from '../../trace/model';
import { destructorsAlong, type Destruction } from './destructors';
import { depthsOf, ownerOf, placeIn, type Code, type MachineFrame } from './machine-frames';

const unlessEmpty = (frames: Frame[]): Frame[] | undefined => (frames.length > 0 ? frames : undefined);

/** Frames go from the inside out. Merged code is given to the caller that its parts share, which may be too far out. */
function inOrderOfDepth(destructions: readonly Destruction[]): Destruction[] {
  let deepest = Infinity;
  const backwards = destructions.toReversed().map(({ destructor, depth }) => {
    deepest = Math.min(deepest, depth);
    return { destructor, depth: deepest };
  });
  return backwards.reverse();
}

/** Gives a step for each source frame. `ways` are those of the machine frame's landings. */
export function cleanupSteps(machine: MachineFrame, ways: readonly Way[], code: Code): Step[] {
  const [landing] = machine.landings;
  if (!landing) return depthsOf(machine).map((depth) => ({ action: 'pass', depth }));
  const pad = code.framesAt(landing.landingPad);
  const lists = ways.map((way) => destructorsAlong(way, machine, code));
  const destructions = inOrderOfDepth(lists.flatMap((list) => list.destructions));
  const lastOwner = destructions.at(-1)?.depth ?? ownerOf(machine, pad);
  // Inlined frames share one pad, and only debug information tells for which of them it works.
  const inferred = machine.frames.length > 1 || undefined;
  return depthsOf(machine).map((depth): Step => {
    const destructors = unlessEmpty(destructions.flatMap((each) => (each.depth === depth ? [each.destructor] : [])));
    if (!destructors && depth !== lastOwner) return { action: 'pass', depth, inferred };
    const incomplete = (depth === lastOwner && lists.some((list) => list.incomplete)) || undefined;
    return { action: 'clean-up', depth, pad: placeIn(machine, pad, depth), destructors, incomplete, inferred };
  });
}

/** Ends the cleanup steps with `last`, which takes over the destructors of its frame and of any beyond it. */
export function endingWith(cleanup: readonly Step[], last: Step): Step[] {
  const taken = cleanup.slice(last.depth);
  const destructors = unlessEmpty(taken.flatMap((step) => step.destructors ?? []));
  const incomplete = taken.some((step) => step.incomplete) || undefined;
  return [...cleanup.slice(0, last.depth), { ...last, destructors, incomplete }];
}
