import { isDeepStrictEqual } from 'node:util';
import { groupsOf } from '../../../../common/groups';
import {
  spanOf,
  type Block,
  type BuildCondition,
  type Expression,
  type Handler,
  type Loop,
  type Statement,
  type Variable,
} from '../model';
import type { SyntaxNode } from '../parse/syntax-node';
import { ExpressionLowerer } from './expressions';
import { applyDeclarator, baseType, hasSpecifier, lowerName, lowerParameters, lowerTypeDescriptor } from './types';

export const expressions = new ExpressionLowerer(lowerBlock, lowerBody);

export function lowerBlock(node: SyntaxNode): Block {
  return { kind: 'block', body: lowerSequence(node.children, node.builds), start: node.start, end: node.end };
}

/** Lowers statements, gathering those under one `#if` branch. Labels become statements of their own. */
function lowerSequence(nodes: readonly SyntaxNode[], outerBuilds: readonly BuildCondition[]): Statement[] {
  const statements: Statement[] = [];
  const flat = nodes.some(isLabel) ? nodes.flatMap(flattenLabels) : nodes;
  for (let first = 0, next = 1; first < flat.length; first = next++) {
    const builds = flat[first]?.builds ?? outerBuilds;
    while (flat[next]?.builds === builds) next++;
    const body = flat
      .slice(first, next)
      .map(lowerWithPragma)
      .filter((statement) => statement !== undefined);
    const added = builds.filter((condition) => !outerBuilds.includes(condition));
    const [head] = body;
    if (added.length === 0 || !head) for (const statement of body) statements.push(statement);
    else
      statements.push({ kind: 'guarded', builds: added, body, start: head.start, end: body.at(-1)?.end ?? head.end });
  }
  return statements;
}

function lowerWithPragma(node: SyntaxNode): Statement | undefined {
  const statement = lowerOwnPart(node);
  const isParallel = node.firstToken?.beginsParallel;
  return statement && isParallel ? { kind: 'block', body: [statement], isParallel, ...spanOf(node) } : statement;
}

function isLabel({ type }: SyntaxNode): boolean {
  return type === 'case_statement' || type === 'labeled_statement';
}

function flattenLabels(node: SyntaxNode): SyntaxNode[] {
  if (!isLabel(node)) return [node];
  return [node, ...node.children.filter(({ role }) => role === null).flatMap(flattenLabels)];
}

/** The statement that `if`, `else` or a loop governs. */
function lowerBranch(node: SyntaxNode | undefined, parent: SyntaxNode): Statement {
  const body = node ? lowerSequence([node], node.builds) : [];
  return body.length === 1 && body[0] ? body[0] : { kind: 'block', body, ...spanOf(node ?? parent) };
}

/** Whether an error lies in the statement itself, rather than in a statement that it governs. */
function isUnreadable(node: SyntaxNode): boolean {
  if (!node.hasError || node.type === 'compound_statement' || node.type === 'case_statement') return false;
  return (
    node.isError ||
    node.children.some((child) => child.hasError && !/_statement$|^(else|catch)_clause$/.test(child.type))
  );
}

function lowerOwnPart(node: SyntaxNode): Statement | undefined {
  const { start, end } = node;
  if (isUnreadable(node)) return { kind: 'unparsed', start, end };
  const [first] = node.children;
  const optional = (child: SyntaxNode | undefined): Expression | undefined => child && expressions.lower(child);

  switch (node.type) {
    case 'compound_statement':
      return lowerBlock(node);
    case 'expression_statement':
      return first && { kind: 'expression', expression: expressions.lower(first), start, end };
    case 'co_yield_statement':
      return { kind: 'expression', expression: expressions.lower(node), start, end };
    case 'declaration':
      return { kind: 'declaration', variables: lowerVariables(node), start, end };
    case 'if_statement':
      return withCondition(node, (test) => {
        const otherwise = node.field('alternative');
        const no = otherwise && lowerBranch(otherwise.children[0], otherwise);
        const isConstexpr = node.punctuationBefore(first) === 'ifconstexpr';
        return { kind: 'if', test, yes: lowerBranch(node.field('consequence'), node), no, isConstexpr, start, end };
      });
    case 'switch_statement':
      return withCondition(node, (value) => ({
        kind: 'switch',
        value,
        body: lowerBranch(node.field('body'), node),
        start,
        end,
      }));
    case 'while_statement':
    case 'do_statement':
    case 'for_statement':
    case 'for_range_loop':
      return lowerLoop(node);
    case 'case_statement':
      return {
        kind: 'case',
        value: lowerCaseValue(node.field('value')),
        start,
        end: node.field('value')?.end ?? start,
      };
    case 'labeled_statement':
      return { kind: 'label', label: first?.text ?? '', start, end: first?.end ?? start };
    case 'goto_statement':
      return { kind: 'goto', label: first?.text ?? '', start, end };
    case 'break_statement':
      return { kind: 'break', start, end };
    case 'continue_statement':
      return { kind: 'continue', start, end };
    case 'return_statement':
    case 'co_return_statement':
      return { kind: 'return', value: optional(first), start, end };
    case 'throw_statement':
      return { kind: 'expression', expression: { kind: 'throw', operand: optional(first), start, end }, start, end };
    case 'try_statement': {
      const handlers = node.children.filter(({ type }) => type === 'catch_clause').map(lowerHandler);
      return { kind: 'try', body: lowerBlock(node.field('body') ?? node), handlers, start, end };
    }
    case 'attributed_statement':
      return lowerBranch(node.children.at(-1), node);
    case 'function_definition':
      // C++ has no nested functions: the braces are out of step.
      return { kind: 'unparsed', start, end };
    default:
      // Local types, `using` and the like do nothing at run time.
      return undefined;
  }
}

/** The parser is shown a sum in place of a range such as `1 ... 5`. */
function lowerCaseValue(node: SyntaxNode | undefined): Expression | undefined {
  const value = node && expressions.lower(node);
  return value?.kind === 'binary' && node?.written.includes('...') ? { ...value, operator: '...' } : value;
}

/** A function's body, which may be a function try block. */
export function lowerBody(node: SyntaxNode): Block {
  const statement = lowerBranch(node, node);
  const block: Block = statement.kind === 'block' ? statement : { kind: 'block', body: [statement], ...spanOf(node) };
  const isCoroutine = node.text.includes('co_') && suspends(node);
  const whole: Block = isCoroutine ? { ...block, body: [{ ...block, isCoroutine }] } : block;
  return /\b(using|typedef)\b/.test(node.text) ? { ...whole, aliases: aliasesIn(node) } : whole;
}

/** A name is left without a meaning if two blocks give it different ones, or if it means something else before. */
function aliasesIn(body: SyntaxNode): Block['aliases'] {
  const declared = [
    ...body.descendants('alias_declaration').flatMap((node) => {
      const meant = node.field('type');
      return meant ? { name: node.field('name'), type: lowerTypeDescriptor(meant) } : [];
    }),
    ...body.descendants('type_definition').map((node) => applyDeclarator(baseType(node), node.field('declarator'))),
  ];
  const typeNames = body.descendants('type_identifier');
  const isUsedBefore = ({ text, start }: SyntaxNode): boolean =>
    typeNames.some((use) => use.start < start && use.text === text);
  return Object.fromEntries(
    groupsOf(declared, ({ name }) => name?.text).flatMap(([{ name, type }, ...others]) =>
      name && !isUsedBefore(name) && others.every((other) => isDeepStrictEqual(other.type, type))
        ? [[name.text, type]]
        : [],
    ),
  );
}

function suspends({ type, children }: SyntaxNode): boolean {
  return type.startsWith('co_') || (type !== 'lambda_expression' && children.some(suspends));
}

function lowerHandler(node: SyntaxNode): Handler {
  const [parameter] = lowerParameters(node);
  const head = { start: node.start, end: (node.field('parameters') ?? node).end };
  return {
    head,
    type: parameter?.type,
    name: parameter?.name,
    body: lowerBlock(node.field('body') ?? node),
    ...spanOf(node),
  };
}

function lowerVariables(declaration: SyntaxNode): Variable[] {
  const base = baseType(declaration);
  const isStatic = ['static', 'extern', 'thread_local'].some((specifier) => hasSpecifier(declaration, specifier));
  return declaration.fields('declarator').flatMap((declarator) => {
    const { type, name, functionDeclarator } = applyDeclarator(base, declarator);
    if (!name || functionDeclarator) return [];
    const value = declarator.field('value') ?? declaration.field('value');
    const isList = value?.type === 'argument_list' || value?.type === 'initializer_list';
    const args = isList ? expressions.lowerArguments(value) : value ? [expressions.lower(value)] : [];
    return {
      name: lowerName(name),
      type,
      args,
      bindings: name.type === 'structured_binding_declarator' ? name.children.map(lowerName) : undefined,
      isBraced: value?.spelling.startsWith('{') === true,
      isAssigned: value !== undefined && !isList,
      lengths: type.isArray ? lengthsOf(declarator) : [],
      isStatic,
      hasCleanup:
        (type.pointers > 0 || type.name === 'int') &&
        declaration.hiddenTokens(value).some((token) => /^_*cleanup_*$/.test(token)),
    };
  });
}

export function lengthsOf(declarator: SyntaxNode | undefined): Expression[] {
  if (!declarator) return [];
  const size = declarator.field('size');
  return [...lengthsOf(declarator.field('declarator')), ...(size ? [expressions.lower(size)] : [])];
}

/** Splits `if (CFoo* p = Find())` and `if (setup; test)` into what is declared and what is tested. */
function lowerCondition(clause: SyntaxNode): { setup: Statement[]; test: Expression } {
  const value = clause.field('value') ?? clause;
  const setup = lowerSequence(clause.field('initializer')?.children ?? [], clause.builds);
  const [variable] = value.type === 'declaration' ? lowerVariables(value) : [];
  if (!variable?.args[0]) return { setup, test: expressions.lower(value) };
  return {
    setup: [...setup, { kind: 'declaration', variables: [{ ...variable, args: [] }], ...spanOf(value) }],
    test: { kind: 'assign', operator: '=', target: variable.name, value: variable.args[0], ...spanOf(value) },
  };
}

function withCondition(node: SyntaxNode, build: (test: Expression) => Statement): Statement {
  const { setup, test } = lowerCondition(node.field('condition') ?? node);
  return setup.length > 0 ? { kind: 'block', body: [...setup, build(test)], ...spanOf(node) } : build(test);
}

function lowerLoop(node: SyntaxNode): Statement {
  const body = lowerBranch(node.field('body'), node);
  const loop = (parts: Pick<Loop, 'setup' | 'test' | 'step' | 'element'>): Loop => ({
    kind: 'loop',
    body,
    testsFirst: node.type !== 'do_statement',
    start: node.start,
    end: node.end,
    ...parts,
  });
  const [setup, test, step] = ['initializer', 'condition', 'update'].map((role) => node.field(role));
  switch (node.type) {
    case 'while_statement':
      return withCondition(node, (condition) => loop({ test: condition }));
    case 'for_range_loop': {
      const range = node.field('right') ?? node;
      const element: Expression = {
        kind: 'unary',
        operator: 'each',
        operand: expressions.lower(range),
        ...spanOf(range),
      };
      const variables = lowerVariables(node).map((variable) => ({ ...variable, args: [element] }));
      const hasMore: Expression = { kind: 'literal', ...spanOf(range) };
      return loop({
        setup: { kind: 'declaration', variables, ...spanOf(range) },
        test: hasMore,
        element: variables[0]?.name,
      });
    }
    default:
      return loop({
        setup:
          setup &&
          (setup.type === 'declaration'
            ? lowerOwnPart(setup)
            : { kind: 'expression', expression: expressions.lower(setup), ...spanOf(setup) }),
        test: test && expressions.lower(test),
        step: step && expressions.lower(step),
      });
  }
}
