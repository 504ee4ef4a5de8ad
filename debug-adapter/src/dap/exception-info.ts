/** What an editor shows in the box below a throw. The box covers the source, so it is kept short. */
import type { DebugProtocol } from '@vscode/debugprotocol';
import { describeVerdict, failuresOf } from '../replay/triage/failures';
import { isFatal } from '../replay/triage/fatal';
import { backtraceOf, type BacktraceLine } from '../replay/wording/backtrace';
import { explain } from '../replay/wording/explanations';
import { describeEnding, describeType, frameName } from '../replay/wording/unwinds';
import type { Route, Trace, Unwind } from '../trace/model';
import { isOwnCode } from '../trace/own-code';

const mostLines = 6;
/** How far back the rethrows of one exception are looked for. */
const longestSearch = 10_000;
const mostCauses = 16;

function describeLine({ content }: BacktraceLine): string {
  if (typeof content === 'string') return content;
  // A library's long path would wrap.
  return `at ${frameName(content)}${!isOwnCode(content) ? '' : ` (${content.file}:${content.line ?? '?'})`}`;
}

function stackTraceOf(route: Route): string {
  const lines = backtraceOf(route, { brief: true });
  if (lines.length <= mostLines) return lines.map(describeLine).join('\n');
  return [...lines.slice(0, mostLines - 1).map(describeLine), '… the rest is in the call stack'].join('\n');
}

function detailsOf({ route, message }: Unwind): DebugProtocol.ExceptionDetails {
  return { message, typeName: describeType(route), fullTypeName: route.type, stackTrace: stackTraceOf(route) };
}

/** The earlier unwinds with the same origin, latest first, then that origin, and so on down to the root. */
function causesOf(trace: Trace, { id, origin }: Unwind): Unwind[] {
  if (origin === undefined) return [];
  const { origins } = trace.index();
  const causes: number[] = [];
  for (let earlier = id - 1; earlier > Math.max(origin, id - longestSearch) && causes.length < mostCauses; earlier--)
    if (origins[earlier - 1] === origin) causes.push(earlier);
  for (let next: number | undefined = origin; next && causes.length < 2 * mostCauses; next = origins[next - 1])
    causes.push(next);
  return causes.map((cause) => trace.unwind(cause));
}

function descriptionOf(trace: Trace, unwind: Unwind): string {
  const { id, route, message } = unwind;
  const remarks = explain(unwind).map(({ text }) => text);
  // How a panic or a fault ends goes without saying, once it is explained.
  const ending = (remarks.length === 0 || route.steps.length > 0) && describeEnding(trace, unwind);
  const verdict = failuresOf(trace).get(id);
  const suspicion = verdict?.blame === 'suspect' && describeVerdict(verdict);
  return [[message, ending].filter(Boolean).join(' — '), ...remarks, suspicion].filter(Boolean).join('\n');
}

export function exceptionInfoOf(trace: Trace, unwind: Unwind): DebugProtocol.ExceptionInfoResponse['body'] {
  const innerException = causesOf(trace, unwind).reduceRight<DebugProtocol.ExceptionDetails[]>(
    (inner, cause) => [{ ...detailsOf(cause), innerException: inner }],
    [],
  );
  return {
    exceptionId: describeType(unwind.route),
    description: descriptionOf(trace, unwind),
    breakMode: isFatal(unwind) ? 'unhandled' : 'always',
    details: { ...detailsOf(unwind), innerException },
  };
}
