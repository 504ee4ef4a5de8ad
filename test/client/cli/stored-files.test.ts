import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { checkIn, LEAK } from '../../support/check';
import { landingpad } from '../../support/cli';
import { scratchFolder } from '../../support/scratch';

const stored = (name: string) => readFileSync(path.join(__dirname, 'stored', name), 'utf8');

describe('what an earlier release left in a project', () => {
  it('includes settings, which are all accepted and still take effect', () => {
    const { report, stderr } = checkIn(
      scratchFolder({
        'landingpad.json': stored('settings-1.jsonc'),
        'accepted.json': stored('baseline-1.json'),
        'src/a.cpp': LEAK,
        'vendor/b.cpp': 'void Vendor() { RunL(); }',
        'old.cpp': '#ifdef OLD_PHONE\nvoid Old() { RunL(); }\n#endif',
        'api.cpp': Buffer.from('void Caf\xe9() { Fail(); }', 'latin1'),
        'main.cpp': 'int main() { Parse(); }',
      }),
    );
    assert.equal(stderr, '');
    assert.deepEqual(
      report.findings.map((finding) => [finding.function, finding.rule, finding.severity]),
      [
        ['Café', 'missing-l', 'error'],
        ['main', 'escapes-thread', 'warning'],
      ],
    );
  });

  it('includes a baseline, which an update keeps whole, in the present version', () => {
    const cwd = scratchFolder({ 'landingpad-baseline.json': stored('baseline-1.json'), 'src/a.cpp': LEAK });
    assert.deepEqual(checkIn(cwd).places, []);
    landingpad(['check', '--update-baseline'], { cwd });
    // A new version of the format fails here, until it has a stored file too.
    const updated = JSON.parse(readFileSync(path.join(cwd, 'landingpad-baseline.json'), 'utf8'));
    assert.deepEqual(updated, JSON.parse(stored(`baseline-${updated.version}.json`)));
  });
});
