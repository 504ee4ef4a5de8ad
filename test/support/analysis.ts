import assert from 'node:assert/strict';
import path from 'node:path';
import { checkFile } from '../../server/src/check/check';
import { editsByFile } from '../../server/src/batch/fix-all';
import { Project } from '../../server/src/program/project';
import { settingsSchema } from '../../server/src/workspace/settings';
import { applyEdits } from '../../server/src/syntax/edits';
import { loadSourceReader } from '../../server/src/syntax/read/read-source';

const root = path.resolve('/project');

/** A project in memory. A string alone is the file `main.cpp`. */
export async function projectOf(sources, settings = {}) {
  const project = new Project(
    root,
    settingsSchema.parse({ dialect: 'symbian', ...settings }),
    await loadSourceReader(),
  );
  for (const [name, text] of Object.entries(typeof sources === 'string' ? { 'main.cpp': sources } : sources)) {
    project.setText(pathOf(name), text);
  }
  return project;
}

export function pathOf(name) {
  return path.join(root, name);
}

export function findingsIn(project) {
  return [...project.files.keys()].sort().flatMap((file) => checkFile(project, project.files.get(file)).findings);
}

/** Each finding as `rule in function`. */
export async function check(sources, settings = {}) {
  return findingsIn(await projectOf(sources, settings)).map((finding) => `${finding.rule} in ${finding.function}`);
}

/**
 * Applies a fix, and returns the files that it changed. It fails if the result does not parse, keeps the finding or
 * gains another. The project is left as it was.
 */
export function tryFix(project, finding, fix) {
  const survey = () => {
    const reports = [...project.files.values()].map((file) => checkFile(project, file));
    // A fix may rename the function.
    const faults = reports.flatMap(({ findings }) =>
      findings.map((each) => `${each.rule} in ${each.function.replace(/LC?$/, '')}`),
    );
    return { faults, skipped: reports.flatMap(({ skipped }) => skipped).length };
  };
  const count = ({ faults }, fault) => faults.filter((other) => other === fault).length;

  const edits = editsByFile([fix]);
  const originals = [...edits.keys()].map((file) => project.files.get(file));
  const before = survey();
  const fixed = originals.map((file) => project.setText(file.path, applyEdits(file.text, edits.get(file.path))));
  const after = survey();
  for (const file of originals) project.setText(file.path, file.text);

  const target = `${finding.rule} in ${finding.function.replace(/LC?$/, '')}`;
  assert.equal(after.skipped, before.skipped, `"${fix.title}" breaks the syntax`);
  assert.ok(count(after, target) < count(before, target), `"${fix.title}" keeps ${target}`);
  // An L on a virtual function holds for all its overrides, and so tells more callers that they can leave.
  const mayBeNew = (fault) => fix.doubt && fix.title.startsWith('Rename') && /^(missing-l|leave-in-)/.test(fault);
  assert.deepEqual(
    after.faults.filter((fault) => count(after, fault) > count(before, fault) && !mayBeNew(fault)),
    [],
    `"${fix.title}" adds a finding`,
  );
  return Object.fromEntries(fixed.map((file) => [path.relative(root, file.path), file.text]));
}
