/** Gives an unwind's variables: those that its trace holds, and the rest from its snapshot, if gdb can read that. */
import { LRUCache } from 'lru-cache';
import { UserError } from '../../../common/errors';
import { whyNoValues } from '../replay/wording/values';
import type { Trace } from '../trace/model';
import { siteDepth } from '../trace/own-code';
import type { Values, Variable } from '../trace/values';
import { Decoder, thrownRoot, type Subject } from './decoder';
import type { Root } from './gdb';
import { followPath } from './paths';
import { decodeAll } from './storing';

/** A variable, and how to get its members. */
export interface Inspected extends Variable {
  members(): Promise<Inspected[]>;
}

/** gdb 14 and later run a command through this. */
const runsCommand = /\$_shell\b/;

export class ValueReader {
  private readonly decoder: Decoder;
  private readonly decoded = new LRUCache<number, Values>({ max: 16 });
  /** The decoder knows the snapshot that it has open by its identity. */
  private readonly subjects = new LRUCache<number, Subject>({ max: 16 });

  constructor(
    private readonly trace: Trace,
    sysroot: string | undefined,
  ) {
    this.decoder = new Decoder(sysroot);
  }

  /** Each method throws a `UserError` that says why, if it can give nothing. */
  async variablesAt(id: number, depth: number): Promise<Inspected[]> {
    const stored = (await this.valuesOf(id)).frames.find((frame) => frame.depth === depth);
    const variables = stored?.variables ?? (await this.decoder.variablesAt(this.subjectOf(id), depth));
    return variables.map((variable, index) => this.inspected(variable, id, depth, { variable: index }, []));
  }

  async thrown(id: number): Promise<Inspected | undefined> {
    const { thrown } = await this.valuesOf(id);
    const { route, snapshot } = this.subjectOf(id);
    const root = thrownRoot(route, snapshot);
    return thrown && root && this.inspected(thrown, id, siteDepth(route), root, []);
  }

  /** A variable, or a path of members from one, needs no gdb where the trace holds it. */
  async evaluate(id: number, depth: number, expression: string): Promise<Inspected> {
    if (runsCommand.test(expression)) throw new UserError('An expression may not run a command.');
    const known = await followPath(expression, await this.variablesAt(id, depth));
    if (known) return known;
    const result = await this.decoder.inspect(this.subjectOf(id), depth, { expression }, []);
    return this.inspected(result, id, depth, { expression }, []);
  }

  close(): void {
    this.decoder.close();
  }

  private inspected(variable: Variable, id: number, depth: number, root: Root, places: number[]): Inspected {
    const members = async (): Promise<Inspected[]> => {
      const { children = [] } =
        variable.expandable && !variable.children
          ? await this.decoder.inspect(this.subjectOf(id), depth, root, places)
          : variable;
      return children.map((child, place) => this.inspected(child, id, depth, root, [...places, place]));
    };
    return { ...variable, members };
  }

  private subjectOf(id: number): Subject {
    const known = this.subjects.get(id);
    if (known) return known;
    const snapshot = this.trace.snapshot(id);
    if (!snapshot) throw new UserError(whyNoValues(this.trace));
    const subject = { snapshot, route: this.trace.unwind(id).route };
    this.subjects.set(id, subject);
    return subject;
  }

  private async valuesOf(id: number): Promise<Values> {
    const values = this.trace.values(id) ?? this.decoded.get(id) ?? (await this.decoder.values(this.subjectOf(id)));
    this.decoded.set(id, values);
    return values;
  }
}

/** The same trace, in which those of these unwinds that have only a snapshot have their values too. */
export async function withValuesOf(
  trace: Trace,
  ids: Iterable<number>,
  { sysroot, warn }: { sysroot?: string; warn?: (sentence: string) => void },
): Promise<Trace> {
  const lacking = [...ids].filter((id) => trace.unwindsWithValues.has(id) && !trace.values(id));
  if (lacking.length === 0) return trace;
  const { values, problems } = await decodeAll(trace, lacking, (id) => trace.snapshot(id), sysroot);
  for (const problem of problems) warn?.(problem);
  return { ...trace, values: (id) => trace.values(id) ?? values.get(id) };
}
