// Finds the calls of a function, and the places that may call it in a way that cannot be followed.
import type { Node, Operand } from '../flow/graph/graph';
import { Memo } from '../incremental/kinds';
import { templateOf, type Definition } from '../semantics/definition';
import type { FunctionId } from '../semantics/names';
import { ownerOf, type Field, type Span } from '../syntax/model';
import { functionsMentioning, targetsOf } from './call-graph';
import { constructionsOf } from './constructions';
import type { Analysed } from './program';
import type { Project } from './project';

const DEFINE = /^[ \t]*#[ \t]*define[ \t]+(\w+)((?:\\\r?\n|.)*)/gm;

/** Hundreds of functions mention a name such as `NewL`. This tells those that mean another, with no need to analyse them. */
const USES = new Memo<ReadonlySet<string> | undefined>('uses');

export interface Caller {
  readonly definition: Definition;
  /** Absent if the function is too large to be analysed. */
  readonly analysed?: Analysed;
  readonly calls: readonly Node[];
  /** Where it takes the function's address, calls a namesake on an object of unknown type, or could not be read. */
  readonly unclear: readonly Span[];
  /** One of those is a call, which may well be of the function. */
  readonly hasUnclearCall: boolean;
}

export function callersOf(project: Project, callee: Definition, { view }: Analysed): Caller[] {
  const { name } = callee.value;
  const owner = ownerOf(callee.value);
  const bases = view.lineage(owner).names.slice(1);

  const isCallee = (id: FunctionId): boolean => templateOf(id) === templateOf(callee.id);
  const isCall = ({ operation }: Node): boolean => {
    if (operation.kind !== 'call') return false;
    const { callee: called, receiver, args } = operation;
    // An interface whose header is not in the project has no overrides that a call could be resolved to.
    return targetsOf(called).length > 0
      ? targetsOf(called).some(isCallee)
      : called.name === name &&
          receiver !== undefined &&
          bases.includes(called.lineage[0] ?? '') &&
          args.length <= callee.value.parameters.length;
  };
  const isAddress = ({ callable }: Operand): boolean =>
    callable?.kind === 'name' && callable.name === name && [owner, ...bases].includes(callable.qualifier ?? owner);
  const isUnclearCall = ({ operation }: Node): boolean =>
    operation.kind === 'call' &&
    operation.callee.name === name &&
    operation.callee.lineage.every((each) => each === 'auto') &&
    operation.receiver !== undefined &&
    owner !== '' &&
    operation.args.length <= callee.value.parameters.length;
  const isUnclear = (node: Node): boolean => {
    const { operation } = node;
    if (operation.kind === 'refer') return operation.call.callee.definitions.some(isCallee);
    if (operation.kind === 'assign') return isAddress(operation.value);
    return isUnclearCall(node) || (operation.kind === 'call' && operation.args.some(isAddress));
  };

  const keys = [templateOf(callee.id), `&${name}`, ...['', 'auto', ...bases].map((base) => `${base}::${name}`)];
  const mayUse = (definition: Definition): boolean => {
    const uses = project.database.memo(USES, definition.id).get(() => usesIn(project, definition));
    return !uses || keys.some((key) => uses.has(key));
  };
  const { types, constructors } = constructionsOf(project, callee);
  const words = withMacrosNaming(project, [name, ...types]);
  const mentioning = [...words].flatMap((word) => functionsMentioning(project, word));
  // A mention may be only a part of a longer word.
  const namesIt = (definition: Definition): boolean =>
    constructors.includes(definition) || definition.text.split(/\W+/).some((word) => words.has(word));
  return [...new Set([...mentioning, ...constructors])].filter(mayUse).flatMap((definition): Caller | [] => {
    const analysed = project.program.analysisOf(definition);
    const nodes = analysed?.analysis.graph.nodes ?? [];
    const direct = nodes.filter(isCall);
    const handedOn = analysed?.analysis.reach.throws.filter(({ thrower }) => thrower?.definitions.some(isCallee));
    const calls = [...new Set([...direct, ...(handedOn ?? []).map(({ node }) => node)])];
    // `std::for_each` and `std::thread` are given an address too, but what they do with it is known.
    const followed = [...direct, ...nodes.filter(({ operation }) => operation.kind === 'start')];
    const isUnread = (!analysed || analysed.analysis.model.parseError) && definition !== callee && calls.length === 0;
    const unclear =
      isUnread && namesIt(definition)
        ? [definition.value.nameSpan]
        : nodes
            .filter((node) => isUnclear(node) && !followed.some(({ site }) => site.statement === node.site.statement))
            .map(({ site }) => site.statement ?? site.span);
    if (calls.length + unclear.length === 0) return [];
    return { definition, analysed, calls, unclear: [...new Set(unclear)], hasUnclearCall: nodes.some(isUnclearCall) };
  });
}

/**
 * The functions that a body calls or refers to, each method that it calls with no known target as `Class::Name`, and each
 * name that it hands on as `&Name`. Undefined if the body cannot be read whole.
 */
function usesIn({ program }: Project, definition: Definition): Set<string> | undefined {
  const graph = program.graphOf(definition);
  if (!graph || definition.readModel().parseError) return undefined;
  const addressIn = ({ callable }: Operand): string[] => (callable?.kind === 'name' ? [`&${callable.name}`] : []);
  const usesAt = ({ operation }: Node): string[] => {
    if (operation.kind === 'assign') return addressIn(operation.value);
    if (operation.kind !== 'call' && operation.kind !== 'refer') return [];
    const { callee, args } = operation.kind === 'refer' ? operation.call : operation;
    const targets = targetsOf(callee).map(templateOf);
    return [
      ...(targets.length > 0 ? targets : [`${callee.lineage[0] ?? ''}::${callee.name}`]),
      ...args.flatMap(addressIn),
    ];
  };
  return new Set(graph.nodes.flatMap(usesAt));
}

/** The globals whose initializers name a function, so that it may be called through them. */
export function tablesHolding({ files }: Project, name: string): { file: string; table: Field }[] {
  const isIt = (spelling: string): boolean => spelling === name || spelling.endsWith(`::${name}`);
  return files
    .mentioning(name)
    .flatMap(({ path, model }) =>
      model.globals.flatMap((table) => (table.mentions?.some(isIt) ? { file: path, table } : [])),
    );
}

/** Some names, and the macros through which code can use one without spelling it. */
function withMacrosNaming({ files }: Project, given: readonly string[]): Set<string> {
  const names = new Set(given);
  for (const word of names)
    for (const { text } of files.mentioning(word))
      for (const [, macro = '', body = ''] of text.matchAll(DEFINE))
        if (body.includes(word) && body.split(/\W+/).includes(word)) names.add(macro);
  return names;
}
