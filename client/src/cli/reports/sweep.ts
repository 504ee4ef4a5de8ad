import { counted } from '../../../../common/counted';
import { printable } from '../../../../common/terminal';
import { despite, type Failure, type SweepResult } from '../../../../debug-adapter/src';
import { colours } from '../colours';
import { toJson } from './trace-json';
import { describeFrame } from './trace-rows';

function failureJson({ allocation, kind, place, message, trace, stale }: Failure): object {
  return { allocation, kind, file: place.file, line: place.line, function: place.function, message, trace, stale };
}

export function json({ runs, failures, uncaught, uncaughtRuns, unreachedRuns, staleSources }: SweepResult): string {
  return toJson({
    runs,
    failures: failures.map(failureJson),
    uncaught: uncaught && failureJson(uncaught),
    uncaughtRuns,
    unreachedRuns,
    staleSources,
  });
}

function failureText({ allocation, kind, place, message, trace, stale }: Failure): string {
  const when = allocation === 0 ? 'with no injected failure' : `when allocation ${allocation} fails`;
  // This also keeps an editor's problem matcher from marking the line.
  const doubt = stale ? ' (the file has been edited since the build)' : '';
  const heading = `${colours.red(kind)} in ${describeFrame(place)}, ${when}${doubt}`;
  return `${heading}\n  ${printable(message)}\n  ${colours.dim(printable(trace))}\n`;
}

function uncaughtText({ place, allocation }: Failure): string {
  const first = `first at allocation ${allocation}, in ${describeFrame(place)}`;
  const advice = 'Catch it in main to test the unwinding, or list each place as a failure with --fail-on-uncaught.';
  return `std::bad_alloc goes uncaught, ${first}. ${advice}\n`;
}

export function text(result: SweepResult): string {
  const { runs, failures, uncaught } = result;
  const summary = `${counted(runs, 'run')}, ${counted(failures.length, 'failure')}${despite(result)}`;
  return [...failures.map(failureText), ...(uncaught ? [uncaughtText(uncaught)] : []), summary].join('\n');
}
