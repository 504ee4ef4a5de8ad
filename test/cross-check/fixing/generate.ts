// Writes small Symbian programs that are right as long as nothing fails, but whose pushes are missing or misplaced.
import { block, print } from './cpp';
import { Draft, type Ingredient } from './draft';
import { ADOPTIONS, ENDINGS, type Ending } from './endings';
import { MAKINGS } from './makings';
import { addressOf, endIfSet, isPointer, push, TEXT, THINGS, type Thing } from './things';
import { USES, type Local } from './uses';

const PARAMETERS = 'TBool aFirst, TBool aSecond';
const ARGUMENTS = 'aFirst, aSecond';
const CONDITIONS = ['aFirst', 'aSecond', '!aFirst', 'aFirst && aSecond', 'aFirst || aSecond'];

/** A jump, and the objects that it must end first, outermost first. */
interface Jump {
  statement: string;
  ends: Local[];
}

interface Scope {
  /** How much more may be nested here. */
  depth: number;
  /** The object that the statements are about. */
  local: Local;
  jumps: Jump[];
}

const popOf = ({ thing, name, isPushed, mayBeStale }: Local) =>
  isPushed ? [`CleanupStack::Pop(${mayBeStale ? '' : addressOf(thing, name)});`] : [];
const destroy = (local: Local) =>
  local.isPushed && !local.mayBeStale
    ? [`CleanupStack::PopAndDestroy(${addressOf(local.thing, local.name)});`]
    : [...popOf(local), ...local.thing.end(local.name)];
const holding = (jumps: Jump[], local: Local) => jumps.map((jump) => ({ ...jump, ends: [...jump.ends, local] }));
const take = ({ statement, ends }: Jump) => [...ends.toReversed().flatMap(destroy), statement];

function when(draft: Draft, lines: string[], condition = draft.dice.pick(CONDITIONS)) {
  const isBare = lines.length === 1 && draft.dice.chance(0.5);
  return [`if (${condition})`, ...(isBare ? lines : block(lines))];
}

function statements(draft: Draft, scope: Scope): string[] {
  const inner = { ...scope, depth: scope.depth - 1 };
  const statement = () =>
    scope.depth > 0 && draft.dice.chance(0.4) ? draft.add(FLOWS, inner) : draft.add(USES, scope.local);
  return draft.dice.several(1, scope.depth > 0 ? 2 : 1, statement).flat();
}

const FLOWS: Ingredient<Scope, string[]>[] = [
  { name: 'other work', isPlain: true, write: () => ['WorkL();'] },
  {
    name: 'if and else',
    isPlain: true,
    write: (draft, scope) => [
      ...when(draft, statements(draft, scope)),
      ...(draft.dice.chance(0.5) ? ['else', ...block(statements(draft, scope))] : []),
    ],
  },
  {
    name: 'early exit',
    weight: 2,
    isPlain: true,
    suits: ({ jumps }) => jumps.length > 0,
    write: (draft, { jumps }) => [...when(draft, take(draft.dice.pick(jumps))), 'WorkL();'],
  },
  {
    name: 'loop',
    isPlain: true,
    write: (draft, scope) => loop(draft, scope.jumps, (jumps) => statements(draft, { ...scope, jumps })),
  },
  {
    name: 'switch',
    isPlain: true,
    write: (draft, scope) => {
      const inner = { ...scope, jumps: scope.jumps.filter(({ statement }) => statement !== 'break;') };
      const arm = (label: string) => [label, ...block([...statements(draft, inner), 'break;'])];
      return ['switch (aFirst + aSecond)', ...block([...arm('case 1:'), ...arm('default:')])];
    },
  },
  {
    name: 'TRAP',
    isPlain: true,
    write: (draft, { jumps }) => {
      const [error, exit] = [draft.name('error'), jumps.find(({ statement }) => statement.startsWith('return'))];
      const handling = exit && draft.dice.chance(0.7) ? take(exit) : [`Trace("error", ${error});`];
      return [`TRAPD(${error}, WorkL());`, ...when(draft, handling, `${error} != KErrNone`)];
    },
  },
  {
    name: 'a block in a TRAP',
    write: (draft, scope) => {
      // The function goes on after a leave here, so the block must not lend or replace the object.
      const use = scope.local.thing.use(scope.local.name);
      return ['TRAP_IGNORE(', ...block([...use, ...life(draft, 0, [])]), ');'];
    },
  },
  {
    name: 'another item on the stack',
    isPlain: true,
    write: (draft, { jumps, local }) => {
      const text: Local = { thing: TEXT, name: draft.variable(), isPushed: true };
      const exit = jumps.length > 0 ? when(draft, take(draft.dice.pick(holding(jumps, text)))) : [];
      return [`HBufC* ${text.name} = HBufC::NewLC(4);`, ...local.thing.use(local.name), ...exit, ...destroy(text)];
    },
  },
  { name: 'two objects at once', isPlain: true, write: (draft, { jumps }) => life(draft, 0, jumps) },
];

function loop(draft: Draft, outer: Jump[], body: (jumps: Jump[]) => string[]) {
  const own = ['break;', 'continue;'];
  const jumps = [
    ...outer.filter(({ statement }) => !own.includes(statement)),
    ...own.map((statement) => ({ statement, ends: [] })),
  ];
  const index = draft.name('at');
  return [`for (TInt ${index} = 0; ${index} < 2; ${index}++)`, ...block(body(jumps))];
}

const PUSHES = [
  { name: 'never pushed', weight: 6, isPlain: true },
  { name: 'pushed in time', isPlain: true, isPushed: true },
  { name: 'pushed late', isPlain: true, isPushed: true, isLate: true },
  { name: 'popped early', isPushed: true, isPoppedEarly: true },
  {
    name: 'pushed once, wherever it moves',
    weight: 3,
    isPushed: true,
    mayBeStale: true,
    suits: (thing) => thing.resize,
  },
];

/** Makes the thing and works with it, and then gives it to `ending`. */
function own(draft: Draft, thing: Thing, depth: number, jumps: Jump[], ending: Ending) {
  const { declare, setup = () => [] } = draft.add(MAKINGS, thing);
  const { isPushed = false, isLate, isPoppedEarly, mayBeStale } = draft.choose(PUSHES, thing);
  const local: Local = { thing, name: draft.variable(), isPushed, mayBeStale };
  const { name } = local;

  const pushing = isPushed ? push(draft, thing, name) : [];
  const preparation = [...setup(name), ...(isLate ? thing.use(name) : [])];
  const opening = isLate || thing.isFragile ? [...preparation, ...pushing] : [...pushing, ...preparation];
  const work = statements(draft, { depth, local, jumps: holding(jumps, local) });
  const isPoppedApart = isPoppedEarly || mayBeStale;
  const closing = isPoppedApart
    ? [...popOf(local), ...(isPoppedEarly ? ['WorkL();'] : []), ...ending(name, [])]
    : ending(name, popOf(local));
  return [...declare(name), ...opening, ...work, ...closing];
}

interface Setting {
  thing: Thing;
  depth: number;
  jumps: Jump[];
}

const onHeap = ({ thing }: Setting) => isPointer(thing);

function method(draft: Draft, result: string, body: string[], moreParameters = '') {
  const name = `${draft.verb()}L`;
  draft.host.method(result, `${name}(${PARAMETERS}${moreParameters})`, body);
  return name;
}

/** The caller ends whatever it was given, even if the function then left. */
function outParameter(draft: Draft, { thing, depth }: Setting, afterwards: string[]) {
  const ending: Ending = (name, pop) => [...pop, `aResult = ${name};`, ...afterwards];
  const body = own(draft, thing, depth, [{ statement: 'return;', ends: [] }], ending);
  const [producer, result] = [method(draft, 'void', body, `, ${thing.type}*& aResult`), draft.variable()];
  const call = `${producer}(${ARGUMENTS}, ${result})`;
  const calling = afterwards.length > 0 ? `TRAP_IGNORE(${call});` : `${call};`;
  return [`${thing.type}* ${result} = NULL;`, calling, ...endIfSet(thing, result)];
}

/** The shapes that an object's life can take. */
const LIVES: Ingredient<Setting, string[]>[] = [
  {
    name: 'local',
    weight: 8,
    isPlain: true,
    write: (draft, { thing, depth, jumps }) => own(draft, thing, depth, jumps, draft.add(ENDINGS, thing)),
  },
  {
    name: 'one in each turn of a loop',
    isPlain: true,
    write: (draft, { thing, depth, jumps }) =>
      loop(draft, jumps, (inner) => own(draft, thing, depth, inner, draft.add(ENDINGS, thing))),
  },
  {
    name: 'an ending in each branch',
    isPlain: true,
    write: (draft, { thing, depth, jumps }) => {
      const ending = draft.add(ENDINGS, thing);
      return own(draft, thing, depth, jumps, (name, pop) => [
        ...when(draft, ending(name, pop)),
        'else',
        ...block([...pop, ...thing.end(name)]),
      ]);
    },
  },
  {
    name: 'returned',
    isPlain: true,
    suits: onHeap,
    write: (draft, { thing, depth }) => {
      const ending: Ending = (name, pop) => [...pop, `return ${name};`];
      const body = own(draft, thing, depth, [{ statement: 'return NULL;', ends: [] }], ending);
      const [producer, result] = [method(draft, `${thing.type}*`, body), draft.variable()];
      return [`${thing.type}* ${result} = ${producer}(${ARGUMENTS});`, ...endIfSet(thing, result)];
    },
  },
  { name: 'given out last', isPlain: true, suits: onHeap, write: (draft, setting) => outParameter(draft, setting, []) },
  { name: 'given out early', suits: onHeap, write: (draft, setting) => outParameter(draft, setting, ['WorkL();']) },
  {
    name: 'made under a condition',
    suits: onHeap,
    write: (draft, { thing }) => {
      const name = draft.variable();
      const making = [`${name} = ${thing.creation};`, ...(thing.setup?.(name) ?? [])];
      return [`${thing.type}* ${name} = NULL;`, ...when(draft, making), 'WorkL();', ...endIfSet(thing, name)];
    },
  },
  {
    name: 'outlived by a later object',
    write: (draft, { thing, jumps }) => {
      const [later, name] = [draft.add(THINGS, undefined), draft.variable()];
      const { declare, setup = () => [] } = draft.add(MAKINGS, later);
      const [endFirst, endLater] = [draft.add(ENDINGS, thing), draft.add(ENDINGS, later)];
      const handover: Ending = (first, pop) => [...declare(name), ...setup(name), ...endFirst(first, pop)];
      return [...own(draft, thing, 0, jumps, handover), ...later.use(name), ...endLater(name, [])];
    },
  },
  {
    name: 'a temporary',
    suits: (setting) => onHeap(setting) && !setting.thing.setup,
    write: (draft, { thing }) => {
      const { expression = thing.creation } = draft.add(MAKINGS, thing);
      return draft.add(ADOPTIONS, thing)(expression, []);
    },
  },
];

function life(draft: Draft, depth: number, jumps: Jump[]): string[] {
  return draft.add(LIVES, { thing: draft.add(THINGS, undefined), depth, jumps });
}

export type Program = ReturnType<typeof generateProgram>;

/** `isPlain` says that nothing but evident pushes stands between the program and a clean sweep. */
export function generateProgram(seed: number) {
  const draft = new Draft(seed);
  const exits = ['return;', 'User::Leave(KErrCancel);'].map((statement) => ({ statement, ends: [] }));
  const subject = method(draft, 'void', life(draft, draft.dice.below(3), exits));
  draft.host.method('void', 'ConstructL()', draft.construction);
  const entry = draft.function('void', 'Main', 'L', PARAMETERS, [
    `${draft.host.name}* host = new (ELeave) ${draft.host.name};`,
    'CleanupStack::PushL(host);',
    'host->ConstructL();',
    `host->${subject}(${ARGUMENTS});`,
    'Trace("done");',
    'CleanupStack::PopAndDestroy(host);',
  ]);
  const source = print(draft.classes, draft.functions);
  return {
    seed,
    file: `program${seed}.cpp`,
    entry,
    source,
    ingredients: [...draft.ingredients],
    isPlain: draft.isPlain,
  };
}
