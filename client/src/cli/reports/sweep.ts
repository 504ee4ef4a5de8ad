import { counted } from '../../../../common/counted';
import { printable } from '../../../../common/terminal';
import type { Failure, SweepResult } from '../../../../debug-adapter/src/sweep/sweep';
import { colours } from '../colours';
import { toJson } from './trace-json';
import { describeFrame } from './trace-text';

function failureJson({ allocation, kind, place, message, trace }: Failure): object {
  return { allocation, kind, file: place.file, line: place.line, function: place.function, message, trace };
}

export function json({ runs, failures, uncaught }: SweepResult): string {
  return toJson({ runs, failures: failures.map(failureJson), uncaught: uncaught && failureJson(uncaught) });
}

function failureText({ allocation, kind, place, message, trace }: Failure): string {
  const when = allocation === 0 ? 'with no injected failure' : `when allocation ${allocation} fails`;
  const heading = `${colours.red(kind)} in ${describeFrame(place)}, ${when}`;
  return `${heading}\n  ${printable(message)}\n  ${colours.dim(printable(trace))}\n`;
}

function uncaughtText({ place, allocation }: Failure): string {
  const first = `first at allocation ${allocation}, in ${describeFrame(place)}`;
  return `std::bad_alloc goes uncaught, ${first}. --fail-on-uncaught lists each place as a failure.\n`;
}

export function text({ runs, failures, uncaught }: SweepResult): string {
  const summary = `${counted(runs, 'run')}, ${counted(failures.length, 'failure')}`;
  return [...failures.map(failureText), ...(uncaught ? [uncaughtText(uncaught)] : []), summary].join('\n');
}
