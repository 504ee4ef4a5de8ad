import { groupsOf } from '../../../../common/groups';
import type { RuleContext } from '../../diagnostics/context';
import type { Diagnostic } from '../../diagnostics/diagnostic';
import { buildsOf, hazards } from '../../diagnostics/hazards';
import { at, branchesTaken, pushedHere } from '../../diagnostics/paths';
import type { Rule } from '../../diagnostics/rule';
import { capitalized, describeItem, listed } from '../../diagnostics/wording';
import { isPointer } from '../../domain/types';
import { popBeforeExits } from '../../fixes/cleanup-stack/missing-pop';
import { StatementEditor } from '../../fixes/editing/statement-editor';
import { isWholeStatement } from '../../fixes/editing/tree';
import { firstThatWorks } from '../../fixes/editing/trial';
import { renameFix } from '../../fixes/rename';
import type { Exit, Pushed } from '../../flow/interpret/observations';
import { effectOfSuffix } from '../../flow/summaries/summarize';
import { looksLike } from '../../platform/guesses';
import { suffixOf } from '../../platform/suffixes';
import { ownerOf } from '../../syntax/model';

const NAME = 'unbalanced-cleanup';

export const unbalancedCleanup: Rule = {
  name: NAME,
  severity: 'warning',
  summary: 'A path leaves the cleanup stack deeper or shallower than it should.',
  reason: `A function must return with the stack as it found it, plus one item for each C in its suffix. A TRAP must end with it as it began. One item too many ends in panic E32USER-CBase 71 at the next TRAP, or makes the caller pop the wrong thing. One pop too many takes the caller's item, or meets the TRAP's mark: panic E32USER-CBase 63.

Functions with \`Push\` or \`Pop\` in their names may change the depth, and so may the constructor and the destructor of a guard. An LC function may return null or false with nothing pushed, and may push one item for each of several results.

The fixes add the missing pop, or the C to the name.`,
  example: {
    before: `TBool CStore::HasL(TInt aId)
    {
    CItem* item = ReadLC(aId);
    if (item->IsEmpty())
        {
        return EFalse;
        }
    CleanupStack::PopAndDestroy(item);
    return ETrue;
    }`,
    after: `TBool CStore::HasL(TInt aId)
    {
    CItem* item = ReadLC(aId);
    if (item->IsEmpty())
        {
        CleanupStack::PopAndDestroy(item);
        return EFalse;
        }
    CleanupStack::PopAndDestroy(item);
    return ETrue;
    }`,
  },
  codeScanner: ['trapcleanup', 84, 'cleanup', 12],

  check(context) {
    return [...checkExits(context), ...checkTraps(context)];
  },
};

type FollowedExit = Exit & { readonly items: readonly Pushed[] };

const depthOf = ({ items, excessPops }: FollowedExit): number => items.length - excessPops.length;

function checkExits(context: RuleContext): Diagnostic[] {
  const { model, exits: all } = context.analysis;
  const exits = all.filter((exit): exit is FollowedExit => exit.items !== undefined);
  const suffix = model.role === 'function' ? suffixOf(model.name) : undefined;
  // `ComputeULC` ends in an acronym if it cannot leave.
  const promised = suffix?.isDoubtful && context.analysis.summary.leaves === 'never' ? 0 : (suffix?.pushes ?? 0);
  const isConsistent = new Set(exits.map(depthOf)).size === 1;
  const isGuard = model.role === 'constructor' || model.role === 'destructor';
  if (
    looksLike.usingCleanupStack(model.name) ||
    model.role === 'macro' ||
    (isGuard && isConsistent && context.analysis.handovers.size === 0) ||
    (isGuard && context.names.popsInDestructor(ownerOf(model)))
  )
    return [];

  if (isConsistent && exits.every((exit) => leavesMoreOnPurpose(exit, promised))) return [];

  const wrong = exits.filter(
    (exit) =>
      depthOf(exit) !== promised &&
      !(suffix?.letters === 'LD' && depthOf(exit) < 0) &&
      !isCallersChoice(exit, promised),
  );
  // A function that always pops its caller's item and pushes another does so on purpose. One that does it only on some
  // paths is reported.
  const exchanging = exits.some(({ excessPops }) => excessPops.length === 0)
    ? exits.filter((exit) => promised >= 0 && depthOf(exit) === promised)
    : [];
  const tooDeep = groupsOf(
    wrong.filter((exit) => depthOf(exit) > promised && exit.items.length > 0),
    (exit) => (isConsistent ? 0 : exit.site.span.start),
  );
  const overPopped = groupsOf(
    [...wrong.filter((exit) => depthOf(exit) < promised), ...exchanging].filter(
      ({ excessPops }) => excessPops.length > 0,
    ),
    ({ excessPops }) => excessPops[0]?.span.start,
  );
  const tooShallow = groupsOf(
    wrong.filter((exit) => depthOf(exit) < promised && exit.excessPops.length === 0 && !isAnnounced(context, exit)),
    ({ site }) => site.span.start,
  );
  return [
    ...tooDeep.map((group) => reportLeftOver(context, group, promised, isConsistent)),
    ...overPopped.map((group) => reportExcessPop(context, group)),
    ...tooShallow.map((group) => reportMissingPush(context, group, promised)),
  ];
}

/**
 * Whether the extra items are deliberate, as in an LC function with several results,
 * or a method that prepares its own dialog.
 */
function leavesMoreOnPurpose({ items, strandsLocal }: FollowedExit, promised: number): boolean {
  if (promised > 0) return items.length > promised && !strandsLocal;
  return items.length > 0 && items.every(({ isSelfPushed, name }) => isSelfPushed && name === 'this');
}

/** Whether it is an LC or LP function that leaves the stack alone because an argument tells it to. */
function isCallersChoice(exit: FollowedExit, promised: number): boolean {
  const { decisions } = exit;
  const isByArgument =
    decisions.length > 0 && decisions.every((decision) => decision.kind === 'branch' && decision.tests === 'parameter');
  return promised !== 0 && depthOf(exit) === 0 && isByArgument && !exit.site.statement;
}

/** Whether the result, or an output pointer that is left null, can tell the caller that nothing was pushed. */
function isAnnounced({ analysis }: RuleContext, exit: FollowedExit): boolean {
  const hasOutputs = analysis.model.parameters.some(({ type }) => isPointer(type) && type.isReference);
  return exit.items.length === 0 && (exit.returnsNull || hasOutputs || analysis.summary.stack.length > 1);
}

function reportLeftOver(
  context: RuleContext,
  exits: [FollowedExit, ...FollowedExit[]],
  promised: number,
  isConsistent: boolean,
): Diagnostic {
  const { model } = context.analysis;
  const exit = exits.reduce((a, b) => (b.items.length < a.items.length ? b : a));
  const items = groupsOf(exit.items, ({ site }) => site).map(([item]) => item);
  const target = { rule: NAME, subject: items.map((item) => item.name ?? item.site.label).join() };
  const isEarlyReturn = exit.site.statement !== undefined && !isConsistent;
  const promise = promised > 0 ? `, but its name promises ${promised === 1 ? 'one item' : `${promised} items`}` : '';
  const newName = model.name + (suffixOf(model.name) ? 'C' : 'LC');
  return {
    span: isEarlyReturn ? exit.site.span : (items[0] ?? exit).site.span,
    subject: target.subject,
    message: `\`${model.name}\` ${isConsistent ? 'returns' : 'can return'} with ${listed(items.map(describeItem))} still on the cleanup stack${promise} (panic E32USER-CBase 71).`,
    related: [
      ...items.map(pushedHere),
      ...branchesTaken(context, exit, items[0]?.site),
      at(exit.site, 'the function returns here'),
    ],
    builds: buildsOf(exits),
    fixes: () => {
      if (promised !== 0) return [];
      // If every path does it, the callers may have been written to match, and then only the name is wrong.
      const suitsCallers = (name: string): boolean => context.suitsCallers({ stack: [effectOfSuffix(name)] });
      const mayPop = !isConsistent || exit.strandsLocal || suitsCallers(model.name);
      const mayRename = isConsistent && exit.items.length === 1 && suffixOf(newName)?.pushes === 1;
      const pops = [true, false].map((destroys) => popBeforeExits(context, exits, destroys));
      return [
        mayPop ? firstThatWorks(context, target, pops) : undefined,
        mayRename && suitsCallers(newName)
          ? renameFix(context, newName, 'the name may be right, and the body wrong')
          : undefined,
      ];
    },
  };
}

function reportExcessPop(context: RuleContext, exits: [FollowedExit, ...FollowedExit[]]): Diagnostic {
  const [exit] = exits;
  const pop = exit.excessPops[0] ?? exit.site;
  const target = { rule: NAME, subject: pop.label };
  const removal =
    pop.operation?.kind === 'pop' && !pop.isInMacro && isWholeStatement(pop)
      ? new StatementEditor(context).remove(pop.statement).edits()
      : undefined;
  return {
    span: pop.span,
    subject: target.subject,
    message: `\`${pop.label}\` can take more than \`${context.analysis.model.name}\` has pushed (panic E32USER-CBase 63, or the caller's item is taken).`,
    related: [
      ...branchesTaken(context, {
        ...exit,
        decisions: exit.decisions.filter(
          (decision) => decision.kind === 'build' || decision.span.start < pop.span.start,
        ),
      }),
      at(pop, 'nothing of this function is left to pop here'),
    ],
    builds: buildsOf(exits),
    fixes: () => [
      firstThatWorks(context, target, [
        { title: `Remove this \`${pop.label}\``, doubt: 'another path, or a caller, may need the pop', edits: removal },
      ]),
    ],
  };
}

function reportMissingPush(
  context: RuleContext,
  exits: [FollowedExit, ...FollowedExit[]],
  promised: number,
): Diagnostic {
  const [exit] = exits;
  const { name, nameSpan } = context.analysis.model;
  const found = exit.items.length === 0 ? 'nothing' : `only ${listed(exit.items.map(describeItem))}`;
  return {
    span: exit.site.statement ? exit.site.span : nameSpan,
    subject: 'return',
    message: `\`${name}\` can return with ${found} pushed, but its callers will pop ${promised === 1 ? 'an item' : `${promised} items`} (panic E32USER-CBase 63).`,
    related: [...branchesTaken(context, exit), at(exit.site, 'the function returns here')],
    builds: buildsOf(exits),
  };
}

function checkTraps(context: RuleContext): Diagnostic[] {
  const leftOver = hazards(context, 'left-in-trap').map((hazard) => ({
    span: hazard.at.span,
    subject: hazard.at.label,
    message: `${capitalized(listed(hazard.items.map(describeItem)))} can still be on the cleanup stack when this \`${hazard.at.label}\` ends (panic E32USER-CBase 71).`,
    related: [...hazard.items.map(pushedHere), ...branchesTaken(context, hazard, hazard.at)],
    builds: hazard.builds,
  }));
  const overPopped = hazards(context, 'popped-past-trap').map((hazard) => ({
    span: hazard.at.span,
    subject: hazard.at.label,
    message: `\`${hazard.at.label}\` can take more than was pushed inside the \`${hazard.trap.label}\` (panic E32USER-CBase 63).`,
    related: [
      at(hazard.trap, 'what was pushed before this cannot be popped inside it'),
      ...branchesTaken(context, hazard, hazard.trap),
    ],
    builds: hazard.builds,
  }));
  return [...leftOver, ...overPopped];
}
