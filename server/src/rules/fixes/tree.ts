import { contains, type FunctionModel, type Span, type Statement } from '../../syntax/model';
import { calleeName, walk, type Part } from '../../syntax/walk';

/** The statements of a function, with the way up from each. */
export class Tree {
  private readonly parents = new Map<Part, Part>();

  constructor(readonly model: FunctionModel) {
    walk(model.body, (part, parent) => {
      if (parent) this.parents.set(part, parent);
    });
  }

  parentOf(part: Part): Part | undefined {
    return this.parents.get(part);
  }

  /** The part and those around it, innermost first. */
  ancestry(part: Part): Part[] {
    const parent = this.parents.get(part);
    return parent ? [part, ...this.ancestry(parent)] : [part];
  }

  /** The statements around a part that stand in a list of statements, innermost first. */
  listedAncestry(part: Part): Statement[] {
    return this.ancestry(part).filter((ancestor): ancestor is Statement => this.siblingsOf(ancestor) !== undefined);
  }

  siblingsOf(part: Part): readonly Statement[] | undefined {
    const parent = this.parents.get(part);
    return parent?.kind === 'block' || parent?.kind === 'guarded' ? parent.body : undefined;
  }

  /** Whether a variable that is declared in one place is in scope in another. */
  isVisibleAt(declaredAt: Span, at: Span): boolean {
    const scopes = this.find(
      (part): part is Statement => (part.kind === 'block' || part.kind === 'loop') && contains(part, declaredAt),
    );
    return declaredAt.end <= at.start && scopes.every((scope) => contains(scope, at));
  }

  find<T extends Part>(matches: (part: Part) => part is T): T[] {
    return [...this.parents.keys()].filter(matches);
  }
}

/** Whether a statement is that one call, or `delete`, and nothing more. */
export function isCallTo(statement: Part | undefined, name: string): boolean {
  const expression = statement?.kind === 'expression' ? statement.expression : undefined;
  return expression?.kind === 'delete'
    ? name === 'delete'
    : expression?.kind === 'call' && calleeName(expression.callee) === name;
}
