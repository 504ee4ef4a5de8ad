// The code of a project that only uses its library: tests, examples, benchmarks, and the tools that come with it.
import path from 'node:path';
import type { Throw } from '../flow/graph/exceptions';
import { Query } from '../incremental/kinds';
import type { Definition } from '../semantics/definition';
import { isMain } from '../syntax/model';
import { functionsMentioning } from './call-graph';
import type { Project } from './project';
import { throwChain } from './throw-chain';

const PROGRAMS = new Query('programs', (project: Project) =>
  functionsMentioning(project, 'main').flatMap((definition) =>
    isMain(definition.value) && !project.neighbours.isTrial(definition.file) ? definition.id : [],
  ),
);

/** Each `main` outside the tests and examples. */
export function programsOf({ database, symbols }: Project): Definition[] {
  return database.get(PROGRAMS).flatMap((id) => symbols.definition(id) ?? []);
}

/** Whether code outside the project may call its functions. */
export function isLibrary(project: Project): boolean {
  return project.installsLibrary || project.database.get(PROGRAMS).length === 0;
}

/** Whether the caller is only one of the callee's users, so that what it does says nothing of the others. */
export function isClient(project: Project, caller: string, callee: string): boolean {
  const { neighbours } = project;
  if (neighbours.isTrial(caller)) return !neighbours.isTrial(callee);
  if (!project.installsLibrary) return false;
  const programs = programsOf(project).map(({ file }) => file);
  const hasProgram = (file: string): boolean => programs.some((each) => path.dirname(each) === path.dirname(file));
  return hasProgram(callee) ? programs.includes(caller) && caller !== callee : hasProgram(caller);
}

/** Whether a throw in a test or an example comes out of the code that it tries. Its own count like any other. */
export function isOfTriedCode(project: Project, file: string, thrown: Throw): boolean {
  const { neighbours } = project;
  return neighbours.isTrial(file) && throwChain(project, thrown).some((link) => !neighbours.isTrial(link.file));
}
