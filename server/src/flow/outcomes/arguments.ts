// What a call gives its callee.
import { ACTIVE_EXCEPTION, number, THIS, type Term } from '../../domain/terms';
import type { CallOperation } from '../graph/graph';
import { made, type Step } from './step';
import { type Inputs } from './substitution';
import { activeException, converted, valueOf } from './values';

export function argumentsOf(step: Step, { args, callee: { parameters, agreedDefaults = [] } }: CallOperation): Term[] {
  const declared = parameters?.map(({ defaultValue, defaultArgument }) =>
    defaultArgument?.kind === 'name' ? step.walk.names.numberOf(defaultArgument) : defaultValue,
  );
  const defaults = (declared ?? agreedDefaults)
    .slice(args.length)
    .map((value, index) => (value === undefined ? made(step, `default${index}`) : number(value)));
  const given = args.map((argument, index) => {
    const type = parameters?.[index]?.type;
    // What a callee writes in its own copy is not in its summary, so none is made here.
    return converted(step, argument, type && { ...type, isReference: true }, `argument${index}`);
  });
  return [...given, ...defaults];
}

/** Maps the callee's inputs to this call's values. An argument that a parameter pack hides is unknown. */
export function inputsOf(step: Step, { receiver }: Pick<CallOperation, 'receiver'>, args: readonly Term[]): Inputs {
  const self = receiver ? valueOf(step, receiver) : made(step, 'this');
  const active = activeException(step);
  return ({ key }) => {
    if (key.startsWith('$')) return args[Number(key.slice(1))] ?? made(step, key);
    return key === THIS.key ? self : key === ACTIVE_EXCEPTION.key ? active : undefined;
  };
}
