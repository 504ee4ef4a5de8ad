import { looksLike } from '../../platform/guesses';
import { plainType, spanOf, typeWith, type Block, type Call, type Expression, type Lambda, type New } from '../model';
import type { SyntaxNode } from '../parse/syntax-node';
import { constantIn, typeOfLiteral } from './constants';
import { baseType, lowerName, lowerParameters, lowerTypeDescriptor, promisesNoThrow, trailingType } from './types';

export class ExpressionLowerer {
  /** The two functions lower the statements that an expression can hold: a block, and the body of a lambda. */
  constructor(
    private readonly lowerBlock: (node: SyntaxNode) => Block,
    private readonly lowerBody: (node: SyntaxNode) => Block,
  ) {}

  lower(node: SyntaxNode): Expression {
    const { start, end } = node;
    const [first, second] = node.children;
    const part = (child: SyntaxNode | undefined): Expression =>
      child ? this.lower(child) : { kind: 'literal', start, end };
    const operatorBefore = (child: SyntaxNode | undefined): string => node.punctuationBefore(child);

    switch (node.type) {
      case 'identifier':
      case 'null':
      case 'true':
      case 'false': {
        const value = constantIn(node);
        return value === undefined
          ? lowerName(node)
          : { kind: 'literal', value, type: typeOfLiteral(node), start, end };
      }
      case 'qualified_identifier':
      case 'template_function':
      case 'primitive_type':
        return lowerName(node);
      case 'number_literal':
        return {
          kind: 'literal',
          value: constantIn(node),
          real: Number.parseFloat(node.spelling),
          type: typeOfLiteral(node),
          start,
          end,
        };
      case 'this':
        return { kind: 'this', start, end };
      case 'parenthesized_expression':
        return first?.type === 'compound_statement'
          ? { kind: 'statements', body: this.lowerBlock(first), start, end }
          : part(first);
      case 'field_expression': {
        const member = lowerName(second ?? node);
        return { kind: 'member', object: part(first), member, isArrow: operatorBefore(second) === '->', start, end };
      }
      case 'subscript_expression':
        return { kind: 'index', object: part(first), index: part(second?.children[0]), start, end };
      case 'call_expression':
        return this.lowerCall(node);
      case 'new_expression':
        return this.lowerNew(node);
      case 'delete_expression':
        if (node.spelling === 'throw') return { kind: 'throw', operand: part(first), start, end };
        return { kind: 'delete', operand: part(first), isArray: operatorBefore(first).endsWith(']'), start, end };
      case 'unary_expression':
      case 'pointer_expression':
      case 'update_expression':
        return {
          kind: 'unary',
          operator: operatorBefore(first) || operatorBefore(undefined),
          operand: part(first),
          isPostfix: operatorBefore(first) === '',
          start,
          end,
        };
      case 'co_await_expression': {
        // What is awaited gives its result, or throws, in `await_resume`.
        const member = { kind: 'name', name: 'await_resume', start, end: start + 'co_await'.length } as const;
        return {
          kind: 'call',
          callee: { kind: 'member', object: part(first), member, isArrow: false, start, end },
          args: [],
          start,
          end,
        };
      }
      case 'parameter_pack_expansion':
        return { kind: 'unary', operator: '...', operand: part(first), start, end };
      case 'binary_expression':
      case 'comma_expression':
        if (second?.text === 'OR_LEAVE') return leaveIfError(part(first), second);
        return { kind: 'binary', operator: operatorBefore(second), left: part(first), right: part(second), start, end };
      case 'assignment_expression':
        return {
          kind: 'assign',
          operator: operatorBefore(second),
          target: part(first),
          value: part(second),
          start,
          end,
        };
      case 'conditional_expression': {
        const [yes, no] = [part(node.field('consequence')), part(node.field('alternative'))];
        return { kind: 'choice', test: part(first), yes, no, start, end };
      }
      case 'cast_expression':
        return {
          kind: 'cast',
          type: first ? lowerTypeDescriptor(first) : plainType(''),
          operand: part(second),
          start,
          end,
        };
      case 'sizeof_expression':
        return { kind: 'sizeof', name: /^sizeof[\s(]*(\w+)[\s)]*$/.exec(node.text)?.[1] ?? '', start, end };
      case 'requires_expression':
      case 'alignof_expression':
        return { kind: 'literal', start, end };
      case 'string_literal':
      case 'concatenated_string':
        return {
          kind: 'literal',
          value: constantIn(node),
          text: textOf(node.spelling),
          type: typeOfLiteral(node),
          start,
          end,
        };
      case 'lambda_expression':
        return this.lowerLambda(node);
      case 'compound_literal_expression':
        return this.lowerBracedConstruction(node);
      default:
        return { kind: 'aggregate', parts: node.children.map((child) => this.lower(child)), start, end };
    }
  }

  lowerArguments(list: SyntaxNode | undefined): Expression[] {
    return list?.children.map((child) => this.lower(child)) ?? [];
  }

  private lowerCall(node: SyntaxNode): Expression {
    const { start, end } = node;
    const callee = node.field('function') ?? node;
    const args = this.lowerArguments(node.field('arguments'));
    if (callee.type === 'identifier' && callee.text === 'noexcept')
      return { kind: 'literal', type: 'bool', unevaluated: args[0], start, end };
    const target = callee.type === 'template_function' ? callee.field('arguments')?.children[0] : undefined;
    const name = target && callee.field('name')?.text;
    if (target && args[0] && name?.endsWith('_cast')) {
      const mayFail = looksLike.castThatMayFail(name);
      return { kind: 'cast', type: lowerTypeDescriptor(target), operand: args[0], mayFail, start, end };
    }
    return {
      kind: 'call',
      callee: callee === node ? { kind: 'literal', start, end } : this.lower(callee),
      args,
      start,
      end,
    };
  }

  /** `Error{code}` is read as `Error(code)`. */
  private lowerBracedConstruction(node: SyntaxNode): Expression {
    const [type, args] = [node.field('type') ?? node, this.lowerArguments(node.field('value'))];
    if (type.type === 'type_descriptor') return { kind: 'aggregate', parts: args, ...spanOf(node) };
    return { kind: 'call', callee: lowerName(type), args, ...spanOf(node) };
  }

  private lowerLambda(node: SyntaxNode): Lambda {
    const declarator = node.field('declarator');
    return {
      kind: 'lambda',
      captureSpan: spanOf(node.field('captures') ?? node),
      capturesByReference: node.field('captures')?.text.includes('&') ?? false,
      initCaptures: (node.field('captures')?.children ?? []).flatMap((capture) => {
        const [name, value] = [capture.field('left'), capture.field('right')];
        return name && value ? { name: lowerName(name), value: this.lower(value) } : [];
      }),
      mentions: node.descendants('identifier').map(lowerName),
      parameters: lowerParameters(declarator),
      returns: trailingType(declarator),
      isNoexcept: promisesNoThrow(declarator),
      body: this.lowerBody(node.field('body') ?? node),
      ...spanOf(node),
    };
  }

  private lowerNew(node: SyntaxNode): New {
    const size = node.field('declarator');
    return {
      kind: 'new',
      type: typeWith(baseType(node), { isArray: size !== undefined }),
      placement: this.lowerArguments(node.field('placement')),
      args: this.lowerArguments(size ?? node.field('arguments')),
      keywordEnd: node.start + node.spelling.length,
      start: node.start,
      end: node.end,
    };
  }
}

/** What a string literal holds, with one character for each escape. Undefined for a character literal. */
function textOf(spelling: string): string | undefined {
  if (!/^\w*"/.test(spelling)) return undefined;
  const pieces = [...spelling.matchAll(/"((?:[^"\\]|\\.)*)"/gs)].map(([, piece = '']) => piece);
  return pieces.join('').replace(/\\(?:x[\da-f]+|[0-7]{1,3}|.)/gis, '\\');
}

/** EUserHL's `x OR_LEAVE` means `User::LeaveIfError(x)`. */
function leaveIfError(operand: Expression, { start, end }: SyntaxNode): Call {
  const callee = { kind: 'name', qualifier: 'User', name: 'LeaveIfError', start, end } as const;
  return { kind: 'call', callee, args: [operand], start: operand.start, end };
}
