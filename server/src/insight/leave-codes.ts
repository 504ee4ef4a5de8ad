import { describeErrorCode, errorCode } from '../../../common/error-codes';
import type { Node } from '../flow/graph/graph';
import { looksLike } from '../platform/guesses';
import { analysisById, calleeAt, targetsOf } from '../program/call-graph';
import type { Project } from '../program/project';
import type { FunctionId } from '../semantics/names';
import { MAX_FUNCTIONS } from './failures';

export interface Codes {
  /** Such as "KErrNoMemory (-4)". */
  readonly known: readonly string[];
  readonly hasOthers: boolean;
}

/** The error codes with which these nodes can leave, as far as their callees name them. */
export function codesFrom(project: Project, first: readonly Node[]): Codes {
  const codes = new Set<string | undefined>();
  const seen = new Set<FunctionId>();
  const nodes = [...first];
  for (const node of nodes) {
    const callee = calleeAt(node);
    const targets = callee && callee.stated?.leaves === undefined ? targetsOf(callee) : [];
    if (targets.length === 0 || seen.size > MAX_FUNCTIONS) codes.add(codeAt(node));
    for (const id of seen.size > MAX_FUNCTIONS ? [] : targets.filter((target) => !seen.has(target))) {
      seen.add(id);
      nodes.push(...(analysisById(project, id)?.analysis.reach.leaves.map((leave) => leave.node) ?? []));
    }
  }
  return { known: [...codes].filter((code) => code !== undefined), hasOthers: codes.has(undefined) };
}

export function codeAt({ operation }: Node): string | undefined {
  const describe = (code: string | number): string => {
    const number = typeof code === 'number' ? code : errorCode(code);
    return number === undefined ? String(code) : describeErrorCode(number);
  };
  if (operation.kind !== 'call') return describe('KErrNoMemory');
  const { callee, args } = operation;
  const allocates =
    looksLike.allocating(callee.name) || (looksLike.growingType(callee.lineage[0]) && looksLike.growing(callee.name));
  const code = allocates ? 'KErrNoMemory' : /^Leave(IfError)?$/.test(callee.name) ? args[0]?.constant?.is : undefined;
  return code === undefined ? undefined : describe(code);
}
