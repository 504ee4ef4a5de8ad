// Writes the files that are made from the rules and the settings' schema. A test holds them in step.
import { mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import * as z from 'zod';
import { installedPath } from '../common/installation';
import { settingsSchema } from '../server/src/workspace/settings';
import { RULES } from '../server/src/rules/all';
import { manualEntry, manualPath } from '../server/src/diagnostics/manual';

export function generatedFiles(): Map<string, string> {
  const rows = RULES.map(({ name, summary, severity }) => `| [\`${name}\`](${name}.md) | ${severity} | ${summary} |`);
  const index = ['# Rules', '', '| Rule | Default | Finds |', '| --- | --- | --- |', ...rows, ''].join('\n');
  const schema = z.toJSONSchema(settingsSchema, { io: 'input', target: 'draft-7' });
  return new Map([
    ...RULES.map((rule): [string, string] => [manualPath(rule.name), manualEntry(rule)]),
    [manualPath('README'), index],
    [installedPath('landingpad.schema.json'), `${JSON.stringify({ allowComments: true, ...schema }, undefined, 2)}\n`],
  ]);
}

if (require.main === module) {
  for (const [file, content] of generatedFiles()) {
    mkdirSync(path.dirname(file), { recursive: true });
    writeFileSync(file, content);
  }
}
