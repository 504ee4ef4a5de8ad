/** Asks the recorder for variables. Its side of this is in native/linux/values/conditions.c. */
import { UserError } from '../../../common/errors';

const mostConditions = 16;
const longestCondition = 256;
const condition = /^(type:[\w:]*\w|message:.+|code:-?\d{1,9})$/;

export const canRecordValues = process.arch === 'x64';

export function checkValues(conditions: readonly string[], isForWindows: boolean): void {
  if (isForWindows || !canRecordValues) throw new UserError('variables can be recorded only on x86-64 Linux');
  const wrong = conditions.find((text) => !condition.test(text) || Buffer.byteLength(text) > longestCondition);
  if (wrong !== undefined) {
    throw new UserError(
      `cannot keep values for "${wrong}": the recorder knows only type:NAME, message:TEXT and code:NUMBER, of up to ${longestCondition} bytes`,
    );
  }
  if (conditions.length > mostConditions) throw new UserError(`values can have at most ${mostConditions} conditions`);
}

/** A replay's conditions need quotes around a text with spaces, so people type them here too. */
const unquoted = (text: string): string => text.replace(/^message:"(.+)"$/, 'message:$1');

/** The value of LANDINGPAD_VALUES. */
export const valuesSetting = (conditions: readonly string[] = []): string =>
  ['1', ...conditions.map(unquoted)].join('\n');
