/** lldb's `bt` and `bt all`, in a terminal or in Xcode. */
import type { Frame } from '../../trace/model';
import { atUnknownAddress, stopCause, windowsCause, type Cause } from '../reading/causes';
import { hex, lineNumber, restOf, type LineRule, type LogFormat } from '../reading/format';
import { continuesName } from '../reading/names';

const advice = 'type "bt all" in lldb';

/** With debug information, the arguments and their values replace the list of parameters. */
const argumentsStart = /\((?:[\w$.]{0,200}|\(null\))=/;

/** Old versions give a thread's innermost frame in its heading. */
const stoppedFrame = /, (0x[\da-f]{1,16}) (\S{1,200}`.{1,2000}?), (?:name|queue|activity|stop)\b/;

/** Reads "module`host [inlined] name(a=1) at file:12:5 [opt]", "module`name + 8" or "module". */
function frameFrom(whole: string, address: number): Frame {
  // Markdown takes the backticks, and may leave a space in place of one.
  const text = whole.includes('`')
    ? whole
    : whole.replace(/^(\S+?\.(?:dylib|so(?:\.\d+)*)) ?(?=[^.\d])|^([\w.+-]+) (?=\S{2}.* (?:\+|at) )/, '$1$2`');
  const tick = text.indexOf('`');
  if (tick < 0 && !/ \+ \d| at \S+:\d/.test(text)) return text === '' ? { offset: address } : { module: text };
  const site = text.slice(tick + 1).replace(/( \[(opt|artificial|inlined)\]){1,3}$/, '');
  // A pointer to a function has a place too, and a copy may end among the arguments.
  const placeStart =
    /:\d{1,9}$/.test(site.slice(-10)) && !/=\([^()]*$/.test(site.slice(-300)) ? site.lastIndexOf(' at ') : -1;
  const [, file, line] = placeStart < 0 ? [] : (/^(.+?):(\d{1,9})/.exec(site.slice(placeStart + 4)) ?? []);
  const call = (placeStart < 0 ? site : site.slice(0, placeStart)).split(' [inlined] ').at(-1) ?? '';
  const [name = ''] = call.replace(/ \+ \d{1,12}$/, '').split(argumentsStart, 1);
  return {
    module: tick < 0 ? undefined : text.slice(0, tick),
    function: name.startsWith('___lldb') ? undefined : name.replace(/^::/, ''),
    file,
    line: lineNumber(line),
    inlined: text.includes(' [inlined]') || undefined,
  };
}

/** A breakpoint or a step is no cause. */
function causeFrom(reason: string): Cause | undefined {
  const address = /address[=:] ?(0x[\da-f]{1,16})/.exec(reason)?.[1];
  const code = /^Exception (0x[\da-f]{8})/.exec(reason)?.[1];
  if (code !== undefined) return windowsCause(hex(code), /location (0x[\da-f]{1,16})/.exec(reason)?.[1]);
  if (reason.startsWith('hit program assert')) return stopCause('SIGABRT');
  const name = /^(?:signal )?((?:SIG|EXC_)\w{1,30})/.exec(reason)?.[1];
  if (name === undefined) return undefined;
  const cause = stopCause(name, address);
  return /GPFLT|sent by (the )?kernel/i.test(reason) ? atUnknownAddress(cause) : cause;
}

export const lldbFormat: LogFormat = {
  description: "lldb's bt",
  open(_, crash) {
    /** Every `bt` repeats the reason of the present stop. */
    let stop: string | undefined;
    /** Several threads may have faulted at once. Unlike a signal, an exception of Mach is told only of its own thread. */
    const faulted = new Set<number>();

    const rules: LineRule[] = [
      {
        pattern: /frame #(\d{1,7}): (0x[\da-f]{1,16})(?: |$)/,
        proves: true,
        continues: (match, next) =>
          continuesName(restOf(match), next) ||
          / (?:at|\+)$/.test(match.input) ||
          /^(?:at \S+:\d+|\+ \d+)(?: \[opt\])?$/.test(next),
        take: (match) => crash.add(Number(match[1]), frameFrom(restOf(match), hex(match[2]))),
      },
      {
        clue: /thread #/,
        pattern: /(\* )?thread #(\d{1,7})(?=$|, (?:name|queue|stop|activity)|: tid = )/,
        proves: (match) => restOf(match).includes('stop reason = ') || stoppedFrame.test(restOf(match)),
        take(match) {
          const [number, details] = [Number(match[2]), restOf(match)];
          const id = /tid = (0x[\da-f]{1,8}|\d{1,9})/.exec(details)?.[1];
          const thread = { name: /name = '([^']{1,64})'/.exec(details)?.[1], systemId: id ? Number(id) : undefined };
          const [, reason = ''] = details.split('stop reason = ');
          const cause = causeFrom(reason);
          // The star marks the selected thread. In a core file, every thread may have the signal as its reason.
          const isNew =
            stop === undefined || (match[1] !== undefined && !stop.startsWith(reason) && crash.stopped === number);
          const isOtherFault = reason.startsWith('EXC_BAD') && !faulted.has(number);
          if (cause && (isNew || isOtherFault || !crash.cause)) {
            if (stop === undefined) faulted.clear();
            faulted.add(number);
            crash.tell(cause, advice);
            crash.blame(number);
            stop = reason;
          }
          if (match[1] && /^(?:breakpoint|step) /.test(reason)) crash.state.isAtBreakpoint = true;
          const [, address, site] = (match[1] && stoppedFrame.exec(details)) || [];
          if (site !== undefined) crash.stopAt(frameFrom(site, hex(address)));
          crash.select(number, thread);
        },
      },
      { pattern: /Process \d{1,9} (?:stopped|resuming)$/, take: () => (stop = undefined) },
    ];
    return { rules, flush: () => (stop = undefined) };
  },
};
