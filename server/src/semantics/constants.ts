// The numbers that enumerators, integer constants and the arguments of templates stand for.
import { fold } from '../domain/arithmetic';
import { integerValue, characterValue } from '../syntax/lower/constants';
import {
  plainType,
  qualifiedType,
  spellingOf,
  typeWith,
  type Enumerator,
  type Expression,
  type Field,
  type Name,
  type Type,
} from '../syntax/model';
import type { Class } from './classes';
import type { NameLookup } from './name-lookup';
import type { Origin } from './qualifiers';
import { isValue } from './templates';
import { traitOf } from './traits';
import { spell } from './type-spelling';

const MAX_DEPTH = 24;

/** One declaration of a name. Its number is `value` plus `offset`, and it has no `value` if it is a variable. */
interface Meaning {
  readonly origin: Origin;
  readonly value?: Expression;
  readonly offset: number;
  readonly type?: Type;
  /** For an enumerator, the name of its enumeration. */
  readonly enumeration?: string;
}

type Named = Pick<Name, 'name' | 'qualifier' | 'path' | 'templateArguments' | 'qualifierArguments'>;

const ZERO: Expression = { kind: 'literal', value: 0, start: 0, end: 0 };

export class Constants {
  /** The constants that are being worked out, each for the one before. */
  private readonly open = new Set<string>();

  constructor(private readonly lookup: NameLookup) {}

  /** Undefined unless all the declarations that the name may mean, as in the branches of an `#if`, agree. */
  numberOf(name: Named, origin: Origin): number | undefined {
    const { lookup } = this;
    if (name.qualifier === undefined && origin.templateParameters?.includes(name.name)) {
      const bound = lookup.expandAlias(plainType(name.name), origin);
      return isValue(bound) ? Number(bound.name) : undefined;
    }
    if (this.open.size > MAX_DEPTH) return undefined;
    const args = [...(name.templateArguments ?? []), ...(name.qualifierArguments ?? [])].map((each) => spell(each));
    const from = origin === lookup.origin ? '' : `${origin.scope.join()} ${JSON.stringify(origin.bindings)}`;
    const key = `${spellingOf(name)} ${args.join()} ${from}`;
    if (this.open.has(key)) return undefined;
    return lookup.scope.answer('number', key, () => {
      this.open.add(key);
      const number = this.workOut(name, origin);
      this.open.delete(key);
      return number;
    });
  }

  /** The value of a template argument, which the grammar reads as a type. */
  numberSpelled(type: Type, origin: Origin): number | undefined {
    const { name, templateArguments } = type;
    if (name.startsWith('!')) {
      const operand = this.numberSpelled(qualifiedType(name.slice(1)), origin);
      return operand === undefined ? undefined : Number(operand === 0);
    }
    if (name === 'true' || name === 'false') return Number(name === 'true');
    if (/^-?\d/.test(name)) return integerValue(name);
    if (name.endsWith("'")) return characterValue(name);
    return this.numberOf(
      { ...type, templateArguments: templateArguments.length > 0 ? templateArguments : undefined },
      origin,
    );
  }

  /** The type of an enumerator, or of a variable that is named through its class or namespace. */
  typeOf(name: Named): Type | undefined {
    const [{ enumeration, type, origin } = {}] = this.meaningsOf(name, this.lookup.origin);
    if (enumeration !== undefined) return /^\w/.test(enumeration) ? plainType(enumeration) : undefined;
    return type && this.lookup.expandAlias(type, origin);
  }

  enumeratorsOf(type: Type): number[] | undefined {
    const { lookup } = this;
    const named = lookup.enumerationsNamed(type.name);
    const [only, another] =
      this.ownersFor(type, lookup.origin)
        .map((owner) => named.filter(({ value }) => (value.scope.at(-1) ?? '') === owner.type.name))
        .find((found) => found.length > 0) ?? (lookup.isClass(type.name) ? [] : named);
    if (!only || another) return undefined;
    const numbers = only.value.enumerators.map((each) =>
      this.valueOf(meaningOfEnumerator(each, { file: only.file, scope: [] })),
    );
    return numbers.length > 0 && numbers.every((number) => number !== undefined) ? numbers : undefined;
  }

  private workOut(name: Named, origin: Origin): number | undefined {
    const { lookup } = this;
    const { templateArguments, qualifierArguments, qualifier = '' } = name;
    const ask = (trait: string, args: readonly Type[]): number | undefined => {
      const answer = traitOf(
        lookup,
        trait,
        args.map((each) => lookup.argument(each, origin)),
      );
      return answer === undefined ? undefined : Number(answer);
    };
    if (templateArguments) {
      // The project's own variable templates are not followed.
      return lookup.included(lookup.all('global', name.name)).length > 0
        ? undefined
        : ask(name.name.replace(/_v$/, ''), templateArguments);
    }
    if (name.name === 'value' && qualifierArguments && !lookup.isClass(qualifier))
      return ask(qualifier, qualifierArguments);
    const numbers = this.meaningsOf(name, origin).map((meaning) => this.valueOf(meaning));
    return new Set(numbers).size === 1 ? numbers[0] : undefined;
  }

  private valueOf({ origin, value, offset, type }: Meaning): number | undefined {
    const typed: Expression | undefined =
      value && type
        ? { kind: 'cast', type: this.lookup.expandAlias(type, origin), operand: value, start: 0, end: 0 }
        : value;
    const base = typed && fold(typed, (leaf) => (leaf.kind === 'name' ? this.numberOf(leaf, origin) : undefined));
    return base === undefined ? undefined : base + offset;
  }

  private meaningsOf(named: Named, origin: Origin): Meaning[] {
    const { lookup } = this;
    const { name } = named;
    const enumerators = lookup.included(lookup.all('enumerator', name));
    const globals = lookup.included(lookup.all('global', name));
    for (const owner of this.ownersFor(named, origin)) {
      const { type, candidates } = owner;
      if (name === 'value' && /^(true|false)_type$/.test(type.name))
        return [{ origin, value: ZERO, offset: Number(type.name === 'true_type') }];
      const fields = candidates.map(({ value }) => value.fields.find((each) => each.name.name === name));
      const inside = (file: string): Origin => (owner.entry ? lookup.classes.originInside(owner) : { file, scope: [] });
      const meanings = [
        ...enumerators
          .filter(
            ({ value: { scope, isScoped } }) =>
              scope.at(-1) === type.name || (!isScoped && (scope.at(-2) ?? '') === type.name),
          )
          .map(({ file, value }) => meaningOfEnumerator(value, inside(file))),
        ...globals
          .filter(({ value }) => value.owner === type.name)
          .map(({ file, value }) => meaningOfVariable(value, inside(file), true)),
        ...fields.flatMap((field) =>
          field ? meaningOfVariable(field, inside(origin.file), field.isStatic === true) : [],
        ),
      ];
      // It is unknown which specialization is meant, and one may inherit the member that another declares.
      if (candidates.length > 1 && candidates.some(({ value }) => value.head?.pattern)) return [];
      if (meanings.length > 0) return meanings;
    }
    return [];
  }

  /** The classes, enumerations and namespaces in which a name is looked for, in order. */
  private ownersFor({ path, qualifier, qualifierArguments }: Omit<Named, 'name'>, origin: Origin): readonly Class[] {
    const { lookup } = this;
    const written = path ?? qualifier;
    if (written) {
      const owner = lookup.expandAlias(
        typeWith(qualifiedType(written), { templateArguments: qualifierArguments }),
        origin,
      );
      return origin.templateParameters?.includes(owner.name) ? [] : lookup.lineage(owner).classes;
    }
    if (written === '') return [lookup.classes.find(plainType(''))];
    return origin === lookup.origin
      ? lookup.scope.answer('owners', '', () => this.ownersAround(origin))
      : this.ownersAround(origin);
  }

  private ownersAround(origin: Origin): readonly Class[] {
    const { lookup } = this;
    const { classes } = lookup;
    const global = classes.find(plainType(''));
    const enclosing = origin.scope.map((_, index) => qualifiedType(origin.scope.slice(0, index + 1).join('::')));
    const templateArguments = origin.templateParameters?.flatMap((name) => origin.bindings?.[name] ?? plainType(name));
    const isOwn = origin === lookup.origin;
    const innermost = enclosing.pop();
    return [
      ...(innermost ? [isOwn ? classes.own : typeWith(innermost, { templateArguments })] : []),
      ...enclosing.reverse(),
    ]
      .flatMap((type) => lookup.lineage(type).classes)
      .concat(
        global,
        lookup.usingsAt(origin).map((opened) => classes.find(qualifiedType(opened))),
      );
  }
}

function meaningOfEnumerator({ scope, base = ZERO, offset }: Enumerator, origin: Origin): Meaning {
  return { origin: { ...origin, scope }, value: base, offset, enumeration: scope.at(-1) };
}

function meaningOfVariable({ scope, type, value }: Field, origin: Origin, isShared: boolean): Meaning {
  return { origin: { ...origin, scope }, type, value: isShared && type.pointers === 0 ? value : undefined, offset: 0 };
}
