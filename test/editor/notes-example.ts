import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { installedPath } from '../../common/installation';
import { lineOf } from '../support/recording';

export const notes = 'leak/notes.cpp';
export const notesLaunch = 'Notes: follow a leave';
export const allocationLine = lineOf(installedPath('examples', notes), 'aTitle.AllocL()');
export const pushFix = "Push 'name' on the cleanup stack";

export function assertPushed(examples: string) {
  const lines = readFileSync(path.join(examples, notes), 'utf8').split('\n');
  assert.deepEqual(lines.slice(allocationLine, allocationLine + 4), [
    '    CleanupStack::PushL(name);',
    '    name->Des().Trim();',
    '    StoreL(*name);',
    '    CleanupStack::PopAndDestroy(name);',
  ]);
}
