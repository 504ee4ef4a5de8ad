import { remember } from '../../../../common/remember';
import type { Fact, Outcome } from '../../domain/outcomes';
import type { Callee } from '../../semantics/names';
import type { Lambda } from '../../syntax/model';
import type { Throw } from '../graph/exceptions';
import type { Node, Operand, Place } from '../graph/graph';
import type { Path } from './path';

/** Something that is put in a field of an object, which may call it later. */
export interface Kept {
  readonly node: Node;
  readonly className: string;
  /** The fields that lead to it from an object of that class. */
  readonly fields: readonly string[];
  /** What it throws when it is called. */
  readonly throws: readonly Throw[];
}

/** Collects what happens on all the paths of one function. */
export class OutcomeLog {
  callsUnknown = false;
  /** Whether it has a loop, or calls a function that stays in one. */
  loops = false;
  readonly throws: Throw[] = [];
  /** What gets out of the function, with all that its path knew. */
  readonly escaping: Outcome[] = [];
  /** The paths that return, each with its result written. */
  readonly returning: Path[] = [];
  /** The nodes that leave on some path. */
  readonly leaving = new Set<Node>();
  /** The `std::thread`s that are still joinable when an exception destroys them. */
  readonly unjoined = new Map<Place, Set<Throw>>();
  kept: Kept[] = [];
  /** What is known on each path to a throw. */
  readonly conditions = new Map<Throw, (readonly Fact[])[]>();
  /** The same for each `throw;` outside a handler. */
  readonly bareRethrows = new Map<Node, (readonly Fact[])[]>();
  /** The exceptions that a lambda puts in a variable of the function, whenever it may run. */
  readonly stashed = new Map<Place, Outcome[]>();
  readonly ofLambdas = new Map<Lambda, Outcome[]>();
  /** Where the outcomes of this function's callables come from: a throw in it, or a function that it names. */
  readonly origins = new WeakMap<Outcome, Throw | Callee>();
  private readonly indices = new Map<Node, number[]>();
  private readonly operandIds = new Map<Operand, number>();

  /** Notes a throw, and gives its index. It is likely if it is so on any path. */
  addThrow(thrown: Throw): number {
    const indices = remember(this.indices, thrown.node, () => []);
    for (const index of indices) {
      const known = this.throws[index];
      if (known?.type !== thrown.type || known.stop?.barrier.site !== thrown.stop?.barrier.site) continue;
      const empty = known.empty?.filter((place) => thrown.empty?.includes(place) ?? true) ?? thrown.empty;
      Object.assign(known, likelihoodOf(thrown) > likelihoodOf(known) ? thrown : {}, { empty });
      return index;
    }
    indices.push(this.throws.length);
    return this.throws.push(thrown) - 1;
  }

  /** A number that tells an operand from the others. Its position would not, inside a macro. */
  idOf(operand: Operand): number {
    return remember(this.operandIds, operand, () => this.operandIds.size);
  }
}

function likelihoodOf({ isUnlikely, isPrecondition }: Throw): number {
  return Number(!isUnlikely) + Number(!isPrecondition);
}
