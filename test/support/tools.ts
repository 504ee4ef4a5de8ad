import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';

const { XDG_CACHE_HOME = path.join(homedir(), '.cache') } = process.env;
const { LANDINGPAD_TOOLS = path.join(XDG_CACHE_HOME, 'landingpad-tools') } = process.env;

/** A path in a package that scripts/install-test-tools.sh took from conda-forge. */
export function toolPath(name: string, ...segments: string[]) {
  const prefix = path.join(LANDINGPAD_TOOLS, name);
  assert.ok(existsSync(prefix), `${name} is not in ${prefix}: run scripts/install-test-tools.sh`);
  return path.join(prefix, ...segments);
}
