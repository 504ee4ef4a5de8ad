// Which function a call means, as far as that can be told without a compiler.
import { toSummary } from '../domain/api-summaries';
import type { Summary } from '../domain/summary';
import { looksLike } from '../platform/guesses';
import { ownerOf, plainType, qualifiedType, typeWith, type Name, type Signature, type Type } from '../syntax/model';
import { absolute, type Class } from './classes';
import { identityOf, UNKNOWN_TYPE } from './exception-types';
import { declarationsIn, findGlobal, findInScopes } from './functions';
import { instanceOf, originOfCall } from './instances';
import { findLibraryCall, isOutrankedCopy } from './library-calls';
import type { NameLookup } from './name-lookup';
import type { Callee, CallQuery } from './names';
import { parameterKey } from './overloads';
import { overridesOf } from './overrides';
import type { Entry } from './symbols';
import { spell } from './type-spelling';

/** The part of a query that says which class a method is called on. */
export function callOn(type: Type | undefined): Omit<CallQuery, 'name' | 'isQualified'> {
  return {
    owner: type?.name,
    ownerQualifier: type?.qualifier,
    ownerPath: type?.path,
    ownerArguments: type?.templateArguments,
    hasReceiver: true,
  };
}

/** The query for a function that is named with no receiver. */
export function callNamed({ name, qualifier, path, templateArguments, qualifierArguments }: Name): CallQuery {
  const owner = path ? qualifiedType(path) : undefined;
  return {
    name,
    owner: qualifier,
    ownerQualifier: owner?.qualifier,
    ownerPath: owner?.path,
    ownerArguments: qualifierArguments,
    templateArguments,
    hasReceiver: false,
    isQualified: qualifier !== undefined,
  };
}

export function resolveCall(lookup: NameLookup, query: CallQuery): Callee {
  const { name, hasReceiver, isQualified } = query;
  const ownClass = ownerOf(lookup.caller);
  const start = startingPoint(lookup, query);
  const { names: lineage, classes: ancestors } = start ? lookup.lineage(start) : { names: [], classes: [] };
  const mayBeGlobal = !hasReceiver && !query.owner;

  const declared = findInScopes(
    lookup,
    ancestors.filter((each) => !isOutrankedCopy(lookup, each)),
    query,
  );
  const isVirtual = !isQualified && declared !== undefined && isVirtualAmong(lookup, ancestors, name);
  const final =
    isVirtual && query.dynamicType ? findInScopes(lookup, lookup.lineage(query.dynamicType).classes, query) : undefined;
  const method = final ?? declared;
  const found = method ?? (mayBeGlobal ? findGlobal(lookup, query) : undefined);
  const entries: Entry<Signature>[] = found ? [...found.prototypes, ...found.definitions] : [];
  const signatures = entries.map(({ value }) => value);
  // While an object is being made or destroyed, its own calls go to no derived class.
  const isWhole = hasReceiver || (lookup.caller.role !== 'constructor' && lookup.caller.role !== 'destructor');
  const overrides = isVirtual && isWhole && !final && ancestors[0] ? overridesOf(lookup, ancestors[0], query) : [];

  const classes = found && !method ? [] : hasReceiver && lineage.length === 0 ? [''] : lineage;
  const isInOwnLineage =
    ownClass !== '' && !hasReceiver && (!isQualified || lookup.lineage(ownClass).names.includes(start?.name ?? ''));
  const [first] = entries;
  const owner = found?.owner?.type;
  const hasBody = overrides?.length !== 0 || found?.definitions.length !== 0;
  const library = found ? undefined : findLibraryCall(lookup, query, ancestors);
  const conventional =
    library?.conventional ?? lookup.declarations.conventions.lookUp(query, classes, mayBeGlobal && !method);
  // What a prototype says need not be repeated on the definition.
  const isDeclared = (says: (signature: Signature) => boolean): boolean =>
    signatures.length > 0 && (found?.prototypes.length ? found.prototypes : entries).every(({ value }) => says(value));
  return {
    name,
    lineage,
    isOwnMethod: isInOwnLineage && (method !== undefined || !found),
    definitions:
      (overrides && found?.definitions.map((definition) => instanceOf(lookup, definition, owner, query))) ?? [],
    overrides: overrides?.map(({ id }) => id) ?? [],
    parameters:
      first && new Set(signatures.map(parameterKey)).size === 1
        ? first.value.parameters.map((parameter) => ({
            ...parameter,
            type: lookup.expandAlias(parameter.type, { file: first.file, scope: first.value.scope }),
          }))
        : undefined,
    agreedDefaults: found && found.prototypes.length > 1 ? agreedDefaults(found.prototypes) : undefined,
    returns: first && agreeOnResult(signatures) ? resultOf(lookup, first, owner, query) : library?.returns,
    parses: library?.parses,
    validates: library?.validates,
    asks: library?.asks,
    shape: library?.shape,
    isNoexcept: agreed(
      signatures.map(({ isNoexcept, noexceptIf, isDefaulted }) =>
        (noexceptIf ?? isDefaulted) ? undefined : isNoexcept === true,
      ),
    ),
    isNoReturn: !isVirtual && isDeclared(({ isNoReturn }) => isNoReturn),
    isStaticMethod: isDeclared(({ isStaticMethod }) => isStaticMethod),
    isConst: signatures.length > 0 && signatures.every(({ isConst }) => isConst),
    isTemplate: signatures.some(({ head, classHead }) => head ?? classHead),
    stated: lookup.declarations.api.lookUp(query, classes, mayBeGlobal && !method),
    conventional: conventional ?? (hasBody ? undefined : declaredThrowing(lookup, entries)),
  };
}

/** Within one scope of one file, calls with the same key resolve to the same callee. */
export function keyOfCall(query: CallQuery, { role }: Signature): string {
  const {
    name,
    owner,
    ownerQualifier = '?',
    ownerPath = ownerQualifier,
    hasReceiver,
    isQualified,
    argumentTypes,
  } = query;
  let key = `${role} ${ownerPath} ${owner ?? '?'}${hasReceiver ? '.' : ' '}${isQualified ? ':' : ' '}${name}`;
  for (const types of [
    query.ownerArguments,
    query.templateArguments,
    query.dynamicType && [query.dynamicType],
    argumentTypes,
  ]) {
    key += types ? '(' : ';';
    for (const type of types ?? []) key += type ? `${spell(type)}${type.isArray ? '[' : ','}` : ',';
  }
  return key;
}

/** The class or namespace in which the search begins, unless that is unknown or the global one. */
function startingPoint(
  lookup: NameLookup,
  { owner, ownerQualifier, ownerPath, ownerArguments, hasReceiver }: CallQuery,
): Type | undefined {
  const written = typeWith(plainType(owner ?? ''), {
    qualifier: ownerQualifier,
    path: ownerPath,
    templateArguments: ownerArguments,
  });
  const start = hasReceiver ? written : owner === undefined ? lookup.classes.own : lookup.expandAlias(written);
  const isUnknown =
    start.name === '' || (start.path === undefined && lookup.caller.templateParameters.includes(start.name));
  return isUnknown ? undefined : start;
}

function agreed<T>(values: readonly T[]): T | undefined {
  return new Set(values).size === 1 ? values[0] : undefined;
}

function agreedDefaults(overloads: readonly Entry<Signature>[]): (number | undefined)[] | undefined {
  return overloads[0]?.value.parameters.map((_, index) =>
    agreed(overloads.map(({ value }) => value.parameters[index]?.defaultValue)),
  );
}

function agreeOnResult(signatures: readonly Signature[]): boolean {
  return new Set(signatures.map(({ returns }) => `${returns?.name ?? ''} ${returns?.pointers ?? ''}`)).size === 1;
}

function resultOf(
  lookup: NameLookup,
  entry: Entry<Signature>,
  owner: Type | undefined,
  query: CallQuery,
): Type | undefined {
  const { returns } = entry.value;
  if (!returns) return undefined;
  const origin = originOfCall(lookup, entry, owner, query);
  const type = lookup.expandAlias(returns, origin);
  if (
    origin.templateParameters?.includes(type.name) ||
    (looksLike.templateParameter(type.name) && !lookup.isClass(type))
  )
    return undefined;
  return type.name === owner?.name && type.templateArguments.length === 0
    ? typeWith(type, { templateArguments: owner.templateArguments })
    : type;
}

/** A function with no body in the project is known to throw if its declaration goes out of its way to say so. */
function declaredThrowing(lookup: NameLookup, entries: readonly Entry<Signature>[]): Partial<Summary> | undefined {
  const [first] = entries;
  if (!first || entries.some(({ value }) => !value.declaredThrows || value.isDefaulted)) return undefined;
  const origin = lookup.originOf(first);
  const types = (first.value.declaredThrows ?? []).map((written) => {
    const type = lookup.expandAlias(written, origin);
    return identityOf(lookup, absolute(type, lookup.classes.find(type, origin)));
  });
  return toSummary({ throws: types.length > 0 ? types : UNKNOWN_TYPE });
}

export function signaturesIn(lookup: NameLookup, className: string, name: string): Signature[] {
  return lookup
    .ofClass<Entry<Signature>>(className, [
      ...lookup.all('prototype', name, className),
      ...lookup.all('definition', name, className),
    ])
    .map(({ value }) => value);
}

export function isVirtualIn(lookup: NameLookup, lineage: readonly string[], name: string): boolean {
  return lineage.some((className) => signaturesIn(lookup, className, name).some(({ isVirtual }) => isVirtual));
}

function isVirtualAmong(lookup: NameLookup, classes: readonly Class[], name: string): boolean {
  const nameIn = ({ type }: Class): string => (name.startsWith('~') ? `~${type.name}` : name);
  return classes.some((each) => declarationsIn(lookup, each, nameIn(each)).some(({ isVirtual }) => isVirtual));
}
