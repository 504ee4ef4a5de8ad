// Carries out a call, by its callee's summary, by a model of the standard library, or as one of unknown code.
import type { Cause } from '../../domain/outcomes';
import { between, FALSE, NOT_NEGATIVE, TRUE } from '../../domain/ranges';
import type { Summary } from '../../domain/summary';
import {
  ALTERNATIVE,
  applied,
  field,
  isParameter,
  isWellFormed,
  hashOf,
  SIZE,
  unknown,
  WORLD,
  type Term,
} from '../../domain/terms';
import type { CallOperation } from '../graph/graph';
import { argumentsOf, inputsOf } from './arguments';
import { LIKELY, UNLIKELY } from './causes';
import { disturbOperands, forgetExposed, forgetSharedConstants } from './effects';
import { callLibrary } from './library';
import { sourcesOfOutsideCall } from './outside-calls';
import type { Path } from './path';
import { leaveIf, mayThrowAnything, throwHere } from './raise';
import { made, type Step } from './step';
import { Substitution } from './substitution';
import { callKnown } from './summarized-calls';
import { handOverThread } from './threads';
import { familyIn, valueOf } from './values';

/** Returns the paths on which the call returns. */
export function call(step: Step, operation: CallOperation): Path[] {
  const summary = step.walk.summaryOf(operation);
  const { behaviour } = summary;
  const args = argumentsOf(step, operation);
  if (!followLeave(step, operation, summary, args)) return [];
  if (!behaviour) throwAsListed(step, operation, summary, args);

  for (const argument of operation.args) handOverThread(step, argument);
  const modelled = behaviour ? undefined : callLibrary(step, operation, args);
  if (modelled) return modelled;
  const paths = behaviour ? callKnown(step, operation, behaviour, args) : callUnknown(step, operation, summary, args);
  for (const path of paths) forgetExposed({ ...step, path });
  return summary.returns && !operation.callee.isNoReturn ? paths : [];
}

/** Throws what a table says that the callee throws. A text that is written in the program is taken to be well formed. */
function throwAsListed(
  step: Step,
  { callee, args }: CallOperation,
  { throws }: Summary,
  [text]: readonly Term[],
): void {
  const { kind, name = '' } = args[0]?.place ?? {};
  const isConstant =
    (kind === 'global' || kind === 'member') && step.walk.names.variableNamed(name)?.value !== undefined;
  if (callee.parses && (isConstant || args[0]?.place?.holdsLiteral)) return;
  const path =
    callee.parses && text
      ? step.path.supposing([{ term: isWellFormed(step.path.stateOf(text)), range: FALSE }])
      : step.path;
  if (!path) return;
  for (const type of throws)
    throwHere({ ...step, path }, type, callee.asks && text ? refusalOf(path.stateOf(text)) : causeOfListed(type, text));
}

/** Whether that is worth a warning depends on where the subject of the question comes from. */
function refusalOf(subject: Term): Cause {
  return { test: { term: applied('is-refused()', [subject]), range: TRUE } };
}

/** Which type an `any` holds is the program's own doing, so it counts only in one that the function is given. */
function causeOfListed(type: string, argument: Term | undefined): Cause {
  if (type !== 'std::bad_any_cast') return LIKELY;
  return argument && isParameter(argument) ? { test: { term: field(argument, ALTERNATIVE), range: TRUE } } : UNLIKELY;
}

/** Returns false if the call must leave. */
function followLeave(step: Step, operation: CallOperation, summary: Summary, args: readonly Term[]): boolean {
  const [tested] = args;
  if (summary.leaves === 'never') return true;
  if (tested && (summary.leaves === 'on-error' || summary.leaves === 'on-null')) {
    const [failing, passing] = summary.leaves === 'on-null' ? [FALSE, TRUE] : [between(-Infinity, -1), NOT_NEGATIVE];
    leaveIf(step, [{ term: tested, range: failing }]);
    return step.path.assume({ term: tested, range: passing });
  }
  const into = new Substitution(step.path, inputsOf(step, operation, args), `${step.node.index}:`);
  for (const when of summary.leavesIf ?? [[]]) leaveIf(step, when.map(into.fact));
  return true;
}

function callUnknown(step: Step, operation: CallOperation, summary: Summary, args: readonly Term[]): Path[] {
  const { path, walk } = step;
  const { callee, receiver, result, isConstructor } = operation;
  const operands = [...(receiver && !isConstructor ? [valueOf(step, receiver)] : []), ...args];
  // A text that is written here, such as a format or the name of a variable, says nothing of where a result comes from.
  const states = operands.filter(({ kind }) => kind !== 'text').map((operand) => path.stateOf(operand));
  // A body whose summary is still being worked out is no part of the world.
  const isOutside = callee.definitions.length + callee.overrides.length === 0;
  const from = isOutside ? sourcesOfOutsideCall(step, operation, args, states) : states;
  // What a call from outside fills comes from there alone, whatever else the call is given.
  const filledFrom = isOutside && !isConstructor ? from.filter(({ kind }) => kind === 'world') : from;
  disturbOperands(step, operation, filledFrom);
  if (!callee.conventional && !callee.stated) {
    walk.log.callsUnknown ||= isOutside && !step.node.site.ignoresThrows;
    forgetSharedConstants(step);
    mayThrowAnything(step, {});
  }
  if (result) {
    const id = callee.isConst
      ? `${callee.name}${hashOf([...operands, ...states].map(({ key }) => key).join())}`
      : undefined;
    const value = id ? unknown(id, from) : made(step, 'result', from);
    path.values.set(result, value);
    // Only the variable that takes the result suggests an `optional`, so nothing suggests an empty one.
    if (!callee.returns && familyIn(step, result.type) === 'optional')
      path.write(value, SIZE, made(step, SIZE, [WORLD]));
    if (summary.isNeverNull) path.assume({ term: value, range: TRUE });
  }
  return [path];
}
