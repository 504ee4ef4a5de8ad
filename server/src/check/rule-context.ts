// What the rules may ask of the project.
import { remember } from '../../../common/remember';
import { countWhile } from '../../../common/search';
import type { RuleContext, Trial } from '../diagnostics/context';
import type { Summary } from '../domain/summary';
import {
  analysisById,
  deepestStack,
  functionsMentioning,
  leaveChain,
  startsOf,
  traitChain,
} from '../program/call-graph';
import { chainOutsideHandlers, isGivenUp, isRuledOutByCallers, type Subject } from '../program/ascent';
import { isOfferedToC, isWrittenInC, registrationsOf, runnerOf } from '../program/callbacks';
import { isOfTriedCode } from '../program/clients';
import { endsProgram } from '../program/endings';
import { runsUnprepared } from '../program/entries';
import { throwsForGivenFields } from '../program/given-fields';
import { instancesOf } from '../program/instances';
import { ClassCode } from '../program/members/class-code';
import type { Analysed } from '../program/program';
import type { Project } from '../program/project';
import { throwChain } from '../program/throw-chain';
import { findReferences, isNameTaken, roleInProgram } from '../references/references';
import { RULES } from '../rules/all';
import type { Definition } from '../semantics/definition';
import { parameterKey } from '../semantics/overloads';
import type { SourceFile } from '../semantics/source-file';
import { applyEdits, type Edit } from '../syntax/edits';
import { Layout } from '../syntax/layout';
import { qualifiedName, type FunctionModel } from '../syntax/model';
import { macrosOf } from '../syntax/read/read-source';

export function contextFor(project: Project, file: SourceFile, { analysis, view }: Analysed): RuleContext {
  const { model } = analysis;
  const { neighbours } = project;
  const untouched = new Map<string, Trial | undefined>();
  const ask = <Answer>(question: (subject: Subject) => Answer): Answer | undefined => {
    const definition = namesakeOf(file, model);
    return definition && question({ definition, analysis, view });
  };
  const context: RuleContext = {
    path: file.path,
    analysis,
    names: view,
    layout: new Layout(file.text, model),
    classCode: new ClassCode(project, { analysis, view }),
    layoutOf: (path, near) => new Layout(project.files.get(path)?.text ?? '', near),
    mentions: (word) => project.files.mentioning(word, project.includes.visibleFrom(file.path)).length > 0,
    leaveChain: (callee) => leaveChain(project, callee),
    throwChain: (thrown) => throwChain(project, thrown),
    traitChain: (callee, trait) => traitChain(project, callee, trait),
    // That a test runs a function on a thread does not make it the entry of one.
    starts: () =>
      startsOf(project, view).filter((start) => neighbours.isTrial(file.path) || !neighbours.isTrial(start.file)),
    *instances() {
      const own = view.caller.instance ? undefined : definitionOf(file, model);
      for (const id of own?.value.start === model.start ? instancesOf(project, own) : []) {
        const instance = analysisById(project, id);
        if (instance) yield contextFor(project, file, instance);
      }
    },
    registrations: () => ask((subject) => registrationsOf(project, subject)) ?? [],
    isOfferedToC: () => ask((subject) => isOfferedToC(project, subject)) ?? false,
    isWrittenInC: (callee) => isWrittenInC(project, view, callee),
    runnerOf: (kept, type) => runnerOf(project, view, kept, type),
    isRuledOutByCallers: (throws) =>
      ask((subject) => isRuledOutByCallers(project, subject, throws.flatMap(analysis.reach.conditionsOf))) ?? false,
    throwsForGivenFields: () => throwsForGivenFields(project, { analysis, view }),
    endsProgram: (thrown) => ask((subject) => endsProgram(project, subject, thrown)) ?? false,
    isOfTriedCode: (thrown) => isOfTriedCode(project, file.path, thrown),
    isGivenUp: (parameter) => ask((subject) => isGivenUp(project, subject, parameter)) ?? false,
    chainOutsideHandlers: (conditions) => ask((subject) => chainOutsideHandlers(project, subject, conditions)),
    deepestStack: () => deepestStack(project, { analysis, view }),
    summaryOf: (id) => project.program.summaryOf(id),
    analysisOf: (id) => analysisById(project, id)?.analysis,
    runsWithoutCleanupStack: () => runsUnprepared(project, definitionOf(file, model)?.id ?? ''),
    checksMain: project.settings.exceptions.main,
    isSymbian: project.isSymbian,
    role: () => roleInProgram(project, view),
    isNameTaken: (name) => isNameTaken(view, name),
    references: () => findReferences(project, view),
    tryEdits: (edits, rule) =>
      edits.length > 0
        ? tryEdits(project, file, model, edits, rule)
        : remember(untouched, rule, () => trialOf(context, rule)),
    suitsCallers: (changes) => suitsCallers(project, file, model, { ...analysis.summary, ...changes }),
  };
  return context;
}

function definitionOf({ definitions }: SourceFile, model: FunctionModel): Definition | undefined {
  const first = countWhile(definitions.length, (index) => (definitions[index]?.value.start ?? 0) < model.start);
  // All the functions that one macro defines start at its use.
  for (let index = first; definitions[index]?.value.start === model.start; index++)
    if (definitions[index]?.value.nameSpan === model.nameSpan) return definitions[index];
  return definitions[first];
}

/** The function that a model is of. A model with a fix applied has other positions, so they decide only last. */
function namesakeOf({ definitions }: SourceFile, model: FunctionModel): Definition | undefined {
  const namesakes = definitions.filter(
    ({ value }) =>
      value.name === model.name &&
      qualifiedName(value) === qualifiedName(model) &&
      parameterKey(value) === parameterKey(model),
  );
  return namesakes.find(({ value }) => value.start === model.start) ?? namesakes[0];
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
  const { reader } = project;
  const {
    functions: [outline],
    lostFunctions,
  } = reader.readFile(text, macrosOf(model));
  if (!outline || lostFunctions.length > 0) return undefined;
  const edited = reader.readFunction(outline, text);
  const { scope, role, templateParameters, classHead } = model;
  const analysed = project.program.analyseTrial(file.path, { ...edited, scope, role, templateParameters, classHead });
  return analysed && trialOf({ ...contextFor(project, file, analysed), layout: new Layout(text, edited) }, target);
}

function trialOf(context: RuleContext, target: string): Trial | undefined {
  const { analysis } = context;
  const rules = RULES.filter(
    (rule) => (rule.severity !== 'off' && (context.isSymbian || rule.isStandard)) || rule.name === target,
  );
  const diagnostics = rules.flatMap((rule) =>
    (rule.check?.(context) ?? []).map(({ subject }) => ({ rule: rule.name, subject })),
  );
  return analysis.skipped ? undefined : { diagnostics, analysis };
}

function suitsCallers(project: Project, home: SourceFile, model: FunctionModel, summary: Summary): boolean {
  const own = definitionOf(home, model);
  const supposed = new Map(own && [[own.id, summary]]);
  const diagnosticsIn = (path: string, analysed: Analysed | undefined): number => {
    const file = project.files.get(path);
    return (file && analysed && trialOf(contextFor(project, file, analysed), ''))?.diagnostics.length ?? 0;
  };
  return functionsMentioning(project, model.name)
    .filter((caller) => caller !== own)
    .every(
      (caller) =>
        diagnosticsIn(caller.file, project.program.analyseTrial(caller.file, caller.readModel(), supposed)) <=
        diagnosticsIn(caller.file, project.program.analysisOf(caller)),
    );
}
