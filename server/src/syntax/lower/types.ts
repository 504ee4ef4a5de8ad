import { DEFAULT_ARGUMENTS, plainType, typeWith, type Name, type Parameter, type Type } from '../model';
import type { SyntaxNode } from '../parse/syntax-node';
import { constantIn } from './constants';

/** The parts of a qualified name, without template arguments, and the node of the last. */
export function nameParts(node: SyntaxNode): { parts: string[]; last: SyntaxNode } {
  const name = node.field('name') ?? (node.type === 'dependent_name' ? node.children[0] : undefined);
  if (!name && node.type.endsWith('identifier') && node.children.length === 0)
    return { parts: [node.text], last: node };
  if (!name) return { parts: [node.text.replace(/\s+(\W)|(\W)\s+/g, '$1$2')], last: node };
  const inner = nameParts(name);
  if (node.type !== 'qualified_identifier') return inner;
  const scope = node.field('scope');
  return { parts: [...(scope ? nameParts(scope).parts : ['']), ...inner.parts], last: inner.last };
}

export function lowerName(node: SyntaxNode): Name {
  if (node.children.length === 0) return { kind: 'name', name: node.text, start: node.start, end: node.end };
  const { parts, last } = nameParts(node);
  return {
    kind: 'name',
    name: parts.at(-1) ?? '',
    qualifier: parts.at(-2),
    path: pathOf(parts),
    templateArguments: templateArgumentsOf(node),
    qualifierArguments: qualifierArgumentsOf(node),
    start: node.start,
    end: last.end,
  };
}

export function namedType(node: SyntaxNode): Type {
  const inner = node.field('name');
  if (node.type === 'dependent_type' && node.children[0]) return namedType(node.children[0]);
  if (node.type === 'qualified_identifier' && inner) {
    const { parts } = nameParts(node);
    return typeWith(namedType(inner), { qualifier: parts.at(-2), path: pathOf(parts) });
  }
  const isAnonymous = node.field('body') && !inner;
  const type = plainType(isAnonymous ? '' : (nameParts(node).parts.at(-1) ?? ''));
  const templateArguments = templateArgumentsOf(node);
  return templateArguments ? typeWith(type, { templateArguments }) : type;
}

function pathOf(parts: readonly string[]): string | undefined {
  return parts.length > 1 ? parts.slice(0, -1).join('::') : undefined;
}

export function qualifierArgumentsOf(node: SyntaxNode): Type[] | undefined {
  if (node.type !== 'qualified_identifier') return undefined;
  const [scope, inner] = [node.field('scope'), node.field('name')];
  return inner?.type === 'qualified_identifier' ? qualifierArgumentsOf(inner) : scope && templateArgumentsOf(scope);
}

export function templateArgumentsOf(node: SyntaxNode): Type[] | undefined {
  const inner = node.type === 'qualified_identifier' ? node.field('name') : undefined;
  if (inner) return templateArgumentsOf(inner);
  const written = node.field('arguments')?.children;
  if (written?.length === 0) return [DEFAULT_ARGUMENTS];
  // The grammar cannot tell a value from a type, so either is known by its spelling.
  return written?.map((argument) =>
    argument.type === 'type_descriptor' ? lowerTypeDescriptor(argument) : plainType(argument.written),
  );
}

/** The type that a declaration or a type descriptor names, before its declarator adds to it. */
export function baseType(declaration: SyntaxNode): Type {
  const node = declaration.field('type');
  const type = node ? namedType(node) : plainType('');
  const isConst = declaration.children.some(
    (child) => child.type === 'type_qualifier' && /^const(expr)?$/.test(child.text),
  );
  return isConst ? typeWith(type, { isConst }) : type;
}

export function lowerTypeDescriptor(node: SyntaxNode): Type {
  return applyDeclarator(baseType(node), node.field('declarator')).type;
}

export interface Declared {
  readonly type: Type;
  readonly name?: SyntaxNode;
  /** The declarator that holds the parameters, if a function is declared. */
  readonly functionDeclarator?: SyntaxNode;
}

/** Walks in through the `*`, `&`, `[]` and `()` around a name. */
export function applyDeclarator(type: Type, declarator: SyntaxNode | undefined): Declared {
  if (!declarator) return { type };
  const inner = declarator.field('declarator');
  switch (declarator.type.replace('abstract_', '')) {
    case 'pointer_declarator':
      return applyDeclarator(typeWith(type, { pointers: type.pointers + 1 }), inner);
    case 'reference_declarator':
      return applyDeclarator(typeWith(type, { isReference: true }), declarator.children[0]);
    case 'array_declarator':
      return applyDeclarator(typeWith(type, { isArray: true }), inner);
    case 'init_declarator':
      return applyDeclarator(type, inner);
    case 'parenthesized_declarator':
    case 'attributed_declarator':
      return applyDeclarator(type, declarator.children[0]);
    case 'function_declarator':
      if (inner?.type.endsWith('parenthesized_declarator')) return applyDeclarator(plainType(''), inner);
      return { type, name: inner, functionDeclarator: declarator };
    default:
      return { type, name: declarator, functionDeclarator: conversionParameters(declarator) };
  }
}

/** `operator TInt()` keeps its parameters inside its name. */
function conversionParameters(name: SyntaxNode): SyntaxNode | undefined {
  const { last } = nameParts(name);
  return last.type === 'operator_cast' ? last.descendants('abstract_function_declarator')[0] : undefined;
}

export function trailingType(declarator: SyntaxNode | undefined): Type | undefined {
  const [descriptor] = declarator?.child('trailing_return_type')?.children ?? [];
  return descriptor && descriptor.field('type')?.type !== 'decltype' ? lowerTypeDescriptor(descriptor) : undefined;
}

export function hasSpecifier(declaration: SyntaxNode, specifier: string): boolean {
  return declaration.children.some(({ type, text }) => type === 'storage_class_specifier' && text === specifier);
}

export function lowerParameters(declarator: SyntaxNode | undefined): Parameter[] {
  const parameters = (declarator?.field('parameters')?.children ?? []).map((node) => {
    const { type, name } = applyDeclarator(baseType(node), node.field('declarator'));
    const value = node.field('default_value');
    return {
      name: name && lowerName(name),
      type,
      isOptional: node.type !== 'parameter_declaration',
      defaultValue: value && constantIn(value),
    };
  });
  return parameters.some(({ type }) => type.name === 'void' && type.pointers === 0) ? [] : parameters;
}

/** Whether a function's declarator promises that nothing is thrown. Undefined if it says nothing. */
export function promisesNoThrow(declarator: SyntaxNode | undefined): boolean | undefined {
  const specifier = declarator?.child('noexcept') ?? declarator?.child('throw_specifier');
  return specifier?.children.every(({ type }) => type === 'true');
}
