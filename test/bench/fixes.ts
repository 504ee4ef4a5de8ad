// Runs `check --fix` on a copy of a corpus: it must add no syntax error and no finding, and leave nothing for a second run.
import { cpSync } from 'node:fs';
import { landingpad } from '../support/cli';
import { scratchFolder } from '../support/scratch';
import { argumentsOf } from './corpus';

const [corpus] = argumentsOf('CORPUS', 1);
const cwd = scratchFolder();
cpSync(corpus, cwd, { recursive: true, filter: (file) => !file.endsWith('.git') });

const before = JSON.parse(landingpad(['check', '--format', 'json'], { cwd }).stdout);
const fixing = landingpad(['check', '--fix'], { cwd });
const again = landingpad(['check', '--fix', '--format', 'json'], { cwd });
const after = JSON.parse(again.stdout);

// A fix may rename the function that a finding is in.
const keyOf = (finding) => `${finding.file} ${finding.function.replace(/L+C?$/, '')} ${finding.rule}`;
const countIn = (report, finding) => report.findings.filter((other) => keyOf(other) === keyOf(finding)).length;
const added = after.findings.filter((finding) => countIn(after, finding) > countIn(before, finding));

for (const { file, line, message } of added) console.log(`new: ${file}:${line}: ${message}`);
console.log(`first run: ${fixing.stderr.trim()}`);
console.log(`second run: ${again.stderr.trim()}`);
console.log(`findings: ${before.findings.length} before, ${after.findings.length} after, ${added.length} new`);
console.log(`functions skipped: ${before.stats.functionsSkipped} before, ${after.stats.functionsSkipped} after`);
const isSettled = again.stderr.includes('Applied 0 fixes');
process.exitCode =
  added.length === 0 && isSettled && after.stats.functionsSkipped <= before.stats.functionsSkipped ? 0 : 1;
