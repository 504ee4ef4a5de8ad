/** For a log with no stack at all: the line in which a program's own handler names its signal or exception. */
import type { LineRule, LogFormat } from '../reading/format';
import { announcedFault, announcement } from '../reading/fault-words';
import { dumpAdvice } from './event-viewer';

export const announcementFormat: LogFormat = {
  description: "the words of a program's crash handler",
  open(_, crash) {
    const rule: LineRule = {
      pattern: announcement,
      take({ input }) {
        const fault = announcedFault(input);
        // A handler often says it twice, and the second time may have no address.
        const { type, address } = crash.cause ?? {};
        if (fault && (fault.type !== type || (fault.address ?? address) !== address))
          crash.tell(fault, fault.code === undefined ? undefined : dumpAdvice);
      },
    };
    return { rules: [rule] };
  },
};
