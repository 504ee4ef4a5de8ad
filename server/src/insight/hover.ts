// What happens if this fails?
import { describeErrorCode, errorCode, errorMeaning } from '../../../common/error-codes';
import { groupsOf } from '../../../common/groups';
import { PANICS } from '../../../common/panics';
import { describeType } from '../diagnostics/throws';
import { subjectName } from '../diagnostics/wording';
import { stopOf } from '../flow/graph/exceptions';
import { catcherOfLeave, placesAlive, type Node } from '../flow/graph/graph';
import { stackStatesOf } from '../flow/stack-states';
import { calleeAt, fullLeaveChain, linkTo, throwChain, type Link } from '../program/call-graph';
import type { Project } from '../program/project';
import type { SourceFile } from '../semantics/source-file';
import type { Span } from '../syntax/model';
import {
  codesFrom,
  failuresAt,
  failuresOf,
  landingsAbove,
  landingWithin,
  LEAVE,
  type Failure,
  type Subject,
} from './failures';
import { locate, markOf, touches } from './locate';
import { describeCodes, describeLanding, itemName, labelOf } from './wording';

const MAX_TYPES = 3;
const MAX_ENTRIES = 6;

export interface Entry {
  readonly text: string;
  readonly file?: string;
  readonly span?: Span;
}

/** Backticks in `headline` mark code. Entries are plain text. */
export interface Passage {
  readonly headline: string;
  readonly lists: readonly {
    readonly title: string;
    readonly entries: readonly Entry[];
    readonly isOrdered?: boolean;
  }[];
}

export interface Hover {
  readonly span: Span;
  readonly passages: readonly Passage[];
}

/** Undefined where nothing can fail, so that other hovers have the stage. */
export function hoverAt(project: Project, file: SourceFile, offset: number): Hover | undefined {
  const constant = project.isSymbian ? explainConstant(file, offset) : undefined;
  const found = constant ? undefined : locate(project, file, offset);
  if (!found) return constant;
  const { subject, nodes } = found;
  const { nameSpan } = subject.analysis.model;
  const [first] = nodes;
  const passages = touches(nameSpan, offset)
    ? explainFunction(project, subject)
    : explainNodes(project, subject, nodes);
  return passages.length > 0 ? { span: first ? markOf(first) : nameSpan, passages } : undefined;
}

/** In a project that is not Symbian's, a name that ends in L means nothing. */
function worthTelling(project: Project, failures: readonly Failure[]): Failure[] {
  return [...new Set(failures)].filter((failure) => failure !== LEAVE || project.isSymbian).slice(0, MAX_TYPES + 1);
}

function explainFunction(project: Project, subject: Subject): Passage[] {
  const { model, reach } = subject.analysis;
  const escaping = reach.throws.filter(({ stop }) => !stop);
  return worthTelling(project, [...failuresOf(subject), ...escaping.map(({ type }) => type)]).map((failure) => {
    const nodes = (failure === LEAVE ? reach.leaves : escaping.filter(({ type }) => type === failure)).map(
      ({ node }) => node,
    );
    const through = groupsOf(nodes, ({ site }) => site.span.start).map(([node]) =>
      entryAt(linkTo(subject, node), labelOf(node.site)),
    );
    const landings = landingsAbove(project, subject, failure).map((landing) =>
      entryAt(landing, describeLanding(project, landing)),
    );
    return passage(headline(project, subject, model.name, nodes, failure), [
      { title: 'Through', entries: through },
      { title: 'Lands at', entries: landings },
    ]);
  });
}

function explainNodes(project: Project, subject: Subject, all: readonly Node[]): Passage[] {
  return worthTelling(
    project,
    all.flatMap((node) => failuresAt(subject, node)),
  ).flatMap((failure) => {
    const nodes = all.filter((node) => failuresAt(subject, node).includes(failure));
    const [node] = nodes;
    if (!node) return [];
    const callee = calleeAt(node);
    const chain = !callee
      ? []
      : failure === LEAVE
        ? fullLeaveChain(project, callee)
        : throwChain(project, callee, failure);
    const here = landingWithin(subject, node, failure);
    const landings = here ? [here] : landingsAbove(project, subject, failure);
    // At a border, the program ends with nothing unwound.
    const unwinds = landings.some(({ kind }) => kind === 'trap' || kind === 'catch' || kind === 'unseen');
    return passage(headline(project, subject, node.site.label, nodes, failure), [
      {
        title: 'Because',
        entries: chain.map((link) => entryAt(link, `${labelOf(link.site)} in ${link.caller}`)),
        isOrdered: true,
      },
      {
        title: 'Destroyed here, in order',
        entries: unwinds ? destroyedAt(subject, node, failure) : [],
        isOrdered: true,
      },
      { title: 'Leaked', entries: leakedAt(subject, nodes) },
      { title: 'Lands at', entries: landings.map((landing) => entryAt(landing, describeLanding(project, landing))) },
    ]);
  });
}

function headline(project: Project, { view }: Subject, name: string, nodes: readonly Node[], failure: Failure): string {
  if (failure !== LEAVE)
    return name === 'throw'
      ? `This throws ${describeType(failure, view)}.`
      : `\`${name}\` can throw ${describeType(failure, view)}.`;
  const codes = describeCodes(codesFrom(project, nodes));
  return `\`${name}\` can leave${codes && `, with ${codes}`}.`;
}

/** The items of the cleanup stack go first, and then the automatic objects. */
function destroyedAt({ analysis, view }: Subject, node: Node, failure: Failure): Entry[] {
  const stacks = failure === LEAVE ? (stackStatesOf(analysis).get(node) ?? []) : [];
  const all = groupsOf(
    stacks.toSorted((a, b) => b.items.length - a.items.length).flatMap(({ items }) => items),
    ({ site }) => site,
  );
  const items = all.map(([item, ...others]) => ({
    text: `${itemName(item)}${others.length + 1 < stacks.length ? ' (on some paths)' : ''}`,
    file: view.file,
    span: item.site.span,
  }));
  // A push stores its item before it can leave.
  const own =
    node.operation.kind === 'push'
      ? [{ text: node.operation.operand.place?.name || 'this item', file: view.file, span: node.site.span }]
      : [];
  const barrier = failure === LEAVE ? catcherOfLeave(node) : stopOf(node.barrier, failure, view)?.barrier;
  const objects = placesAlive(node)
    .filter(({ type, depth }) => type && depth > (barrier?.depth ?? 0) && view.needsDestroying(type))
    .map(({ name, declaredAt }) => ({ text: name, file: view.file, span: declaredAt }));
  return [...own, ...items, ...objects];
}

function leakedAt({ analysis, view }: Subject, nodes: readonly Node[]): Entry[] {
  const lost = analysis.hazards.flatMap((hazard) =>
    hazard.kind === 'exposed' && nodes.some(({ site }) => site === hazard.at) ? hazard.subject : [],
  );
  return groupsOf(lost, subjectName).map(([subject]) => ({
    text: subjectName(subject),
    file: view.file,
    span: (subject.holder ?? subject.origin).site.span,
  }));
}

function entryAt({ file, site }: Link, text: string): Entry {
  return { text, file, span: site.span };
}

function passage(text: string, lists: Passage['lists']): Passage {
  const shortened = (entries: readonly Entry[]): readonly Entry[] =>
    entries.length > MAX_ENTRIES
      ? [...entries.slice(0, MAX_ENTRIES - 1), { text: `and ${entries.length - MAX_ENTRIES + 1} more` }]
      : entries;
  return {
    headline: text,
    lists: lists
      .filter(({ entries }) => entries.length > 0)
      .map((list) => ({ ...list, entries: shortened(list.entries) })),
  };
}

/** An error's name, a number that stands for one, or a panic as a log or `User::Panic` spells it; in a comment too. */
const CONSTANT =
  /\bKErr\w+|(?<=(?:Leave|LeaveIfError|\berr\w* *[=!]=) *\(? *)-\d+|\b(E32USER-CBase|KERN-EXEC|USER)\b["):, ]+(\d+)/gi;

function explainConstant(file: SourceFile, offset: number): Hover | undefined {
  const { line, character } = file.positionAt(offset);
  const match = [...file.lineText(line).matchAll(CONSTANT)].find(({ index, 0: { length } }) =>
    touches({ start: index, end: index + length }, character),
  );
  if (!match) return undefined;
  const [text, category, reason] = match;
  const start = file.lineStart(line) + match.index;
  const say = (...sentences: string[]): Hover => ({
    span: { start, end: start + text.length },
    passages: [passage(sentences.join(' '), [])],
  });

  const panic = PANICS.find(
    (known) => known.category.toLowerCase() === category?.toLowerCase() && known.reason === Number(reason),
  );
  if (panic) return say(`Panic ${panic.category} ${panic.reason}:`, panic.meaning, panic.remedy);
  const code = text.startsWith('-') ? Number(text) : errorCode(text);
  const meaning = code === undefined ? undefined : errorMeaning(code);
  return code === undefined || !meaning ? undefined : say(`${describeErrorCode(code)}:`, meaning);
}
