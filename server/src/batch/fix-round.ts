import { groupsOf } from '../../../common/groups';
import { remember } from '../../../common/remember';
import { countWhile } from '../../../common/search';
import type { Location } from '../check/finding';
import type { Fix } from '../diagnostics/diagnostic';
import type { Project } from '../program/project';
import type { Definition } from '../semantics/definition';
import { extentOf } from '../syntax/edits';
import { contains, type Span } from '../syntax/model';

/**
 * A set of fixes that can be applied together. A function gets only one, since each was tried on the function as it
 * stands. A rename may still edit that function, but not between the other fix's edits, which may move or copy the text
 * that lies there.
 */
export class FixRound {
  /** The spans that this round edits in each file, in order. No two of them touch. */
  private readonly claimed = new Map<string, Span[]>();
  private readonly fixed = new Set<Definition>();

  constructor(private readonly project: Project) {}

  hasRoomFor({ file, span }: Location): boolean {
    const home = this.functionAround(file.path, span);
    return !home || !this.fixed.has(home);
  }

  /** Adds the edits to this round. Returns false if they overlap others, and must wait for the next. */
  claim(finding: Location, edits: Fix['edits']): boolean {
    const claims = groupsOf(edits, (edit) => this.functionAround(edit.file, edit) ?? edit).map((own) => ({
      spans: remember(this.claimed, own[0].file, () => []),
      span: extentOf(own),
    }));
    if (claims.some(({ spans, span }) => (spans[countBefore(spans, span)]?.start ?? Infinity) <= span.end))
      return false;
    for (const { spans, span } of claims) spans.splice(countBefore(spans, span), 0, span);
    const home = this.functionAround(finding.file.path, finding.span);
    if (home) this.fixed.add(home);
    return true;
  }

  private functionAround(file: string, span: Span): Definition | undefined {
    const all = this.project.files.get(file)?.definitions ?? [];
    const last = all[countWhile(all.length, (index) => (all[index]?.value.start ?? 0) <= span.start) - 1];
    return last && contains(last.value, span) ? last : undefined;
  }
}

function countBefore(spans: readonly Span[], { start }: Span): number {
  return countWhile(spans.length, (index) => (spans[index]?.end ?? 0) < start);
}
