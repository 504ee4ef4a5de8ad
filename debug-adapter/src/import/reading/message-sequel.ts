import type { Cause } from './causes';

const mostMessageLines = 10;

/** Gathers the lines after `what():`. Only the abort that follows shows where the message ends. */
export class MessageSequel {
  private readonly lines: string[] = [];
  /** A line has come that a format knows, so no later one is part of the message. */
  isInterrupted = false;
  private state: 'open' | 'closed' | 'lost' = 'open';

  /** `prefix` is what a logger put before the first line. */
  constructor(private readonly prefix: string) {}

  hear(line: string): void {
    const text = line.startsWith(this.prefix) ? line.slice(this.prefix.length).trim() : line;
    if (
      this.state !== 'open' ||
      this.isInterrupted ||
      /^\[(New |Thread |Switching )/.test(text) ||
      !/\p{L}/u.test(text)
    )
      return;
    if (/\bAborted\b|Abort trap|(?:zsh:|\d) +(?:abort|IOT instruction) |core dumped|\*\*\* |DEADLYSIGNAL/.test(text))
      this.state = 'closed';
    else if (this.lines.push(text) > mostMessageLines) this.state = 'lost';
  }

  close(): void {
    if (this.state === 'open') this.state = 'closed';
  }

  /** A stack has begun, and the last line before it may as well be its heading. */
  abandon(): void {
    if (this.state !== 'open') return;
    if (/:$|(back|stack) ?trace/i.test(this.lines.at(-1) ?? '')) this.lines.pop();
    this.state = 'lost';
  }

  /** A first line that is empty, or ends in a colon, certainly goes on. Later lines may be another thread's. */
  addedTo(cause: Cause): Cause {
    const rest = [...this.lines];
    const first = cause.message ?? '';
    const message = (/(^|:)$/.test(first) ? `${first} ${rest.shift() ?? ''}`.trim() : first) || undefined;
    if (this.state !== 'closed' || rest.length === 0) return { ...cause, message };
    return { ...cause, message, notes: [`Before the abort, the log also says: ${rest.join(' / ')}`] };
  }
}
