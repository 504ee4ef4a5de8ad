// The ways to come by an object.
import type { Draft, Ingredient } from './draft';
import { isPointer, push, type Code, type Thing } from './things';

export interface Making {
  /** Declares the variable, and leaves the object in it, unpushed. */
  declare: Code;
  /** What is left for the caller to do. */
  setup?: Code;
  /** Gives a complete object, with no variable. */
  expression?: string;
}

function from({ type }: Thing, expression: string, setup?: Code): Making {
  return {
    declare: (name) => [`${type}* ${name} = ${expression};`],
    setup,
    expression: setup ? undefined : expression,
  };
}

/** The statements that leave a complete object in `self`. A factory may lack its push too. */
function construction(draft: Draft, thing: Thing, staysPushed = false) {
  const [creation, setup] = [`${thing.type}* self = ${thing.creation};`, thing.setup?.('self') ?? []];
  const isPushed = staysPushed || (setup.length > 0 && !thing.isFragile && draft.dice.chance(0.7));
  if (!isPushed) return [creation, ...setup];
  const pushing = push(draft, thing, 'self');
  const protectedSetup = thing.isFragile ? [...setup, ...pushing] : [...pushing, ...setup];
  return [creation, ...protectedSetup, ...(staysPushed ? [] : ['CleanupStack::Pop(self);'])];
}

function staticFactory(draft: Draft, thing: Thing, name: 'NewL' | 'NewLC') {
  const body = [...construction(draft, thing, name === 'NewLC'), 'return self;'];
  thing.class.method(`static ${thing.type}*`, `${name}()`, body);
  return from(thing, `${thing.class.name}::${name}()`);
}

const STEMS = ['Create', 'Make', 'Get', 'Load', 'Next'];

export const MAKINGS: Ingredient<Thing, Making>[] = [
  {
    name: 'on the stack',
    isPlain: true,
    suits: (thing) => !isPointer(thing),
    write: (_, { type, setup }) => ({ declare: (name) => [`${type} ${name};`], setup }),
  },
  {
    name: 'made in place',
    weight: 3,
    isPlain: true,
    suits: isPointer,
    write: (_, thing) => from(thing, thing.creation, thing.setup),
  },
  {
    name: 'made by plain new',
    suits: (thing) => thing.isCBase,
    write: (_, { type, setup }) => ({
      declare: (name) => [`${type}* ${name} = new ${type};`, `User::LeaveIfNull(${name});`],
      setup,
    }),
  },
  {
    name: 'made by NewL',
    isPlain: true,
    suits: (thing) => thing.class,
    write: (draft, thing) => staticFactory(draft, thing, 'NewL'),
  },
  {
    name: 'made by NewLC and popped',
    isPlain: true,
    suits: (thing) => thing.class,
    write: (draft, thing) => {
      const { declare } = staticFactory(draft, thing, 'NewLC');
      return { declare: (name) => [...declare(name), `CleanupStack::Pop(${name});`] };
    },
  },
  {
    name: 'made by a function',
    isPlain: true,
    suits: isPointer,
    write: (draft, thing) => {
      const body = [...construction(draft, thing), 'return self;'];
      return from(thing, `${draft.function(`${thing.type}*`, draft.dice.pick(STEMS), 'L', '', body)}()`);
    },
  },
  {
    name: 'made through an out-parameter',
    suits: isPointer,
    write: (draft, thing) => {
      const body = [...construction(draft, thing), 'aResult = self;'];
      const factory = draft.function('void', draft.dice.pick(STEMS), 'L', `${thing.type}*& aResult`, body);
      return { declare: (name) => [`${thing.type}* ${name} = NULL;`, `${factory}(${name});`] };
    },
  },
];
