import type { Layout } from '../../syntax/layout';
import type { Block, Statement } from '../../syntax/model';
import type { RuleContext } from '../rule';
import { insertion, replacement, type Edit } from './edits';
import type { Tree } from './tree';

interface Change {
  readonly before: string[];
  readonly after: string[];
  replacement?: string;
}

/** Adds, replaces and removes whole statements, in the layout of the code around them. */
export class StatementEditor {
  private readonly changes = new Map<Statement, Change>();
  private readonly others: Edit[] = [];
  private readonly layout: Layout;
  private isPossible = true;

  constructor(
    { layout }: RuleContext,
    private readonly tree: Tree,
  ) {
    this.layout = layout;
  }

  insertBefore(statement: Statement | undefined, code: string): this {
    const { before } = this.changeOf(statement);
    if (!before.includes(code)) before.push(code);
    return this;
  }

  insertAfter(statement: Statement | undefined, code: string): this {
    const { after } = this.changeOf(statement);
    if (!after.includes(code)) after.push(code);
    return this;
  }

  appendTo(block: Block, code: string): this {
    return this.insertAfter(block.body.at(-1), code);
  }

  replace(statement: Statement | undefined, code: string): this {
    this.changeOf(statement).replacement = code;
    return this;
  }

  remove(statement: Statement | undefined): this {
    if (statement && this.tree.siblingsOf(statement))
      this.others.push(replacement(this.layout.withOwnLine(statement), ''));
    else this.isPossible = false;
    return this;
  }

  edit(edit: Edit): this {
    this.others.push(edit);
    return this;
  }

  /** Undefined if some change has nowhere to stand. */
  edits(): Edit[] | undefined {
    return this.isPossible
      ? [...[...this.changes].flatMap(([statement, change]) => this.render(statement, change)), ...this.others]
      : undefined;
  }

  private changeOf(statement: Statement | undefined): Change {
    const change = (statement && this.changes.get(statement)) ?? { before: [], after: [] };
    const parent = statement && this.tree.parentOf(statement);
    // The edge of an `#if` lies outside its statements, and a `for` has no room in its head.
    if (!statement || !parent || statement.kind === 'guarded' || (parent.kind === 'loop' && parent.setup === statement))
      this.isPossible = false;
    else this.changes.set(statement, change);
    return change;
  }

  private render(statement: Statement, change: Change): Edit[] {
    const { layout } = this;
    const needsBraces = !this.tree.siblingsOf(statement) && change.before.length + change.after.length > 0;
    const indent = layout.indentAt(statement.start);
    const isOnOwnLine = layout.startsLine(statement.start);
    const separator = isOnOwnLine ? layout.lineEnd + indent : ' ';
    const lineEnd = isOnOwnLine ? layout.endOfLineAfter(statement.end) : undefined;
    // The last statement in a macro's argument needs no semicolon until something follows it.
    const isOpen = statement.kind !== 'block' && ![';', '}'].includes(layout.text.charAt(statement.end - 1));
    const braceIndent = this.braceIndent(statement);

    const edits = [insertion(statement.start, change.before.map((code) => code + separator).join(''))];
    if (change.replacement !== undefined) edits.push(replacement(statement, change.replacement));
    else if (isOpen && change.after.length > 0) edits.push(insertion(statement.end, ';'));
    edits.push(
      insertion(
        lineEnd ?? statement.end,
        change.after.map((code) => (lineEnd === undefined ? ' ' : separator) + code).join(''),
      ),
    );

    if (needsBraces && lineEnd !== undefined) {
      edits.unshift(insertion(layout.startOfLine(statement.start), `${braceIndent}{${layout.lineEnd}`));
      edits.push(insertion(lineEnd, `${layout.lineEnd}${braceIndent}}`));
    } else if (needsBraces) {
      edits.unshift(insertion(statement.start, '{ '));
      edits.push(insertion(statement.end, ' }'));
    }
    return edits.filter(({ start, end, text }) => text !== '' || end > start);
  }

  private braceIndent(statement: Statement): string {
    const { body } = this.tree.model;
    const governing = this.tree.parentOf(statement) ?? statement;
    return this.layout.indentAt((this.layout.indentsBraces(body, body.body[0]) ? statement : governing).start);
  }
}
