// Whether a file that is checked by itself gets the report that it has in a check of everything, and for how much work.
// The sample holds COUNT files with findings, or as many as there are, and half as many without.
import { isDeepStrictEqual } from 'node:util';
import { reportOn } from '../../server/src/batch/results';
import { Project } from '../../server/src/program/project';
import { Workspace } from '../../server/src/workspace/workspace';
import { argumentsOf, percent, readCorpus, shuffled } from './corpus';

/** A workspace with the same sources, of which nothing has been analysed. */
function unanalysed({ project, baseline }: Workspace) {
  const fresh = new Project(project.root, project.settings, project.reader);
  fresh.changeSurroundings({ installsLibrary: project.installsLibrary });
  fresh.includes.setTargets(project.includes.targets.all);
  for (const { path, text } of project.files.values()) fresh.announce(path, text);
  for (const file of project.files.values()) fresh.setText(file.path, file.text, file);
  return new Workspace(fresh, baseline);
}

async function main() {
  const [folder, count] = argumentsOf('FOLDER COUNT', 2);
  const whole = await readCorpus(folder);
  const reports = shuffled(
    [...whole.project.files.keys()].map((file) => ({ file, report: reportOn(whole, file) })),
    1,
  );
  const sample = [
    ...reports.filter(({ report }) => report.findings.length > 0).slice(0, Number(count)),
    ...reports.filter(({ report }) => report.findings.length === 0 && report.functions > 0).slice(0, Number(count) / 2),
  ];
  let [same, analyses] = [0, 0];
  for (const { file, report } of sample) {
    const alone = unanalysed(whole);
    if (isDeepStrictEqual(reportOn(alone, file), report)) same++;
    else console.log(`differs: ${file}`);
    analyses += alone.project.program.analysisCount;
  }
  const findings = sample.flatMap(({ report }) => report.findings).length;
  console.log(`the same report: ${percent(same, sample.length)} files, with ${findings} findings`);
  console.log(
    `analyses for one file: ${percent(Math.round(analyses / sample.length), whole.project.program.analysisCount)}`,
  );
  process.exitCode = Number(same < sample.length);
}

void main();
