import assert from 'node:assert/strict';
import { cutAt, outline, readLog } from '../../support/logs';

/** Each log ends frames before lines that no format takes. A longer folder moves those ends across every column. */
const logs: Record<string, (folder: string) => [log: string, frames: string[]]> = {
  "gdb's lines of source": (folder) => [
    `Program received signal SIGSEGV, Segmentation fault.
0x0000000000401136 in pay (basket=0x0) at ${folder}/till.cpp:21
21\t  return basket->total;
#0  0x0000000000401136 in pay (basket=0x0) at ${folder}/till.cpp:21
#1  0x0000000000401170 in run (basket=0x0) at ${folder}/till.cpp:33
#1  0x0000000000401170 in run (basket=0x0) at ${folder}/till.cpp:33
33        pay(basket);
#0  0x0000000000401136 in pay (basket=0x0) at ${folder}/till.cpp:21
21\t  return basket->total;`,
    [`pay ${folder}/till.cpp:21`, `run ${folder}/till.cpp:33`],
  ],
  "gdb's remarks and its prompt": (folder) => [
    `#0  0x00007f0000001136 in ?? () from ${folder}/libtill.so.6
No symbol table info available.
#1  0x00007f0000001170 in ?? () from ${folder}/libshop.so
No symbol table info available.
#2  0x00007f0000001190 in ?? () from ${folder}/till
(gdb) quit`,
    [`${folder}/libtill.so.6`, `${folder}/libshop.so`, `${folder}/till`],
  ],
  "Valgrind's remarks": (folder) => [
    `==7== Conditional jump or move depends on uninitialised value(s)
==7==    at 0x401136: pay (${folder}/till.cpp:21)
==7==  Uninitialised value was created by a heap allocation`,
    [`pay ${folder}/till.cpp:21`],
  ],
  "a sanitizer's address": (folder) => [
    `==7==ERROR: AddressSanitizer: heap-use-after-free
    #0 0x401136 in pay ${folder}/till.cpp:21
0x602000000010 is located 0 bytes inside of 4-byte region`,
    [`pay ${folder}/till.cpp:21`],
  ],
};

describe('a frame that ends at the edge of a terminal', () => {
  for (const [what, logIn] of Object.entries(logs)) {
    it(`is not joined with ${what}, at any length`, async () => {
      for (let length = 1; length <= 110; length++) {
        const [log, frames] = logIn(`/${'d'.repeat(length)}`);
        for (const saved of [log, cutAt(80)(log)]) {
          const stacks = (await readLog(saved)).events.map(({ stack }) => stack.map(outline));
          assert.deepEqual({ saved, stacks }, { saved, stacks: [frames] });
        }
      }
    });
  }
});

describe('last words that are just as long as a terminal is wide', () => {
  it("do not run on into the shell's line", async () => {
    const words = 'libc++abi: terminating with uncaught exception of type std::runtime_error: ';
    const message = 'the till is shut'.padEnd(120 - words.length, '!');
    const { events } = await readLog(`${words}${message}\nAbort trap: 6\n`);
    assert.equal(events[0].message, message);
  });
});
