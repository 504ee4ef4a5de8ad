/** What a program's libraries print just before they abort: std::terminate, `assert`, `malloc` and glog's `CHECK`. */
import { signalCause, type Cause } from '../reading/causes';
import { restOf, type LineRule, type LogFormat } from '../reading/format';

const uncaught = (type?: string, message?: string): Cause => ({ kind: 'throw', type, message, outcome: 'uncaught' });

/** libc++abi's words differ by version, and by what kind of exception it was. */
const ofLibcxxabi = /[Tt]erminating (?:with|due to) (uncaught|unexpected) (?:foreign exception|exception of type )/;

function libcxxabiCause(match: RegExpExecArray): Cause {
  const [type = '', ...message] = restOf(match).split(/: |:$/);
  if (type === '') return { ...uncaught(), notes: ['The exception is foreign: another language or runtime threw it.'] };
  // A person may go on writing on the same line.
  const cause = uncaught(type.split(/ {2}|["”]|\.$| (?=\P{ASCII})/u, 1)[0], message.join(': ') || undefined);
  if (match[1] === 'uncaught') return cause;
  return { ...cause, outcome: 'terminated', notes: ['The exception broke a dynamic exception specification.'] };
}

/** For a report that quotes the last words in a field of its own. */
export function causeInWords(words: string): Cause {
  const match = ofLibcxxabi.exec(words);
  return match ? libcxxabiCause(match) : { ...signalCause('SIGABRT'), message: words };
}

const prefixOf = ({ input, index }: RegExpExecArray): string =>
  input
    .slice(0, index)
    .replace(/libc\+\+abi.*/, '')
    .trim();

/** A debugger shows the words, or the format from which they are made, as the value of a variable. */
const stringInDebugger = /= ?0x[\da-f]{1,16} (?:<[^>]{1,200}> )?"[^"]{0,500}$/;

const ofTerminate = /terminate called without an active exception|(?:pure|deleted) virtual method called/;
const ofChecks = new RegExp(
  [
    /Assertion [`'].{1,500}' failed|Assertion failed: \(.{1,500}\), function .{1,500}/,
    /Assertion failed: .{1,500}, file .{1,300}, line \d{1,9}/,
    /(?:free|malloc|realloc|munmap_chunk)\(\): [a-z].{1,80}|double free or corruption(?: \(.{1,10}\))?/,
    /corrupted (?:size vs\. prev_size|double-linked list)|malloc_consolidate\(\): [a-z].{1,80}/,
    /ERROR:[^\s:]{1,300}:\d{1,9}:[^\s]{1,200}: (?:assertion failed|code should not be reached).{0,500}/,
    /\*\*\* (?:stack smashing|buffer overflow) detected/,
  ]
    .map(({ source }) => source)
    .join('|'),
);

/** glibc translates its words, but always gives the program, the place, the function and then the quoted condition. */
const ofTranslatedAssert =
  /^[\w.+-]{1,100}: \S{1,300}\.\w{1,3}:\d{1,9}: (?:(?!error|warning|note)\w{1,200}|.{1,2000}?[)\]](?: const)?): ([\p{L}' ]{2,40} [`»«"„“‘].{1,500})/u;

export const lastWordsFormat: LogFormat = {
  description: 'the last words of std::terminate',
  open(_, crash) {
    /** Objective-C's runtime tells of its exception, and then leaves it to that of C++, which says less. */
    let ofObjectiveC: Cause | undefined;

    const say = (words: Cause): void => {
      const saysLess =
        words.kind === 'throw' ? 'NSException'.startsWith(words.type ?? '') : words.message === 'terminating';
      if (!ofObjectiveC || crash.cause !== ofObjectiveC || !saysLess) crash.quote(words);
    };

    const abort = (message: string): void => {
      // "pure virtual method called" is followed by a line that says less.
      const saidMore = crash.state.awaitsAbort && / virtual .* called/.test(crash.cause?.message ?? '');
      if (!saidMore || !message.startsWith('terminate')) say(causeInWords(message));
    };

    const rules: LineRule[] = [
      {
        pattern: /[Tt]erminate called after throwing/,
        proves: true,
        continues: ({ input }) => !/'.+'/.test(input.slice(-2000)),
        take: (match) => say(uncaught(/^[^']{0,20}'([^']+)'/.exec(restOf(match))?.[1])),
      },
      {
        pattern: /what\(\): {0,8}/,
        follows: true,
        accepts: () => crash.cause?.kind === 'throw' && !crash.hasStack,
        take: (match) => crash.quoteMessage(restOf(match), prefixOf(match)),
      },
      {
        pattern: /Terminating app due to uncaught exception '(\w{1,100})'(?:, reason: '?)?/,
        proves: true,
        take(match) {
          const words = uncaught(match[1], restOf(match).replace(/'$/, '') || undefined);
          say(words);
          ofObjectiveC = words;
        },
      },
      {
        pattern: ofLibcxxabi,
        proves: true,
        take(match) {
          say(libcxxabiCause(match));
          if (/: |:$/.test(restOf(match))) crash.quoteMessage('', prefixOf(match));
        },
      },
      {
        pattern:
          /libc\+\+abi(?:\.dylib)?: (terminating$|(?:Pure|Deleted) virtual function called|terminate_handler .{1,60})/,
        proves: true,
        take: (match) => abort(match[1] ?? ''),
      },
      { pattern: /terminate called throwing an exception/, proves: true, take: () => say(uncaught()) },
      { pattern: ofTerminate, proves: true, take: (match) => abort(match[0]) },
      { pattern: ofChecks, take: (match) => abort(match[0].replace(/ \*\*\*$/, '')) },
      { clue: /:\d+: /, pattern: ofTranslatedAssert, take: ([, words = '']) => abort(words) },
      {
        pattern: /\bF\d{4,8} [\d:.]{8,20} {1,8}\w{1,16} (\S{1,200}:\d{1,9})\] /,
        take: (match) => abort(`${match[1]}: ${restOf(match)}`),
      },
      {
        // People often copy a check without the start of its line.
        clue: /\] Check failed: /,
        pattern: /^([\w.-]{1,200}:\d{1,9})\] (?=Check failed: )/,
        take: (match) => abort(`${match[1]}: ${restOf(match)}`),
      },
    ];
    const isLogged = ({ input, index }: RegExpExecArray): boolean => !stringInDebugger.test(input.slice(0, index));
    return { rules: rules.map((rule) => ({ accepts: isLogged, ...rule })) };
  },
};
