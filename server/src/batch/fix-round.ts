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
 * Fixes that can be made together. Each was tried on its function as it stands, so a function gets only one. A rename
 * may still reach into it, though not between that fix's edits, which may move or copy what lies there.
 */
export class FixRound {
  /** For each file, in order. No two touch. */
  private readonly claimed = new Map<string, Span[]>();
  private readonly fixed = new Set<Definition>();

  constructor(private readonly project: Project) {}

  hasRoomFor({ file, span }: Location): boolean {
    const home = this.functionAround(file.path, span);
    return !home || !this.fixed.has(home);
  }

  /** False if the edits must wait for another round. */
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
