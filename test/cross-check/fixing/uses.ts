// What a function does with an object while it owns it: using, lending, sharing and resizing.
import { block, byValue, type Class } from './cpp';
import type { Draft, Ingredient } from './draft';
import { isPointer, owningField, push, type Thing } from './things';

export interface Local {
  thing: Thing;
  name: string;
  isPushed: boolean;
  /** The cleanup stack may hold an address that it has moved from. */
  mayBeStale?: boolean;
}

const isHeld = ({ thing }: Local) => isPointer(thing);
/** Some loans are right only as long as a leave does not destroy the object. */
const isUnpushed = (local: Local) => isHeld(local) && !local.isPushed;

/** Writes to a field of another object, directly or through a setter. */
function assigner(draft: Draft, owner: Class, field: string, { type }: Thing) {
  if (draft.dice.chance(0.5)) return (object: string, value: string) => `${object}->${field} = ${value};`;
  const setter = draft.verb();
  owner.method('void', `${setter}(${type}* aObject)`, [`${field} = aObject;`]);
  return (object: string, value: string) => `${object}->${setter}(${value});`;
}

export const USES: Ingredient<Local, string[]>[] = [
  { name: 'used', weight: 2, isPlain: true, write: (_, { thing, name }) => thing.use(name) },
  {
    name: 'lent by reference',
    isPlain: true,
    suits: ({ thing }) => thing.class ?? thing.type.startsWith('R'),
    write: (draft, { thing, name }) => {
      const method = `${draft.verb()}L`;
      draft.host.method('void', `${method}(${thing.type}& aObject)`, byValue('aObject', thing.use('aObject')));
      return [`${method}(${isPointer(thing) ? '*' : ''}${name});`];
    },
  },
  {
    name: 'lent by pointer',
    isPlain: true,
    suits: isHeld,
    write: (draft, { thing, name }) => {
      const method = `${draft.verb()}L`;
      draft.host.method('void', `${method}(${thing.type}* aObject)`, thing.use('aObject'));
      return [`${method}(${name});`];
    },
  },
  {
    name: 'lent to a local that would delete it',
    suits: isHeld,
    write: (draft, { thing, name }) => {
      const [type, borrower] = [draft.class('C', 'CBase'), draft.variable()];
      const { field } = owningField(draft, type, thing);
      const assign = assigner(draft, type, field, thing);
      type.method('void', 'ProcessL()', thing.use(field));
      const loan = [assign(borrower, name), `${borrower}->ProcessL();`, assign(borrower, 'NULL')];
      return [`${type.name}* ${borrower} = new (ELeave) ${type.name};`, ...loan, `delete ${borrower};`];
    },
  },
  {
    name: 'lent to a member that would delete it',
    suits: isUnpushed,
    write: (draft, { thing, name }) => {
      const { type, field: helper } = draft.helper();
      const assign = assigner(draft, type, owningField(draft, type, thing).field, thing);
      return [assign(helper, name), 'WorkL();', assign(helper, 'NULL')];
    },
  },
  {
    name: 'lent to a field that does not own',
    suits: isHeld,
    write: (draft, { thing, name }) => {
      const field = draft.field(draft.host, `${thing.type}*`);
      return [`${field} = ${name};`, ...thing.use(field), `${field} = NULL;`];
    },
  },
  {
    name: 'registered as an observer',
    suits: (local) => isUnpushed(local) && local.thing.read,
    write: (draft, { thing, name }) => {
      const { type, field: subject } = draft.helper();
      const field = draft.field(type, `${thing.type}*`);
      const assign = assigner(draft, type, field, thing);
      type.destructor.push(`if (${field})`, ...thing.read(field));
      return [assign(subject, name), 'WorkL();', assign(subject, 'NULL')];
    },
  },
  {
    name: 'used through an alias',
    suits: isHeld,
    write: (draft, { thing, name }) => {
      const alias = draft.variable();
      return [`${thing.type}* ${alias} = ${name};`, ...thing.use(alias)];
    },
  },
  {
    name: 'shared with a member',
    weight: 4,
    suits: ({ thing }) => thing.addReference,
    write: (draft, { thing, name }) => {
      const { store } = owningField(draft, draft.host, thing);
      return [...thing.addReference(name), ...store(name), 'WorkL();'];
    },
  },
  {
    name: 'opened again for a while',
    weight: 2,
    suits: ({ thing }) => thing.addReference,
    write: (_, { thing, name }) => [...thing.addReference(name), ...thing.use(name), ...thing.end(name)],
  },
  {
    name: 'resized',
    weight: 4,
    suits: ({ thing }) => thing.resize,
    write: (draft, { thing, name, isPushed, mayBeStale }) => {
      const renewal = isPushed && !mayBeStale ? ['CleanupStack::Pop();', ...push(draft, thing, name)] : [];
      return [...thing.resize(name), ...renewal, ...thing.use(name)];
    },
  },
  {
    name: 'replaced',
    suits: (local) => isUnpushed(local) && !local.thing.setup,
    write: (draft, { thing, name }) => {
      const replacement = [...thing.end(name), `${name} = ${thing.creation};`];
      return [`if (${draft.dice.pick(['aFirst', 'aSecond'])})`, ...block(replacement), ...thing.use(name)];
    },
  },
];
