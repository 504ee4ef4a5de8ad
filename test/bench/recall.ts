// How many bugs that their own authors later fixed are found before the fix, and no longer after it.
//
// FIXES is a table of tab-separated columns: repo, before_commit, after_commit, path, function, first_line, last_line,
// after_first_line, after_last_line, kind, variable, note. CORPUS holds a git repository `owner+name` for each repo.
import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import path from 'node:path';
import { legacyHookDecode } from '@exodus/bytes/encoding.js';
import { checkFile } from '../../server/src/check/check';
import { isSource } from '../../server/src/syntax/source-names';
import { Project } from '../../server/src/program/project';
import { settingsSchema } from '../../server/src/workspace/settings';
import { loadSourceReader } from '../../server/src/syntax/read/read-source';
import { argumentsOf, percent, readTable } from './corpus';

const RULES_FOR_KIND = {
  'missing-l': ['missing-l'],
  'unpushed-alloc': ['unpushed-allocation'],
  'unpushed-handle': ['unpushed-handle'],
  unbalanced: ['unbalanced-cleanup', 'wrong-pop'],
  'double-delete': ['double-destroy'],
  other: ['leave-in-destructor', 'leave-in-constructor'],
};

function sourcesAt(repository, commit) {
  const git = (args, input?) => execFileSync('git', ['-C', repository, ...args], { input, maxBuffer: 1 << 30 });
  const entries = git(['ls-tree', '-rz', commit])
    .toString()
    .split('\0')
    .map((entry) => /^\d+ blob (\w+)\t(.*)$/.exec(entry))
    .filter((entry) => entry && isSource(entry[2]));
  const blobs = git(['cat-file', '--batch'], entries.map(([, id]) => `${id}\n`).join(''));
  let offset = 0;
  return entries.flatMap(([, , name]) => {
    const start = blobs.indexOf('\n', offset) + 1;
    const size = Number(blobs.toString('latin1', offset, start).split(' ')[2]);
    offset = Number.isNaN(size) ? start : start + size + 1;
    return Number.isNaN(size) ? [] : [[name, legacyHookDecode(blobs.subarray(start, start + size))]];
  });
}

async function main() {
  const [corpus, table] = argumentsOf('CORPUS FIXES.tsv', 2);
  const rows = readTable(table);
  const reader = await loadSourceReader();

  for (const repo of new Set(rows.map((row) => row.repo))) {
    const folder = path.resolve(corpus, repo.replace('/', '+'));
    const repository = existsSync(path.join(folder, 'repo')) ? path.join(folder, 'repo') : folder;
    const own = rows.filter((row) => row.repo === repo);
    // Most files are the same from one commit to the next, so the project is edited into each, as an editor would do.
    const project = new Project(repository, settingsSchema.parse({}), reader);
    project.catchesUpAtOnce = false;

    for (const commit of new Set(own.flatMap((row) => [row.before_commit, row.after_commit]))) {
      console.error(`${repo} at ${commit}`);
      const sources = new Map(sourcesAt(repository, commit).map(([name, text]) => [path.join(repository, name), text]));
      for (const file of [...project.files.keys()]) if (!sources.has(file)) project.remove(file);
      const changed = [...sources].filter(([file, text]) => project.files.get(file)?.text !== text);
      for (const [file, text] of changed) project.announce(file, text);
      for (const [file, text] of changed) project.setText(file, text);
      for (const file of project.outdated) project.catchUp(file);
      const isReported = (row, first, last) => {
        const file = project.files.get(path.join(repository, row.path));
        return checkFile(project, file).findings.some(({ rule, span, message }) => {
          const line = file.positionAt(span.start).line + 1;
          const isAboutIt = row.variable === '' || message.includes(`\`${row.variable}\``);
          return Number(first) <= line && line <= Number(last) && RULES_FOR_KIND[row.kind].includes(rule) && isAboutIt;
        });
      };
      for (const row of own) {
        if (row.before_commit === commit) row.found = isReported(row, row.first_line, row.last_line);
        if (row.after_commit === commit) row.remains = isReported(row, row.after_first_line, row.after_last_line);
      }
    }
  }

  const clean = rows.filter((row) => !row.note.includes('AFTER-DIRTY'));
  for (const row of rows) if (!row.found) console.log(`missed: ${row.function} (${row.kind})`);
  for (const row of clean) if (row.remains) console.log(`still reported after its fix: ${row.function} (${row.kind})`);
  for (const kind of [...Object.keys(RULES_FOR_KIND), undefined]) {
    const ofKind = rows.filter((row) => !kind || row.kind === kind);
    console.log(`${kind ?? 'all'}: found ${percent(ofKind.filter((row) => row.found).length, ofKind.length)}`);
  }
  console.log(`silent after a clean fix: ${percent(clean.filter((row) => !row.remains).length, clean.length)}`);
}

void main();
