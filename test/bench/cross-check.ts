// Lets the checker and the e32 runtime examine each other on many generated programs.
import { compareBatch } from '../cross-check/leaving/compare';
import { argumentsOf } from './corpus';

const BATCH = 50;

const [count, firstSeed = '1'] = argumentsOf('COUNT [FIRST-SEED]', 1);
const total = { disagreements: 0 };
for (let batch = 0; batch * BATCH < Number(count); batch++) {
  const { tally, disagreements } = compareBatch(Number(firstSeed) + batch, BATCH);
  for (const text of disagreements) console.log(text);
  for (const [key, value] of Object.entries({ ...tally, disagreements: disagreements.length }))
    total[key] = (total[key] ?? 0) + value;
  console.error(JSON.stringify(total));
}
process.exitCode = total.disagreements > 0 ? 1 : 0;
