import assert from 'node:assert/strict';
import { symlinkSync } from 'node:fs';
import path from 'node:path';
import { addMapping, mapPath, uriOfMapped } from '../../../client/src/cli/reports/path-map';
import { LEAK } from '../../support/check';
import { landingpad } from '../../support/cli';
import { scratchFolder } from '../../support/scratch';

describe('landingpad check --map-path', () => {
  let cwd;
  before(() => {
    cwd = scratchFolder({ 'share/my src/a.cpp': LEAK, 'share2/b.cpp': LEAK.replace('AddL', 'PutL') });
  });
  const report = (format) =>
    landingpad(['check', '--format', format, '--map-path', String.raw`share=X:\work`], { cwd }).stdout;
  const mapped = String.raw`X:\work\my src\a.cpp`;

  it('maps the paths of the text and Carbide reports', () => {
    assert.ok(report('text').startsWith(`${mapped}:4:12: warning:`));
    assert.deepEqual(report('carbide').match(/^.*\(\d+\)(?= : )/gm), [
      `${mapped}(4)`,
      `${mapped}(5)`,
      'share2/b.cpp(4)',
      'share2/b.cpp(5)',
    ]);
  });

  it('maps the paths of the JSON report', () => {
    assert.deepEqual(
      JSON.parse(report('json')).findings.map(({ file, related }) => [file, related[0].file]),
      [
        [mapped, mapped],
        ['share2/b.cpp', 'share2/b.cpp'],
      ],
    );
  });

  it('gives a mapped file an absolute URI in SARIF', () => {
    const { results } = JSON.parse(report('sarif')).runs[0];
    assert.deepEqual(
      results.map(({ locations }) => locations[0].physicalLocation.artifactLocation),
      [{ uri: 'file:///X:/work/my%20src/a.cpp' }, { uri: 'share2/b.cpp', uriBaseId: 'SRCROOT' }],
    );
  });

  it('takes a bare drive, a server or a root, and prefers the deepest folder', () => {
    const inside = (...segments) => path.join(cwd, ...segments);
    const paths = [`${cwd}=X:`, String.raw`${inside('share')}=\\host\work`, `${inside('share2')}=/a=b`].reduce(
      (earlier, argument) => addMapping(argument, earlier),
      [],
    );
    assert.deepEqual(
      [inside('c.cpp'), inside('share/a.cpp'), inside('share2/b.cpp')].map((file) => mapPath(paths, file)),
      [String.raw`X:\c.cpp`, String.raw`\\host\work\a.cpp`, '/a=b/b.cpp'],
    );
    assert.equal(uriOfMapped(String.raw`\\host\work\a.cpp`), 'file://host/work/a.cpp');
  });

  it('knows a folder by a link to it', () => {
    const link = path.join(scratchFolder({}), 'link');
    symlinkSync(cwd, link);
    assert.equal(mapPath(addMapping(`${link}=X:`), path.join(cwd, 'a.cpp')), String.raw`X:\a.cpp`);
  });

  it('refuses a path whose backslash a shell ate, and a folder that is not there', () => {
    for (const [argument, reason] of [
      ['share=X:work', /in quotes/],
      ['nowhere=X:', /no folder nowhere/],
    ]) {
      const { status, stderr } = landingpad(['check', '--map-path', argument], { cwd });
      assert.equal(status, 2);
      assert.match(stderr, reason);
    }
  });
});
