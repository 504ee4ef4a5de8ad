/** The text of minidump_stackwalk, from Breakpad or from rust-minidump. */
import { windowsCodeOf } from '../../../../common/faults';
import type { Frame } from '../../trace/model';
import { atAddress, atUnknownAddress, signalCause, windowsCause, type Cause } from '../reading/causes';
import { hex, lineNumber, restOf, type LineRule, type LogFormat } from '../reading/format';

const advice = 'save all that minidump_stackwalk prints on standard output';

const callSite = /^(?:[^!=]{1,200}![^\s!]|[^!=]{1,200} \+ 0x[\da-f]|0x[\da-f]{1,16}(?:$| \(unloaded ))/;
const lineInFile = / : (\d{1,9})(?: \+ 0x[\da-f]{1,16})?\]/;

/** A symbol server names a file as in "hg:host/repository:path:revision", of which the tool prints the end. */
const withoutRevision = (file: string): string => file.replace(/:[\da-f]{12,40}$/, '');

/** Reads "module!function [file : 12 + 0x4]", "module!function + 0x4", "module + 0x4" or a bare address. */
function frameFrom(text: string): Frame {
  const [, unloaded, at] = /^0x[\da-f]{1,16} \(unloaded ([^@]{1,200})@(0x[\da-f]{1,16})/.exec(text) ?? [];
  if (unloaded !== undefined) return { module: `${unloaded} (unloaded)`, offset: hex(at) };
  const lineAt = lineInFile.exec(text);
  const fileStart = lineAt ? text.lastIndexOf(' [', lineAt.index) : -1;
  const [site = '', offset] = text.slice(0, fileStart < 0 ? undefined : fileStart).split(/ \+ (0x[\da-f]{1,16})/, 2);
  const bang = site.indexOf('!');
  if (bang < 0) return offset === undefined ? { offset: hex(site) || 0 } : { module: site, offset: hex(offset) };
  const frame = { module: site.slice(0, bang), function: site.slice(bang + 1) };
  if (!lineAt || fileStart < 0) return frame;
  return { ...frame, file: withoutRevision(text.slice(fileStart + 2, lineAt.index)), line: lineNumber(lineAt[1]) };
}

/** For example, "SIGSEGV /SEGV_MAPERR", "EXCEPTION_ACCESS_VIOLATION_READ" or "0xc0000374". */
function causeFrom(reason: string): Cause {
  const [name = ''] = reason.split(/[ /]/, 1);
  if (reason.startsWith('Unhandled C++ Exception')) return windowsCause(0xe06d7363);
  const code = /^0x[\da-f]{8}$/i.test(name) ? hex(name) : windowsCodeOf(name);
  const cause = code === undefined ? signalCause(name) : windowsCause(code);
  if (cause.kind === 'snapshot')
    return /^(DUMP_REQUESTED|SIG)/.test(name) ? cause : { kind: 'fault', type: reason, outcome: 'ended' };
  return cause.type === reason || name.startsWith('0x') ? cause : { ...cause, message: reason };
}

export const minidumpFormat: LogFormat = {
  description: "minidump_stackwalk's text",
  open(_, crash) {
    let isAlone = false;

    const rules: LineRule[] = [
      {
        pattern: /Found by: /,
        proves: (match) => /^(given as|call frame|previous frame|stack scanning)/.test(restOf(match)),
        take(match) {
          const frame = crash.lastFrame;
          if (frame && restOf(match).includes('scanning')) frame.guessed = true;
          else if (frame) delete frame.guessed;
          if (frame && restOf(match).startsWith('inlin')) frame.inlined = true;
        },
      },
      {
        clue: /!|0x/,
        pattern: /(?<!\S)(\d{1,5}) {1,2}(?=\S)/,
        proves: (match) =>
          callSite.test(restOf(match)) &&
          /(?: : \d{1,9} \+ 0x[\da-f]{1,16}\]|\S \+ 0x[\da-f]{1,16})$/.test(match.input) &&
          match[0].endsWith('  '),
        // A title may quote the first frame beside the reason.
        accepts: (match) => callSite.test(restOf(match)) && !match.input.includes('Crash reason:'),
        continues: (match, next) =>
          !lineInFile.test(match.input) &&
          !/\+ 0x[\da-f]+$|^\d+ +0x[\da-f]+$|@0x[\da-fx|]+\)$/.test(match.input.slice(-40)) &&
          !next.includes(' = 0x'),
        take(match) {
          // A copy may end before it says how the frame was found, and one guess mostly follows another.
          const isGuess = Number(match[1]) === crash.nextNumber && crash.lastFrame?.guessed;
          crash.add(Number(match[1]), { ...frameFrom(restOf(match)), ...(isGuess && { guessed: true }) });
        },
      },
      {
        pattern: /Crash reason: {1,4}(?=[A-Z]{3}|0x|Unhandled C)/,
        proves: true,
        take(match) {
          const cause = causeFrom(restOf(match).slice(0, 200));
          // A report gives the address next, so a reason that came alone was only quoted, as in a title.
          if (isAlone && !crash.hasStack && crash.cause?.type === cause.type) crash.revise(cause, advice);
          else crash.tell(cause, advice);
          isAlone = true;
        },
      },
      {
        pattern: /Crash address: {1,4}(0x[\da-f]{1,16})/,
        follows: true,
        take([, address = '']) {
          isAlone = false;
          const fault = crash.cause && atAddress(crash.cause, address);
          const isHidden = /SI_KERNEL|GPFLT/.test(fault?.message ?? '') || fault?.address === '0xffffffffffffffff';
          crash.cause = fault && isHidden ? atUnknownAddress(fault) : fault;
        },
      },
      {
        // rust-minidump works out the true address from the instruction that faulted.
        pattern: /\*\* (?:Non-canonical address detected|Null pointer detected with offset): (0x[\da-f]{1,16})/,
        follows: true,
        take: ([, address = '']) => (crash.cause &&= atAddress(crash.cause, address)),
      },
      {
        pattern:
          /Thread (\d{1,5})(?: ([^():]{1,64}?))??(?: \((crashed|requested dump, did not crash)\))?(?: {1,2}- tid: (\d{1,10}))?$/,
        proves: ([, , , state]) => state !== undefined,
        accepts: ({ index, 2: name, 3: state }) => index === 0 || name === undefined || state !== undefined,
        take([, number, name, state, id]) {
          crash.head(Number(number), {
            name: name?.trim() || undefined,
            systemId: id === undefined ? undefined : Number(id),
          });
          if (state === undefined) crash.acquit(Number(number));
          else crash.blame(Number(number));
          if (state === 'crashed') crash.cause ??= { kind: 'fault', outcome: 'ended' };
        },
      },
      { pattern: /Loaded modules:/, follows: true, take: () => crash.flush() },
    ];
    return { rules };
  },
};
