import type { Expression } from '../../syntax/model';
import type { Place } from '../graph/graph';
import type { Places } from './places';

/** An expression's text without its layout, so that equal expressions can be recognised. */
export interface Spelling {
  readonly text: string;
  /** The variables that it depends on. */
  readonly variables: readonly Place[];
}

/** Undefined for an expression that changes something, or holds a value that is not known. */
export function spell(places: Places, root: Expression): Spelling | undefined {
  const variables: Place[] = [];
  const UNSPELLABLE = '\0';

  const text = (expression: Expression): string => {
    switch (expression.kind) {
      case 'name':
        variables.push(places.local(expression.name) ?? places.outside(expression.name));
        return expression.name;
      case 'this':
        return 'this';
      case 'literal':
        return expression.value?.toString() ?? UNSPELLABLE;
      case 'member':
        return `${text(expression.object)}${expression.isArrow ? '->' : '.'}${expression.member.name}`;
      case 'index':
        return `${text(expression.object)}[${text(expression.index)}]`;
      case 'call': {
        const callee = expression.callee.kind === 'name' ? expression.callee.name : text(expression.callee);
        return `${callee}(${expression.args.map(text).join(', ')})`;
      }
      case 'cast':
        return text(expression.operand);
      case 'unary':
        return ['++', '--'].includes(expression.operator)
          ? UNSPELLABLE
          : expression.operator + text(expression.operand);
      case 'binary':
        return `(${text(expression.left)} ${expression.operator} ${text(expression.right)})`;
      default:
        return UNSPELLABLE;
    }
  };

  const spelled = text(root);
  return spelled.includes(UNSPELLABLE) ? undefined : { text: spelled, variables };
}
