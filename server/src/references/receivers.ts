// How far the type of a call's receiver can be trusted, where it was worked out without a compiler.
import { groupsOf } from '../../../common/groups';
import type { CallOperation, Place } from '../flow/graph/graph';
import { Query } from '../incremental/kinds';
import { looksLike } from '../platform/guesses';
import type { Project } from '../program/project';
import type { SourceFile } from '../semantics/source-file';
import type { View } from '../semantics/view';
import { ownerOf, plainType, type Span, type Type } from '../syntax/model';
import { isSource } from '../syntax/source-names';
import { standsForType } from '../syntax/spellings';

/** Enough steps to get from a container to an iterator, and on to a variable that holds an element. */
const MAX_HOPS = 3;

/** A typedef, an alias, a `using` or the head of a class, in a function's body. */
const LOCAL_TYPE = /\b(?:typedef\b[^;]*|using\b[^;=]*|(?:class|struct|union)\s+\w+(?=\s*[:{]))/g;

/**
 * The types of the aliases, globals and fields that are declared twice with different types, as for different builds.
 */
const TWINNED_TYPES = new Query('twinned types', ({ files }: Project) => {
  const lists = [...files.values()].flatMap(({ model }) => [
    model.aliases,
    model.globals,
    ...model.classes.map(({ fields }) => fields),
  ]);
  const twins = lists
    .flatMap((list) => groupsOf(list, ({ owner, name }) => `${owner}::${name.name}`))
    .filter(([first, ...others]) => others.some((other) => other.type.name !== first.type.name));
  return new Set(twins.flat().map((twin) => twin.type.name));
});
const IS_TWINNED = new Query(
  'is twinned',
  ({ database }: Project, type) => type !== '' && database.get(TWINNED_TYPES).has(type),
);

/** A function that makes a call. */
export interface Caller {
  readonly file: SourceFile;
  readonly view: View;
  readonly locals: readonly Place[];
}

/** Answers whether the object of a call may belong to the family of classes whose method is being renamed. */
export class Receivers {
  constructor(
    private readonly project: Project,
    private readonly family: ReadonlySet<string>,
  ) {}

  /** Whether a type's name may stand for one of the family, or for a class that derives from one. */
  mayStandForFamily(className: string, { file, view }: Caller): boolean {
    if (this.family.has(className)) return true;
    if (view.all('alias', className).length + view.all('macro', className).length > 0) return true;
    if (view.classNamed(className)) return false;
    if (!looksLike.symbianClass(className) || standsForType(className, file.text)) return true;
    // The platform's classes cannot derive from the project's, but one in a source that is not read can.
    const sourcesWith = (word: string): string[] =>
      this.project.findElsewhere(word).occurrences.flatMap((place) => (isSource(place.file) ? place.file : []));
    const withFamily = new Set([...this.family].filter(Boolean).flatMap(sourcesWith));
    return withFamily.size > 0 && sourcesWith(className).some((other) => withFamily.has(other));
  }

  /** Whether an expression names something that holds objects of the family, or a variable that is set from one. */
  comesFromFamily(expression: string, caller: Caller, hops = MAX_HOPS): boolean {
    return wordsIn(expression).some((word) => {
      const types = typesOf(word, caller);
      if (this.family.has(word) || types.some((type) => this.holdsFamily(type, caller.view))) return true;
      const isDeduced = types.some(({ name }) => looksLike.deducedType(name));
      const declaration = isDeduced && hops > 0 && new RegExp(`[^;{}]*\\b${word}\\b[^;{}]*`).exec(textOf(caller));
      return !!declaration && this.comesFromFamily(declaration[0], caller, hops - 1);
    });
  }

  /** If a template has several arguments, it is only a guess which of them is the type of its elements. */
  isGuessed(expression: string, caller: Caller): boolean {
    return wordsIn(expression).some((word) =>
      typesOf(word, caller).some(({ templateArguments }) => templateArguments.length > 1),
    );
  }

  /**
   * Whether the object's type may be in the family in one build and not in another.
   * The analysis follows only the first declaration.
   */
  mayVaryByBuild(expression: string, caller: Caller): boolean {
    const text = textOf(caller);
    const isDeclaredTwice = (word: string): boolean =>
      caller.locals.some(({ name }) => name === word) &&
      new Set(Array.from(text.matchAll(new RegExp(`(\\w+)[\\s*&]+${word}\\s*[=;({]`, 'g')), ([, type]) => type)).size >
        1;
    if (/^[ \t]*#[ \t]*el/m.test(text) && wordsIn(expression).some(isDeclaredTwice)) return true;

    return [...this.family].some((owner) => this.project.database.get(IS_TWINNED, owner));
  }

  private holdsFamily(type: Type, view: View, depth = MAX_HOPS): boolean {
    const { name, qualifier, templateArguments } = view.expandAlias(type);
    const bases = view.classNamed(name)?.value.bases ?? [];
    const parts = [...templateArguments, ...bases.filter((base) => base.templateArguments.length > 0)];
    if (qualifier) parts.push(plainType(qualifier));
    return this.family.has(name) || (depth > 0 && parts.some((part) => this.holdsFamily(part, view, depth - 1)));
  }
}

/**
 * Whether a type's name may mean something else at a call than it does in the rest of the project. Neither what a
 * function declares for itself nor the aliases that its class inherits are followed.
 */
export function mayHideType({ file, view }: Caller, { callee, receiver }: CallOperation, at: Span): boolean {
  const { caller } = view;
  const [className = ''] = callee.lineage;
  if (callee.isOwnMethod && receiver?.span.end === at.end && file.text.slice(at.start, at.end) === callee.name)
    return false;
  const bases = view.lineage(ownerOf(caller)).names.slice(1);
  if (view.isClass(className) && view.all('alias', className).some(({ value }) => bases.includes(value.owner)))
    return true;

  const meanings = (name: string): number => view.all('class', name).length + view.all('alias', name).length;
  if (caller.templateParameters.includes(className) && meanings(className) > 0) return true;
  const before = file.text.slice(caller.body.start, at.start);
  return Array.from(before.matchAll(LOCAL_TYPE)).some(([declaration]) =>
    wordsIn(declaration).some((word) =>
      standsForType(word, before) ? meanings(word) > 0 : !declaration.startsWith('typedef') && meanings(word) > 1,
    ),
  );
}

function wordsIn(code: string): string[] {
  return code.match(/\w+/g) ?? [];
}

function textOf({ file, view }: Caller): string {
  return file.text.slice(view.caller.start, view.caller.end);
}

/** Several scopes of a function may each have a variable of the name. */
function typesOf(word: string, { locals, view }: Caller): Type[] {
  const own = locals.flatMap(({ name, type }) => (name === word && type ? type : []));
  const outer = own.length === 0 ? view.variableNamed(word)?.type : undefined;
  return outer ? [view.expandAlias(outer)] : own;
}
