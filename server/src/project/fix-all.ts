import { describeError } from '../../../common/errors';
import { overlap, type Edit } from '../rules/fixes/edits';
import type { Fix } from '../rules/rule';
import type { Finding } from './finding';
import { editContent, readContent, type Content } from './rewrite';
import type { Workspace } from './workspace';

/** Each round mends one fault in each function, so this is far more than any needs. */
export const MAX_FIX_ROUNDS = 100;

/** The safe fixes that can be made together: each was tried on its function as it stands, so only one a function. */
export function compatibleFixes(
  findings: readonly Finding[],
  isAllowed: (fix: Fix) => boolean,
  takesUnsafe = false,
): Fix[] {
  const taken: Fix[] = [];
  const fixedFunctions = new Set<string>();
  for (const finding of findings) {
    const allowed = fixedFunctions.has(finding.function)
      ? []
      : finding.fixes().filter((each) => (takesUnsafe || each.doubt === undefined) && isAllowed(each));
    const fix = allowed.find(({ doubt }) => doubt === undefined) ?? allowed[0];
    if (!fix || [...editsByFile([...taken, fix]).values()].some(overlap)) continue;
    fixedFunctions.add(finding.function);
    taken.push(fix);
  }
  return taken;
}

export function editsByFile(fixes: readonly Fix[]): Map<string, Edit[]> {
  const byFile = new Map<string, Edit[]>();
  for (const { file, ...edit } of fixes.flatMap(({ edits }) => edits))
    byFile.set(file, [...(byFile.get(file) ?? []), edit]);
  return byFile;
}

/** Applies safe fixes to the project in memory, and keeps the bytes that each changed file should now have. */
export class Fixer {
  readonly changes = new Map<string, { readonly before: Content; readonly after: Content }>();
  /** Why each of some files could not be fixed. */
  readonly declined = new Map<string, string>();
  count = 0;

  constructor(
    private readonly workspace: Workspace,
    private readonly takesUnsafe: boolean,
  ) {}

  /** False if there was nothing to fix. */
  async fixFile(path: string): Promise<boolean> {
    const { project } = this.workspace;
    const countBefore = this.count;
    for (let round = 0; round < MAX_FIX_ROUNDS; round++) {
      const file = project.files.get(path);
      const isAllowed = ({ edits }: Fix): boolean => edits.every((edit) => !this.declined.has(edit.file));
      const fixes = file ? compatibleFixes(this.workspace.check(file).findings, isAllowed, this.takesUnsafe) : [];
      if (fixes.length === 0) break;
      await this.apply(fixes);
    }
    return this.count > countBefore;
  }

  /** All of them, or none. */
  private async apply(fixes: readonly Fix[]): Promise<void> {
    const { project } = this.workspace;
    const { encoding } = project.settings;
    const edited = [];
    for (const [path, edits] of editsByFile(fixes)) {
      try {
        const earlier = this.changes.get(path);
        const current = earlier?.after ?? (await readContent(path, project.files.get(path)?.text ?? '', encoding));
        edited.push({ path, before: earlier?.before ?? current, after: editContent(current, edits, encoding) });
      } catch (error) {
        this.declined.set(path, describeError(error));
        return;
      }
    }
    for (const { path, before, after } of edited) {
      this.changes.set(path, { before, after });
      project.setText(path, after.text);
    }
    this.count += fixes.length;
  }
}
