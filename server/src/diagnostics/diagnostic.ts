import type { Occurrence } from '../program/search';
import type { Edit } from '../syntax/edits';
import type { BuildCondition, Span } from '../syntax/model';

/** A finding, as far as its rule knows it. */
export interface Diagnostic {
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

/** One step of a finding's path. */
export interface Related {
  readonly span: Span;
  readonly message: string;
  /** Absent for the function's own file. */
  readonly file?: string;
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
