import type { Mark } from '../syntax/declaration-marks';
import { ownerOf, type Span } from '../syntax/model';
import { calleeName, holds } from '../syntax/walk';
import type { Fix, RuleContext } from '../diagnostics/rule';
import { replacement } from '../syntax/edits';
import { implicitCallerOf } from '../platform/protocols';

/** Who else may call a function. */
export interface Role {
  readonly isThreadEntry: boolean;
  readonly isCallback: boolean;
  readonly isVirtual: boolean;
  readonly isExported: boolean;
  readonly isOverloaded: boolean;
  /** Its class or a base shares its name with another class, so that their members are hard to tell apart. */
  readonly hasNamesakeClass: boolean;
  /** Its class or a base, if the project does not define that and it may have such a method. */
  readonly unknownClass?: string;
  /** A base that the project defines has a function of its name. */
  readonly isDeclaredByBase: boolean;
}

/** Searching the project is slow, so each answer searches no further than it must. */
export interface References {
  /** Where the name means the function, or is likely to. */
  places(): readonly { readonly file: string; readonly span: Span }[];
  /** Where it may mean the function too. */
  leftAlone(): readonly Occurrence[];
  /** Of all its declarations, and those of its overrides. */
  marks(): ReadonlySet<Mark>;
  /** Whether one of those says that it is an override, although no base in the project declares it. */
  overridesUndeclared(): boolean;
  /** Whether any source is likely to call it or take its address. */
  isUsed(): boolean;
  wouldClash(newName: string): boolean;
  /** Why a change at `places` may not be the whole of a rename. */
  doubt(newName: string): string | undefined;
}

/** A name in any text file, which need not be a source of the project. Lines and columns count from 0. */
export interface Occurrence {
  readonly file: string;
  readonly line: number;
  readonly character: number;
}

/** Renames the function in its definition, its declarations and its callers. `doubt` is the rule's own. */
export function renameFix(context: RuleContext, newName: string, doubt: string | undefined): Fix | undefined {
  const { model } = context.analysis;
  const role = context.role();
  if (model.role !== 'function' || role.isCallback || context.isNameTaken(newName)) return undefined;
  const references = context.references();
  const marks = references.marks();
  if (isPlatformsOverride(context, role, marks, references) || references.wouldClash(newName)) return undefined;
  return {
    title: `Rename to \`${newName}\``,
    doubt: doubt ?? doubtOfRole(model.name, role, marks) ?? references.doubt(newName),
    get edits() {
      return references.places().map(({ file, span }) => ({ ...replacement(span, newName), file }));
    },
    get leftAlone() {
      return references.leftAlone();
    },
  };
}

/** Under another name, such a method may still compile, and would never be called. */
function isPlatformsOverride(
  { analysis: { model }, names }: RuleContext,
  { unknownClass, isDeclaredByBase }: Role,
  marks: ReadonlySet<Mark>,
  references: References,
): boolean {
  if (references.overridesUndeclared()) return true;
  if (unknownClass === undefined || unknownClass === ownerOf(model) || isDeclaredByBase || marks.has('static'))
    return false;

  // Old code marks no override. But only a framework calls it, or it hands the call on to its base.
  const bases = names.lineage(ownerOf(model)).names.slice(1);
  const callsBase = holds(
    model.body,
    (part) =>
      part.kind === 'call' &&
      part.callee.kind === 'name' &&
      calleeName(part.callee) === model.name &&
      bases.includes(part.callee.qualifier ?? ''),
  );
  return callsBase || !(marks.has('meta-object') || marks.has('exported') || references.isUsed());
}

function doubtOfRole(name: string, role: Role, marks: ReadonlySet<Mark>): string | undefined {
  const caller = implicitCallerOf(name);
  if (caller) return `${caller} may call \`${name}\` by that name`;
  if (marks.has('meta-object')) return "Qt's connections and scripts find it by its name";
  if (marks.has('c-linkage')) return 'it has C linkage, so code outside the project may call it';
  if (role.isExported || marks.has('exported')) return 'it is exported, so code outside the project may call it';
  if (role.isThreadEntry) return 'it is the entry of a thread, where nothing traps a leave';
  if (role.isVirtual) return 'it is virtual, so the name changes for every override';
  if (role.unknownClass !== undefined)
    return `the project does not define \`${role.unknownClass}\`, which may declare either name`;
  if (role.hasNamesakeClass) return 'its class has the same name as another';
  return role.isOverloaded ? 'it is overloaded, so a call may be taken for that of another overload' : undefined;
}
