/** Adds snapshots to a trace, and the values of the unwinds that matter most, so that those outlast the binaries. */
import { UserError } from '../../../common/errors';
import { failuresOf } from '../replay/triage/failures';
import { groupKey } from '../replay/triage/group-key';
import { byRoute } from '../replay/facts/by-route';
import { rootOf } from '../replay/facts/chains';
import { openTrace, temporaryTraceFile, withBytes } from '../trace/file';
import type { Trace } from '../trace/model';
import { writeTraceBytes } from '../trace/replacement';
import { copyWithValues } from '../trace/value-pages';
import type { Snapshot, Values } from '../trace/values';
import { Decoder } from './decoder';

/** The failures with their origins, and the first of each group. */
function mostWanted(trace: Trace, candidates: readonly number[]): number[] {
  const blamed = [...failuresOf(trace).keys(), ...(trace.focus === undefined ? [] : [trace.focus])];
  const wanted = new Set(blamed.flatMap((id) => [id, trace.index().origins[id - 1], rootOf(trace, id)]));
  const groupOf = byRoute(trace, groupKey);
  const groups = new Set<string>();
  return candidates.filter((id) => groups.size < groups.add(groupOf(id)).size || wanted.has(id));
}

export interface Decoded {
  values: Map<number, Values>;
  /** Why some could not be read, a sentence each. */
  problems: string[];
}

export async function decodeAll(
  trace: Trace,
  ids: readonly number[],
  snapshotOf: (id: number) => Snapshot | undefined,
  sysroot: string | undefined,
): Promise<Decoded> {
  const decoder = new Decoder(sysroot);
  const [values, problems] = [new Map<number, Values>(), new Set<string>()];
  // Each process needs a gdb of its own, so its unwinds are taken together.
  const subjects = ids
    .map((id) => trace.unwind(id))
    .sort((a, b) => (a.thread.process.time ?? 0) - (b.thread.process.time ?? 0));
  try {
    for (const { id, route } of subjects) {
      const snapshot = snapshotOf(id);
      try {
        if (snapshot) values.set(id, await decoder.values({ snapshot, route }));
      } catch (error) {
        if (!(error instanceof UserError)) throw error;
        problems.add(error.message);
      }
    }
  } finally {
    decoder.close();
  }
  return { values, problems: [...problems] };
}

/** `writeDraft` writes the trace without values, and gives its snapshots by the ids of their unwinds. */
export async function writeWithValues<T extends { snapshots: ReadonlyMap<number, Snapshot> }>(
  output: string,
  writeDraft: (file: string) => T,
  { sysroot, readsAll = false }: { sysroot?: string; readsAll?: boolean },
): Promise<T & Pick<Decoded, 'problems'>> {
  const { trace: draft, remove } = temporaryTraceFile();
  try {
    const written = writeDraft(draft);
    const { snapshots } = written;
    const trace = openTrace(draft);
    const ids = readsAll ? [...snapshots.keys()] : mostWanted(trace, [...snapshots.keys()]);
    const { values, problems } = await decodeAll(trace, ids, (id) => snapshots.get(id), sysroot).finally(() =>
      trace.close(),
    );
    withBytes(draft, (source) => writeTraceBytes(output, (write) => copyWithValues(source, snapshots, values, write)));
    return { ...written, problems };
  } finally {
    remove();
  }
}
