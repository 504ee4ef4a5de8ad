// An object that is stored somewhere may only be on loan. The function shows that later, by ending the object itself, or
// by taking it back and handing it on. The leaves in between are held back until then.
import type { CallOperation, Operand, Place } from '../graph/graph';
import { ZERO } from '../../domain/scalars';
import type { Resource } from './state';
import type { Step } from './step';

/** Notes where an object has been stored. `resource` is as it was before that. */
export function noteKeeper(
  { state, names }: Step,
  resource: Resource,
  keeper: string | undefined,
  isOwner: boolean,
): void {
  const { birth, holder, status, loan } = resource;
  if (birth.kind !== 'heap' || holder?.place.kind !== 'local') return;
  const wasOurs = status === 'ours' || status === 'doubtful' || loan !== undefined;
  // Each holder of a counted object has a reference of its own.
  const isOurs = wasOurs && (!isOwner || names.isCounted(birth.type?.name ?? ''));
  state.update(resource, { keeper: wasOurs ? keeper : undefined, loan: isOurs ? 'out' : undefined });
}

export function keeperOfPlace({ id }: Place): string {
  return String(id);
}

/** A setter stands for the field that it sets. */
export function keeperOfArgument({ callee, receiver, args }: CallOperation, argument: Operand): string {
  return `${receiver?.place?.id ?? ''} ${callee.name} ${args.indexOf(argument)}`;
}

/** The keeper has been given null in place of what it held. */
export function takeBack({ state }: Step, keeper: string): void {
  for (const resource of state.resources.values()) {
    if (resource.keeper === keeper && resource.status !== 'destroyed')
      state.update(resource, { status: 'doubtful', loan: 'back', keeper: undefined });
  }
}

export function takeBackByCall(step: Step, call: CallOperation): void {
  for (const argument of call.args)
    if (argument.constant?.signs === ZERO) takeBack(step, keeperOfArgument(call, argument));
}

/** The function ends it through a variable of its own. */
export function reclaim(step: Step, resource: Resource, { place }: Operand): void {
  if (resource.loan && place?.kind === 'local') confirmLoan(step, resource);
}

/** The function hands on what it has taken back. */
export function reclaimIfBack(step: Step, resource: Resource): void {
  if (resource.loan === 'back') confirmLoan(step, resource);
}

/** A second owner of a counted object takes a reference that the function has held all along. */
export function reclaimIfOwned(step: Step, resource: Resource): void {
  if (resource.loan && resource.status === 'given') confirmLoan(step, resource);
}

/** The function hands its caller a counted object, with the reference that it has kept beside the owner's. */
export function reclaimIfRetained(step: Step, resource: Resource): void {
  if (step.journal.retained.has(resource.birth)) reclaimIfOwned(step, resource);
}

/** Until now, the owner of a counted object may have had its only reference. */
export function retain({ state, journal }: Step, resource: Resource): void {
  journal.retained.add(resource.birth);
  if (resource.loan && resource.status === 'given') state.update(resource, { unconfirmed: [] });
}

function confirmLoan({ state, journal }: Step, resource: Resource): void {
  for (const at of resource.unconfirmed) journal.report(state, { kind: 'exposed', at, subject: resource });
  state.update(resource, { unconfirmed: [], loan: undefined, ...(resource.loan === 'back' && { status: 'ours' }) });
}
