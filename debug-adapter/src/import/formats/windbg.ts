/** The stacks of WinDbg and cdb: `k` and its variants, `~*k`, and `!analyze -v`. */
import type { Frame } from '../../trace/model';
import { atAddress, windowsCause } from '../reading/causes';
import { hex, lineNumber, restOf, type LineRule, type LogFormat } from '../reading/format';

const advice = 'type "k" in WinDbg, after ".ecxr" if it is a dump';

/** A pointer or an argument, with a backtick in the middle if it has 64 bits; or what an inlined call has instead. */
const column = String.raw`(?:[\da-fA-F]{8}(?:\x60?[\da-fA-F]{8})?|-{8}(?:\x60?-{8})?|\(Inline(?: Function)?\))`;
const frameStart = new RegExp(
  String.raw`(?<!\S)(?:([\da-f]{2,4}) )?(${column}(?: {1,12}(?:${column}|:)){1,8})(?: {1,12}|$)`,
);
const systemCall = /^(?:ntdll\w*!(?:Nt|Zw|Ki)|win32u!|wow64\w*!)/;
const callSite = /^(?:[^\s!]{1,200}!(?:\S| \?\?)|\S{1,200}\+0x[\da-f]|0x[\da-f`]{1,17}(?: |$))/;

/** Reads "module!function+0x1b [file @ 12]", "module+0x1b" or a bare address. */
function frameFrom(whole: string): Frame {
  // The extension for .NET has its own way to give the place.
  const text = whole.replace(/ at ([A-Za-z]:\\.+):(\d{1,9})$/, ' [$1 @ $2]');
  const lineAt = / @ (\d{1,9})\]/.exec(text);
  const fileStart = lineAt ? text.lastIndexOf(' [', lineAt.index) : -1;
  const place =
    lineAt && fileStart >= 0 ? { file: text.slice(fileStart + 2, lineAt.index), line: lineNumber(lineAt[1]) } : {};
  // `kv` adds remarks after the offset, and `kp` the parameters before it.
  const [site = '', offset] = text
    .slice(0, fileStart < 0 ? undefined : fileStart)
    .split(/ ?\+ ?0x([\da-f]{1,16})| \+ \d| \((?:FPO|CONV|TrapFrame)/, 2);
  const bang = site.indexOf('!');
  if (bang >= 0) {
    const name = site.slice(bang + 1);
    // OBS gives the address in place of a name that it lacks.
    if (name.startsWith('0x')) return site.startsWith('<') ? { offset: hex(name) } : { module: site.slice(0, bang) };
    const parameters = / = |\(void\)$/.test(name) ? name.search(/(?<!operator)\(/) : -1;
    return {
      module: site.slice(0, bang),
      function: (parameters < 0 ? name : name.slice(0, parameters)).trim(),
      ...place,
    };
  }
  if (/^0x[\da-f]/.test(site)) return { offset: hex(site.slice(0, 19)) };
  return { module: site || undefined, offset: offset === undefined ? undefined : hex(offset), ...place };
}

function isWrapped(site: string, next: string): boolean {
  if (site === '') return true;
  if (/ @ \d{1,9}\]/.test(site)) return false;
  // `kP` gives each parameter a line.
  if (/\w\((?: |$)/.test(site) && !site.includes(')+0x')) return true;
  return site.includes(' [') || /^\[(?:[A-Za-z]:|\\\\|\/)/.test(next);
}

export const winDbgFormat: LogFormat = {
  description: "WinDbg's k",
  open(_, crash) {
    /** The frames that follow come from a scan, or from an unwind that had no tables to go by. */
    let isGuessing = false;
    /** The latest exception came from a program that was running. */
    let isLive = false;

    const beginStack = (): void => {
      crash.closeStack();
      isGuessing = false;
    };
    const begin = (code: number, chance: string | undefined): void => {
      // The debugger reports its own breakpoint as the system stops.
      if (crash.cause?.cause === 'bug-check' && !crash.hasStack) return;
      // One exception is told of at each of its two chances, and at each try to go on. A session begins with a breakpoint.
      const isRetold = crash.cause?.outcome === 'unknown' || (isLive && !crash.hasStack);
      const isSame = crash.cause?.code === code && isRetold && chance === '!!! second';
      const wasBreakpoint = crash.cause?.cause === 'breakpoint' && !crash.hasStack;
      const cause = windowsCause(code);
      isLive = chance === 'first chance' || chance === '!!! second';
      if (chance === 'first chance') cause.outcome = 'unknown';
      if (wasBreakpoint) crash.stopAt(undefined);
      if (isSame || wasBreakpoint) crash.revise(cause, advice);
      else crash.tell(cause, advice);
    };

    const rules: LineRule[] = [
      {
        // The engine skips ahead only where the digits are spelled out, and not counted.
        clue: new RegExp(`${'[\\da-fA-F]'.repeat(8)}|--------|\\(Inline`),
        pattern: frameStart,
        proves: (match) => callSite.test(restOf(match)) && !restOf(match).startsWith('0x'),
        accepts: (match) => callSite.test(restOf(match)) || (restOf(match) === '' && match[1] !== undefined),
        continues: (match, next) => isWrapped(restOf(match), next),
        take(match) {
          const [, digits, columns = ''] = match;
          const frame = frameFrom(restOf(match));
          if (columns.startsWith('(Inline')) frame.inlined = true;
          // Only the scan of `!DumpStack` says what each frame calls.
          isGuessing ||= restOf(match).includes(', calling ');
          if (isGuessing) frame.guessed = true;
          if (digits === undefined && crash.isParted) crash.closeStack();
          crash.add(digits === undefined ? (crash.nextNumber ?? 0) : hex(digits), frame);
        },
      },
      {
        // A row of the Stack window, which may end in the stack pointer and the return address.
        clue: /\[0x[\da-f]{1,3}\]/,
        pattern: /\[0x([\da-f]{1,3})\]\s{1,12}(?=\S)/,
        proves: (match) => /^\w{1,100}(?:!\S| ?\+ ?0x)/.test(restOf(match)),
        take(match) {
          const site = restOf(match).replace(/(?<=\S)(?:\s{1,12}0x[\da-f]{1,16}){2}$/, '');
          crash.add(hex(match[1]), frameFrom(site.trim()));
        },
      },
      {
        // OBS imitates `kb`, under headings of its own.
        pattern: /^Thread ([\dA-F]{1,8})(?::.{0,64}?)?( \(Crashed\))?$/,
        accepts: ([line, , crashed]) =>
          crashed !== undefined || (crash.stopped !== undefined && !line.includes(' Id: ')),
        take([, id, crashed]) {
          crash.head(hex(id), { systemId: hex(id) });
          if (crashed) crash.blame(hex(id));
        },
      },
      { pattern: /Unhandled exception: ([\da-f]{8})$/, take: ([, code]) => begin(hex(code), undefined) },
      {
        pattern:
          /(?:Child-SP|ChildEBP) {1,20}RetAddr|RetAddr {1,20}: Args to Child|Stack {1,20}EIP {1,20}Arg0|STACK_TEXT:/,
        take: beginStack,
      },
      {
        // `kc` leaves out the addresses, so only its heading shows what the lines are.
        pattern: /# Call Site$/,
        proves: true,
        take: beginStack,
      },
      {
        pattern: /(?<!\S)([\da-f]{2,4}) (?=\w{1,100}(?:!\S|$))/,
        follows: true,
        accepts: ([, digits]) => hex(digits) === (crash.nextNumber ?? 0),
        take: (match) => crash.add(hex(match[1]), frameFrom(restOf(match))),
      },
      {
        pattern: /Stack unwind information not available|Following frames may be wrong/,
        take: () => (isGuessing = true),
      },
      {
        clue: /> /,
        pattern: /(?:\d:\d{3}(?::x86)?|kd)> (\S{0,20})/,
        take([, command = '']) {
          crash.closeStack();
          isGuessing = /^d[dpq]s$/.test(command);
        },
      },
      {
        clue: / - code /,
        pattern:
          /(?:\(([\da-f]{1,8})\.([\da-f]{1,8})\): .{1,80})? - code ([\da-f]{8}) \((first chance|!!! second|first\/second)/,
        proves: true,
        take([, pid, thread, code, chance]) {
          begin(hex(code), chance);
          if (pid !== undefined) crash.describe(undefined, { pid: hex(pid), systemId: hex(thread) });
        },
      },
      {
        pattern: /ExceptionAddress: [\da-f`]{8,17} \((\S{1,200}[!+].{1,2000})\)$/,
        proves: true,
        take: ([, site = '']) => crash.stopAt(frameFrom(site)),
      },
      {
        pattern: /FAULTING_IP:/,
        proves: true,
        take() {
          if (!crash.cause && !crash.hasStack) crash.tell({ kind: 'fault', outcome: 'unknown' }, advice);
        },
      },
      {
        // A thread that is in a system call was writing the dump, or waiting for it.
        clue: /!|\+0x/,
        pattern: /^(\w{1,100}(?:![^\s!]{1,2000}?|\+0x[\da-f]{1,8}))(?::|\+[\da-f]{1,8})$/,
        accepts: ([line]) => (isLive || (crash.cause !== undefined && !systemCall.test(line))) && !crash.hasStack,
        take: ([, site = '']) => crash.stopAt(frameFrom(site)),
      },
      {
        pattern: /(?:ExceptionCode:|EXCEPTION_CODE(?:_STR)?:) {1,2}(?:\(NTSTATUS\) 0x)?([\da-f]{8})\b/,
        take([, code]) {
          crash.closeStack();
          if (crash.cause?.cause === 'bug-check') return;
          if (crash.cause && crash.hasStack) crash.state.retold = windowsCause(hex(code));
          else if (crash.cause?.code !== hex(code) || crash.cause.address === undefined)
            crash.revise(windowsCause(hex(code)), advice);
        },
      },
      {
        pattern: /Attempt to (?:read from|write to|execute non-executable) address ([\da-f]{8}`?[\da-f]{0,8})/,
        take([words, address]) {
          const cause = crash.state.retold ?? crash.cause;
          if (cause?.code === 0xc0000005) Object.assign(cause, atAddress(cause, address ?? 0), { message: words });
        },
      },
      {
        clue: / Suspend:/,
        pattern: /(?:([.#]) {0,4})?(?<!\d)(\d{1,5}) {1,2}Id: ([\da-f]{1,8})\.([\da-f]{1,8}) Suspend:/,
        take(match) {
          const [, mark, number, pid, thread] = match;
          crash.head(Number(number), {
            pid: hex(pid),
            systemId: hex(thread),
            name: /"([^"]{1,64})"/.exec(restOf(match))?.[1],
          });
          // "#" marks the thread of the exception, and "." the current one, which at first is the same.
          if (mark === '#' || (mark === '.' && crash.stopped === undefined)) crash.blame(Number(number));
          else crash.acquit(Number(number));
        },
      },
    ];
    return { rules, flush: () => (isGuessing = false) };
  },
};
