import { setImmediate } from 'node:timers/promises';
import type { DebugProtocol } from '@vscode/debugprotocol';
import { edge, type Stop } from '../replay/stepping/motion';
import type { Position } from '../replay/stepping/state';
import { describeType } from '../replay/wording/unwinds';
import type { Trace } from '../trace/model';
import type { Replay } from './launch';
import { StoppedView, type ClientConventions } from './stopped-view';

/** A step returns its stop at once. A run is a generator, so that it can be paused on the way. */
export type Motion = (trace: Trace, from: Position) => Stop | Generator<Position, Stop>;

const edgeWords: Partial<Record<Stop['reason'], { reason: string; description: string }>> = {
  start: { reason: 'entry', description: 'Start of the recording' },
  end: { reason: 'end of recording', description: 'End of the recording' },
};

/** Holds the one thing that changes during a replay: the position. */
export class ReplayControl {
  view: StoppedView;
  running = false;
  private pauseWanted = false;

  constructor(
    readonly replay: Replay,
    private readonly client: ClientConventions,
  ) {
    this.view = new StoppedView(replay, edge(replay.trace, -1).position, client, { next: 1 });
  }

  pause(): void {
    this.pauseWanted = true;
  }

  async move(motion: Motion): Promise<Stop> {
    const stop = await this.follow(motion(this.replay.trace, this.view.position));
    this.view = new StoppedView(this.replay, stop.position, this.client, this.view.ids);
    return stop;
  }

  /** Gives the body of the `stopped` event for the latest stop. */
  describe({ reason, breakpoints }: Stop): DebugProtocol.StoppedEvent['body'] {
    const { description, unwind } = this.view.state;
    return {
      reason,
      description,
      text: unwind && describeType(unwind.route),
      threadId: this.view.lane.id,
      allThreadsStopped: true,
      hitBreakpointIds: breakpoints?.length ? breakpoints : undefined,
      ...edgeWords[reason],
    };
  }

  private async follow(way: ReturnType<Motion>): Promise<Stop> {
    if ('position' in way) return way;
    this.running = true;
    try {
      for (let progress = way.next(); ; progress = way.next()) {
        if (progress.done) return progress.value;
        await setImmediate();
        if (this.pauseWanted) return { position: progress.value, reason: 'pause' };
      }
    } finally {
      this.running = this.pauseWanted = false;
    }
  }
}
