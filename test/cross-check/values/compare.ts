// gdb, stopped live at a generated program's throw, judges the values that were recorded there.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { openTrace } from '../../../debug-adapter/src/trace/file';
import { ValueReader, type Inspected } from '../../../debug-adapter/src/values/reading';
import { landingpad } from '../../support/cli';
import { compile, flags, recorderEnv } from '../../support/recording';
import { scratchFolder } from '../../support/scratch';
import { Dice } from '../dice';
import { generateProgram } from './generate';

/** Without the flag, clang does not describe `std::string`, and gdb cannot print one to compare with. */
const BUILDS = [['g++'], ['clang++', '-fstandalone-debug']].flatMap((compiler) =>
  ['-O0', '-O2'].map((level) => [...compiler, level]),
);

/** gdb also shows the addresses of references and texts, and the symbols at addresses. */
const comparable = (text: string) =>
  text
    .replace(/^\(.*?[*&]\) |^<synthetic pointer>(?=.)|@0x[\da-f]+: |0x[\da-f]+ (<[^>]*> )?(?=")/g, '')
    .replace(/(0x[\da-f]{5,}) <\w[^>]*>/g, '$1');

const GAP = /<not recorded>|<optimized out>|<unreadable>|…/;
const escaped = (text: string) => text.replace(/[.*+?^${}()|[\]\\]/g, '\\$&');

/** Whether a line says what gdb does, wherever it says anything. */
function agrees(shown: string, live: string) {
  const pieces = comparable(shown).replaceAll(', …', '…').split(GAP);
  return new RegExp(`^${pieces.map(escaped).join('.*')}$`).test(comparable(live));
}

/** A line is cut short, so the members and elements are compared one by one as well. */
async function leavesOf(variable: Inspected): Promise<Inspected[]> {
  if (!variable.expandable || variable.type?.endsWith('*')) return [variable];
  const leaves: Inspected[] = [];
  for (const member of await variable.members()) leaves.push(...(await leavesOf(member)));
  return leaves;
}

function holdsInOrder(live: string, leaves: readonly Inspected[]) {
  const text = comparable(live);
  let position = 0;
  return leaves.every(({ name, value = '' }) => {
    const [own] = comparable(value).split(' → ');
    if (own === '' || GAP.test(own)) return true;
    const label = name.startsWith('["') && !GAP.test(name) ? escaped(`${name} = `) : '';
    const pattern = new RegExp(`(?<=^|[{ ])${label}${escaped(own)}(?=$|[,}])`, 'g');
    pattern.lastIndex = position;
    position = pattern.test(text) ? pattern.lastIndex : -1;
    return position >= 0;
  });
}

/** The run that gdb stops is the one that is recorded, so that even addresses and stale registers must agree. */
function recordUnderGdb(binary: string) {
  const [logs, file, trace] = ['logs', 'printed.json', 'run.unwind'].map((name) => path.join(scratchFolder(), name));
  const settings = [...flags('preload'), `LANDINGPAD_LOG_DIR=${logs}`, 'LANDINGPAD_VALUES=1'];
  const env = { ...process.env, PRINTED: file, SETTINGS: JSON.stringify(settings), DEBUGINFOD_URLS: '' };
  execFileSync('gdb', ['-nx', '-batch', '-x', path.join(__dirname, 'live.py'), binary], { env, stdio: 'ignore' });
  const { status, stderr } = landingpad(['import', '--values', logs, '-o', trace], { env: recorderEnv });
  assert.equal(status, 0, stderr);
  const printed: Record<string, Record<string, string>> = JSON.parse(readFileSync(file, 'utf8'));
  return { printed, trace: openTrace(trace) };
}

async function judge(variable: Inspected, live: Record<string, string>) {
  const [own = '', target] = variable.value?.split(' → ') ?? ['<not recorded>'];
  const leaves = await leavesOf(variable);
  // Of an object that is wholly optimized out, gdb prints not even the type.
  const isRight =
    live[variable.name] === '<optimized out>'
      ? leaves.every(({ missing }) => missing !== undefined)
      : agrees(own, live[variable.name]) &&
        (target === undefined || agrees(target, live[`*${variable.name}`])) &&
        holdsInOrder(live[variable.name], leaves);
  const lacks = ({ missing, value = '', name }: Inspected) =>
    missing !== undefined || /<not rec|<unread/.test(name + value);
  return { isRight, isWhole: !leaves.some(lacks) };
}

export async function compareProgram(seed: number) {
  const command = [...BUILDS[seed % BUILDS.length], '-g', '-std=c++17', '-w'];
  const source = path.join(scratchFolder({ 'program.cpp': generateProgram(new Dice(seed)) }), 'program.cpp');
  const binary = compile(source, command);
  const { printed, trace } = recordUnderGdb(binary);
  const reader = new ValueReader(trace, undefined);
  const result = { build: BUILDS[seed % BUILDS.length].join(' '), faults: [] as string[], known: 0, whole: 0 };
  try {
    const { stack } = trace.unwind(1).route;
    for (const [name, live] of Object.entries(printed)) {
      const depth = stack.findIndex((frame) => frame.function?.replace(/\(.*/, '') === name);
      const variables = depth < 0 ? [] : await reader.variablesAt(1, depth);
      for (const [variableName, text] of Object.entries(live).filter(([each]) => !each.startsWith('*'))) {
        const variable = variables.find((each) => each.name === variableName);
        const { isRight, isWhole } = variable ? await judge(variable, live) : { isRight: true, isWhole: false };
        if (!isRight) result.faults.push(`seed ${seed}, ${name}, ${variableName}: ${variable!.value} is not ${text}`);
        // The share that is recorded is of those that gdb itself can show.
        if (/<optimized out>|<error|<synthetic/.test(text)) continue;
        result.known++;
        if (isWhole) result.whole++;
      }
    }
  } finally {
    reader.close();
    trace.close();
  }
  return result;
}

/** By build: how many variables gdb could show, and how many of those were recorded whole. */
export async function compareValues(first: number, count: number) {
  const shares = new Map<string, { known: number; whole: number }>();
  const faults: string[] = [];
  for (let seed = first; seed < first + count; seed++) {
    const { build, known, whole, faults: own } = await compareProgram(seed);
    const sum = shares.get(build) ?? { known: 0, whole: 0 };
    shares.set(build, { known: sum.known + known, whole: sum.whole + whole });
    faults.push(...own);
  }
  return { faults, shares };
}
