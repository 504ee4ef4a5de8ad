import type { Analysis } from '../../flow/analyse';
import type { Edit } from '../../syntax/edits';
import type { Span } from '../../syntax/model';

export interface Proposal {
  readonly title: string;
  /** Why it would need review, even if it passes its trial. */
  readonly doubt?: string;
  /** Absent if the edits could not be placed. */
  readonly edits: readonly Edit[] | undefined;
  readonly audit?: Audit;
}

/** The function with a proposal's edits made. */
export interface FixedFunction {
  readonly analysis: Analysis;
  /** Whether a span of it lies in text that the proposal wrote. */
  readonly isAdded: (span: Span) => boolean;
}

export type Audit = (fixed: FixedFunction) => Objection | undefined;

export interface Objection {
  readonly reason: string;
  /** The fix is known to do harm or to leave part of the fault behind, so it is not offered at all. */
  readonly isCertain: boolean;
}

export function doubt(reason: string): Objection {
  return { reason, isCertain: false };
}

export function harm(reason: string): Objection {
  return { reason, isCertain: true };
}

/** The fault that a fix is for. */
export interface Target {
  readonly rule: string;
  readonly subject: string;
}
