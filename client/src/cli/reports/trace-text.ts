import path from 'node:path';
import colours from 'picocolors';
import { printable } from '../../../../common/terminal';
import { describeDestruction, destroyedBy } from '../../../../debug-adapter/src/replay/cleanup-stack';
import { isFatal } from '../../../../debug-adapter/src/replay/filters';
import { describeLoss, placeOf } from '../../../../debug-adapter/src/replay/leaks';
import { isBareStack, isOwnCode, siteDepth, siteOf } from '../../../../debug-adapter/src/replay/own-code';
import { explain } from '../../../../debug-adapter/src/replay/panic';
import {
  describeProcess,
  frameName,
  frameOf,
  headline,
  outcomeOf,
  phaseOf,
  verdictOf,
} from '../../../../debug-adapter/src/replay/wording';
import {
  unwindsOf,
  type Frame,
  type Leak,
  type Route,
  type Trace,
  type Unwind,
} from '../../../../debug-adapter/src/trace/model';

export function describeFrame(frame: Frame): string {
  if (frame.file === undefined) return printable(frameName(frame));
  const here = process.cwd() + path.sep;
  const file = frame.file.startsWith(here) ? frame.file.slice(here.length) : frame.file;
  return printable(`${frameName(frame)} at ${file}${frame.line === undefined ? '' : `:${frame.line}`}`);
}

function row(label: string, frame: Frame, remark?: string): string {
  const text = describeFrame(frame) + (remark === undefined ? '' : `: ${printable(remark)}`);
  return `  ${colours.cyan(label.padEnd(8))}${isOwnCode(frame) ? text : colours.dim(text)}\n`;
}

function* story(unwind: Unwind): Generator<string> {
  const { route } = unwind;
  const site = isBareStack(route) ? 0 : siteDepth(route);
  // The frames that the steps will name need no telling twice.
  const firstTold = route.steps.find(({ action }) => action !== 'destroy')?.depth;
  const shown = route.stack.slice(site, firstTold === undefined ? undefined : Math.max(firstTold, site + 1));
  for (const [index, frame] of shown.entries()) yield row(index === 0 ? 'from' : '', frame);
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
    phase = phaseOf(step);
  }
}

function* leakRows(leaks: readonly Leak[] = []): Generator<string> {
  for (const leak of leaks) yield row('leak', placeOf(leak), describeLoss(leak));
}

function heading(unwind: Unwind): string {
  const { id, thread, origin } = unwind;
  const remarks = [
    thread.name !== undefined && `thread ${thread.name}`,
    thread.process.pid !== undefined && `process ${thread.process.pid}`,
    origin !== undefined && `origin #${origin}`,
  ].filter(Boolean);
  const title = colours.bold(`#${id} ${printable(headline(unwind))}`);
  return `\n${title}${remarks.length > 0 ? colours.dim(printable(` (${remarks.join(', ')})`)) : ''}\n`;
}

/** Tells each route once. An unwind that repeats it refers back. */
export function* report(trace: Trace): Generator<string> {
  for (const process of trace.processes) yield `${printable(describeProcess(process))}\n`;
  for (const gap of trace.gaps) yield `${colours.yellow('Incomplete:')} ${printable(gap)}\n`;
  if (trace.unwindCount === 0) yield 'No unwinds were recorded.\n';

  const told = new WeakMap<Route, Unwind>();
  for (const unwind of unwindsOf(trace)) {
    const { route } = unwind;
    const earlier = told.get(route);
    const first = earlier && earlier.cleanupStack === unwind.cleanupStack ? earlier.id : undefined;
    yield heading(unwind);
    if (first === undefined) yield* story(unwind);
    if (first === undefined) told.set(route, unwind);
    for (const { text } of explain(unwind)) yield `  ${printable(text)}\n`;
    const outcome = (isFatal(unwind) ? colours.red : colours.green)(printable(outcomeOf(route)));
    yield `  ${outcome}${first === undefined ? '' : `, by the same route as #${first}`}\n`;
    yield* leakRows(trace.leaks().get(unwind.id));
  }
  const otherLeaks = trace.leaks().get(undefined);
  if (otherLeaks) yield `\n${colours.bold('Leaked at no unwind')}\n`;
  yield* leakRows(otherLeaks);
}
