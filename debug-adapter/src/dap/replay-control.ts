import { setImmediate } from 'node:timers/promises';
import type { DebugProtocol } from '@vscode/debugprotocol';
import { edge, type Stop } from '../replay/motion';
import { stateAt, type Position } from '../replay/state';
import { typeOf } from '../replay/wording';
import type { Trace } from '../trace/model';
import { StoppedView, type ClientConventions } from './stopped-view';

/** A step leads straight to its stop. A run yields on its way there. */
export type Motion = (trace: Trace, from: Position) => Stop | Generator<Position, Stop>;

const stopWords: Record<Stop['reason'], { reason: string; description?: string }> = {
  step: { reason: 'step' },
  exception: { reason: 'exception' },
  pause: { reason: 'pause' },
  start: { reason: 'entry', description: 'Start of the recording' },
  end: { reason: 'end of recording', description: 'End of the recording' },
};

/** Holds the one thing that changes during a replay: the position. */
export class ReplayControl {
  view: StoppedView;
  running = false;
  private position: Position;
  private pauseWanted = false;

  constructor(
    private readonly trace: Trace,
    private readonly client: ClientConventions,
  ) {
    this.position = edge(trace, -1).position;
    this.view = this.viewFrom(1);
  }

  pause(): void {
    this.pauseWanted = true;
  }

  async move(motion: Motion): Promise<DebugProtocol.StoppedEvent['body']> {
    const stop = await this.follow(motion(this.trace, this.position));
    this.position = stop.position;
    this.view = this.viewFrom(this.view.nextFreeId);
    const { description, unwind, thread } = this.view.state;
    const text = unwind && typeOf(unwind.route);
    return { description, text, threadId: thread.id, allThreadsStopped: true, ...stopWords[stop.reason] };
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

  private viewFrom(firstId: number): StoppedView {
    return new StoppedView(this.trace, stateAt(this.trace, this.position), this.client, firstId);
  }
}
