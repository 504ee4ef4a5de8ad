// What a function's text shows about its class and its callees, without following any path.
import { looksLike } from '../platform/guesses';
import type { Expression, FunctionModel } from '../syntax/model';
import { calleeName, variableName, walkFunction, withoutCasts } from '../syntax/walk';
import { templateParametersUsedBy } from './dependence';
import { asksForThrows } from './stream-masks';
import { wakeUpsMadeBy } from './wake-ups';

export interface BodyFacts {
  readonly isDestructorWithWork: boolean;
  /** Whether it has a call that pushes on the cleanup stack, and one that pops. */
  readonly pushes: boolean;
  readonly pops: boolean;
  readonly countsDown: boolean;
  /** Variables that it deletes, or whose elements it deletes. `this` stands for its own object. */
  readonly destroyed: readonly string[];
  readonly closed: readonly string[];
  /** Variables whose address it takes. */
  readonly shared: readonly string[];
  /** Variables that a destructor passes to something else, which may well free them. */
  readonly passedOn: readonly string[];
  /** The methods that a destructor calls on variables, as `variable method`. */
  readonly lastCalls: readonly string[];
  /** The variables in which it puts a descriptor for waking a thread. */
  readonly wakeUps: readonly string[];
  /** The streams that it leaves asked to throw when they fail. */
  readonly throwingStreams: readonly string[];
  /** The template parameters whose arguments can change what it does. */
  readonly dependsOn: readonly string[];
}

export function bodyFactsOf(model: FunctionModel): BodyFacts {
  const [destroyed, closed, shared, passedOn] = [
    new Set<string>(),
    new Set<string>(),
    new Set<string>(),
    new Set<string>(),
  ];
  const callees: string[] = [];
  const lastCalls: string[] = [];
  const [wakeUps, throwingStreams] = [new Set<string>(), new Set<string>()];
  let countsDown = false;
  const note = (names: Set<string>, expression: Expression | undefined): void => {
    const name = expression && rootName(withoutCasts(expression));
    if (name) names.add(name);
  };

  walkFunction(model, (part) => {
    for (const target of wakeUpsMadeBy(part)) note(wakeUps, target);
    if (part.kind === 'delete') {
      const operand = withoutCasts(part.operand);
      // Deleting a container through its pointer does not delete its elements.
      note(variableName(operand) === undefined ? destroyed : closed, operand);
    } else if (part.kind === 'unary' && part.operator === '&') {
      if (variableName(part.operand) !== undefined) note(shared, part.operand);
    } else if (part.kind === 'unary' || part.kind === 'assign') {
      countsDown ||= part.operator === '--' || part.operator === '-=';
    } else if (part.kind === 'call') {
      const name = calleeName(part.callee) ?? '';
      callees.push(name);
      const receiver = part.callee.kind === 'member' ? part.callee.object : undefined;
      if (model.role === 'destructor' && receiver) lastCalls.push(`${rootName(receiver) ?? ''} ${name}`);
      const asks = name === 'exceptions' ? asksForThrows(part) : undefined;
      if (asks) note(throwingStreams, receiver);
      else if (asks === false && receiver) throwingStreams.delete(rootName(receiver) ?? '');
      if (looksLike.destroying(name)) [receiver, ...part.args].forEach((operand) => note(destroyed, operand));
      else if (looksLike.closing(name)) [receiver, ...part.args].forEach((operand) => note(closed, operand));
      else if (model.role === 'destructor')
        part.args.filter(isPartOfVariable).forEach((argument) => note(passedOn, argument));
    }
  });
  return {
    isDestructorWithWork: model.role === 'destructor' && model.body.body.length > 0,
    pushes: callees.some((name) => looksLike.push(name) || looksLike.pushingItsResult(name)),
    pops: callees.some((name) => /^Pop(AndDestroy)?$/.test(name)),
    countsDown,
    destroyed: [...destroyed],
    closed: [...closed],
    shared: [...shared],
    passedOn: [...passedOn],
    lastCalls,
    wakeUps: [...wakeUps],
    throwingStreams: [...throwingStreams],
    dependsOn: templateParametersUsedBy(model),
  };
}

function isPartOfVariable(expression: Expression): boolean {
  return expression.kind !== 'call' || looksLike.givingOwnedPart(calleeName(expression.callee));
}

/** `iItems` for `iItems`, `iItems[i]`, `(*iItems)[i]` and `iItems->At(i)`. */
function rootName(expression: Expression): string | undefined {
  if (expression.kind === 'this') return 'this';
  if (expression.kind === 'index') return rootName(expression.object);
  if (expression.kind === 'unary') return rootName(expression.operand);
  if (expression.kind === 'call' && expression.callee.kind === 'member') return rootName(expression.callee.object);
  return variableName(expression);
}
