import path from 'node:path';
import colours from 'picocolors';
import { printable } from '../../../../common/terminal';
import { isFatal } from '../../../../debug-adapter/src/replay/filters';
import { isOwnCode, siteDepth } from '../../../../debug-adapter/src/replay/own-code';
import {
  describeProcess,
  frameName,
  frameOf,
  headline,
  outcomeOf,
  phaseOf,
  verdictOf,
} from '../../../../debug-adapter/src/replay/wording';
import { unwindsOf, type Frame, type Route, type Trace, type Unwind } from '../../../../debug-adapter/src/trace/model';

function describeFrame(frame: Frame): string {
  if (frame.file === undefined) return printable(frameName(frame));
  const here = process.cwd() + path.sep;
  const file = frame.file.startsWith(here) ? frame.file.slice(here.length) : frame.file;
  return printable(`${frameName(frame)} at ${file}${frame.line === undefined ? '' : `:${frame.line}`}`);
}

function row(label: string, frame: Frame, remark?: string): string {
  const text = describeFrame(frame) + (remark === undefined ? '' : `: ${remark}`);
  return `  ${colours.cyan(label.padEnd(8))}${isOwnCode(frame) ? text : colours.dim(text)}\n`;
}

function* story(route: Route): Generator<string> {
  const site = siteDepth(route);
  const shown = route.steps.length > 0 ? route.stack.slice(site, site + 1) : route.stack.slice(site);
  for (const [index, frame] of shown.entries()) yield row(index === 0 ? 'from' : '', frame);

  let phase: string | undefined;
  for (const step of route.steps) {
    // The library code that threw on the user's behalf is noise, unless the exception ended there.
    if (step.depth < site && (step.action === 'search' || step.action === 'pass' || step.action === 'clean-up'))
      continue;
    yield row(phaseOf(step) === phase ? '' : phaseOf(step), frameOf(route, step), verdictOf(step));
    phase = phaseOf(step);
  }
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

  const told = new WeakMap<Route, number>();
  for (const unwind of unwindsOf(trace)) {
    const { route } = unwind;
    const first = told.get(route);
    yield heading(unwind);
    if (first === undefined) yield* story(route);
    told.set(route, first ?? unwind.id);
    const outcome = (isFatal(unwind) ? colours.red : colours.green)(printable(outcomeOf(route)));
    yield `  ${outcome}${first === undefined ? '' : `, by the same route as #${first}`}\n`;
  }
}
