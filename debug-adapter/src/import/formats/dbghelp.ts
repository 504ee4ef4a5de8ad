/** The report of a crash handler that walks the stack with DbgHelp: `ErrorCode:`, `Address:`, `Flags:`, `CallStack:`. */
import { WINDOWS_THROW_CODES, windowsException } from '../../../../common/faults';
import type { Frame } from '../../trace/model';
import { noCause, windowsCause, type Cause } from '../reading/causes';
import { hex, lineNumber, restOf, type LineRule, type LogFormat } from '../reading/format';
import { addFrame } from '../reading/stack-limit';

function known(field: string | undefined): string | undefined {
  const text = field?.trim();
  return /^(?:N(?:\/A?)?(?:[\] ].*)?)?$/.test(text ?? '') ? undefined : text;
}

/** Reads "Module] (File: path @Line 12)". Copies of the handler differ in their spaces. */
function placeFrom(text: string): Frame {
  const [module, rest = ''] = text.split(/\] ?\(File: ?/, 2);
  const [file, line = ''] = rest.split(/ ?@Line:? ?/, 2);
  return { module: known(module?.replace(/^: /, '')), file: known(file), line: lineNumber(/^\d+/.exec(line)?.[0]) };
}

/** Prefixes from one logger differ only in their digits. */
const shapeOf = (text: string): string => text.replace(/\d/g, '0');

export const dbgHelpFormat: LogFormat = {
  description: "a DbgHelp crash handler's report",
  open(context) {
    const { emit, lacks } = context;
    let cause: Cause | undefined;
    let stack: Frame[] | undefined;
    /** What stood before "CallStack:". A frame begins with free text, so only this tells its name from a prefix. */
    let prefix = '';

    const isException = (code: number): boolean =>
      windowsException(code) !== undefined || WINDOWS_THROW_CODES.includes(code);
    const flush = (): void => {
      // Programs log other error codes in the same words.
      if (stack?.length || (cause && (stack || isException(cause.code ?? 0)))) {
        if (!stack?.length) lacks('A report has no frames. Its handler must call SymInitialize, and then StackWalk64.');
        emit({ ...(cause ?? noCause), stack: stack ?? [] });
      }
      cause = stack = undefined;
    };

    const rules: LineRule[] = [
      {
        pattern: /\(\) ?: ?\[/,
        proves: (match) => /\] ?\(File:/.test(restOf(match)),
        accepts: (match) => stack !== undefined || /\] ?\(File:/.test(restOf(match)),
        continues: (match) => !/@Line:? ?[^\s)]{1,12}\)/.test(restOf(match)),
        take(match) {
          const head = match.input.slice(0, match.index);
          const name = shapeOf(head).startsWith(shapeOf(prefix)) ? head.slice(prefix.length) : head;
          addFrame((stack ??= []), { function: known(name), ...placeFrom(restOf(match)) }, context);
        },
      },
      {
        pattern: /ErrorCode: {0,8}(?:0x)?([\da-f]{8})\b/i,
        proves: ([, code]) => isException(hex(code)),
        take([, code]) {
          flush();
          cause = windowsCause(hex(code));
        },
      },
      {
        pattern: /Address: {0,8}(?:0x)?([\da-f]{8,16})\b/i,
        follows: true,
        accepts: () => cause !== undefined && stack === undefined,
        take([, address = '']) {
          if (cause) cause.message = `at instruction 0x${address}`;
        },
      },
      {
        pattern: /CallStack:$/,
        take({ input, index }) {
          if (stack) flush();
          stack = [];
          prefix = input.slice(0, index);
        },
      },
    ];
    return { rules, flush };
  },
};
