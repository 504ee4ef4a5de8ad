import assert from 'node:assert/strict';
import { outline, readLog } from '../../support/logs';

const stackOf = (...sites: string[]) => [
  'STACK_TEXT:',
  ...sites.map((site) => `ffffde06\`1b244688 fffff805\`db162ff3 : ${site}+0x1b`),
];
const stack = stackOf('nt!KeBugCheckEx', 'nt!MmAccessFault', 'nt!KiPageFault', 'till!pay', 'nt!IofCallDriver');

async function only(...lines: string[]) {
  const { events } = await readLog(`${lines.join('\n')}\n`);
  assert.equal(events.length, 1);
  const [{ type, message, address, stack }] = events;
  return [type, message, address, ...stack.map(outline)];
}

describe("a bug check of Windows's kernel", () => {
  it('is named once, however often the analysis gives its code', async () => {
    const analysis = [
      '*** Fatal System Error: 0x00000050',
      'Break instruction exception - code 80000003 (first chance)',
      'BugCheck 50, {ffffffffffffffe8, 0, fffff802c8497c2f, 0}',
      'PAGE_FAULT_IN_NONPAGED_AREA (50)',
      'Arg1: ffffffffffffffe8, memory referenced.',
      'BUGCHECK_CODE:  50',
      'EXCEPTION_CODE: (NTSTATUS) 0xc0000005 - The instruction referenced memory.',
    ];
    const expected = ['PAGE_FAULT_IN_NONPAGED_AREA', 'bug check 0x50', '0xffffffffffffffe8', 'pay', 'IofCallDriver'];
    assert.deepEqual(await only(...analysis, ...stack), expected);
  });

  it('takes a name that Landingpad does not know from the analysis', async () => {
    const [type, message] = await only('*   Bugcheck Analysis   *', 'NO_MORE_IRP_STACK_LOCATIONS (35)', ...stack);
    assert.deepEqual([type, message], ['NO_MORE_IRP_STACK_LOCATIONS', 'bug check 0x35']);
  });

  it('shows in the frames alone', async () => {
    assert.deepEqual(await only(...stack), ['bug-check', undefined, undefined, 'pay', 'IofCallDriver']);
  });

  it('is not blamed on a page fault in the course of which a driver gave up', async () => {
    const [, , , ...frames] = await only(...stackOf('nt!KeBugCheckEx', 'disk!read', 'nt!KiPageFault', 'till!pay'));
    assert.deepEqual(frames, ['KeBugCheckEx', 'read', 'KiPageFault', 'pay']);
  });
});
