/** What systemd-coredump writes to the journal, and `coredumpctl info` prints. */
import { signalName } from '../../host/signals';
import { noCause, signalCause, type Cause } from '../reading/causes';
import { hex, restOf, type LineRule, type LogFormat } from '../reading/format';

const advice = 'run "coredumpctl debug", and type "thread apply all bt"';

const known = (text: string | undefined): string | undefined => (text === 'n/a' ? undefined : text);

export const systemdFormat: LogFormat = {
  description: "systemd-coredump's report",
  open(_, crash) {
    let pid: number | undefined;
    let signal: Cause | undefined;
    /** The thread that crashed is the first that a report lists. */
    let isFirst = false;

    const rules: LineRule[] = [
      {
        clue: /#\d/,
        pattern:
          /#(\d{1,7}) {1,2}(0x[\da-f]{16}) (?!in )([^\s(]{1,4000})(?: \((?=[^\s()]{1,300}(?: \(deleted\))?(?: \+ 0x[\da-f]{1,16})?\))|$)/,
        proves: ([words]) => words.endsWith('('),
        accepts: (match) =>
          !/\S\+0x/.test(restOf(match)) && (match[0].endsWith('(') || match[3]?.startsWith('_Z') === true),
        take(match) {
          const [, place, offset] = /^(\S*?)(?: \(deleted\))?(?: \+ (0x[\da-f]+))?\)/.exec(restOf(match)) ?? [];
          const module = known(place);
          const name = known(match[3]);
          const where = module === undefined ? (name === undefined ? match[2] : undefined) : offset;
          crash.add(Number(match[1]), { function: name, module, offset: where === undefined ? undefined : hex(where) });
        },
      },
      {
        // A pager cuts each line at the edge of the screen.
        pattern: /#(\d{1,7}) {1,2}0x[\da-f]{16} (?!in )([^\s(]{1,4000})(?: \([^)]{0,300}|>)$/,
        follows: true,
        take: ([, number, name]) => crash.add(Number(number), { function: known(name) }),
      },
      {
        pattern:
          /Signal: (\d{1,2}) \([A-Z]{3,6}\)(?: si_code: \w{1,20})?$|terminated abnormally with signal (\d{1,2})\//,
        take: ([, number, other]) => (signal = signalCause(signalName(Number(number ?? other)))),
      },
      {
        pattern: /Process (\d{1,9}) \(.{1,64}\) of user \d{1,10} dumped core/,
        proves: true,
        take([, id]) {
          // The journal does not name the signal, so the frames must tell whether it was an abort.
          if (!crash.state.awaitsAbort || signal)
            crash.tell(signal ?? { ...noCause, kind: 'fault', outcome: 'ended' }, advice);
          [pid, signal, isFirst] = [Number(id), undefined, true];
        },
      },
      {
        pattern: /Stack trace of thread (\d{1,9}):/,
        proves: true,
        take([, digits]) {
          const id = Number(digits);
          if (signal) crash.tell(signal, advice);
          if (isFirst || signal) crash.blame(id);
          crash.head(id, { pid, systemId: id });
          [signal, isFirst] = [undefined, false];
        },
      },
    ];
    return { rules };
  },
};
