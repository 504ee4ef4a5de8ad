// Plants exceptions that escape `noexcept` functions and destructors in a copy of a real project, with as many
// look-alikes that are caught, and runs Landingpad, clang-tidy and cppcheck on it.
import { spawnSync } from 'node:child_process';
import { appendFileSync, cpSync, readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { Dice } from '../cross-check/dice';
import { cliPath } from '../support/cli';
import { scratchFolder } from '../support/scratch';
import { argumentsOf } from './corpus';

const CASES = 60;
const [corpus, ...compilerFlags] = argumentsOf('CORPUS [COMPILER-FLAG...]', 1);
const cwd = scratchFolder();
cpSync(corpus, cwd, { recursive: true, filter: (file) => !file.endsWith('.git') });
const files = readdirSync(cwd, { recursive: true, encoding: 'utf8' })
  .filter((name) => name.endsWith('.cpp'))
  .sort();

/** Returns the number of the line. */
function append(file: string, code: string) {
  appendFileSync(path.join(cwd, file), `\n#include <stdexcept>\n${code}\n`);
  return readFileSync(path.join(cwd, file), 'latin1').split('\n').length - 1;
}

const dice = new Dice(1);
const cases = Array.from({ length: CASES }, (_, id) => {
  const isBug = id % 2 === 0;
  // A third of the chains stay in one file, a third cross into a second, and a third into a third.
  const crossings = Math.floor(id / 2) % 3;
  const first = dice.below(files.length);
  const [origin, middle, border] = [0, crossings > 1 ? 1 : 0, crossings].map(
    (step) => files[(first + step) % files.length],
  );
  append(origin, `void origin${id}(int n) { if (n) throw std::out_of_range("planted"); }`);
  append(middle, `void origin${id}(int); void middle${id}(int n) { origin${id}(n); }`);
  const caught = dice.pick(isBug ? ['', 'std::runtime_error&'] : ['std::logic_error&', '...']);
  const body = caught ? `try { middle${id}(n); } catch (${caught}) {}` : `middle${id}(n);`;
  const definition = dice.pick([
    `void border${id}(int n) noexcept { ${body} }`,
    `struct Border${id} { int n; ~Border${id}() { ${body} } };`,
  ]);
  return { isBug, crossings, place: `${border}:${append(border, `void middle${id}(int); ${definition}`)}` };
});

const TOOLS = {
  Landingpad: { command: [process.execPath, cliPath, 'check', '--no-cache'], mark: '[escapes-noexcept]' },
  'clang-tidy': {
    command: ['clang-tidy', '--quiet', '--checks=-*,bugprone-exception-escape', ...files, '--', ...compilerFlags],
    mark: '[bugprone-exception-escape]',
  },
  cppcheck: {
    command: [
      'cppcheck',
      '-q',
      '--max-configs=1',
      '--enable=warning',
      '--template=gcc',
      ...compilerFlags.filter((flag) => flag.startsWith('-I')),
      ...files,
    ],
    mark: /\[(throwInNoexcept|exceptThrowInDestructor)/,
  },
};

for (const [tool, { command, mark }] of Object.entries(TOOLS)) {
  const run = spawnSync('/usr/bin/time', ['--format=%U %S', ...command], { cwd, encoding: 'utf8', maxBuffer: 1 << 28 });
  const lines = (run.stdout + run.stderr).trimEnd().split('\n');
  const failure = lines.find((line) => /clang-diagnostic-error|cannot run/.test(line));
  if (failure) throw new Error(`${tool}: ${failure}`);
  const seconds = lines
    .at(-1)
    .split(' ')
    .reduce((sum, part) => sum + Number(part), 0);
  const reports = lines.filter((line) => (typeof mark === 'string' ? line.includes(mark) : mark.test(line)));
  const places = new Set(reports.map((line) => /^(.*?:\d+):/.exec(line.replace(`${cwd}/`, ''))[1]));
  const found = (isBug, crossings?) =>
    cases.filter(
      (each) => each.isBug === isBug && (crossings ?? each.crossings) === each.crossings && places.has(each.place),
    ).length;
  const elsewhere = places.size - found(true) - found(false);
  console.log(
    `${tool}: found ${found(true)} of ${CASES / 2} (${[0, 1, 2].map((crossings) => found(true, crossings)).join(', ')} by files crossed), ` +
      `${found(false)} false alarms, ${elsewhere} reports in the project's own code, ${seconds.toFixed(1)} s of CPU`,
  );
}
