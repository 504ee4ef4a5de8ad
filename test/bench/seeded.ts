// How many bugs that are planted in real code are found. Whether a change makes a bug is judged from the text alone,
// so that the analysis is not its own examiner.
import path from 'node:path';
import { applyEdits } from '../../server/src/syntax/edits';
import { qualifiedName } from '../../server/src/syntax/model';
import { scan } from '../../server/src/syntax/tokens';
import { walk } from '../../server/src/syntax/walk';
import { argumentsOf, isInTestFolder, percent, readCorpus, shuffled } from './corpus';

const PLACES = 500;
const PUSH = /^(CleanupStack::PushL|Cleanup(?:Close|Delete|ResetAndDestroy)PushL)\((\w+)\);$/;
const POP = /^CleanupStack::(Pop|PopAndDestroy)\((.*)\);$/;
const CHANGES_STACK = /Push|Pop|L[CX]\d?\(/;
const CAN_LEAVE = /[a-z\d]L[CDX]?\(|ELeave|User::Leave/;
const DESTROY = {
  CleanupClosePushL: (name) => `${name}.Close();`,
  CleanupResetAndDestroyPushL: (name) => `${name}.ResetAndDestroy();`,
};

function mutationsOf(file, model) {
  const code = (span) =>
    scan(file.text.slice(span.start, span.end))
      .tokens.map(({ text }) => text)
      .join('');
  const mutations = [];
  walk(model.body, (block) => {
    if (block.kind !== 'block') return;
    block.body.forEach((statement, index) => {
      if (statement.kind !== 'expression') return;
      const where = { file, model, line: file.positionAt(statement.start).line + 1 };
      if (POP.test(code(statement)))
        mutations.push({ ...where, kind: 'pop', isBug: true, edits: [{ ...statement, text: ';' }] });

      const [, helper, name] = PUSH.exec(code(statement)) ?? [];
      const pop = helper && popOf(name, block.body.slice(index + 1), code);
      if (!pop) return;
      const between = code({ start: statement.end, end: pop.start });
      if (new RegExp(`Pop\\w*\\([^)]*\\b${name}\\b|return`).test(between)) return;
      // What the pop destroyed is still destroyed, so that the only bug is the missing push.
      const ending = code(pop).includes('AndDestroy') ? (DESTROY[helper]?.(name) ?? `delete ${name};`) : ';';
      // A member has an owner, and a parameter is its caller's to protect.
      const isLocal = !/^i[A-Z]/.test(name) && !model.parameters.some((parameter) => parameter.name?.name === name);
      const isBug = isLocal && CAN_LEAVE.test(between.replace(/TRAP\w*\(.*?\);/g, ''));
      mutations.push({
        ...where,
        kind: 'push and pop',
        isBug,
        edits: [
          { ...statement, text: ';' },
          { ...pop, text: ending },
        ],
      });
    });
  });
  return mutations;
}

/** The pop in the same block that names the variable, or a bare one with no other use of the stack before it. */
function popOf(name, following, code) {
  const named = following.find((statement) => [name, `&${name}`].includes(POP.exec(code(statement))?.[2]));
  const next = following.find((statement) => CHANGES_STACK.test(code(statement)));
  return next && POP.exec(code(next))?.[2] === '' ? next : named;
}

async function main() {
  const [corpus, seed = '1'] = argumentsOf('CORPUS [SEED]', 1);
  const workspace = await readCorpus(corpus);
  const { project } = workspace;
  const files = [...project.files.values()].filter((file) => !isInTestFolder(project.root, file.path));
  const all = files.flatMap((file) => file.definitions.flatMap((each) => mutationsOf(file, each.readModel())));
  const kinds = ['pop', 'push and pop'];
  const chosen = kinds.flatMap((kind) =>
    shuffled(
      all.filter((mutation) => mutation.kind === kind),
      Number(seed),
    ).slice(0, PLACES / kinds.length),
  );

  const faultsIn = (file, model) =>
    workspace
      .check(file)
      .findings.filter((finding) => finding.function === qualifiedName(model))
      .map(({ rule, subject }) => `${rule} ${subject}`);
  const bugs = chosen.filter(({ isBug }) => isBug);
  for (const bug of bugs) {
    const { file, model, edits } = bug;
    const before = faultsIn(project.setText(file.path, file.text), model);
    const after = faultsIn(project.setText(file.path, applyEdits(file.text, edits)), model);
    project.setText(file.path, file.text);
    bug.found = after.some(
      (fault) => after.filter((other) => other === fault).length > before.filter((other) => other === fault).length,
    );
    if (!bug.found) console.log(`missed: ${bug.kind} at ${path.relative(project.root, file.path)}:${bug.line}`);
  }
  console.log(`${chosen.length} places, of which ${bugs.length} make a bug`);
  for (const kind of [...kinds, undefined]) {
    const ofKind = bugs.filter((bug) => !kind || bug.kind === kind);
    console.log(`${kind ?? 'all'}: found ${percent(ofKind.filter(({ found }) => found).length, ofKind.length)}`);
  }
}

void main();
