// Lets the analysis and real runs examine each other on many generated programs.
import * as leaving from '../cross-check/leaving/compare';
import * as throwing from '../cross-check/throwing/compare';
import { argumentsOf } from './corpus';

const BATCH = 50;

async function main() {
  const [kind, count, firstSeed = '1'] = argumentsOf('leaving|throwing COUNT [FIRST-SEED]', 2);
  const total = { disagreements: 0 };
  for (let batch = 0; batch * BATCH < Number(count); batch++) {
    const { tally, disagreements } = await { leaving, throwing }[kind].compareBatch(Number(firstSeed) + batch, BATCH);
    for (const text of disagreements) console.log(text);
    for (const [key, value] of Object.entries({ ...tally, disagreements: disagreements.length }))
      total[key] = (total[key] ?? 0) + value;
    console.error(JSON.stringify(total));
  }
  process.exitCode = total.disagreements > 0 ? 1 : 0;
}

void main();
