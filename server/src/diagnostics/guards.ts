// A guard frees something in its destructor. The ownership analysis allows for one that can reach a local pointer.
import { isPointer } from '../domain/types';
import { isInCallback, nodesOfKind, type Node, type Place } from '../flow/graph/graph';
import { looksLike } from '../platform/guesses';
import type { RuleContext } from './context';
import { isDoneByMethod } from './losses';

/** Whether a guard may free what a member or the variable of a descriptor holds. */
export function mayBeGuarded(context: RuleContext, place: Place): boolean {
  if (place.kind === 'local' && isPointer(place.type)) return false;
  return place.hasCleanup || isFreedByLambda(context, place) || isGivenToGuard(context, place);
}

function isFreedByLambda({ analysis, classCode }: RuleContext, place: Place): boolean {
  const inLambdas = analysis.graph.nodes.filter(isInCallback);
  const frees = ({ operation }: Node): boolean => {
    if (operation.kind !== 'call') return operation.kind === 'delete' && operation.operand.place === place;
    const index = operation.args.findIndex((each) => each.place === place);
    return analysis.summaryOf(operation).args[index]?.onReturn === 'destroys';
  };
  return (
    inLambdas.some(frees) || (place.kind === 'member' && isDoneByMethod(classCode, inLambdas, place.name, 'frees'))
  );
}

function isGivenToGuard({ analysis, names }: RuleContext, place: Place): boolean {
  return nodesOfKind(analysis.graph, 'call').some(({ operation: { isConstructor, receiver, callee, args } }) => {
    const index =
      isConstructor && receiver?.place?.kind === 'local' ? args.findIndex((each) => each.place === place) : -1;
    if (index < 0 || !(looksLike.smartPointer(callee.name) || names.hasDestructor(callee.name))) return false;
    // A copy of a descriptor's variable that is taken before it is opened guards nothing.
    return (
      place.kind === 'member' ||
      args[index]?.form === 'address' ||
      callee.parameters?.[index]?.type.isReference === true
    );
  });
}
