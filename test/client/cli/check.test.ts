import assert from 'node:assert/strict';
import { readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import Ajv from 'ajv/dist/2020';
import addFormats from 'ajv-formats';
import { installedPath } from '../../../common/installation';
import { checkIn, LEAK, withLeakFixed } from '../../support/check';
import { landingpad } from '../../support/cli';
import { scratchFolder } from '../../support/scratch';

describe('landingpad check', () => {
  const run = (files, ...args) => landingpad(['check', ...args], { cwd: scratchFolder(files) });

  it('prints annotated source, and exits with 1', () => {
    const { status, stdout } = run({ 'src/a.cpp': LEAK });
    assert.equal(status, 1);
    assert.deepEqual(stdout.split('\n'), [
      'src/a.cpp:4:12: warning: `name` leaks if `SaveL` leaves. [unpushed-allocation]',
      ' 4 |     HBufC* name = aName.AllocL();',
      '   |            ^^^^',
      ' 5 |     SaveL(*name);',
      '   |     ----- SaveL can leave here',
      '   fix: Push `name` on the cleanup stack',
      '',
      '1 finding in 1 function of 1 file. --fix mends 1.',
      '',
    ]);
  });

  it('exits with 0 when all is well', () => {
    assert.equal(run({ 'a.cpp': withLeakFixed(LEAK) }).status, 0);
  });

  it('prints JSON', () => {
    const { findings, stats } = checkIn(scratchFolder({ 'src/a.cpp': LEAK })).report;
    assert.deepEqual(stats, { files: 1, functions: 1, functionsSkipped: 0 });
    assert.deepEqual(findings, [
      {
        rule: 'unpushed-allocation',
        severity: 'warning',
        message: '`name` leaks if `SaveL` leaves.',
        file: 'src/a.cpp',
        line: 4,
        column: 12,
        endLine: 4,
        endColumn: 16,
        function: 'CStore::AddL',
        related: [{ file: 'src/a.cpp', line: 5, column: 5, message: 'SaveL can leave here' }],
        fixes: [{ title: 'Push `name` on the cleanup stack', safe: true }],
      },
    ]);
  });

  it('prints the form that Carbide reads', () => {
    assert.deepEqual(run({ 'a.cpp': LEAK }, '--format', 'carbide').stdout.split('\n'), [
      'a.cpp(4) : warning: `name` leaks if `SaveL` leaves. [unpushed-allocation]',
      'a.cpp(5) : note: SaveL can leave here',
      '',
    ]);
  });

  it('prints SARIF that its schema accepts, with code flows', () => {
    const schemaFile = installedPath('node_modules/@microsoft/sarif-multitool-ts/assets/sarif-2.1.0.schema.json');
    const validate = addFormats(new Ajv({ strict: false, unicodeRegExp: false })).compile(
      JSON.parse(readFileSync(schemaFile, 'utf8')),
    );
    const sarif = (cwd) => JSON.parse(landingpad(['check', '--format', 'sarif'], { cwd }).stdout);
    const one = sarif(scratchFolder({ 'my src/a.cpp': LEAK }));
    for (const log of [one, sarif(installedPath('test/server/rules/fixtures'))])
      assert.ok(validate(log), JSON.stringify(validate.errors));
    const [{ location }] = one.runs[0].results[0].codeFlows[0].threadFlows[0].locations;
    assert.equal(location.physicalLocation.artifactLocation.uri, 'my%20src/a.cpp');
    assert.equal(location.physicalLocation.region.startLine, 5);
  });

  it('describes each rule in SARIF, and gives each finding a fingerprint that stays when code moves', () => {
    const [before, after] = [LEAK + LEAK, `\n\n${LEAK}// Moved.\n${LEAK}`].map(
      (text) =>
        JSON.parse(landingpad(['check', '--format', 'sarif'], { cwd: scratchFolder({ 'a.cpp': text }) }).stdout)
          .runs[0],
    );
    const fingerprints = ({ results }) =>
      results.map(({ partialFingerprints }) => partialFingerprints['landingpad/v1']);
    assert.equal(new Set(fingerprints(before)).size, 2);
    assert.deepEqual(fingerprints(after), fingerprints(before));
    for (const { id, shortDescription, fullDescription, help } of before.tool.driver.rules) {
      assert.ok(fullDescription.text.length > shortDescription.text.length && fullDescription.text.length <= 1024, id);
      assert.doesNotMatch(help.markdown, /\]\(\.\./, id);
    }
  });

  it('keeps control characters in a source out of the terminal', () => {
    assert.ok(!run({ 'a.cpp': LEAK.replace('AllocL();', 'AllocL(); // \x1b[2J') }).stdout.includes('\x1b'));
  });

  it('previews fixes with --diff, and makes them with --fix', () => {
    const cwd = scratchFolder({ 'a.cpp': LEAK });
    const text = () => readFileSync(path.join(cwd, 'a.cpp'), 'utf8');
    assert.match(landingpad(['check', '--diff'], { cwd }).stdout, /^\+ {4}CleanupStack::PushL\(name\);$/m);
    assert.equal(text(), LEAK);
    assert.equal(landingpad(['check', '--fix'], { cwd }).status, 0);
    assert.equal(text(), withLeakFixed(LEAK));
  });

  it('never applies an unsafe fix', () => {
    const code = '#include <e32std.h>\nvoid CView::SizeChanged() { LayOutL(); }';
    const cwd = scratchFolder({ 'a.cpp': code });
    assert.deepEqual(checkIn(cwd, '--fix').places, ['a.cpp:2 missing-l']);
    assert.equal(readFileSync(path.join(cwd, 'a.cpp'), 'utf8'), code);
  });

  it('reports on the named file only, but follows a leave through the whole project', () => {
    const cwd = scratchFolder({
      'inc/log.h': 'class CLog { public: TInt Flush(); };',
      'src/log.cpp': '#include "log.h"\nTInt CLog::Flush() { Store(); }',
      'disk/far.cpp': 'void Store() { WriteL(); }',
      'src/app.cpp': '#include "log.h"\nvoid Exit(CLog& aLog) { aLog.Flush(); }',
    });
    assert.deepEqual(checkIn(cwd, 'src/app.cpp').places, ['src/app.cpp:2 missing-l']);
  });

  it('refuses a missing path in one line', () => {
    const { status, stderr } = run({}, 'nowhere');
    assert.equal(status, 2);
    assert.match(stderr, /^landingpad: cannot read nowhere: .*\n$/);
  });

  it('goes on past files that cannot be read or parsed', () => {
    const cwd = scratchFolder({
      'a.cpp': LEAK,
      'binary.cpp': Buffer.from([127, 69, 0, 0, 1]),
      'broken.cpp': 'void Run() { if ( }',
    });
    symlinkSync('loop.cpp', path.join(cwd, 'loop.cpp'));
    const { places, stderr, report } = checkIn(cwd);
    assert.deepEqual(places, ['a.cpp:4 unpushed-allocation']);
    assert.match(stderr, /cannot read binary.cpp: it is not text.*\n.*cannot read loop.cpp/);
    assert.deepEqual(report.skipped, [
      { file: 'broken.cpp', line: 1, function: 'Run', reason: 'it has a syntax error' },
    ]);
  });

  describe('with --rule', () => {
    const mixed = `${LEAK}static void Stop() { StopL(); }\nstatic void IdleL() {}\n`;

    it('reports only the rules that are named, even one that is off', () => {
      const { places } = checkIn(scratchFolder({ 'a.cpp': mixed }), '--rule', 'missing-l', '--rule', 'needless-l');
      assert.deepEqual(places, ['a.cpp:8 missing-l', 'a.cpp:9 needless-l']);
    });

    it('fixes only those', () => {
      const cwd = scratchFolder({ 'a.cpp': mixed });
      assert.equal(checkIn(cwd, '--fix', '--rule', 'unpushed-allocation').status, 0);
      assert.equal(readFileSync(path.join(cwd, 'a.cpp'), 'utf8'), withLeakFixed(mixed));
    });

    it('keeps what the baseline says of other rules', () => {
      const cwd = scratchFolder({ 'a.cpp': mixed });
      landingpad(['check', '--update-baseline', '--rule', 'missing-l'], { cwd });
      assert.deepEqual(checkIn(cwd).places, ['a.cpp:4 unpushed-allocation']);
      landingpad(['check', '--update-baseline', '--rule', 'unpushed-allocation'], { cwd });
      assert.deepEqual(checkIn(cwd).places, []);
    });

    it('refuses an unknown name', () => {
      const { status, stderr } = run({ 'a.cpp': mixed }, '--rule', 'missing');
      assert.deepEqual([status, /no rule "missing"/.test(stderr)], [2, true]);
    });
  });

  it('refuses --unsafe-fixes when nothing is to be fixed', () => {
    assert.match(run({ 'a.cpp': LEAK }, '--unsafe-fixes').stderr, /needs --fix or --diff/);
  });

  describe('with settings', () => {
    it('takes severities, excludes and defines', () => {
      const cwd = scratchFolder({
        'landingpad.json':
          '\ufeff{ // comments are allowed\r\n "rules": { "unpushed-allocation": "error" }, "exclude": ["Vendor\\\\"], "defines": { "_DEBUG": false } }',
        'a.cpp': `${LEAK}void Log() {\n#ifdef _DEBUG\nWriteL();\n#endif\n}`,
        'vendor/b.cpp': LEAK,
      });
      assert.deepEqual(
        checkIn(cwd).report.findings.map(({ file, severity }) => [file, severity]),
        [['a.cpp', 'error']],
      );
    });

    const wrong = {
      '{ "rules": { "missing-L": "off" } }': /landingpad.json: "rules.missing-L": no such key/,
      '{ "encoding": "klingon" }': /landingpad.json: "encoding": not the name of an encoding/,
      '{\n"dialect" "symbian" }': /landingpad.json:2: not valid JSON/,
    };
    for (const [settings, message] of Object.entries(wrong)) {
      it(`names the mistake in ${settings.replace('\n', ' ')}`, () => {
        const { status, stderr } = run({ 'landingpad.json': settings, 'a.cpp': LEAK });
        assert.equal(status, 2);
        assert.match(stderr, message);
      });
    }
  });

  describe('with a baseline', () => {
    const stored = readFileSync(path.join(__dirname, 'stored', 'baseline-1.json'), 'utf8');

    it('makes the folder that the settings name', () => {
      const cwd = scratchFolder({ 'a.cpp': LEAK, 'landingpad.json': '{ "baseline": "ci/accepted.json" }' });
      assert.equal(landingpad(['check', '--update-baseline'], { cwd }).status, 0);
      assert.deepEqual(checkIn(cwd).places, []);
    });

    it('accepts the present findings, wherever they move, and reports new ones', () => {
      const cwd = scratchFolder({ 'src/a.cpp': LEAK });
      assert.equal(landingpad(['check', '--update-baseline'], { cwd }).status, 0);
      writeFileSync(path.join(cwd, 'src/a.cpp'), `void Stop() { StopL(); }\n\n${LEAK}`);
      assert.deepEqual(checkIn(cwd).places, ['src/a.cpp:1 missing-l']);
      assert.equal(checkIn(cwd, '--no-baseline').places.length, 2);
    });

    it('keeps what it says of files that were not checked', () => {
      const cwd = scratchFolder({ 'landingpad-baseline.json': stored, 'src/a.cpp': LEAK, 'b.cpp': LEAK });
      landingpad(['check', '--update-baseline', 'b.cpp'], { cwd });
      assert.deepEqual(checkIn(cwd).places, []);
    });

    it('opens one of version 1, and refuses one of a later version', () => {
      assert.equal(run({ 'landingpad-baseline.json': stored, 'src/a.cpp': LEAK }).status, 0);
      assert.match(run({ 'landingpad-baseline.json': '{ "version": 2 }', 'a.cpp': LEAK }).stderr, /newer version/);
    });
  });
});

describe('landingpad explain', () => {
  it("prints a rule's entry, and a panic's however it is spelt", () => {
    assert.match(landingpad(['explain', 'wrong-pop']).stdout, /^# wrong-pop\n/);
    assert.match(landingpad(['explain', 'e32user-cbase:', '90']).stdout, /^# E32USER-CBase 90\n/);
  });

  it('refuses an unknown name', () => {
    assert.equal(landingpad(['explain', 'nothing']).status, 2);
  });
});
