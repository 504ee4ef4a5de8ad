import assert from 'node:assert/strict';
import { describeProcesses } from '../../../../debug-adapter/src/replay/wording/processes';
import { openTrace } from '../../../../debug-adapter/src/trace/file';
import { compile, record } from '../../../support/recording';
import { service } from '../../../support/service';

describe('the processes of a long script', () => {
  it('are told in a few lines, led by one that failed after an unwind', () => {
    const script = 'for i in 1 2 3 4 5 6 7 8 9 10 11 12; do /bin/true; /bin/false; done; "$0" 4; exit 0';
    const trace = openTrace(record(['sh', '-c', script, compile(service)]).trace);
    const lines = describeProcesses(trace);
    trace.close();
    assert.equal(lines.length, 11);
    assert.match(lines[0], /^sh .* exited with 0$/);
    assert.match(lines[1], /service 4 .* exited with 1$/);
    assert.match(lines[10], /^… and \d+ more, with 4 failures among them$/);
  });
});
