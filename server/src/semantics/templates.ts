// Matching the parameters of templates with their arguments.
import { fundamentalType, isPlatformScalar } from '../platform/fundamental-types';
import { libraryBases } from '../platform/libraries/classes';
import { STANDARD_OWNERS } from '../platform/standard-api';
import { DEFAULT_ARGUMENTS, plainType, typeWith, type TemplateHead, type Type } from '../syntax/model';
import type { NameLookup } from './name-lookup';
import { qualifiersOf, type Origin } from './qualifiers';
import type { Entry } from './symbols';

export type Bindings = Partial<Record<string, Type>>;

/** Whether a template argument is a number. */
export function isValue({ name }: Type): boolean {
  return /^-?\d+$/.test(name);
}

/** Whether it is known which type or value is meant. An unknown bare name may be some template's parameter. */
export function isConcrete(lookup: NameLookup, type: Type): boolean {
  const { name } = type;
  if (isValue(type) || fundamentalType(name) || isPlatformScalar(name) || isEnumeration(lookup, type)) return true;
  const { entry, identity } = lookup.classes.find(type);
  // What a library computes from other types, such as `std::conditional_t`, could be any.
  if (!entry && (/(^|_)type$/.test(name) || (name.endsWith('_t') && type.templateArguments.length > 0))) return false;
  return (
    (entry ?? libraryBases(identity)) !== undefined || qualifiersOf(type)[0] === 'std' || STANDARD_OWNERS.test(name)
  );
}

export function isEnumeration(lookup: NameLookup, { name }: Type): boolean {
  return lookup.all('enumeration', name).some(({ value }) => value.name === name);
}

/** Undefined if that cannot be told. References, and a `const` that is not behind a pointer, make no difference. */
export function isSameType(lookup: NameLookup, a: Type, b: Type): boolean | undefined {
  if (!isConcrete(lookup, a) || !isConcrete(lookup, b)) return undefined;
  if (a.pointers !== b.pointers || (a.pointers > 0 && a.isConst !== b.isConst)) return false;
  const [first, second] = [lookup.classes.find(a), lookup.classes.find(b)];
  if (a.name !== b.name && first.identity !== second.identity) {
    // A name in a library may be an alias of another.
    const isOpaque = (type: Type): boolean =>
      isPlatformScalar(type.name) || (qualifiersOf(type)[0] === 'std' && /_t$|^basic_/.test(type.name));
    return (isOpaque(a) && !second.entry) || (isOpaque(b) && !first.entry) ? undefined : false;
  }
  if ((first.entry ?? second.entry) && first.identity !== second.identity) return false;
  const [ours, theirs] = [a.templateArguments, b.templateArguments];
  return allOf([
    ours.length === theirs.length || undefined,
    ...ours.map((each, index) => theirs[index] && isSameType(lookup, each, theirs[index])),
  ]);
}

export function allOf(answers: readonly (boolean | undefined)[]): boolean | undefined {
  return answers.includes(false) ? false : answers.includes(undefined) ? undefined : true;
}

/**
 * Whether `actual` has the form of `pattern`, which is written at `origin`. The template parameters in the pattern that
 * `bindings` lacks are added to it.
 */
export function unify(
  lookup: NameLookup,
  pattern: Type,
  actual: Type | undefined,
  origin: Origin,
  bindings: Bindings,
): boolean | undefined {
  if (!actual) return undefined;
  const isKnown = isConcrete(lookup, actual);
  if (pattern.path === undefined && origin.templateParameters?.includes(pattern.name)) {
    const pointers = actual.pointers + Number(actual.isArray) - pattern.pointers;
    if (pointers < 0) return isKnown ? false : undefined;
    const isConst = actual.isConst && pointers > 0;
    if (isKnown) bindings[pattern.name] ??= typeWith(actual, { pointers, isConst, isReference: false, isArray: false });
    return true;
  }
  if (pattern.templateArguments.length === 0 || pattern.name !== actual.name)
    return isSameType(lookup, lookup.argument(pattern, origin), actual);
  return allOf(
    pattern.templateArguments.map((each, index) =>
      unify(lookup, each, actual.templateArguments[index], origin, bindings),
    ),
  );
}

/** Binds a template's parameters to the arguments that are written for it. With none written, none is bound. */
export function bindingsFor(lookup: NameLookup, head: TemplateHead, args: readonly Type[], origin: Origin): Bindings {
  const bindings: Bindings = {};
  match(lookup, head, args, origin, bindings);
  const count = args[0]?.name === DEFAULT_ARGUMENTS.name ? 0 : args.length;
  if (args.length > 0) bindDefaults(lookup, head, count, origin, bindings);
  return bindings;
}

export function bindDefaults(
  lookup: NameLookup,
  { parameters }: TemplateHead,
  first: number,
  origin: Origin,
  bindings: Bindings,
): void {
  const inside = { ...origin, templateParameters: parameters.map(({ name }) => name), bindings };
  for (const { name, fallback } of parameters.slice(first)) {
    const argument = fallback && lookup.argument(fallback, inside);
    if (argument && isConcrete(lookup, argument)) bindings[name] ??= argument;
  }
}

/** Of a template and its specializations, those that may be the one for these arguments. */
export function mostSpecialized<T extends Entry<{ readonly scope: readonly string[] }>>(
  lookup: NameLookup,
  entries: readonly T[],
  args: readonly Type[],
  headOf: (value: T['value']) => TemplateHead | undefined,
): readonly T[] {
  if (args.length === 0) return entries;
  const verdicts = entries.map(({ file, value }) => {
    const head = headOf(value);
    return head && isSpecialization(head) ? match(lookup, head, args, { file, scope: value.scope }, {}) : undefined;
  });
  return entries.filter((_, index) => (verdicts.includes(true) ? verdicts[index] : verdicts[index] !== false));
}

function isSpecialization({ parameters, pattern = [] }: TemplateHead): boolean {
  return pattern.some((type, index) => type.name !== parameters[index]?.name || type.pointers > 0);
}

function match(
  lookup: NameLookup,
  { parameters, pattern }: TemplateHead,
  args: readonly Type[],
  origin: Origin,
  bindings: Bindings,
): boolean | undefined {
  const inside = { ...origin, templateParameters: parameters.map(({ name }) => name), bindings: undefined };
  const pack = parameters.findIndex(({ isPack }) => isPack);
  const forms = pattern ?? parameters.slice(0, pack < 0 ? undefined : pack).map(({ name }) => plainType(name));
  const answers = forms.map((form, index) =>
    unify(lookup, form, args[index] && lookup.argument(args[index]), inside, bindings),
  );
  // A parameter that stands twice, a reference or a pack puts demands on the arguments that are not checked here.
  const isExact =
    pack < 0 &&
    new Set(forms.map(({ name }) => name)).size === forms.length &&
    !forms.some((form) => form.isReference || (form.isConst && form.pointers === 0));
  return allOf([...answers, isExact || undefined]);
}
