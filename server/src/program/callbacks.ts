// Who calls the functions and lambdas that are handed to other code.
import type { BorderKind } from '../domain/outcomes';
import type { Node, Operand, Place } from '../flow/graph/graph';
import { stopOf } from '../flow/graph/handlers';
import { passes } from '../flow/outcomes/filters';
import { ownFieldsOf } from '../flow/outcomes/kept';
import type { Kept } from '../flow/outcomes/outcome-log';
import { looksLike } from '../platform/guesses';
import { takesCallbacksInC } from '../platform/threads';
import type { Definition } from '../semantics/definition';
import type { Callee } from '../semantics/names';
import { methodsKey, type Entry } from '../semantics/symbols';
import type { View } from '../semantics/view';
import { marksAt } from '../syntax/declaration-marks';
import type { Signature, Type } from '../syntax/model';
import type { Subject } from './ascent';
import { calleeAt, functionsMentioning, linkTo, startsOf, type Link } from './call-graph';
import { tablesHolding } from './callers';
import type { Project } from './project';

const CALLED = /\w+(?=\s*\()/g;

/** A method that calls what its object has kept, where no exception may get out. */
export interface Runner {
  readonly method: Definition;
  readonly border: BorderKind;
}

export function runnerOf(project: Project, view: View, { className, fields }: Kept, type: string): Runner | undefined {
  const methods = view
    .lineage(className)
    .names.flatMap((name) => view.ofClass(name, view.all('method', methodsKey(name))));
  const isKept = (called: readonly string[]): boolean => fields.every((field, depth) => field === called[depth]);
  for (const method of methods) {
    for (const outcome of project.program.summaryOf(method.id)?.behaviour?.outcomes ?? []) {
      if (outcome.kind !== 'invocation' || !isKept(ownFieldsOf(outcome.target))) continue;
      if (!passes(outcome.filters, type, view)) continue;
      const border = outcome.border ?? entryAbove(project, method, methods, type);
      if (border) return { method, border };
    }
  }
  return undefined;
}

/** Whether the method is an entry, or is called with no handler by a method that is one, as `pthread_create` needs. */
function entryAbove(
  project: Project,
  method: Definition,
  methods: readonly Definition[],
  type: string,
): BorderKind | undefined {
  const mayCall = ({ id }: Definition): boolean => project.program.calleesOf(id).includes(method.id);
  for (const entry of [method, ...methods.filter(mayCall)]) {
    const analysed = project.program.analysisOf(entry);
    const [first] = analysed ? startsOf(project, analysed.view) : [];
    if (!analysed || !first) continue;
    const isOpenCall = (node: Node): boolean =>
      calleeAt(node)?.definitions.includes(method.id) === true && !stopOf(node.barrier, type, analysed.view);
    if (entry === method || analysed.analysis.graph.nodes.some(isOpenCall)) return first.start.what;
  }
  return undefined;
}

function hasCLinkage({ files }: Project, { file, value: { nameSpan } }: Entry<Signature>): boolean {
  const text = files.get(file)?.text ?? '';
  return (
    text.includes('"C"') &&
    marksAt(text, new Set([nameSpan.start]))
      .get(nameSpan.start)
      ?.includes('c-linkage') === true
  );
}

/** Whether a function with no body in the project is known to be written in C. */
export function isWrittenInC(project: Project, view: View, callee: Callee): boolean {
  if (
    callee.definitions.length > 0 ||
    callee.lineage.some((name) => name !== 'std' && !callee.isOwnMethod && view.isClass(name))
  )
    return false;
  const prototypes = view.included(view.all('prototype', callee.name));
  return prototypes.length > 0 ? prototypes.some((each) => hasCLinkage(project, each)) : takesCallbacksInC(callee.name);
}

/** Whether the function is declared `extern "C"` in a header, as the interface that a library offers to code in C is. */
export function isOfferedToC(project: Project, { definition, view }: Subject): boolean {
  const { name, role, scope, isInternal, parameters, returns } = definition.value;
  // Only C++ can call it then, and the linkage serves to fix its name for a plug-in.
  if ([returns, ...parameters.map(({ type }) => type)].some((type) => type && isOfCpp(type))) return false;
  if (role !== 'function' || isInternal || view.isClass(scope.at(-1) ?? '')) return false;
  return [definition, ...view.included(view.all('prototype', name))].some((each) => hasCLinkage(project, each));
}

function isOfCpp({ name, isReference, qualifier, templateArguments }: Type): boolean {
  // `std::size_t` and its kin are C's own types.
  return isReference || templateArguments.length > 0 || (qualifier === 'std' && !name.endsWith('_t'));
}

/** Whether a callable is only what C hands on to another argument, a trampoline. C cannot call a lambda's address. */
export function isUserData(argument: Operand, all: readonly Operand[]): boolean {
  if (argument.callable?.kind === 'lambda' && argument.form === 'address') return true;
  return (
    argument.type?.name === 'void' &&
    all.some((other) => other !== argument && other.callable && other.type?.name !== 'void')
  );
}

/** The calls that hand the function to code in C, and the structs of such code that it is put in. */
export function registrationsOf(project: Project, { definition, view }: Subject): Link[] {
  const { name, role, parameters, isVirtual } = definition.value;
  if (role !== 'function' || isVirtual || parameters.some(({ type }) => type.isReference)) return [];
  const isStructOfC = (type: Type | undefined): type is Type =>
    type !== undefined && takesCallbacksInC(type.name) && !view.isClass(type.name);
  const asValue = new RegExp(`\\b${name}\\s*[,);]`);
  // The text rules most functions out, so that they need not be analysed.
  const mayBeC = ({ text }: Definition): boolean =>
    text.split(/\W+/).some(takesCallbacksInC) ||
    (text.match(CALLED) ?? []).some(
      (called) => view.all('prototype', called).length > 0 && view.all('definition', called).length === 0,
    );
  const inFunctions = functionsMentioning(project, name).flatMap((user) => {
    const analysed = asValue.test(user.text) && mayBeC(user) ? project.program.analysisOf(user) : undefined;
    if (!analysed) return [];
    const holders = new Set<Place | undefined>();
    return analysed.analysis.graph.nodes.flatMap((node) => {
      const { operation, site } = node;
      if (operation.kind === 'refer' && operation.call.callee.definitions.includes(definition.id))
        holders.add(operation.place);
      if (operation.kind === 'assign' && holders.has(operation.value.place)) {
        const struct = operation.target.whole?.object.type;
        return isStructOfC(struct) ? linkTo(analysed, { site: { ...site, label: struct.name } }) : [];
      }
      if (
        operation.kind !== 'call' ||
        !operation.args.some((each) => holders.has(each.place) && !isUserData(each, operation.args))
      )
        return [];
      // A macro such as `G_CALLBACK` only casts it.
      if (operation.result && operation.args.length === 1 && looksLike.macro(operation.callee.name))
        holders.add(operation.result);
      return isWrittenInC(project, analysed.view, operation.callee) ? linkTo(analysed, node) : [];
    });
  });
  const inTables = tablesHolding(project, name).flatMap(({ file, table: { name: span, type } }) =>
    isStructOfC(type) && (file === definition.file || !definition.value.isInternal)
      ? {
          file,
          caller: span.name,
          site: { span, label: type.name, builds: [], guards: [], isInMacro: false, ignoresThrows: false },
        }
      : [],
  );
  return [...inFunctions, ...inTables];
}
