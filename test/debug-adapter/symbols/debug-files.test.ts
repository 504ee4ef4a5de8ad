import assert from 'node:assert/strict';
import { execFile, execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync, symlinkSync } from 'node:fs';
import { createServer, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import path from 'node:path';
import { promisify } from 'node:util';
import which from 'which';
import { inspectElf } from '../../../debug-adapter/src/symbols/elf';
import { cliPath, landingpad } from '../../support/cli';
import { compile, lineOf, record, recorderEnv } from '../../support/recording';
import { scratchFolder } from '../../support/scratch';

const text = `[[gnu::noinline]] void fail() {
  throw 1;
}
int main() {
  try { fail(); } catch (int) {}
}
`;
const source = path.join(scratchFolder({ 'app.cpp': text }), 'app.cpp');
const throwLine = lineOf(source, 'throw 1');
const zstd = '--compress-debug-sections=zstd';
const adviceIn = (output: string) => output.match(/Debug information is missing for app\. .*-g.*DEBUGINFOD_URLS/g);

/** A folder with the stripped program `app`, and its debug file `app.debug`. */
function split({ compress = false, link = false } = {}) {
  const cwd = scratchFolder();
  execFileSync('objcopy', ['--only-keep-debug', ...(compress ? [zstd] : []), compile(source), 'app.debug'], { cwd });
  const linking = link ? ['--add-gnu-debuglink=app.debug'] : [];
  execFileSync('objcopy', ['--strip-all', ...linking, compile(source), 'app'], { cwd });
  return cwd;
}

describe('debug sections that zstd compresses', () => {
  const compressed = () => compile(source, ['g++', '-g', `-Wl,${zstd}`]);

  it('give lines, in the program or in a file that it links to', () => {
    for (const program of [compressed(), path.join(split({ compress: true, link: true }), 'app')]) {
      const { shown, stderr } = record([program]);
      assert.deepEqual([shown.unwinds[0].stack[0].line, adviceIn(stderr)], [throwLine, null]);
    }
  });

  it('are named as the trouble where nothing can unpack them', () => {
    const PATH = scratchFolder();
    for (const tool of ['cc', 'as', 'ld', 'llvm-symbolizer']) symlinkSync(which.sync(tool), path.join(PATH, tool));
    const { stderr } = record([compressed()], { env: { ...recorderEnv, PATH } });
    assert.match(stderr, /may have no lines: its zstd sections need objcopy/);
  });
});

describe('missing debug information', () => {
  it('gets one line of advice from record, and one from show', () => {
    const { stderr, trace } = record([compile(source, ['g++', '-O2'])]);
    assert.deepEqual([adviceIn(stderr).length, adviceIn(landingpad(['show', trace]).stdout).length], [1, 1]);
  });
});

describe('DEBUGINFOD_URLS', () => {
  let server: Server;
  let requests: string[];
  let cwd: string;
  const wanted = () => `/buildid/${inspectElf(compile(source), (elf) => elf.buildId)}/debuginfo`;

  beforeEach(async () => {
    [requests, cwd] = [[], split({ compress: true })];
    server = createServer(({ url }, response) => {
      requests.push(url);
      if (url === `/full${wanted()}`) response.end(readFileSync(path.join(cwd, 'app.debug')));
      else if (url.startsWith('/wrong/')) response.end(readFileSync(compile(source, ['g++', '-g', '-O1'])));
      else if (url.startsWith('/broken/')) response.writeHead(503).end();
      else if (!url.startsWith('/silent/')) response.writeHead(404).end();
    });
    await once(server.listen(0, '127.0.0.1'), 'listening');
  });
  afterEach(() => server.close().closeAllConnections());

  /** The server runs in this process, so the command must not block it. */
  async function recordWith(prefixes: string[], more = {}) {
    const { port } = server.address() as AddressInfo;
    const DEBUGINFOD_URLS = prefixes.map((prefix) => `http://127.0.0.1:${port}/${prefix}`).join(' ');
    const env = { ...recorderEnv, DEBUGINFOD_URLS, DEBUGINFOD_CACHE_PATH: path.join(cwd, 'cache'), ...more };
    const command = [cliPath, 'record', '-o', 'run.unwind', './app'];
    const { stderr } = await promisify(execFile)(process.execPath, command, { cwd, env });
    const { unwinds } = JSON.parse(landingpad(['show', 'run.unwind', '--format', 'json'], { cwd }).stdout);
    return { stderr, line: unwinds[0].stack[0].line };
  }

  it('gives lines from the first server that has the file, which is then kept', async () => {
    for (let run = 0; run < 2; run++) {
      const { line, stderr } = await recordWith(['empty', 'broken', 'full/', 'unasked']);
      assert.equal(line, throwLine);
      assert.match(stderr, /^landingpad: recorded .*\n$/);
    }
    assert.deepEqual(requests, [`/empty${wanted()}`, `/broken${wanted()}`, `/full${wanted()}`]);
  });

  it('is not asked for what is on this machine', async () => {
    cwd = split({ link: true });
    assert.deepEqual([(await recordWith(['full'])).line, requests], [throwLine, []]);
  });

  it('leaves the usual advice if no server has the file', async () => {
    const { line, stderr } = await recordWith(['empty']);
    assert.deepEqual([line, adviceIn(stderr).length, requests.length], [null, 1, 1]);
  });

  const troubles = { wrong: /not the debug file of this build/, broken: /HTTP status 503/, silent: /no answer in 1 s/ };
  for (const [prefix, trouble] of Object.entries(troubles)) {
    it(`still writes the trace, and says why it has no lines, if the server is ${prefix}`, async () => {
      const { line, stderr } = await recordWith([prefix], prefix === 'silent' ? { DEBUGINFOD_TIMEOUT: '1' } : {});
      assert.equal(line, null);
      assert.match(stderr, trouble);
      assert.ok(!existsSync(path.join(cwd, 'cache', wanted().replace('/buildid', ''))));
    });
  }
});
