/** The variables of an unwind's frames, as rows of its backtrace. */
import { printable } from '../../../../common/terminal';
import { describeValue, isOwnCode, siteDepth, type Route, type Values } from '../../../../debug-adapter/src';
import { colours } from '../colours';
import { plainRow } from './trace-rows';

/** The user's own frames have their arguments, and the innermost of them has its locals too. */
export function* variableRows(route: Route, depth: number, values: Values | undefined): Generator<string> {
  const site = siteDepth(route);
  const variables = values?.frames.find((frame) => frame.depth === depth)?.variables ?? [];
  // What a library function was given often says why it threw.
  const isCallee = depth === site - 1;
  if (!isCallee && !isOwnCode(route.stack[depth] ?? {})) return;
  for (const variable of variables) {
    if (!variable.argument && depth !== site) continue;
    if (isCallee && variable.name === 'this') continue;
    const value = printable(describeValue(variable));
    yield plainRow(
      '',
      `  ${colours.blue(printable(variable.name))} = ${variable.missing ? colours.dim(value) : value}`,
    );
  }
}
