// What the rules may ask of the project.
import { firstThrow } from '../flow/exceptions';
import type { Callee, FunctionId } from '../flow/names';
import { suffixOf } from '../flow/naming';
import type { LeaveSite } from '../flow/reach';
import type { Summary } from '../flow/summary';
import { RULES } from '../rules/all';
import { applyEdits, type Edit } from '../rules/fixes/edits';
import type { ChainLink, RuleContext, Trial } from '../rules/rule';
import { Layout } from '../syntax/layout';
import { qualifiedName, type FunctionModel } from '../syntax/model';
import { chainFrom, deepestStack, startsOf } from './call-graph';
import type { Analysed } from './program';
import type { Project } from './project';
import { findReferences, isNameTaken, roleInProgram } from './references';
import type { SourceFile } from './source-file';
import { definitionsIn } from './symbols';

export function contextFor(project: Project, file: SourceFile, { analysis, view }: Analysed): RuleContext {
  const { model } = analysis;
  const context: RuleContext = {
    path: file.path,
    analysis,
    names: view,
    layout: new Layout(file.text, model),
    mentions: (word) =>
      [...project.includes.visibleFrom(file.path)].some((path) => project.files.get(path)?.model.words.has(word)),
    chainBehind: (callee) => chainBehind(project, callee),
    throwChain: (callee, type) =>
      chainFrom(project, callee, (inner) =>
        inner.analysis.reach.throws
          .filter((thrown) => !thrown.stop && thrown.type === type)
          .map((thrown) => firstThrow(thrown).node),
      ),
    traitChain: (callee, trait) =>
      chainFrom(project, callee, (inner) =>
        inner.analysis.reach.traits.filter(({ traits }) => traits.includes(trait)).map(({ node }) => node),
      ),
    starts: () => startsOf(project, view),
    deepestStack: () => deepestStack(project, { analysis, view }),
    checksMain: project.settings.exceptions.main,
    isSymbian: project.isSymbian,
    role: () => roleInProgram(project, view),
    isNameTaken: (name) => isNameTaken(view, name),
    references: () => findReferences(project, view),
    tryEdits: (edits, rule) =>
      edits.length > 0 ? tryEdits(project, file, model, edits, rule) : trialOf(context, rule),
    suitsCallers: (changes) => suitsCallers(project, file, model, { ...analysis.summary, ...changes }),
  };
  return context;
}

/** The shortest way from a callee whose name does not say that it leaves, to something whose name does. */
function chainBehind(project: Project, first: Callee): ChainLink[] {
  const isPlain = (callee: Callee | undefined): boolean =>
    !callee ||
    callee.stated?.leaves !== undefined ||
    callee.definitions.length + callee.overrides.length === 0 ||
    suffixOf(callee.name) !== undefined;
  const seen = new Set<FunctionId>();
  const queue: { callee: Callee; chain: ChainLink[] }[] = isPlain(first) ? [] : [{ callee: first, chain: [] }];
  for (const { callee, chain } of queue) {
    for (const id of [...callee.definitions, ...callee.overrides].filter((candidate) => !seen.has(candidate))) {
      seen.add(id);
      const definition = project.symbols.definition(id);
      if (!definition) continue;
      const link = (leave: LeaveSite): ChainLink[] => [
        ...chain,
        { file: definition.file, caller: qualifiedName(definition.value), leave },
      ];
      const leaves = project.program.leavesOf(id);
      const last = leaves.find((leave) => isPlain(leave.callee));
      if (last) return link(last);
      for (const leave of leaves) if (leave.callee) queue.push({ callee: leave.callee, chain: link(leave) });
    }
  }
  return [];
}

/** Reads the function again with the edits made, and runs the rules on it. */
function tryEdits(
  project: Project,
  file: SourceFile,
  model: FunctionModel,
  edits: readonly Edit[],
  target: string,
): Trial | undefined {
  const shifted = edits.map((edit) => ({ ...edit, start: edit.start - model.start, end: edit.end - model.start }));
  const text = applyEdits(file.text.slice(model.start, model.end), shifted);
  const read = project.read(text, project.settings.defines);
  const [edited] = read.functions;
  if (!edited || read.lostFunctions.length > 0) return undefined;
  const { scope, role, templateParameters } = model;
  const analysed = project.program.analyseDraft(file.path, { ...edited, scope, role, templateParameters });
  return analysed && trialOf({ ...contextFor(project, file, analysed), layout: new Layout(text, edited) }, target);
}

function trialOf(context: RuleContext, target: string): Trial | undefined {
  const { analysis } = context;
  const rules = RULES.filter(
    (rule) => (rule.severity !== 'off' && (context.isSymbian || rule.isStandard)) || rule.name === target,
  );
  const faults = rules.flatMap((rule) =>
    (rule.check?.(context) ?? []).map(({ subject }) => ({ rule: rule.name, subject })),
  );
  return analysis.skipped ? undefined : { faults, analysis };
}

function suitsCallers(project: Project, home: SourceFile, model: FunctionModel, summary: Summary): boolean {
  const supposed = new Map(definitionsIn(home).flatMap(({ id, value }) => (value === model ? [[id, summary]] : [])));
  const faultsIn = (file: SourceFile, analysed: Analysed | undefined): number =>
    (analysed && trialOf(contextFor(project, file, analysed), ''))?.faults.length ?? 0;
  return [...project.files.values()]
    .filter((file) => file.model.words.has(model.name))
    .every((file) =>
      definitionsIn(file)
        .filter(({ value }) => value !== model && file.text.slice(value.start, value.end).includes(model.name))
        .every(
          (caller) =>
            faultsIn(file, project.program.analyseDraft(file.path, caller.value, supposed)) <=
            faultsIn(file, project.program.analysisOf(caller)),
        ),
    );
}
