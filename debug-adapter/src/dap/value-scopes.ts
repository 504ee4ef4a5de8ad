/** A frame's arguments and locals, and the results of expressions, as the properties that a debugger lists. */
import { bareName } from '../../../common/demangled-names';
import { describeError, UserError } from '../../../common/errors';
import type { VirtualFrame } from '../replay/stepping/state';
import type { Property, Scope } from '../replay/views/scopes';
import { describeValue, momentOf, whyNoValues } from '../replay/wording/values';
import type { Unwind } from '../trace/model';
import { siteDepth } from '../trace/own-code';
import type { Inspected } from '../values/reading';
import type { Replay } from './launch';

function propertyOf(variable: Inspected): Property {
  const { name, type, expandable } = variable;
  const readChildren = async (): Promise<Property[]> => (await variable.members()).map(propertyOf);
  return { name, type, value: describeValue(variable), readChildren: expandable ? readChildren : undefined };
}

/** A failure stands where the variables would, since an editor shows a failed request only as an empty list. */
export function explainingFailure(error: unknown): Property[] {
  if (!(error instanceof UserError)) throw error;
  return [{ name: 'not shown', value: describeError(error) }];
}

export async function valueScopes({ trace, values }: Replay, { origin }: VirtualFrame): Promise<Scope[]> {
  if (!origin || trace.unwindsWithValues.size === 0) return [];
  const { unwind: id, depth } = origin;
  const { route } = trace.unwind(id);
  const moment = momentOf(route);
  if (route.stack[depth]?.file === undefined) return [];
  try {
    const variables = await values.variablesAt(id, depth);
    // The library function that threw is not in the call stack, and its arguments often say what was wrong.
    const callee = depth === siteDepth(route) && !route.fromCrashLog ? route.stack[depth - 1] : undefined;
    const passed = callee?.file === undefined ? [] : await values.variablesAt(id, depth - 1);
    const scope = (name: string, hint: Scope['hint'], among: readonly Inspected[]): Scope[] =>
      among.length > 0 ? [{ name, hint, properties: among.map(propertyOf) }] : [];
    return [
      ...scope(
        `Locals ${moment}`,
        'locals',
        variables.filter(({ argument }) => !argument),
      ),
      ...scope(
        `Arguments ${moment}`,
        'arguments',
        variables.filter(({ argument }) => argument),
      ),
      ...scope(
        `Passed to ${bareName(callee?.function ?? 'the callee')}`,
        undefined,
        passed.filter(({ argument }) => argument),
      ),
    ];
  } catch (error) {
    return [{ name: `Variables ${moment}`, properties: explainingFailure(error) }];
  }
}

/** The members of the thrown object. */
export async function thrownProperties({ trace, values }: Replay, { id, value }: Unwind): Promise<Property[]> {
  if (value !== undefined) return [{ name: 'value', value }];
  const thrown = trace.unwindsWithValues.has(id) ? await values.thrown(id).catch(() => undefined) : undefined;
  return thrown ? [propertyOf(thrown)] : [];
}

export async function evaluateIn(
  { trace, values }: Replay,
  { origin }: VirtualFrame,
  expression: string,
): Promise<Property & { moment: string }> {
  if (trace.unwindsWithValues.size === 0) throw new UserError(whyNoValues(trace));
  if (!origin) throw new UserError('Variables are recorded only in the frames of an unwind.');
  const result = await values.evaluate(origin.unwind, origin.depth, expression);
  return { ...propertyOf(result), moment: momentOf(trace.unwind(origin.unwind).route) };
}
