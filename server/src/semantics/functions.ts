// Finds the functions of a name in the classes and namespaces that a call can reach.
import { ownerOf, qualifiedType, type Signature, type Type } from '../syntax/model';
import type { Class } from './classes';
import type { NameLookup } from './name-lookup';
import type { CallQuery } from './names';
import { choose, type Candidates } from './overloads';
import { closeness, endsWith, highest, qualifiersOf } from './qualifiers';
import type { Entry } from './symbols';
import { mostSpecialized } from './templates';

export interface Found extends Candidates {
  /** The class or namespace that has them, unless the call neither names one nor is made in one. */
  readonly owner?: Class;
}

/** A namespace also has the functions of an inline one in it, which is searched with `isInline`. */
export function findInScopes(
  lookup: NameLookup,
  owners: readonly Class[],
  query: CallQuery,
  isInline = false,
): Found | undefined {
  for (const owner of owners) {
    const declared = lookup.all('prototype', query.name, owner.type.name);
    const defined = lookup.all('definition', query.name, owner.type.name);
    const own = functionsIn<Entry<Signature>>(lookup, owner, [...declared, ...defined], query);
    const isOwn = (entry: Entry<Signature>): boolean => own.includes(entry);
    const candidates =
      own.length > 0 ? choose(lookup, declared.filter(isOwn), defined.filter(isOwn), query) : undefined;
    if (candidates) return { ...candidates, owner };
    const [inner] = owner.entry || owner.type.name === '' ? [] : lookup.included(lookup.all('inline', owner.type.name));
    const opened =
      inner && !isInline
        ? findInScopes(lookup, [lookup.classes.find(qualifiedType(inner.value.join('::')))], query, true)
        : undefined;
    if (opened) return opened;
    // A class that inherits its base's constructors has them under its own name.
    const [first] =
      query.name === owner.type.name && owner.entry?.value.inheritsConstructors ? lookup.classes.basesOf(owner) : [];
    if (first && query.argumentTypes?.length)
      return findInScopes(lookup, owners.slice(owners.indexOf(owner) + 1), { ...query, name: first.base.type.name });
  }
  return undefined;
}

/**
 * If a class has unknown bases, an undeclared name is more likely inherited than a free function in some unrelated
 * file.
 */
export function mayBeInherited(lookup: NameLookup, { isQualified }: CallQuery): boolean {
  return (
    !isQualified &&
    lookup.caller.scope.length > 0 &&
    lookup.classNamed(ownerOf(lookup.caller))?.value.bases.length !== 0 &&
    !lookup.lineage(ownerOf(lookup.caller)).isComplete
  );
}

export function findGlobal(lookup: NameLookup, query: CallQuery): Found | undefined {
  const isLikelyInherited = mayBeInherited(lookup, query);
  for (const namespace of query.isQualified ? [[]] : namespacesToSearch(lookup, query)) {
    const owner = namespace.at(-1) ?? '';
    const within = <T extends Entry<Signature>>(functions: readonly T[]): readonly T[] =>
      mostSpecialized(
        lookup,
        inNamespace(lookup, functions, namespace),
        query.templateArguments ?? [],
        ({ head }) => head,
      );
    const prototypes = within(lookup.included(lookup.all('prototype', query.name, owner)));
    const all = within(lookup.all('definition', query.name, owner));
    const included = lookup.included(all);
    const elsewhere = isLikelyInherited && prototypes.length === 0 ? [] : all.filter(({ value }) => !value.isInternal);
    const candidates = choose(lookup, prototypes, included.length > 0 ? included : elsewhere, query);
    if (candidates) return candidates;
  }
  return undefined;
}

/** The declarations and definitions of the functions of one name in a class. */
export function declarationsIn(lookup: NameLookup, owner: Class, name: string): Signature[] {
  const tables = ['prototype', 'definition'] as const;
  const all = tables.flatMap((table): readonly Entry<Signature>[] => lookup.all(table, name, owner.type.name));
  return functionsIn(lookup, owner, all).map(({ value }) => value);
}

/** Those of some functions, whose owner has the right name, that are in this very class or namespace. */
function functionsIn<T extends Entry<Signature>>(
  lookup: NameLookup,
  owner: Class,
  functions: readonly T[],
  query?: CallQuery,
): readonly T[] {
  if (functions.length === 0) return functions;
  const { classes } = lookup;
  const members = classes.members(owner, functions);
  const fitting = owner.entry
    ? mostSpecialized(lookup, members, owner.type.templateArguments, ({ classHead }) => classHead)
    : inNamespace(
        lookup,
        members.filter((each) => !classes.ownerOf(each)),
        [...qualifiersOf(owner.type), owner.type.name],
      );
  return mostSpecialized(lookup, fitting, query?.templateArguments ?? [], ({ head }) => head);
}

function inNamespace<T extends Entry<Signature>>(
  lookup: NameLookup,
  functions: readonly T[],
  written: readonly string[],
): readonly T[] {
  if (functions.length === 0 || written.length === 0) return functions;
  const scoreOf = ({ value }: T): number =>
    closeness(value.scope, written, lookup.caller.scope, lookup.usingsAt(lookup.origin));
  const { items } = highest(functions, scoreOf);
  // A definition may leave out the namespaces that its file has opened.
  const isAbbreviated = (each: T): boolean =>
    items.some(({ value }) => endsWith(value.scope, each.value.scope)) &&
    lookup.usingsAt({ file: each.file, scope: [] }).length > 0;
  return functions.filter((each) => items.includes(each) || isAbbreviated(each));
}

/** The enclosing namespaces from the innermost out, those that the file opens, and those of the arguments' types. */
function* namespacesToSearch(lookup: NameLookup, { argumentTypes = [] }: CallQuery): Generator<readonly string[]> {
  const { scope } = lookup.caller;
  for (let length = Math.max(scope.length - 1, 0); length >= 0; length--) yield scope.slice(0, length);
  for (const opened of lookup.usingsAt(lookup.origin)) yield opened.split('::');
  for (const type of argumentTypes) {
    const home = type ? namespaceOf(lookup, type) : [];
    if (home.length > 0) yield home;
  }
}

/** The innermost namespace around a class or an enumeration. */
function namespaceOf(lookup: NameLookup, type: Type): readonly string[] {
  const scope = lookup.classes.find(type).entry?.value.scope ?? scopeOfEnumeration(lookup, type);
  return scope.slice(0, scope.findLastIndex((name) => !lookup.isClass(name)) + 1);
}

function scopeOfEnumeration(lookup: NameLookup, { name }: Type): readonly string[] {
  const [only, other] = lookup.enumerationsNamed(name);
  return only && !other ? only.value.scope : [];
}
