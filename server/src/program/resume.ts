// Goes on from an earlier run over the same files, as if they had been edited in an editor that stayed open.
import { remember } from '../../../common/remember';
import type { Footprint } from '../semantics/look-ups';
import type { Knowledge } from './program';
import type { Project } from './project';

export interface EarlierRun {
  readonly texts: ReadonlyMap<string, string>;
  readonly knowledge: Knowledge;
}

/** Whether a report of the earlier run is what a new one would be. */
export type StillHolds = (file: string, footprint: Footprint) => boolean;

/** The project has the present texts, and the settings of the earlier run. */
export function resume(project: Project, { texts, knowledge }: EarlierRun): StillHolds {
  const { files } = project;
  if (texts.size !== files.size || [...texts.keys()].some((path) => !files.has(path))) return () => false;

  const edited = [...files.values()].filter(({ path, text }) => texts.get(path) !== text);
  for (const { path } of edited) project.setText(path, texts.get(path) ?? '');
  const { program, isSymbian } = project;
  program.learn(knowledge);
  for (const { path, text, model } of edited) project.setText(path, text, model);
  if (project.program !== program || project.isSymbian !== isSymbian) return () => false;

  const disturbed = new Map(edited.map(({ path }) => [path, true]));
  const isDisturbed = (path: string): boolean =>
    remember(disturbed, path, () => !files.get(path)?.definitions.every(({ id }) => program.isAsLearned(id)));
  // A file that had the word before is in the footprint.
  const isNowIn = (word: string): boolean => edited.some(({ model }) => model.words.has(word));
  return (file, footprint) =>
    ![...footprint.words].some(isNowIn) &&
    ![file, ...footprint.files].some(isDisturbed) &&
    [...footprint.functions].every((id) => program.isAsLearned(id));
}
