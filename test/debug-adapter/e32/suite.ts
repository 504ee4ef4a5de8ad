import assert from 'node:assert/strict';
import { execFile, spawnSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';
import { landingpad } from '../../support/cli';
import { nativeCache } from '../../support/recording';
import { scratchFolder } from '../../support/scratch';

const casesFolder = path.join(__dirname, 'cases');
const sources = readdirSync(casesFolder).filter((name) => name.endsWith('.cpp'));
const caseHeading = /^(?:BARE_)?(?:CASE\(|PANICS\("(?<panic>[^"]+)",\s+)"(?<name>[^"]+)"\)/gm;

export const strict = ['-Wall', '-Wextra', '-Werror'];
export const sanitizers = ['-fsanitize=address,undefined', '-fno-sanitize-recover=all'];

/** The words of `landingpad flags e32`, split as a shell would split them. */
export function e32Flags(env: NodeJS.ProcessEnv = {}) {
  const result = landingpad(['flags', 'e32'], { env: { ...process.env, XDG_CACHE_HOME: nativeCache, ...env } });
  assert.equal(result.status, 0, result.stderr);
  return result.stdout.trim().split(/\s+/);
}

/** One test for each case in cases/. `runtimeCompiler` builds the runtime, and `compiler` the cases. */
export function describeCases(title: string, runtimeCompiler: string[], compiler: string[]) {
  describe(title, () => {
    const folder = scratchFolder();
    const program = path.join(folder, 'cases');

    before(async () => {
      const flags = e32Flags({ CXX: runtimeCompiler.join(' ') });
      const [name = '', ...options] = compiler;
      const files = sources.map((source) => path.join(casesFolder, source));
      await promisify(execFile)(name, [...options, ...strict, ...files, ...flags, '-o', program]);
    });

    for (const source of sources) {
      for (const { groups } of readFileSync(path.join(casesFolder, source), 'utf8').matchAll(caseHeading)) {
        const { name, panic } = groups as { name: string; panic?: string };
        it(panic ? `panics with ${panic} when ${name}` : name, () => {
          const env = { ...process.env, E32_CASE: name };
          const { status, signal, stderr } = spawnSync(program, {
            cwd: folder,
            env,
            encoding: 'utf8',
            timeout: 30_000,
          });
          assert.doesNotMatch(stderr, /Sanitizer|runtime error/);
          assert.equal(signal ?? status, panic ? 'SIGABRT' : 0, stderr);
          if (panic) assert.match(stderr, new RegExp(`^Panic ${panic} in thread Main$`, 'm'));
        });
      }
    }
  });
}
