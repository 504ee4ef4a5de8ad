/** The stack that UCX prints from its signal handler. That of Open MPI often follows it. */
import type { LineRule, LogFormat } from '../reading/format';
import { listedFrameFrom } from '../reading/frame-parts';

const mostAnnounced = 10_000;

export const ucxFormat: LogFormat = {
  description: "UCX's backtrace",
  open({ list }, crash) {
    /** Processes mostly crash together, and each names its signal some time before it prints its stack. */
    let announced: { thread: string | undefined; line: string }[] = [];

    const rules: LineRule[] = [
      {
        clue: /\] Caught signal /,
        pattern: /:\d{1,9} {0,4}:\w{1,4}(?:: {0,8}(\d{1,9}))?\] Caught signal /,
        take({ input, 1: thread }) {
          if (announced.length < mostAnnounced) announced.push({ thread, line: input });
        },
      },
      {
        pattern: /==== backtrace (?:\(tid: {0,8}(\d{1,9})\) )?====/,
        proves: true,
        take({ input, 1: thread }) {
          const isOwn = (other: string | undefined): boolean => other === (thread ?? other) || other === undefined;
          const own = announced.filter((each) => isOwn(each.thread));
          for (const { line } of own) crash.overhear(line);
          crash.overhear(input);
          // Without a thread's id, each stack accounts for one announcement, though not for a known one.
          announced = announced.filter((each) => each !== own[0]);
        },
      },
      {
        pattern: /\b\d{1,3} 0x[\da-f]{16} \S/,
        follows: true,
        isListed: true,
        take({ input, index }) {
          const listed = listedFrameFrom(input.slice(index));
          if (listed) list.addCertain({ ...listed, evidence: 'certain' }, input);
        },
      },
    ];
    return { rules };
  },
};
