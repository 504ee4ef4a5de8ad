/** The line that Symbian's kernel prints at a panic, on a debug port or in the emulator's epocwind.out. */
import { heapCheckCategory, panicCause } from '../reading/causes';
import { restOf, type LineRule, type LogFormat } from '../reading/format';

const advice =
  'A panic line has no stack. On a device, start D_EXC before the program. In the emulator, turn on JustInTime and attach a debugger.';

/** A category has at most 16 characters, of any kind. */
function panicIn(match: RegExpExecArray): { category: string; reason: number } | undefined {
  const text = restOf(match).trim();
  const heapCheck = heapCheckCategory(text);
  if (heapCheck !== undefined) return { category: heapCheck, reason: 0 };
  const [, category, reason] = /^(.{1,20}?) {1,2}(-?\d{1,10})(?=$|\s[^\d\s-])/.exec(text) ?? [];
  return category === undefined ? undefined : { category, reason: Number(reason) };
}

export const kernelTraceFormat: LogFormat = {
  description: 'panic lines of epocwind.out and kernel traces',
  open({ emit, lacks }) {
    const rule: LineRule = {
      pattern: /Thread ([^:]{1,128}::.{1,128}?) Panic(?= |$)/,
      proves: (match) => panicIn(match) !== undefined,
      continues: (match) => panicIn(match) === undefined && restOf(match).length < 20,
      take(match) {
        const panic = panicIn(match);
        lacks(panic ? advice : 'A panic line is cut short, and was left out.');
        if (panic) emit({ ...panicCause(panic.category, panic.reason), stack: [], thread: { name: match[1] } });
      },
    };
    return { rules: [rule] };
  },
};
