// The ways to be rid of an object: ending it, or having something adopt it.
import { block } from './cpp';
import type { Draft, Ingredient } from './draft';
import { isPointer, owningField, push, type Thing } from './things';

/** `pop` is empty unless the object is pushed. */
export type Ending = (name: string, pop: string[]) => string[];

type Adoption = Ingredient<Thing, Ending>;

const popFirst =
  (code: (name: string) => string[]): Ending =>
  (name, pop) => [...pop, ...code(name)];
const popLast =
  (code: (name: string) => string[]): Ending =>
  (name, pop) => [...code(name), ...pop];

/** A method, of the host or of one of its members, that stores its argument before or after it can leave. */
function adoptingMethod(draft: Draft, thing: Thing, when: 'first' | 'last', isIndirect = false): Ending {
  const helper = draft.dice.chance(0.5) ? draft.helper() : undefined;
  const owner = helper?.type ?? draft.host;
  const define = (suffix: string, body: string[]) => {
    const method = draft.verb() + suffix;
    owner.method('void', `${method}(${thing.type}* aObject)`, body);
    return method;
  };
  const isStoredBySetter = isIndirect && draft.dice.chance(0.5);
  const store = owningField(draft, owner, thing).store('aObject');
  const storing = isStoredBySetter ? [`${define('', store)}(aObject);`] : store;
  let method = define('L', when === 'first' ? [...storing, 'WorkL();'] : ['WorkL();', ...storing]);
  if (isIndirect && !isStoredBySetter) method = define('L', [`${method}(aObject);`]);
  return (when === 'first' ? popFirst : popLast)((name) => [`${helper ? `${helper.field}->` : ''}${method}(${name});`]);
}

/** A class that owns the thing, and the code that makes one, in a field of the host. */
function wrapper(draft: Draft, thing: Thing) {
  const type = draft.class('C', 'CBase');
  const { field } = owningField(draft, type, thing);
  const keeper = draft.field(draft.host, `${type.name}*`);
  draft.host.destructor.push(`delete ${keeper};`);
  const keep = (creation: string) => [`delete ${keeper};`, `${keeper} = NULL;`, `${keeper} = ${creation};`];
  return { type, field, keep };
}

function adoptingNewL(draft: Draft, thing: Thing, when: 'constructor' | 'second phase' | 'last'): Ending {
  const { type, field, keep } = wrapper(draft, thing);
  const [parameter, store] = [`${thing.type}* aObject`, `${field} = aObject;`];
  const isEarly = when === 'constructor';
  if (isEarly) type.method('', `${type.name}(${parameter})`, [store]);
  const secondPhase = { constructor: ['WorkL();'], 'second phase': [store, 'WorkL();'], last: ['WorkL();', store] };
  type.method('void', `ConstructL(${isEarly ? '' : parameter})`, secondPhase[when]);
  type.method(`static ${type.name}*`, `NewL(${parameter})`, [
    `${type.name}* self = new (ELeave) ${type.name}${isEarly ? '(aObject)' : ''};`,
    'CleanupStack::PushL(self);',
    `self->ConstructL(${isEarly ? '' : 'aObject'});`,
    'CleanupStack::Pop(self);',
    'return self;',
  ]);
  return (when === 'last' ? popLast : popFirst)((name) => keep(`${type.name}::NewL(${name})`));
}

function owningList(draft: Draft, thing: Thing) {
  const list = draft.field(draft.host, `RPointerArray<${thing.type}>`);
  const loop = [`for (TInt i = 0; i < ${list}.Count(); i++)`, ...block(thing.end(`${list}[i]`)), `${list}.Close();`];
  draft.host.destructor.push(...(thing.isCBase ? [`${list}.ResetAndDestroy();`] : loop));
  return list;
}

const isListable = (thing: Thing) => isPointer(thing) && thing.type !== 'TAny';

/** Each names the object once, so it can be given a temporary too. */
export const ADOPTIONS: Adoption[] = [
  {
    name: 'assigned to a member',
    isPlain: true,
    suits: isPointer,
    write: (draft, thing) => {
      const { field, store } = owningField(draft, draft.host, thing);
      return popFirst((name) => [...store('NULL'), `${field} = ${name};`, 'WorkL();']);
    },
  },
  {
    name: 'adopted by a constructor',
    isPlain: true,
    suits: isPointer,
    write: (draft, thing) => {
      const { type, field, keep } = wrapper(draft, thing);
      type.method('', `${type.name}(${thing.type}* aObject)`, [`${field} = aObject;`]);
      return popLast((name) => keep(`new (ELeave) ${type.name}(${name})`));
    },
  },
  ...(['constructor', 'second phase', 'last'] as const).map((when): Adoption => ({
    name: `adopted by NewL (${when})`,
    suits: isPointer,
    write: (draft, thing) => adoptingNewL(draft, thing, when),
  })),
  ...(['first', 'last'] as const).flatMap((when): Adoption[] => [
    {
      name: `adopted ${when} by a method`,
      isPlain: when === 'last',
      suits: isPointer,
      write: (draft, thing) => adoptingMethod(draft, thing, when),
    },
    {
      name: `adopted ${when} through another call`,
      suits: isPointer,
      write: (draft, thing) => adoptingMethod(draft, thing, when, true),
    },
  ]),
  {
    name: 'consumed by a function that pushes it',
    suits: isPointer,
    write: (draft, thing) => {
      const body = [...push(draft, thing, 'aObject'), 'WorkL();', 'CleanupStack::PopAndDestroy(aObject);'];
      const consumer = draft.function('void', draft.verb(), 'L', `${thing.type}* aObject`, body);
      return popFirst((name) => [`${consumer}(${name});`]);
    },
  },
  {
    name: 'appended',
    isPlain: true,
    suits: isListable,
    write: (draft, thing) => {
      const list = owningList(draft, thing);
      const forms = [`${list}.AppendL(@);`, `${list}.InsertL(@, 0);`, `User::LeaveIfError(${list}.Append(@));`];
      return popLast((name) => [draft.dice.pick(forms).replace('@', name)]);
    },
  },
  {
    name: 'appended with the error ignored',
    suits: isListable,
    write: (draft, thing) => {
      const list = owningList(draft, thing);
      return popFirst((name) => [draft.dice.pick([`${list}.Append(${name});`, `${list}.Insert(${name}, 0);`])]);
    },
  },
  {
    name: 'ended by an LD method',
    weight: 5,
    suits: (thing) => thing.isCBase,
    write: (draft, thing) => {
      const method = `${draft.dice.pick(['Execute', 'Run', draft.verb()])}LD`;
      const body = ['CleanupStack::PushL(this);', 'WorkL();', `Trace("${method}", aValue);`];
      thing.class.method('void', `${method}(TInt aValue)`, [...body, 'CleanupStack::PopAndDestroy(this);']);
      const argument = draft.dice.pick(['NumberL()', 'NumberL()', '1']);
      return popFirst((name) => [`${name.startsWith('new ') ? `(${name})` : name}->${method}(${argument});`]);
    },
  },
];

function destruction(draft: Draft, thing: Thing): Ending {
  return (name, pop) =>
    pop.length > 0 && draft.dice.chance(0.7)
      ? pop.map((line) => line.replace('::Pop(', '::PopAndDestroy('))
      : [...pop, ...thing.end(name)];
}

export const ENDINGS: Ingredient<Thing, Ending>[] = [
  ...ADOPTIONS,
  { name: 'destroyed', weight: 7, isPlain: true, write: destruction },
  {
    name: 'destroyed through an alias',
    suits: isPointer,
    write: (draft, thing) => {
      const alias = draft.variable();
      return (name, pop) => [`${thing.type}* ${alias} = ${name};`, ...thing.use(alias), ...pop, ...thing.end(alias)];
    },
  },
  {
    name: 'destroyed by a function',
    suits: isPointer,
    write: (draft, thing) => {
      const disposer = draft.function('void', draft.verb(), '', `${thing.type}* aObject`, thing.end('aObject'));
      return popFirst((name) => [`${disposer}(${name});`, 'WorkL();']);
    },
  },
  {
    name: 'appended or else destroyed',
    suits: isListable,
    write: (draft, thing) => {
      const list = owningList(draft, thing);
      return popFirst((name) => [`if (${list}.Append(${name}) != KErrNone)`, ...block(thing.end(name))]);
    },
  },
];
