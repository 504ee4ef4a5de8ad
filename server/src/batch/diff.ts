// The changes to some files as one patch, with names that `git apply` and `patch` both take.
import { realpathSync } from 'node:fs';
import path from 'node:path';
import { isInside, pathFrom } from '../../../common/folders';
import { groupsOf } from '../../../common/groups';
import type { Revision } from '../disk/rewrite';
import { patchFor } from './patch';

export interface Diff {
  /** Where the patch applies, if that is not the working folder. */
  readonly base?: string;
  /** The patch as decoded text, for a person to read. */
  text(): string;
  /** The patch in each file's own encoding, for a program to apply. */
  bytes(): Buffer;
}

export function diffOf(changes: ReadonlyMap<string, Revision>, root: string): Diff {
  // A patch cannot go through a symbolic link.
  const targets = groupsOf(
    [...changes].map(([file, revision]) => ({ file: realpathSync(file), revision })),
    ({ file }) => file,
  ).map(([target]) => target);
  const here = realpathSync('.');
  const base = baseFor(
    targets.map(({ file }) => file),
    here,
    realpathSync(root),
  );
  const joined = (patchOf: (name: string, revision: Revision) => string): string =>
    targets.map(({ file, revision }) => patchOf(pathFrom(base, file), revision)).join('');
  return {
    base: base === here ? undefined : base,
    text: () => joined((name, { before, rewrite }) => patchFor(name, before.text, rewrite.ofText)),
    bytes: () =>
      Buffer.from(
        joined((name, { before, rewrite }) => patchFor(name, before.binary, rewrite.ofBytes)),
        'latin1',
      ),
  };
}

/** The folder that a patch's names start from: the working folder if it can be, since a name may not hold `..`. */
function baseFor(files: readonly string[], here: string, root: string): string {
  const holdsAll = (folder: string): boolean => files.every((file) => isInside(folder, file));
  // In `src`, git takes the name `src/a.cpp` to start from the top of the repository.
  const echo = path.join(here, path.relative(root, here));
  const misleadsGit = here !== root && isInside(root, here) && files.some((file) => isInside(echo, file));
  if (holdsAll(here) && !misleadsGit) return here;
  let base = root;
  while (!holdsAll(base) && base !== path.dirname(base)) base = path.dirname(base);
  return base;
}
