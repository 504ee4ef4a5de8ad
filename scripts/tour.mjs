// Shows the product at work on examples/, with the commands that a user would type.
import { spawnSync } from 'node:child_process';
import { mkdirSync } from 'node:fs';
import colours from 'picocolors';

const programs = { landingpad: [process.execPath, 'dist/cli.js'], node: [process.execPath] };

function section(title) {
  console.log(`\n${colours.bold(title)}`);
}

function run([name, ...args], { expectedStatus = 0, quiet = false } = {}) {
  console.log(colours.dim(`\n$ ${[name, ...args].join(' ')}`));
  const [program, ...leadingArgs] = programs[name] ?? [name];
  const stdio = ['ignore', quiet ? 'ignore' : 'inherit', 'inherit'];
  const { status, signal, error } = spawnSync(program, [...leadingArgs, ...args], { stdio });
  if (status === expectedStatus) return;
  console.error(error ? `cannot run ${name}: ${error.message}` : `${name} ended with ${signal ?? status}`);
  process.exit(2);
}

section('Before the run: what can go wrong?');
run(['landingpad', 'check', 'examples/leak', 'examples/unwind'], { expectedStatus: 1 });

if (process.platform === 'linux') {
  section('After the run: where did the exception go?');
  mkdirSync('examples/build', { recursive: true });
  run(['g++', '-g', 'examples/unwind/orders.cpp', '-o', 'examples/build/orders']);
  run(['landingpad', 'record', '-o', 'examples/build/orders.unwind', '--', 'examples/build/orders']);
  run(['landingpad', 'show', 'examples/build/orders.unwind']);
} else {
  section('Recording needs Linux, so it is left out here.');
}

section('In the editor');
run(['node', 'scripts/package.mjs'], { quiet: true });
console.log(`
Built landingpad.vsix. To install it and open the examples:

  code --install-extension landingpad.vsix
  code examples examples/leak/notes.cpp

Ctrl+. on a squiggle fixes it, and F5 records and replays. To put the command on your path: npm link`);
