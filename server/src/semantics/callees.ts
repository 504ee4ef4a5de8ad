// Which function a call means, as far as that can be told without a compiler.
import { isInteger, isPointer } from '../domain/types';
import type { Callee, CallQuery } from './names';
import { isDescriptor } from '../platform/naming';
import { ownerOf, plainType, type Signature, type Type } from '../syntax/model';
import type { Definition } from './definition';
import type { Entry } from './symbols';
import type { View } from './view';

/** A virtual call with more overrides than this is taken as unknown. */
const MAX_OVERRIDES = 8;

interface Candidates {
  readonly owner: string;
  readonly prototypes: readonly Signature[];
  readonly definitions: readonly Definition[];
}

export function resolveCall(view: View, query: CallQuery): Callee {
  const { name, hasReceiver, isQualified } = query;
  const ownClass = ownerOf(view.caller);
  const scope = query.owner && !hasReceiver ? view.expandAlias(plainType(query.owner)) : undefined;
  const startingClass = scope?.name ?? query.owner ?? (hasReceiver ? '' : ownClass);
  // A project's own `array` or `mutex` is not the standard one.
  const isStandard = query.ownerQualifier === 'std' && view.classNamed(startingClass)?.value.owner !== 'std';
  const isUnknownClass = startingClass === '' || view.caller.templateParameters.includes(startingClass);
  const lineage = isUnknownClass ? [] : isStandard ? [startingClass] : view.lineage(startingClass).names;
  const mayBeGlobal = !hasReceiver && !query.owner;

  const method = isStandard ? undefined : findInScopes(view, lineage, query);
  const found = method ?? (mayBeGlobal ? findGlobal(view, query) : undefined);
  const signatures = found ? [...found.prototypes, ...found.definitions.map(({ value }) => value)] : [];
  const isVirtual = !isQualified && method !== undefined && isVirtualIn(view, lineage, name);
  // While an object is being made or destroyed, its own calls go to no derived class.
  const isWhole = hasReceiver || (view.caller.role !== 'constructor' && view.caller.role !== 'destructor');
  const overrides = isVirtual && isWhole ? overridesOf(view, startingClass, query) : [];
  const isUnknown = overrides.length > MAX_OVERRIDES;

  const classes = found && !method ? [] : hasReceiver && lineage.length === 0 ? [''] : lineage;
  const isInOwnLineage =
    ownClass !== '' && !hasReceiver && (!isQualified || view.lineage(ownClass).names.includes(startingClass));
  const returns = agreedType(signatures.map((signature) => signature.returns));
  return {
    name,
    lineage,
    isOwnMethod: isInOwnLineage && (method !== undefined || !found),
    definitions: isUnknown ? [] : (found?.definitions.map(({ id }) => id) ?? []),
    overrides: isUnknown ? [] : overrides.map(({ id }) => id),
    parameters:
      new Set(signatures.map(parameterKey)).size === 1
        ? signatures[0]?.parameters.map((parameter) => ({ ...parameter, type: view.expandAlias(parameter.type) }))
        : undefined,
    returns: returns && !isTemplateParameter(returns) ? view.expandAlias(returns) : undefined,
    stated: view.declarations.api.lookUp(name, classes, mayBeGlobal && !method),
    conventional: isOwnFilesystem(scope, method)
      ? undefined
      : view.declarations.conventions.lookUp(name, classes, mayBeGlobal && !method),
  };
}

/** Calls with one key have one meaning, in one scope of one file. */
export function keyOfCall(
  { name, owner, ownerQualifier = '', hasReceiver, isQualified, argumentTypes }: CallQuery,
  { role }: Signature,
): string {
  let key = `${role} ${ownerQualifier} ${owner ?? '?'}${hasReceiver ? '.' : ' '}${isQualified ? ':' : ' '}${name}${argumentTypes ? '(' : ''}`;
  for (const type of argumentTypes ?? [])
    key += type ? `${type.name} ${type.pointers}${type.isArray ? '[' : ','}` : ',';
  return key;
}

/** Projects wrap the standard one under its own name, to be rid of its exceptions. */
function isOwnFilesystem(scope: Type | undefined, declared: Candidates | undefined): boolean {
  if (scope?.name !== 'filesystem' && scope?.name !== 'fs') return false;
  return declared !== undefined || !/^(std|experimental|boost|ghc)$/.test(scope.qualifier ?? 'std');
}

function isTemplateParameter({ name }: Type): boolean {
  return /^[A-Z]\d?$/.test(name);
}

function findInScopes(view: View, owners: readonly string[], query: CallQuery): Candidates | undefined {
  for (const owner of owners) {
    const prototypes = view.ofClass(owner, view.all('prototype', query.name, owner));
    const definitions = view.ofClass(owner, view.all('definition', query.name, owner));
    const candidates = choose(view, owner, prototypes, definitions, query);
    if (candidates) return candidates;
  }
  return undefined;
}

function findGlobal(view: View, query: CallQuery): Candidates | undefined {
  const { scope } = view.caller;
  // In a class whose bases are not all known, an undeclared name is more likely inherited than a stranger's function.
  const mayBeInherited =
    !query.isQualified &&
    scope.length > 0 &&
    view.classNamed(ownerOf(view.caller))?.value.bases.length !== 0 &&
    !view.lineage(ownerOf(view.caller)).isComplete;
  const usings = view.declarations.includes.usingsOf(view.file);
  for (const owner of query.isQualified ? [''] : [...scope.slice(0, -1).reverse(), '', ...usings]) {
    const prototypes = view.included(view.all('prototype', query.name, owner));
    const all = view.all('definition', query.name, owner);
    const included = view.included(all);
    const elsewhere = mayBeInherited && prototypes.length === 0 ? [] : all.filter(({ value }) => !value.isInternal);
    const candidates = choose(view, owner, prototypes, included.length > 0 ? included : elsewhere, query);
    if (candidates) return candidates;
  }
  return undefined;
}

function choose(
  view: View,
  owner: string,
  declared: readonly Entry<Signature>[],
  defined: readonly Definition[],
  query: CallQuery,
): Candidates | undefined {
  const prototypes = bestFitting(declared, query).map(({ value }) => value);
  // Default arguments stand in the declaration only.
  const matching = defined.filter(
    ({ value }) =>
      accepts(value, query) || prototypes.some((prototype) => prototype.parameters.length === value.parameters.length),
  );
  const declaredHere = matching.filter(({ value }) =>
    prototypes.some((prototype) => parameterKey(prototype) === parameterKey(value)),
  );
  const best =
    prototypes.length > 0 && declared.length > 1 && defined.length < declared.length
      ? declaredHere
      : bestFitting(matching, query, false);
  const definitions = view.nearest(best);
  return prototypes.length + definitions.length > 0 ? { owner, prototypes, definitions } : undefined;
}

function accepts({ parameters, isVariadic }: Signature, { argumentTypes }: CallQuery): boolean {
  const { length } = argumentTypes ?? parameters;
  return (length <= parameters.length || isVariadic) && parameters.slice(length).every(({ isOptional }) => isOptional);
}

function bestFitting<T extends Entry<Signature>>(entries: readonly T[], query: CallQuery, checksCount = true): T[] {
  const possible = checksCount ? entries.filter(({ value }) => accepts(value, query)) : [...entries];
  if (possible.length < 2) return possible;
  const scores = possible.map(({ value }) =>
    value.parameters.reduce((sum, { type }, index) => sum + fit(type, query.argumentTypes?.[index]), 0),
  );
  return possible.filter((_, index) => scores[index] === Math.max(...scores));
}

function fit(parameter: Type, argument: Type | undefined): number {
  if (!argument) return 0;
  if (isPointer(parameter) !== isPointer(argument) && !argument.isArray) return -2;
  if (parameter.name === argument.name) return 2;
  if (isDescriptor(parameter.name) && isDescriptor(argument.name))
    return parameter.name.endsWith('8') === argument.name.endsWith('8') ? 1 : -1;
  return isInteger(parameter) === isInteger(argument) && isDescriptor(parameter.name) === isDescriptor(argument.name)
    ? 0
    : -1;
}

export function parameterKey({ parameters }: Signature): string {
  return parameters.map(({ type }) => `${type.name}${'*'.repeat(type.pointers)}${type.isReference ? '&' : ''}`).join();
}

function agreedType(types: readonly (Type | undefined)[]): Type | undefined {
  const [first] = types;
  return types.every((type) => type?.name === first?.name && type?.pointers === first?.pointers) ? first : undefined;
}

export function signaturesIn(view: View, className: string, name: string): Signature[] {
  return view
    .ofClass<Entry<Signature>>(className, [
      ...view.all('prototype', name, className),
      ...view.all('definition', name, className),
    ])
    .map(({ value }) => value);
}

export function isVirtualIn(view: View, lineage: readonly string[], name: string): boolean {
  return lineage.some((className) => signaturesIn(view, className, name).some(({ isVirtual }) => isVirtual));
}

function overridesOf(view: View, className: string, query: CallQuery): Definition[] {
  const { neighbours } = view.declarations;
  const descendants = new Map([[className, view.classNamed(className)?.file]]);
  const overrides: Definition[] = [];
  for (const [base, home] of descendants) {
    for (const { file, value } of view.all('subclass', base)) {
      if (
        descendants.has(value.name) ||
        !neighbours.canUse(file, view.file) ||
        view.classNamed(base, file)?.file !== home
      )
        continue;
      descendants.set(value.name, file);
      const defined = view.all('definition', query.name, value.name);
      const own = defined.filter(
        (entry) =>
          entry.value.parameters.length >= (query.argumentTypes?.length ?? 0) &&
          view.classNamed(value.name, entry.file)?.file === file,
      );
      overrides.push(...view.nearest(bestFitting(own, query, false), file));
      if (overrides.length > MAX_OVERRIDES) return overrides;
    }
  }
  return overrides;
}
