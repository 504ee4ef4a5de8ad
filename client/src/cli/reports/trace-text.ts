import path from 'node:path';
import { printable } from '../../../../common/terminal';
import {
  blameWords,
  coroutineName,
  describeDestruction,
  describeDestructor,
  describeFold,
  describeLoss,
  describeProcesses,
  describeStackUse,
  destroyedBy,
  explain,
  frameName,
  frameOf,
  headline,
  isBareStack,
  isFatal,
  isOwnCode,
  MissingLines,
  outcomeOf,
  outputOf,
  overviewOf,
  phaseOf,
  placeOf,
  siteDepth,
  siteOf,
  verdictOf,
  type Frame,
  type Leak,
  type Output,
  type Route,
  type Trace,
  type Unwind,
} from '../../../../debug-adapter/src';
import { colours } from '../colours';
import { mostGroups, summary } from './trace-summary';

/** The JSON has all of the output. */
const outputShown = { lines: 5, length: 4096 };
/** Past so many unwinds, one stands for each group. */
const mostTold = 50;
const mostBlamed = 3;

export function describeFrame(frame: Frame): string {
  if (frame.file === undefined) return printable(frameName(frame));
  const here = process.cwd() + path.sep;
  const file = frame.file.startsWith(here) ? frame.file.slice(here.length) : frame.file;
  return printable(`${frameName(frame)} at ${file}${frame.line === undefined ? '' : `:${frame.line}`}`);
}

function plainRow(label: string, text: string): string {
  return `  ${colours.cyan(label.padEnd(8))}${text}\n`;
}

function row(label: string, frame: Frame, remark?: string): string {
  const text = describeFrame(frame) + (remark === undefined ? '' : `: ${printable(remark)}`);
  return plainRow(label, isOwnCode(frame) ? text : colours.dim(text));
}

function* story(unwind: Unwind): Generator<string> {
  const { route } = unwind;
  // A fault inside a library is worth seeing, unlike the library's way to a throw or an abort.
  const site = isBareStack(route) || (route.kind === 'fault' && route.cause !== 'abort') ? 0 : siteDepth(route);
  // The frames that the steps will name need no telling twice.
  const firstTold = route.steps.find(({ action }) => action !== 'destroy')?.depth;
  const shown = route.stack.slice(site, firstTold === undefined ? undefined : Math.max(firstTold, site + 1));
  for (const [index, frame] of shown.entries()) {
    yield row(index === 0 ? 'from' : '', frame);
    for (const fold of route.folds ?? []) if (fold.depth === site + index + 1) yield plainRow('', describeFold(fold));
  }
  for (const { label, stack } of route.related ?? []) {
    yield `  ${colours.cyan(printable(label))}\n`;
    for (const frame of stack) yield row('', frame);
  }
  for (const [index, item] of destroyedBy(unwind).entries()) {
    yield row(index === 0 ? 'items' : '', siteOf(item.stack), describeDestruction(item));
  }

  let phase: string | undefined;
  for (const step of route.steps.filter(({ action }) => action !== 'destroy')) {
    // The library code that threw on the user's behalf is noise, unless the exception ended there.
    if (step.depth < site && (step.action === 'search' || step.action === 'pass' || step.action === 'clean-up'))
      continue;
    yield row(phaseOf(step) === phase ? '' : phaseOf(step), frameOf(route, step), verdictOf(step, route));
    for (const destructor of step.destructors ?? [])
      yield plainRow('', colours.italic(`  ${printable(describeDestructor(destructor))}`));
    phase = phaseOf(step);
  }
}

/** A thread's or a coroutine's creation is told at its first unwind. */
function* whereabouts({ thread, coroutine, stackUse, route }: Unwind, introduced: Set<string>): Generator<string> {
  const creations = [
    { name: coroutine && coroutineName(coroutine), key: `coroutine ${coroutine?.id}`, creation: coroutine?.creation },
    { name: 'the thread', key: `thread ${thread.id}`, creation: thread.creation },
  ];
  for (const { name, key, creation } of creations) {
    if (creation && !introduced.has(key)) yield row('created', siteOf(creation.stack), `${name} is made here`);
    introduced.add(key);
  }
  if (stackUse && (coroutine || route.cause === 'stack-overflow')) yield plainRow('stack', describeStackUse(stackUse));
}

/** Gives the last lines that the program wrote since the call before, up to the start of an unwind. */
function outputTeller(trace: Trace): (unwind: number) => string[] {
  const pieces = outputOf(trace);
  let next: IteratorResult<Output, unknown> = pieces.next();
  return (unwind) => {
    let text = '';
    for (; !next.done && next.value.unwindsBefore < unwind; next = pieces.next())
      text = (text + next.value.text).slice(-outputShown.length);
    const lines = text.split(/\r?\n/).filter(Boolean);
    const shown = lines.length > outputShown.lines ? ['…', ...lines.slice(-outputShown.lines)] : lines;
    return shown.map((line, index) => `${index === 0 ? '\n' : ''}${colours.dim(`│ ${printable(line)}`)}\n`);
  };
}

function* leakRows(leaks: readonly Leak[] = []): Generator<string> {
  for (const leak of leaks) yield row('leak', placeOf(leak), describeLoss(leak));
}

function heading(unwind: Unwind): string {
  const { id, thread, coroutine, origin } = unwind;
  const remarks = [
    thread.name !== undefined && `thread ${thread.name}`,
    coroutine && coroutineName(coroutine),
    thread.process.pid !== undefined && `process ${thread.process.pid}`,
    origin !== undefined && `origin #${origin}`,
  ].filter(Boolean);
  const title = colours.bold(`#${id} ${printable(headline(unwind))}`);
  return `\n${title}${remarks.length > 0 ? colours.dim(printable(` (${remarks.join(', ')})`)) : ''}\n`;
}

/** Tells each route once. An unwind that repeats it refers back. */
function storyTeller(trace: Trace): (id: number) => Generator<string> {
  const told = new WeakMap<Route, Unwind>();
  const introduced = new Set<string>();
  return function* (id) {
    const unwind = trace.unwind(id);
    const { route } = unwind;
    const earlier = told.get(route);
    const first = earlier && earlier.cleanupStack === unwind.cleanupStack ? earlier.id : undefined;
    yield heading(unwind);
    if (first === undefined) yield* story(unwind);
    if (first === undefined) told.set(route, unwind);
    yield* whereabouts(unwind, introduced);
    for (const { text } of explain(unwind)) yield `  ${printable(text)}\n`;
    const outcome = (isFatal(unwind) ? colours.red : colours.green)(printable(outcomeOf(route)));
    yield `  ${outcome}${first === undefined ? '' : `, by the same route as #${first}`}\n`;
    yield* leakRows(trace.leaks().get(id));
  };
}

/** The summary, then what ended the program, then the rest in order of time. */
export function* report(trace: Trace, ids: Uint32Array, all: boolean): Generator<string> {
  for (const line of describeProcesses(trace)) yield `${printable(line)}\n`;
  for (const gap of trace.gaps) yield `${colours.yellow('Incomplete:')} ${printable(gap)}\n`;
  for (const line of new MissingLines(trace.routes()).advice) yield `${colours.yellow(printable(line))}\n`;
  if (trace.unwindCount === 0) yield 'No unwinds were recorded.\n';

  const overview = overviewOf(trace, ids);
  const hasSummary = trace.unwindCount > 1 || ids.length < trace.unwindCount;
  if (hasSummary) yield* summary(overview, all);
  const tell = storyTeller(trace);
  const blamed = overview.groups.filter(({ blame }) => hasSummary && blame).slice(0, mostBlamed);
  for (const { sample, blame } of blamed) {
    yield* tell(sample);
    if (blame === 'suspect') yield `  ${colours.yellow(blameWords.suspect)}\n`;
  }

  const isAbridged = !all && ids.length > mostTold;
  const samples = Uint32Array.from(overview.groups.slice(0, mostGroups), ({ sample }) => sample).sort();
  if (isAbridged || blamed.length > 0)
    yield `\n${colours.bold(isAbridged ? 'One of each group, in order (--all tells every one):' : 'In order:')}\n`;
  const outputBefore = outputTeller(trace);
  for (const id of isAbridged ? samples : ids) {
    yield* outputBefore(id);
    if (blamed.some(({ sample }) => sample === id)) yield `\n${colours.bold(`#${id}`)} is told above.\n`;
    else yield* tell(id);
  }
  yield* outputBefore(Infinity);
  const otherLeaks = trace.leaks().get(undefined);
  if (otherLeaks) yield `\n${colours.bold('Leaked at no unwind')}\n`;
  yield* leakRows(otherLeaks);
}
