import { counted } from '../../../common/counted';
import { printable } from '../../../common/terminal';
import type { Stop } from '../replay/stepping/motion';
import { writesBy } from '../replay/stepping/output';
import type { Trace } from '../trace/model';
import type { LaunchHost } from './launch';

/** A long run may pass far more output than a console can hold. */
const mostWrites = 200;

/** Prints the program's output as the replay passes it. What is stepped back over is printed again on the way forward. */
export class OutputEcho {
  private passed = 0;

  constructor(
    private readonly trace: Trace,
    private readonly print: LaunchHost['print'],
  ) {}

  catchUp(stop: Stop): void {
    const end = writesBy(this.trace, stop);
    const start = Math.max(this.passed, end - mostWrites);
    if (start > this.passed) this.print('console', `… ${counted(start - this.passed, 'earlier write')}\n`);
    for (let index = start; index < end; index++) {
      const { stream, text } = this.trace.output(index);
      this.print(stream, text.split(/\r?\n/).map(printable).join('\n'));
    }
    this.passed = end;
  }
}
