/** What a debugger shows at a position. It depends on nothing but the trace and the position. */
import type { Frame, Step, Trace, Unwind } from '../trace/model';
import { isOwnCode, siteDepth } from './own-code';
import { frameName, frameOf, headline, phaseOf, verdictOf } from './wording';

export interface Position {
  unwind: number;
  /** How many of the unwind's steps have happened: 0 at the throw. */
  step: number;
}

export interface VirtualFrame {
  /** A `cursor` is no frame of the program. It marks how far the search has looked, above a stack that is still whole. */
  role: 'own' | 'system' | 'cursor';
  name: string;
  frame: Frame;
  /** What the unwinder has done in this frame so far. */
  steps: Step[];
}

export interface State {
  unwind: Unwind;
  /** The step that has just happened. There is none at the throw. */
  step: Step | undefined;
  description: string;
  /** Innermost first. The first is where the editor should point. */
  stack: VirtualFrame[];
}

export function stateAt(trace: Trace, position: Position): State {
  const unwind = trace.unwind(position.unwind);
  const { route } = unwind;
  const done = route.steps.slice(0, position.step);
  const step = done.at(-1);
  const frames = route.stack.map((frame): VirtualFrame => {
    return { role: isOwnCode(frame) ? 'own' : 'system', name: frameName(frame), frame, steps: [] };
  });
  for (const earlier of done) frames[earlier.depth]?.steps.push(earlier);

  const current = step && frames[step.depth];
  if (!current) return { unwind, step, description: headline(unwind), stack: frames.slice(siteDepth(route)) };

  const stack: VirtualFrame[] =
    phaseOf(step) === 'search'
      ? [
          { ...current, role: 'cursor', name: `search → ${current.name}` },
          ...frames.slice(Math.min(siteDepth(route), step.depth)),
        ]
      : [{ ...current, frame: frameOf(route, step) }, ...frames.slice(step.depth + 1)];
  return { unwind, step, description: `${phaseOf(step)}: ${verdictOf(step)}`, stack };
}
