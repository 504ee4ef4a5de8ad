import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { installedPath } from '../../../common/installation';
import { generatedFiles } from '../../../scripts/generate-manual';
import { RULES } from '../../../server/src/rules/all';
import { manualEntry } from '../../../server/src/diagnostics/manual';
import { findingsIn, projectOf } from '../../support/analysis';

describe('the manual', () => {
  for (const { name, example } of RULES) {
    it(`shows what ${name} reports, and code in which nothing is`, async () => {
      const rulesIn = async (code) =>
        findingsIn(await projectOf(code, { rules: { [name]: 'warning' } })).map(({ rule }) => rule);
      assert.ok((await rulesIn(example.before)).includes(name));
      assert.deepEqual(await rulesIn(example.after), []);
    });
  }

  it('is what `npm run generate` writes', () => {
    for (const [file, content] of generatedFiles()) assert.equal(readFileSync(file, 'utf8'), content, file);
  });

  it('has an entry for each panic that a rule links to', () => {
    const headings = readFileSync(installedPath('docs', 'panics.md'), 'utf8').match(/(?<=^#+ ).*/gm);
    const anchors = headings.map((heading) => heading.toLowerCase().replaceAll(' ', '-'));
    const links = RULES.flatMap((rule) => manualEntry(rule).match(/(?<=panics\.md#)[^)]+/g) ?? []);
    assert.ok(links.length > 0);
    assert.deepEqual(
      links.filter((link) => !anchors.includes(link)),
      [],
    );
  });
});
