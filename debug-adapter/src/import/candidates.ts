/** Offers throws from the sources for an exception whose log does not show where it was thrown. */
import { parseFunctionName } from '../../../common/demangled-names';
import type { RelatedStack } from '../trace/model';
import { isOwnCode } from '../trace/own-code';
import { roleOf } from '../trace/runtime-functions';
import type { LoggedEvent } from './reading/events';
import { isProgram } from './reading/termination';
import type { SourceFinder, ThrowCandidate, ThrowCandidates } from './sources';

const mostTypes = 10;
const mostOffered = 8;
/** A shorter piece of text is in many messages. */
const shortestQuotation = 5;

/** The type, if the sources may know more than the stack: it has no lines, or the frames of the throw are gone. */
export function typeToLookFor({ kind, type, outcome, stack }: LoggedEvent): string | undefined {
  if (kind !== 'throw' || (outcome !== 'uncaught' && outcome !== 'terminated')) return undefined;
  const roles = stack.map(roleOf);
  const isUnwound = !roles.includes('throw') && roles.some((role) => /^(border|rethrow|unwind)$/.test(role ?? ''));
  return isUnwound || !stack.some((frame) => isOwnCode(frame) && !frame.lookedUp) ? type : undefined;
}

const isQuoted = ({ text }: ThrowCandidate, message = ''): boolean =>
  [...text.matchAll(/"([^"\\%{]*)[^"]*"/g)].some(
    ([, words = '']) => words.length >= shortestQuotation && message.includes(words),
  );

/** The standard library's messages begin with the function that threw, as "stoi" and "map::at" do. */
function callsNamed({ text }: ThrowCandidate, message = ''): boolean {
  const [, name] = /^(?:\w+::)*(\w+)(?::|$)/.exec(message) ?? [];
  return name !== undefined && new RegExp(`\\b${name}\\(`).test(text);
}

function offer(candidate: ThrowCandidate, message: string | undefined): RelatedStack {
  const { function: name, file, line, ending } = candidate;
  const way = ending === undefined ? 'its callers were not all followed' : `it can reach ${ending}`;
  const label = `candidate (inferred): ${isQuoted(candidate, message) ? "it has the message's text, and " : ''}${way}`;
  return { label, stack: [{ function: name, file, line }] };
}

export class Candidates {
  private readonly types = new Set<string>();
  private readonly found = new Map<string, ThrowCandidates>();

  request(event: LoggedEvent): void {
    const type = typeToLookFor(event);
    if (type !== undefined && this.types.size < mostTypes) this.types.add(structuredClone(type));
  }

  async resolve(finder: SourceFinder): Promise<void> {
    const types = [...this.types];
    const answers = types.length > 0 ? await finder.findThrows?.(types) : undefined;
    for (const [index, answer] of answers?.entries() ?? []) this.found.set(types[index] ?? '', answer);
  }

  /** The likeliest come first. `type` is what was looked for. */
  offeredFor(event: LoggedEvent, type: string | undefined): LoggedEvent {
    const found = this.found.get(type ?? '');
    if (!found) return event;
    const { stack, message, related = [], notes = [] } = event;
    // A stack that still holds the throw names its function, though not its line.
    const names = stack.some((frame) => roleOf(frame) === 'throw') ? stack.filter(isProgram) : [];
    const onStack = new Set(names.map((frame) => parseFunctionName(frame.function ?? '')?.name));
    const possible = found.candidates.filter(
      (each) => names.length === 0 || onStack.has(parseFunctionName(each.function)?.name),
    );
    const rank = (each: ThrowCandidate): number =>
      2 * Number(isQuoted(each, message) || callsNamed(each, message)) + Number(each.ending !== undefined);
    const offered = possible.sort((a, b) => rank(b) - rank(a)).slice(0, mostOffered);
    const remarks = [
      ...(possible.length > offered.length
        ? [`The sources have ${possible.length} candidates, of which these are the likeliest.`]
        : []),
      ...(found.isCut
        ? [
            'The search of the sources for its throw reached its limit, so it may have missed some, or kept some that are caught.',
          ]
        : []),
    ];
    const all = [...related, ...offered.map((each) => offer(each, message))];
    return { ...event, related: all.length > 0 ? all : undefined, notes: [...notes, ...remarks] };
  }
}
