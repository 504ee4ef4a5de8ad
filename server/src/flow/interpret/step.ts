import type { Summary } from '../../domain/summary';
import type { Names } from '../../semantics/names';
import type { Throw } from '../graph/exceptions';
import type { CallOperation, Graph, Node, Site } from '../graph/graph';
import type { PathLog } from './path-log';
import type { State } from './state';

/** One operation being carried out on one path. */
export interface Step {
  readonly state: State;
  readonly node: Node;
  readonly site: Site;
  readonly graph: Graph;
  readonly names: Names;
  readonly log: PathLog;
  /** The C++ exceptions that the operation is known to throw. */
  readonly throws?: readonly Throw[];
  readonly summaryOf: (call: CallOperation) => Summary;
  /** Starts another path at a node. */
  resume(state: State, at: Node): void;
}
