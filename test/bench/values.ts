// Recorded values against a live gdb's. Run with `npx tsx test/bench/values.ts COUNT [FIRST_SEED]`, after a build.
import { compareValues } from '../cross-check/values/compare';
import { argumentsOf } from './corpus';

const [count, first = 1] = argumentsOf('COUNT [FIRST_SEED]', 1).map(Number);

void compareValues(first, count).then(({ faults, shares }) => {
  for (const fault of faults) console.log(fault.slice(0, 600));
  for (const [build, { known, whole }] of shares)
    console.log(`${build}: ${whole} of ${known} variables recorded whole (${((100 * whole) / known).toFixed(1)}%)`);
  console.log(`${faults.length} values differ from gdb's`);
  process.exitCode = faults.length > 0 ? 1 : 0;
});
