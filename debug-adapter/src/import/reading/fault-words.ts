/** Finds a signal, an exception or a failed check in a line whose printer is unknown. */
import { windowsCodeOf } from '../../../../common/faults';
import { signalName } from '../../host/signals';
import { failedCheckType, signalCause, windowsCause, type Cause } from './causes';
import { hex } from './format';

/** How the C library describes the signals that end a program with a fault, and the codes that they come with. */
const descriptions: Record<string, string> = {
  'segmentation fault': 'SIGSEGV',
  'segfault at': 'SIGSEGV',
  'segmentation violation': 'SIGSEGV',
  segv_maperr: 'SIGSEGV',
  segv_accerr: 'SIGSEGV',
  'bus error': 'SIGBUS',
  bus_adrerr: 'SIGBUS',
  bus_adraln: 'SIGBUS',
  'illegal instruction': 'SIGILL',
  'floating point exception': 'SIGFPE',
  aborted: 'SIGABRT',
  'abort trap': 'SIGABRT',
};

export const describedSignal = (description = ''): string | undefined => descriptions[description.toLowerCase()];

/** Much else is "aborted", so that word counts only where it is said of a signal. */
const described = Object.keys(descriptions)
  .join('|')
  .replace('aborted', String.raw`(?<=signal\W{1,3})aborted`);

/** Only the numbers on which all systems agree. A name inside a call is in a line of source. */
const signalMention = new RegExp(
  String.raw`(?:(?<!\w ?\()|(?<=(?:got|caught|received) signal ?\())\b(SIG(?:SEGV|BUS|ILL|FPE|ABRT|TRAP)|EXC_BAD_(?:ACCESS|INSTRUCTION))\b|\bsig(?:nal)?(?: number| no| received| caught)?\W{1,3}(4|5|6|8|11)\b|(${described})`,
  'i',
);
const windowsMention =
  /\b(?:0x)?(c0000[\da-f]{3}|e06d7363)\b|\b((?:EXCEPTION|STATUS)_[A-Z_]{5,40}|access[ _]violation)/i;
/** What comes before the address that could not be reached. A plain "at address" is as often that of the instruction. */
const addressLabels = [
  /(?:object|fault|error) at address|(?<=SIG[A-Z]{3,4} )for address|fault(?:ing)? addr(?:ess)?|si_addr|address(?==)/,
  /mapped(?: to)? object|(?<=mapped \()addr|(?:SEGV_[A-Z]{6}|KERN_[A-Z_]{5,20})(?: at(?: address)?)?/,
  /(?:read|writ|access)\w{0,3}(?: from| to)? (?:address|location)|\b(?:read|write) at|_(?:READ|WRITE)(?= \/ )/,
  // The Linux kernel's words, and Ruby's.
  /segfault at|\[BUG\] \w+ \w+ at/,
];
const addressValue = /\W{1,3}?(0x[\da-f]{1,16}|[\da-f]{8,16}|(?<=segfault at )[\da-f]{1,7}|\(nil\))(?!\w)/;
const addressMention = new RegExp(
  String.raw`(?:${addressLabels.map(({ source }) => source).join('|')})${addressValue.source}|\baddress: (null)\b`,
  'i',
);
/** The words of a crash handler, which may go on to print much before the stack. */
export const announcement =
  /\b(got|caught|received|handling|fatal|uncaught target|(crashed|killed|terminated) (with|by)) (signal\b|SIG[A-Z]{3})|\.exe caused an? |: segfault at \w+ ip |\b(unhandled )?exception( code)?:? +(0x|c0|EXC)/i;
const obituary = new RegExp(
  String.raw`(?:^|\d +|^zsh: )(${Object.keys(descriptions).join('|')})(?:: \d+| +\(core dumped\)|$|  )`,
  'i',
);

const failedCheck =
  /\b(?:Check failed: |[Aa]ssert(?:ion)?\b.{0,300}\bfail(?:ed|ure)\b|(?:FAILED|[Ff]ailed) \w{0,20}assert|ASSERT(?:ION)?(?: FAILED|: )|VERIF(?:Y|ICATION) FAILED|FATAL ERROR: ).*/;

/** A longer line that names a signal is a dump of data, or a paragraph about much else. */
const longestMention = 400;

export function addressIn(text: string): string | undefined {
  const [, digits, word] = addressMention.exec(text) ?? [];
  return word === undefined ? digits?.replace('(nil)', '0') : '0';
}

export function faultIn(text: string): Cause | undefined {
  if (text.length > longestMention) return undefined;
  const [, name, number, description] = signalMention.exec(text) ?? [];
  const signal = name?.toUpperCase() ?? (number ? signalName(Number(number)) : describedSignal(description));
  if (signal !== undefined) return signalCause(signal, addressIn(text));
  const [, digits, words = ''] = windowsMention.exec(text) ?? [];
  const code = digits === undefined ? windowsCodeOf(words.toUpperCase().replace(' ', '_')) : hex(digits);
  return code === undefined ? undefined : windowsCause(code, addressIn(text));
}

/** A code that Landingpad does not know may as well be an error that was handled. */
export function announcedFault(text: string): Cause | undefined {
  const fault = faultIn(text);
  return fault?.type === undefined && fault?.kind !== 'throw' ? undefined : fault;
}

/** A program's own check may let it run on, so these words say nothing of the outcome. */
export function failedCheckIn(text: string): Cause | undefined {
  const message = text.length <= longestMention ? failedCheck.exec(text)?.[0] : undefined;
  return message === undefined ? undefined : { kind: 'fault', type: failedCheckType, message, outcome: 'unknown' };
}

/** What a shell says of a program that a signal has ended. */
export function obituaryIn(text: string): Cause | undefined {
  const name = /^SIG(SEGV|BUS|ILL|FPE|ABRT)$/.test(text) ? text : describedSignal(obituary.exec(text)?.[1]);
  return name ? signalCause(name) : undefined;
}
