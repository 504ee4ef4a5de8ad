// How the time of `check --fix` grows with a file. Ten times the faults should cost at most ten times as much.
import { landingpad } from '../support/cli';
import { scratchFolder } from '../support/scratch';

const each = (count, code) => Array.from({ length: count }, (_, index) => code(index)).join('');
const comment = '// Some words about the function, as real sources have.\n'.repeat(20);
const make = (index) => `HBufC* text${index} = aText.AllocL();\n`;
const leak = (index) => `${make(index)}SaveL(*text${index});\ndelete text${index};\n`;
const addL = (index, body) => `void Add${index}L(const TDesC& aText)\n{\n${body}}\n`;

const SHAPES = [
  ['a leak in each function', 200, (count) => each(count, (index) => comment + addL(index, leak(0)))],
  [
    'a rename of each function',
    50,
    (count) => each(count, (index) => `${comment}static void Stop${index}() { User::Leave(-1); }\n`),
  ],
  ['leaks in turn in one function', 20, (count) => addL(0, each(count, leak))],
  [
    'nested leaks in one function',
    20,
    (count) =>
      addL(0, `${each(count, make)}SaveL(aText);\n${each(count, (index) => `delete text${count - 1 - index};\n`)}`),
  ],
] as const;

function secondsToFix(source) {
  const cwd = scratchFolder({ 'a.cpp': `#include <e32base.h>\n${source}` });
  const start = performance.now();
  const { status, stdout } = landingpad(['check', '--fix'], { cwd });
  if (status !== 0) throw new Error(`not all was fixed: ${stdout.trim().split('\n').at(-1)}`);
  return (performance.now() - start) / 1000;
}

for (const [shape, count, sourceOf] of SHAPES) {
  const [few, many] = [count, 10 * count].map((size) => secondsToFix(sourceOf(size)));
  console.log(
    `${shape}: ${count} in ${few.toFixed(1)} s, ${10 * count} in ${many.toFixed(1)} s, ${(many / few).toFixed(1)} times`,
  );
  if (many > 10 * few) process.exitCode = 1;
}
