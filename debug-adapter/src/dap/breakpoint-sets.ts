/** Holds the client's filters and breakpoints. They may be set before there is a trace to verify them against. */
import type { DebugProtocol } from '@vscode/debugprotocol';
import { URI } from 'vscode-uri';
import { UserError } from '../../../common/errors';
import {
  mergeHits,
  breakpointHits,
  filterHits,
  parseHitCondition,
  locationsOfItem,
  locationsInFrames,
  type Conditions,
  type HitFinder,
} from '../replay/stepping/breakpoints';
import { exceptionFilters, filterNamed } from '../replay/triage/filters';
import { matchesName } from '../trace/patterns';
import { parseQuery } from '../replay/query/syntax';
import type { Replay } from './launch';
import type { ClientConventions } from './stopped-view';

/**
 * The outer function parses what the user wrote, and the inner one finds it in a trace. Either may throw a `UserError`.
 */
type Plan = (id: number) => (replay: Replay) => HitFinder;

interface Entry {
  status: DebugProtocol.Breakpoint;
  arm?: ReturnType<Plan>;
  findHits?: HitFinder;
}

function conditionsOf({
  condition,
  hitCondition,
  logMessage,
}: Omit<DebugProtocol.SourceBreakpoint, 'line'>): Conditions {
  const count = hitCondition ? parseHitCondition(hitCondition) : undefined;
  return { query: parseQuery(condition), count, logMessage: logMessage === '' ? undefined : logMessage };
}

function refusing(entry: Entry, attempt: () => void): void {
  try {
    attempt();
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    entry.status = { ...entry.status, verified: false, reason: 'failed', message: error.message };
  }
}

export class BreakpointSets {
  private readonly sets = new Map<string, Entry[]>();
  private replay: Replay | undefined;
  private lastId = 0;

  constructor() {
    this.setFilters({ filters: exceptionFilters.filter((filter) => filter.enabledByDefault).map(({ id }) => id) });
  }

  get findHits(): HitFinder {
    return mergeHits([...this.sets.values()].flat().flatMap(({ findHits }) => findHits ?? []));
  }

  /** Gives the breakpoints whose status this changes. */
  attach(replay: Replay): DebugProtocol.Breakpoint[] {
    this.replay = replay;
    const entries = [...this.sets.values()].flat();
    const pending = entries.filter(({ status }) => status.reason === 'pending');
    for (const entry of entries) this.arm(entry);
    return pending.map(({ status }) => status);
  }

  setFilters({
    filters,
    filterOptions = [],
  }: DebugProtocol.SetExceptionBreakpointsArguments): DebugProtocol.Breakpoint[] {
    const wanted: DebugProtocol.ExceptionFilterOptions[] = [
      ...filters.map((filterId) => ({ filterId })),
      ...filterOptions,
    ];
    const plans = wanted.map(({ filterId, condition }): Plan => () => {
      const filter = filterNamed(filterId);
      const query = parseQuery(condition);
      return ({ trace }) => filterHits(trace, filter, query);
    });
    return this.replace('filters', plans, { verified: true });
  }

  setLines(
    { source, breakpoints = [] }: DebugProtocol.SetBreakpointsArguments,
    client: ClientConventions,
  ): DebugProtocol.Breakpoint[] {
    const path = client.pathFormat === 'uri' ? URI.parse(source.path ?? '').fsPath : (source.path ?? '');
    const plans = breakpoints.map((breakpoint): Plan => (id) => {
      const conditions = conditionsOf(breakpoint);
      const wanted = client.linesStartAt1 === false ? breakpoint.line + 1 : breakpoint.line;
      return ({ trace, sources }) => {
        const names = sources.namesOf(path);
        const locations = locationsInFrames(trace, ({ file, line }) => line === wanted && names.includes(file ?? ''));
        if (!locations) throw new UserError('no recorded unwind passes through this line');
        return breakpointHits(trace, locations, conditions, { reason: 'breakpoint', breakpoints: [id] });
      };
    });
    return this.replace(`lines of ${path}`, plans);
  }

  setFunctions({ breakpoints }: DebugProtocol.SetFunctionBreakpointsArguments): DebugProtocol.Breakpoint[] {
    const plans = breakpoints.map((breakpoint): Plan => (id) => {
      const conditions = conditionsOf(breakpoint);
      return ({ trace }) => {
        const locations = locationsInFrames(trace, (frame) =>
          matchesName(breakpoint.name.trim(), frame.function ?? ''),
        );
        if (!locations) throw new UserError('no recorded unwind passes through this function');
        return breakpointHits(trace, locations, conditions, { reason: 'function breakpoint', breakpoints: [id] });
      };
    });
    return this.replace('functions', plans);
  }

  setItems({ breakpoints }: DebugProtocol.SetDataBreakpointsArguments): DebugProtocol.Breakpoint[] {
    const plans = breakpoints.map((breakpoint): Plan => (id) => {
      const conditions = conditionsOf(breakpoint);
      return ({ trace }) => {
        const locations = locationsOfItem(trace, breakpoint.dataId);
        return breakpointHits(trace, locations, conditions, { reason: 'data breakpoint', breakpoints: [id] });
      };
    });
    return this.replace('items', plans);
  }

  private replace(
    set: string,
    plans: readonly Plan[],
    untilArmed: DebugProtocol.Breakpoint = { verified: false, reason: 'pending' },
  ): DebugProtocol.Breakpoint[] {
    const entries = plans.map((plan) => {
      const id = ++this.lastId;
      const entry: Entry = { status: { id, ...untilArmed } };
      refusing(entry, () => (entry.arm = plan(id)));
      this.arm(entry);
      return entry;
    });
    this.sets.set(set, entries);
    return entries.map(({ status }) => status);
  }

  private arm(entry: Entry): void {
    const { replay } = this;
    const { arm } = entry;
    if (!replay || !arm) return;
    refusing(entry, () => {
      entry.findHits = arm(replay);
      entry.status = { id: entry.status.id, verified: true };
    });
  }
}
