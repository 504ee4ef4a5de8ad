import type { Severity } from '../settings/schema';
import type { ClassModel } from '../syntax/model';
import type { RuleContext } from './context';
import type { Diagnostic } from './diagnostic';

export interface Rule {
  readonly name: string;
  readonly severity: Severity | 'off';
  /** It applies to all C++, not only to Symbian's. */
  readonly isStandard?: boolean;
  /** What it finds, in one line. */
  readonly summary: string;
  /** The manual's entry, in Markdown: why it matters, what is let pass, and how it is fixed. */
  readonly reason: string;
  /** The manual shows both, and a test checks that only `before` is reported. */
  readonly example: { readonly before: string; readonly after: string };
  /** The names and numbers of CodeScanner's rules whose suppressions apply to this one. */
  readonly codeScanner?: readonly (string | number)[];
  check?(context: RuleContext): Diagnostic[];
  checkClass?(model: ClassModel): Diagnostic[];
}
