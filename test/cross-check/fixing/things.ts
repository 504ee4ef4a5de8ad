// The kinds of object that a program can own.
import { block, byValue, type Class } from './cpp';
import type { Draft, Ingredient } from './draft';

/** Writes statements about the variable of that name. */
export type Code = (name: string) => string[];

export interface Thing {
  /** What its variable points to, or is. */
  type: string;
  /** An expression that allocates it. A handle on the stack has none. */
  creation?: string;
  /** What completes it, and may leave. */
  setup?: Code;
  /** Until the setup is over, it cannot be ended. */
  isFragile?: boolean;
  /** This may leave. */
  use: Code;
  end: Code;
  /** Without one, it takes a cleanup operation of its own. */
  push?: Code;
  class?: Class;
  /** `PushL(this)` is right for it. */
  isCBase?: boolean;
  /** This follows a pointer in it, and so faults if it has been freed. */
  read?: Code;
  resize?: Code;
  addReference?: Code;
}

/** One class deletes itself in such a method, and another only empties itself. */
const ENDERS = ['Release', 'Close', 'Destroy', 'Release', 'Close', 'Dispose', 'Finish'];

const call = (method: string) => (name: string) => [`${name}->${method}();`];
const pass = (callee: string) => (name: string) => [`${callee}(${name});`];
const remove: Code = (name) => [`delete ${name};`];
const pushL = pass('CleanupStack::PushL');
const deletePushL = pass('CleanupDeletePushL');

/** Makes a class own a text, which it allocates when it is used. */
function furnish(draft: Draft, type: Class, use = `${draft.verb()}L`) {
  type.fields.push('HBufC* iText;');
  type.method('void', `${use}()`, [
    'HBufC* text = HBufC::NewL(4);',
    'delete iText;',
    'iText = text;',
    `Trace("${use}");`,
  ]);
  type.method('TInt', 'Length() const', ['return iText ? iText->Length() : 0;']);
  type.destructor.push(`Trace("~${type.name}");`, 'delete iText;');
  return {
    type: type.name,
    class: type,
    creation: `new (ELeave) ${type.name}`,
    use: call(use),
    read: (name) => [`Trace("length", ${name}->Length());`],
    end: remove,
    push: deletePushL,
  } satisfies Thing;
}

function leaveTextBehind({ destructor }: Class) {
  destructor.splice(destructor.indexOf('delete iText;'), 1);
}

function secondPhase(draft: Draft, type: Class) {
  const method = draft.dice.pick(['ConstructL', 'ConstructL', 'InitL', 'OpenL']);
  const field = draft.field(type, 'HBufC*');
  type.method('void', `${method}()`, [`${field} = HBufC::NewL(4);`]);
  type.destructor.push(`delete ${field};`);
  return { field, setup: call(method) };
}

function cClass(draft: Draft, bases = ['CBase']) {
  const type = draft.class('C', ...bases);
  const setup = draft.dice.chance(0.5) ? secondPhase(draft, type).setup : undefined;
  return { ...furnish(draft, type), setup, push: pushL, isCBase: true };
}

function mixin(draft: Draft) {
  const type = draft.class('M');
  type.destructor.push(`Trace("~${type.name}");`);
  type.hasVirtualDestructor = true;
  return type;
}

/** Gives its class a method that ends it. */
function selfEnding(draft: Draft, thing: Thing, body = ['delete this;'], method = draft.dice.pick(ENDERS)): Thing {
  thing.class.method('void', `${method}()`, [`Trace("${method}");`, ...body]);
  const hasHelper = method === 'Close' || method === 'Release';
  const push = hasHelper ? (name) => [`Cleanup${method}PushL(*${name});`] : undefined;
  return { ...thing, end: call(method), push, isCBase: false };
}

function behindInterface(draft: Draft, destructor: 'virtual' | 'public' | 'protected'): Thing {
  const [face, use] = [mixin(draft), `${draft.verb()}L`];
  face.method('virtual void', `${use}()`);
  let thing: Thing = furnish(draft, draft.class('C', 'CBase', face.name), use);
  if (destructor !== 'virtual') {
    const ender = draft.dice.pick(ENDERS);
    Object.assign(face, { hasVirtualDestructor: false, destructorAccess: destructor });
    face.method('virtual void', `${ender}()`);
    thing = selfEnding(draft, thing, undefined, ender);
  }
  return { ...thing, type: face.name, read: undefined };
}

function tClass(draft: Draft) {
  const thing = furnish(draft, draft.class(draft.dice.pick(['T', 'T', 'C'])));
  thing.class.method('', `${thing.type}()`, ['iText = NULL;']);
  return thing;
}

function counted(draft: Draft, start: 0 | 1): Thing {
  const base = cClass(draft);
  const [count, open] = [draft.field(base.class, 'TInt'), draft.dice.pick(['Open', 'AddRef', 'Retain'])];
  base.class.method('', `${base.type}()`, [`${count} = ${start};`]);
  base.class.method('void', `${open}()`, [`${count}++;`]);
  base.class.destructorAccess = draft.dice.pick(['public', 'private']);
  const thing = { ...selfEnding(draft, base, [`if (--${count} == 0)`, 'delete this;']), addReference: call(open) };
  if (start === 1) return thing;
  return { ...thing, isFragile: true, setup: (name) => [...base.use(name), ...call(open)(name)] };
}

/** The R-classes are described through a pointer, wherever they then live. */
type Handle = Pick<Thing, 'type' | 'setup' | 'use' | 'end'>;

const rBuf = (draft: Draft): Handle => ({
  type: 'RBuf',
  setup: (name) => [draft.dice.pick([`${name}->CreateL(8);`, `User::LeaveIfError(${name}->Create(8));`])],
  use: (name) => [`${name}->Num(NumberL());`],
  end: call('Close'),
});

const rArray = (draft: Draft): Handle => ({
  type: 'RArray<TInt>',
  setup: (name) => [`${name}->AppendL(1);`],
  use: (name) => [`${name}->AppendL(NumberL());`],
  end: call(draft.dice.pick(['Close', 'Close', 'Reset'])),
});

function owningArray(draft: Draft): Handle {
  const { type, creation } = furnish(draft, draft.class('C', 'CBase'));
  const fill: Code = (name) => {
    const element = draft.variable();
    const appending = [...pushL(element), `${name}->AppendL(${element});`, `CleanupStack::Pop(${element});`];
    return [`${type}* ${element} = ${creation};`, ...appending];
  };
  return { type: `RPointerArray<${type}>`, setup: fill, use: fill, end: call('ResetAndDestroy') };
}

function onStack({ type, setup, use, end }: Handle, isClosed = true): Thing {
  const direct = (code: Code) => (name: string) => byValue(name, code(name));
  const push = isClosed ? pass('CleanupClosePushL') : undefined;
  return { type, setup: direct(setup), use: direct(use), end: direct(end), push };
}

function onHeap(handle: Handle): Thing {
  const end: Code = (name) => [...handle.end(name), ...remove(name)];
  return { ...handle, creation: `new (ELeave) ${handle.type}`, end };
}

export const TEXT: Thing = {
  type: 'HBufC',
  creation: 'HBufC::NewL(8)',
  use: (name) => [`${name}->Des().Num(NumberL());`],
  resize: (name) => [`${name} = ${name}->ReAllocL(64);`],
  end: remove,
  push: pushL,
};

const fillFirst: Code = (name) => [`${name}[0] = NumberL();`];

export const THINGS: Ingredient<void, Thing>[] = [
  { name: 'CBase class', weight: 2, isPlain: true, write: (draft) => cClass(draft) },
  { name: 'CBase as first base', isPlain: true, write: (draft) => cClass(draft, ['CBase', mixin(draft).name]) },
  { name: 'CBase through a class', isPlain: true, write: (draft) => cClass(draft, [draft.class('C', 'CBase').name]) },
  {
    name: 'CBase as second base',
    isPlain: true,
    write: (draft) => ({ ...cClass(draft, [mixin(draft).name, 'CBase']), push: deletePushL, isCBase: false }),
  },
  {
    name: 'CBase as second base of a base',
    write: (draft) => {
      const base = draft.class('C', mixin(draft).name, 'CBase');
      return { ...cClass(draft, [base.name]), push: deletePushL, isCBase: false };
    },
  },
  {
    name: 'plain struct',
    isPlain: true,
    write: (draft) => {
      const type = draft.class('T');
      type.keyword = 'struct';
      const field = draft.field(type, 'TInt');
      const use: Code = (name) => [`${name}->${field} = NumberL();`];
      return { type: type.name, creation: `new (ELeave) ${type.name}`, use, end: remove, push: pushL };
    },
  },
  { name: 'fields set by the constructor', isPlain: true, write: tClass },
  {
    name: 'fields set later',
    write: (draft) => {
      const thing = furnish(draft, draft.class(draft.dice.pick(['T', 'T', 'C'])));
      return { ...thing, isFragile: true, setup: (name) => [`${name}->iText = HBufC::NewL(4);`] };
    },
  },
  {
    name: 'a field that the constructor forgets',
    write: (draft) => {
      const thing = tClass(draft);
      return { ...thing, isFragile: true, setup: secondPhase(draft, thing.class).setup };
    },
  },
  {
    name: 'a destructor that needs the second phase',
    write: (draft) => {
      const thing = furnish(draft, draft.class('C', 'CBase'));
      const { field, setup } = secondPhase(draft, thing.class);
      const flush = [`Trace("flush", ${field}->Length());`];
      const isDirect = draft.dice.chance(0.5);
      if (!isDirect) thing.class.method('void', 'Flush()', flush);
      thing.class.destructor.unshift(...(isDirect ? flush : ['Flush();']));
      return { ...thing, setup, isFragile: true, push: pushL, isCBase: true };
    },
  },
  {
    name: 'a hidden destructor',
    write: (draft) => {
      const thing = draft.dice.chance(0.5) ? cClass(draft) : tClass(draft);
      thing.class.destructorAccess = draft.dice.pick(['private', 'protected']);
      return selfEnding(draft, thing);
    },
  },
  { name: 'ended by a method', write: (draft) => selfEnding(draft, cClass(draft)) },
  {
    name: 'ended by a method that frees more than the destructor',
    write: (draft) => {
      const thing = cClass(draft);
      leaveTextBehind(thing.class);
      return selfEnding(draft, thing, ['delete iText;', 'delete this;']);
    },
  },
  {
    name: 'emptied and then deleted',
    write: (draft) => {
      const thing = cClass(draft);
      if (draft.dice.chance(0.5)) leaveTextBehind(thing.class);
      const { end } = selfEnding(draft, thing, ['delete iText;', 'iText = NULL;']);
      return { ...thing, end: (name) => [...end(name), ...remove(name)], push: undefined, isCBase: false };
    },
  },
  { name: 'interface with a virtual destructor', isPlain: true, write: (draft) => behindInterface(draft, 'virtual') },
  { name: 'interface with a non-virtual destructor', write: (draft) => behindInterface(draft, 'public') },
  { name: 'interface with a protected destructor', write: (draft) => behindInterface(draft, 'protected') },
  { name: 'counted from 0', write: (draft) => counted(draft, 0) },
  { name: 'counted from 1', write: (draft) => counted(draft, 1) },
  { name: 'HBufC', weight: 2, isPlain: true, write: () => TEXT },
  {
    name: 'new[] array',
    isPlain: true,
    write: (draft) => {
      const elements = draft.dice.chance(0.5) ? tClass(draft) : { type: 'TInt', use: fillFirst };
      const [end, push] = [(name) => [`delete[] ${name};`], pass('CleanupArrayDeletePushL')];
      return { type: elements.type, creation: `new (ELeave) ${elements.type}[2]`, use: elements.use, end, push };
    },
  },
  {
    name: 'cell',
    isPlain: true,
    write: (draft) => {
      const type = draft.dice.pick(['TAny', 'TUint8']);
      const cast = (cell: string) => (type === 'TAny' ? cell : `static_cast<${type}*>(${cell})`);
      return {
        type,
        creation: cast('User::AllocL(8)'),
        use: type === 'TAny' ? (name) => [`Mem::FillZ(${name}, NumberL());`] : fillFirst,
        resize: (name) => [`${name} = ${cast(`User::ReAllocL(${name}, 64)`)};`],
        end: pass('User::Free'),
        push: pushL,
      };
    },
  },
  { name: 'RBuf', isPlain: true, write: (draft) => onStack(rBuf(draft)) },
  { name: 'RArray', isPlain: true, write: (draft) => onStack(rArray(draft)) },
  { name: 'owning RPointerArray', write: (draft) => onStack(owningArray(draft), false) },
  { name: 'RBuf on the heap', write: (draft) => onHeap(rBuf(draft)) },
  { name: 'RArray on the heap', write: (draft) => onHeap(rArray(draft)) },
  { name: 'owning RPointerArray on the heap', write: (draft) => onHeap(owningArray(draft)) },
];

export const isPointer = (thing: Thing) => thing.creation !== undefined;

/** What is pushed for the variable, and what names it in a pop. */
export const addressOf = (thing: Thing, name: string) => (isPointer(thing) ? name : `&${name}`);

export const endIfSet = (thing: Thing, name: string) => [`if (${name})`, ...block(thing.end(name))];

export function push(draft: Draft, thing: Thing, name: string) {
  if (thing.push) return thing.push(name);
  const cast = `static_cast<${thing.type}*>(aObject)`;
  const declaration = isPointer(thing) ? `${thing.type}* object = ${cast};` : `${thing.type}& object = *${cast};`;
  const operation = draft.function('void', 'Undo', '', 'TAny* aObject', [declaration, ...thing.end('object')]);
  return pushL(`TCleanupItem(${operation}, ${addressOf(thing, name)})`);
}

/** Gives a class a field that owns the thing, and the code that stores one there. */
export function owningField(draft: Draft, owner: Class, thing: Thing) {
  const field = draft.field(owner, `${thing.type}*`);
  const isNullSafe = thing.end(field)[0].startsWith('delete');
  const ending = isNullSafe ? thing.end(field) : endIfSet(thing, field);
  owner.destructor.push(...ending);
  return { field, store: (value: string) => [...ending, `${field} = ${value};`] };
}
