import type { Analysis } from '../flow/analyse';
import type { Start } from '../flow/graph/graph';
import type { Callee, FunctionId, Names } from '../semantics/names';
import type { Summary, Trait } from '../domain/summary';
import type { Link, StackUse } from '../program/call-graph';
import type { Layout } from '../syntax/layout';
import type { BuildCondition, ClassModel, Span } from '../syntax/model';
import type { Edit } from '../syntax/edits';
import type { Occurrence, References, Role } from '../fixes/rename';

export const SEVERITIES = ['error', 'warning', 'information', 'hint'] as const;
export type Severity = (typeof SEVERITIES)[number];

export interface Rule {
  readonly name: string;
  readonly severity: Severity | 'off';
  /** It applies to all C++, not only to Symbian's. */
  readonly isStandard?: boolean;
  /** One line. */
  readonly summary: string;
  /** The manual's entry, in Markdown: why it matters, what is let pass, and how it is fixed. */
  readonly reason: string;
  /** The manual shows both, and a test checks that only `before` is reported. */
  readonly example: { readonly before: string; readonly after: string };
  /** The names and numbers of CodeScanner's rules whose suppressions apply to this one. */
  readonly codeScanner?: readonly (string | number)[];
  check?(context: RuleContext): Draft[];
  checkClass?(model: ClassModel): Draft[];
}

/** One step of a finding's path. */
export interface Related {
  readonly span: Span;
  readonly message: string;
  /** Absent for the function's own file. */
  readonly file?: string;
}

/** A finding, as far as its rule knows it. */
export interface Draft {
  readonly span: Span;
  readonly message: string;
  /** The variable or call that it is about. It stays the same when code moves. */
  readonly subject: string;
  readonly related: readonly Related[];
  readonly builds?: readonly BuildCondition[];
  /** It is also suppressed if every one of these is. */
  readonly causes?: readonly Span[];
  readonly fixes?: () => (Fix | undefined)[];
}

export interface Fix {
  readonly title: string;
  /** Why it needs review, as a clause. A fix with no doubt is safe: it is shown to do no harm, and may be applied unseen. */
  readonly doubt?: string;
  readonly edits: readonly (Edit & { readonly file: string })[];
  /** This and other safe fixes of its function, shown to be safe as one. Fixing everything takes this in its place. */
  readonly together?: { readonly edits: Fix['edits']; readonly count: number };
  /** Of a rename: the occurrences of the old name that may mean the function, but that it does not change. */
  readonly leftAlone?: readonly Occurrence[];
}

/** What a function would be like with a fix applied. */
export interface Trial {
  readonly faults: readonly { readonly rule: string; readonly subject: string }[];
  readonly analysis: Analysis;
}

/** One function, and what a rule may ask about it. */
export interface RuleContext {
  readonly path: string;
  readonly analysis: Analysis;
  readonly names: Names;
  readonly layout: Layout;
  /** Whether an identifier occurs in the file or in what it includes. */
  mentions(word: string): boolean;
  /** The calls that lead from a callee whose name does not say that it leaves, to something whose name does. */
  leaveChain(callee: Callee): Link[];
  /** The calls that lead from a callee to where the exception is first thrown. */
  throwChain(callee: Callee, type: string): Link[];
  traitChain(callee: Callee, trait: Trait): Link[];
  /** Where the function is started as a thread or a coroutine. */
  starts(): (Link & { readonly start: Start })[];
  deepestStack(): StackUse;
  analysisOf(id: FunctionId): Analysis | undefined;
  /** Whether a program reaches the function with no cleanup stack or no TRAP, so that a push in it would panic. */
  runsUnprepared(): boolean;
  readonly checksMain: boolean;
  readonly isSymbian: boolean;
  role(): Role;
  isNameTaken(name: string): boolean;
  references(): References;
  /** Runs `rule` and the default rules. Undefined if the function could not be analysed whole after the edits. */
  tryEdits(edits: readonly Edit[], rule: string): Trial | undefined;
  /** Whether no caller would gain a finding if the function's summary changed so. */
  suitsCallers(changes: Partial<Summary>): boolean;
}
