import type { Summary } from '../../domain/summary';
import { unknown, type Term } from '../../domain/terms';
import type { Names } from '../../semantics/names';
import type { Span } from '../../syntax/model';
import type { CallOperation, Graph, Node, Place } from '../graph/graph';
import type { OutcomeLog } from './outcome-log';
import type { Path } from './path';

/** What all the steps through one function share. */
export interface Walk {
  readonly graph: Graph;
  readonly names: Names;
  readonly log: OutcomeLog;
  /** False if the function is known not to be a method. */
  readonly hasObject: boolean;
  /** The variables that a lambda or a kept pointer may change, so that any call may. */
  readonly exposed: ReadonlySet<Place>;
  /** The guards of the code that runs only when a static pointer is first needed. */
  readonly firstUses: readonly Span[];
  readonly summaryOf: (call: CallOperation) => Summary;
  /** Starts another path at a later node. */
  resume(path: Path, at: Node): void;
}

/** One operation being carried out on one path. */
export interface Step {
  readonly walk: Walk;
  readonly node: Node;
  readonly path: Path;
}

/** An unknown that this operation makes. It is the same on every path, so that they can still be merged. */
export function made({ node }: Step, role: string | number, from: readonly Term[] = []): Term {
  return unknown(`${node.index}:${role}`, from);
}
