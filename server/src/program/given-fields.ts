// A field that merely holds what its object was made with is no invariant. It is as open to input as a parameter.
import type { Fact } from '../domain/outcomes';
import { isParameter, SIZE, sourcesOf, THIS } from '../domain/terms';
import type { Throw } from '../flow/graph/exceptions';
import { isPlainTest } from '../flow/outcomes/causes';
import { Path } from '../flow/outcomes/path';
import { Substitution } from '../flow/outcomes/substitution';
import { declarationsIn } from '../semantics/functions';
import { methodsKey } from '../semantics/symbols';
import type { Analysed } from './program';
import type { Project } from './project';

/** The precondition checks of callees that fail for some value of one field, which the object can be made with. */
export function throwsForGivenFields(project: Project, analysed: Analysed): Throw[] {
  const { throws, behaviour } = analysed.analysis.reach;
  const found = behaviour.outcomes.flatMap((outcome) => {
    const thrown = outcome.kind === 'throw' ? throws[outcome.route[0] ?? -1] : undefined;
    const { test, verdict } = outcome.cause;
    return thrown?.isUnlikely && test && !verdict && canBeGiven(project, analysed, test) ? thrown : [];
  });
  return [...new Set(found)];
}

function canBeGiven({ program }: Project, { view }: Analysed, test: Fact): boolean {
  const [source, another] = sourcesOf([test.term]);
  const field = source?.kind === 'field' && source.name === SIZE ? source.of : source;
  if (field?.kind !== 'field' || field.of.key !== THIS.key || another || !isPlainTest(test.term)) return false;
  const { name } = view.ownClass;
  if (declarationsIn(view, view.classes.find(view.ownClass), name).length === 0)
    return view.variableNamed(field.name)?.isInitialized === false;

  const constructors = view
    .ofClass(name, view.all('method', methodsKey(name)))
    .filter(({ value }) => value.role === 'constructor');
  return constructors
    .flatMap(({ id }) => program.summaryOf(id)?.behaviour?.returns ?? [])
    .some(({ when, writes }) => {
      const made = new Path();
      for (const write of writes) made.write(write.object, write.name, write.value);
      const tested = new Substitution(made, () => undefined).fact(test);
      return isParameter(made.read(THIS, field.name)) && made.supposing([...when, tested]) !== undefined;
    });
}
