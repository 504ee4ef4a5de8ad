/** Answers the requests through which an editor draws a whole trace. */
import * as z from 'zod';
import { ChartBuilder, type Chart } from '../replay/views/chart';
import type { Lanes } from '../replay/stepping/lanes';
import { overviewOf, type Overview } from '../replay/triage/overview';
import { pictureOf, type Picture } from '../replay/views/picture';
import { select } from '../replay/query/query';
import { parseQuery } from '../replay/query/syntax';
import type { Trace } from '../trace/model';
import { parseArguments } from './arguments';

const filtered = z.object({ filter: z.string().default('') });
const span = z.object({ from: z.number(), to: z.number() }).refine(({ from, to }) => from < to);

export class TimelineRequests {
  /** The latest selection is kept, because zooming asks about the same filter many times. */
  private latest: { filter: string; ids: Uint32Array; builder?: ChartBuilder } | undefined;
  private readonly id: z.ZodInt;

  constructor(
    private readonly trace: Trace,
    private readonly lanes: Lanes,
  ) {
    this.id = z.int().min(1).max(trace.unwindCount);
  }

  groups(args: unknown): Overview & { gaps: readonly string[] } {
    const { ids } = this.selection(parseArguments(filtered, args).filter);
    return { ...overviewOf(this.trace, ids), gaps: this.trace.gaps };
  }

  chart(args: unknown): Chart {
    const schema = filtered.extend({
      span: span.optional(),
      columns: z.int().min(1).max(4096),
      chosen: this.id.optional(),
    });
    const { filter, ...request } = parseArguments(schema, args);
    const selection = this.selection(filter);
    selection.builder ??= new ChartBuilder(this.trace, this.lanes, selection.ids);
    return selection.builder.chart(request);
  }

  picture(args: unknown): Picture {
    return pictureOf(this.trace, parseArguments(z.object({ unwind: this.id }), args).unwind);
  }

  private selection(filter: string): NonNullable<typeof this.latest> {
    if (this.latest?.filter !== filter) this.latest = { filter, ids: select(this.trace, parseQuery(filter)) };
    return this.latest;
  }
}
