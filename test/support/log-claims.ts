/** Judges what is said of an excerpt by what is known of the whole logs that it was made from. */
import type { Frame } from '../../debug-adapter/src/trace/model';
import { outline, type readLog } from './logs';

export type Reading = Awaited<ReturnType<typeof readLog>>;
type Event = Reading['events'][number];

const isHandlerStack = ({ label }: { label: string }) => label.includes('crash handler');
const handlerOf = ({ related = [] }: Event) => related.find(isHandlerStack)?.stack ?? [];

/** A handler's frames were printed on top of those that it interrupted. */
const stacksOf = (event: Event): Frame[][] => [
  [...handlerOf(event), ...event.stack],
  ...(event.related ?? []).filter((each) => !isHandlerStack(each)).map(({ stack }) => stack),
];

/** A value may be absent, or be marked as the start of the true one. `isDoubted` stands for a mark on the whole trace. */
function isTrue(said: string | number | undefined, truth: string | number | undefined, isDoubted: boolean) {
  if (said === undefined || said === truth) return true;
  const isMarked = isDoubted || String(said).endsWith('…');
  return isMarked && truth !== undefined && String(truth).startsWith(String(said).replace(/…$/, ''));
}

function isTrueOfFrame(said: Frame, truth: Frame, isDoubted: boolean) {
  const isMangled = said.function?.startsWith('_Z') && (isDoubted || said.function.endsWith('…'));
  // Where a module comes first, the start of one is not yet known to be no name.
  const isModule =
    said.function?.endsWith('…') && `${truth.module}(${truth.function}+`.startsWith(said.function.slice(0, -1));
  const isAddress = (said.function ?? said.module) === undefined;
  const parts = ['file', 'line', 'module'] as const;
  return (
    // Some readers leave out the parameters of a name.
    (isMangled ||
      isModule ||
      isTrue(said.function, truth.function, isDoubted) ||
      said.function?.startsWith(`${truth.function}(`)) &&
    parts.every((part) => isTrue(said[part], truth[part], isDoubted)) &&
    (isAddress || truth.offset === undefined || isDoubted || isTrue(said.offset, truth.offset, false))
  );
}

function isRunOf(said: Frame[], truth: Frame[], isDoubted: boolean) {
  const isAtEnd = (depth: number) => depth === 0 || depth === said.length - 1;
  const isRunFrom = (start: number) =>
    said.every(
      (frame, depth) => truth[start + depth] && isTrueOfFrame(frame, truth[start + depth], isDoubted && isAtEnd(depth)),
    );
  return truth.some((_, start) => isRunFrom(start));
}

const saysDoubt = (event: Event, words: RegExp) => (event.notes ?? []).some((note) => words.test(note));

function isTrueOfCrash(told: Event, truth: Event, isDoubted: boolean) {
  // A sanitizer numbers each thread, and then may name it too.
  const said = /^T\d+$/.test(told.thread ?? '') ? { ...told, thread: undefined } : told;
  const ids = (['pid', 'systemId', 'thread'] as const).every(
    (id) => truth[id] === undefined || isTrue(said[id], truth[id], isDoubted),
  );
  if (said.kind === 'snapshot' || saysDoubt(said, /another part of the report/)) return ids;
  // An uncaught exception and a failed check both end in an abort, which is all that an excerpt may show.
  const isCoarser =
    /^(SIGABRT|abort|std::terminate|failed-check)$/.test(said.type ?? '') &&
    (truth.kind === 'throw' || truth.cause === 'abort');
  // Apple's systems have a name of their own for each signal, and one for all the exceptions of Objective-C.
  const isSystemsName = /^(EXC_|NSException)/.test(said.type ?? '');
  // A debugger's session begins with a breakpoint, which is left out only once an exception follows.
  if (said.cause === 'breakpoint' && said.outcome === 'unknown') return ids;
  const isCutOff = isDoubted && said.stack.length === 0;
  const isTypeTrue =
    truth.kind !== 'snapshot' &&
    (isCutOff || isCoarser || isSystemsName || truth.type === undefined || isTrue(said.type, truth.type, isDoubted));
  const isMessageTrue = isCoarser || isSystemsName || isCutOff || isTrue(said.message, truth.message, true);
  return ids && isTypeTrue && isMessageTrue && (isDoubted || isTrue(said.address, truth.address, false));
}

/** Describes each statement about the excerpt that is neither true of the whole logs nor marked as unsure. */
export function falseClaims(excerpt: Reading, ...wholes: Reading[]): string[] {
  const isDoubted = excerpt.gaps.some((gap) => gap.includes('may have been cut short'));
  const isSpliced = excerpt.gaps.some((gap) => /may be (of two stacks|those of the handler)/.test(gap));
  const known = wholes.flatMap(({ events }) => events);
  // Each stack and each crash of the logs accounts for only one that is told.
  const unusedStacks = known.flatMap((event) => stacksOf(event).map((stack) => ({ event, stack })));
  const unusedCrashes = new Set(known);
  const claims: string[] = [];
  for (const said of excerpt.events) {
    const told = `${said.kind} ${said.type ?? ''}`;
    const fits = (truth: Event) =>
      isTrueOfCrash(said, truth, isDoubted) && (said.kind === 'snapshot' || unusedCrashes.has(truth));
    const [own, ...others] = stacksOf(said);
    let source = own.length === 0 ? known.find(fits) : undefined;
    for (const stack of [own, ...others].filter(({ length }) => length > 0)) {
      const runs = unusedStacks.filter((each) => isRunOf(stack, each.stack, isDoubted));
      const run = runs.find(({ event }) => fits(event)) ?? runs[0];
      if (run) unusedStacks.splice(unusedStacks.indexOf(run), 1);
      else if (!isSpliced)
        claims.push(
          `${told} has a stack that is not in the log, or is told twice: ${JSON.stringify([stack[0], stack.at(-1)])}`,
        );
      if (stack === own) source = run ? run.event : known.find(fits);
    }
    if (!source || !fits(source)) claims.push(`${told} is not what happened at ${outline(said.stack[0] ?? {})}`);
    else if (said.kind !== 'snapshot') unusedCrashes.delete(source);
    const handler = source ? handlerOf(source) : [];
    const leadsWithHandler =
      said.stack.length > 0 &&
      handlerOf(said).length === 0 &&
      handler.length > 0 &&
      isRunOf(said.stack.slice(0, 1), handler.slice(0, 1), false) &&
      !isRunOf(said.stack.slice(0, 1), source?.stack.slice(0, 1) ?? [], true);
    if (said.kind === 'fault' && leadsWithHandler && !saysDoubt(said, /handler/))
      claims.push(`${told} is placed in the handler`);
  }
  return claims;
}
