/** What the timeline draws for a span of time. Its size depends on the screen, not on the trace. */
import { counted } from '../../../../common/counted';
import type { Route, Trace } from '../../trace/model';
import { failuresOf } from '../triage/failures';
import { isFatal } from '../triage/fatal';
import type { Lanes } from '../stepping/lanes';
import { byRoute } from '../facts/by-route';
import { headline } from '../wording/unwinds';

/** These run from the least to the most alarming. A mark that stands for several unwinds takes the worst. */
const tones = ['caught', 'open', 'leak', 'suspect', 'fatal'] as const;
export type Tone = (typeof tones)[number];

export interface Span {
  from: number;
  to: number;
}

export interface Point {
  /** An index into `Chart.lanes`. */
  lane: number;
  at: number;
}

export interface Mark extends Point {
  /** The id of its most alarming unwind, or of the first if they are alike. */
  id: number;
  title: string;
  count: number;
  tone: Tone;
}

export interface Chart {
  /** Nanoseconds, or the ids of the unwinds if the trace has no times. */
  unit: 'time' | 'order';
  whole: Span;
  span: Span;
  lanes: { name: string; count: number }[];
  /** In order of time. */
  marks: Mark[];
  /** Each leads from a throw to its rethrow. */
  arrows: { from: Point; to: Point }[];
  chosen?: Point;
}

export interface ChartRequest {
  span?: Span;
  /** How many marks fit side by side. */
  columns: number;
  chosen?: number;
}

const mostLanes = 32;
const mostArrows = 100;

function toneOfRoute(route: Route): Tone {
  if (isFatal({ route })) return 'fatal';
  return route.outcome === 'caught' ? 'caught' : 'open';
}

/** Gives an index into `tones` for each unwind. */
function severities(trace: Trace): Uint8Array {
  const ofRoute = byRoute(trace, (route) => tones.indexOf(toneOfRoute(route)));
  const levels = new Uint8Array(trace.unwindCount + 1);
  for (let id = 1; id <= trace.unwindCount; id++) levels[id] = ofRoute(id);
  for (const id of trace.leaks().keys()) if (id) levels[id] = tones.indexOf('leak');
  for (const [id, { blame }] of failuresOf(trace)) levels[id] = tones.indexOf(blame);
  return levels;
}

/** Charts some of a trace's unwinds. */
export class ChartBuilder {
  private readonly unit: Chart['unit'];
  private readonly whole: Span;
  private readonly severities: Uint8Array;
  private readonly times: Float64Array;
  private readonly laneOf: (unwind: number) => number;
  private readonly rowOfLane = new Map<number, number>();
  private readonly rows: Chart['lanes'] = [];

  constructor(
    private readonly trace: Trace,
    lanes: Lanes,
    private readonly ids: Uint32Array,
  ) {
    const { times } = trace.index();
    let [from, to] = [times[0] ?? NaN, 0];
    for (const time of times) {
      from = Math.min(from, time);
      to = Math.max(to, time);
    }
    this.unit = Number.isFinite(to - from) ? 'time' : 'order';
    this.times = this.unit === 'time' ? times : times.map((_, place) => place + 1);
    if (this.unit === 'order') [from, to] = [1, times.length];
    const margin = Math.max((to - from) / 25, 1);
    this.whole = { from: from - margin, to: to + margin };
    this.severities = severities(trace);
    this.laneOf = lanes.finder();
    this.arrange(lanes);
  }

  chart({ span = this.whole, columns, chosen }: ChartRequest): Chart {
    const { origins } = this.trace.index();
    const scale = columns / (span.to - span.from);
    const cellOf = (id: number): number =>
      Math.floor(((this.times[id - 1] ?? 0) - span.from) * scale) * this.rows.length + this.rowOf(id);
    const counts = new Uint32Array(columns * this.rows.length);
    const worst = new Uint32Array(counts.length);
    for (const id of this.ids) {
      const cell = cellOf(id);
      const count = counts[cell];
      if (count === undefined) continue;
      counts[cell] = count + 1;
      if (count === 0 || (this.severities[id] ?? 0) > (this.severities[worst[cell] ?? 0] ?? 0)) worst[cell] = id;
    }

    const titleOf = byRoute(this.trace, (route) => headline({ route }));
    const marks = [...worst.filter(Boolean).sort()].map((id): Mark => {
      const tone = tones[this.severities[id] ?? 0] ?? 'open';
      return { ...this.pointOf(id), id, title: titleOf(id), count: counts[cellOf(id)] ?? 0, tone };
    });
    // Arrows between crowded marks would be a blur.
    const linked = marks.filter(({ count, tone }) => count === 1 || tone !== 'caught').map(({ id }) => id);
    const arrows = [...new Set([chosen ?? 0, ...linked])]
      .flatMap((id) => {
        const origin = origins[id - 1];
        return origin ? { from: this.pointOf(origin), to: this.pointOf(id) } : [];
      })
      .slice(0, mostArrows);
    const { unit, whole, rows: lanes } = this;
    return { unit, whole, span, lanes, marks, arrows, chosen: chosen ? this.pointOf(chosen) : undefined };
  }

  private rowOf(id: number): number {
    return this.rowOfLane.get(this.laneOf(id)) ?? this.rows.length - 1;
  }

  private pointOf(id: number): Point {
    return { lane: this.rowOf(id), at: this.times[id - 1] ?? 0 };
  }

  /** If there are too many lanes, keeps those with a failure and then the busiest. The rest share the last row. */
  private arrange(lanes: Lanes): void {
    const tallies = new Map([...lanes.byId].map(([id, { name }]) => [id, { id, name, count: 0 }]));
    for (const id of this.ids) {
      const tally = tallies.get(this.laneOf(id));
      if (tally) tally.count++;
    }
    const failed = new Set([...failuresOf(this.trace).keys()].map(this.laneOf));
    const ranked = [...tallies.values()].sort(
      (a, b) => Number(failed.has(b.id)) - Number(failed.has(a.id)) || b.count - a.count,
    );
    const rest = ranked.length > mostLanes ? ranked.splice(mostLanes - 1) : [];
    for (const { id, name, count } of ranked.sort((a, b) => a.id - b.id))
      this.rowOfLane.set(id, this.rows.push({ name, count }) - 1);
    if (rest.length > 0)
      this.rows.push({ name: counted(rest.length, 'other'), count: rest.reduce((sum, { count }) => sum + count, 0) });
  }
}
