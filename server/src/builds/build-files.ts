// What all the build files of a project say. A check never needs them, so one that cannot be read is only a warning.
import path from 'node:path';
import { describeError } from '../../../common/errors';
import { pathFrom, relative } from '../../../common/folders';
import { groupBy } from '../../../common/groups';
import { baseName } from '../../../common/paths';
import { textIfAny } from '../disk/sources';
import type { Target } from '../semantics/targets';
import type { Settings } from '../settings/schema';
import { isBldInf, readBldInf } from './bld-inf';
import { COMPILE_COMMANDS, findCompileCommands, readCompileCommands } from './compile-commands';
import { LoosePaths } from '../../../common/loose-paths';
import { isMmp, readBuilds, type Mmp } from './mmp';

/** Symbian's build tools define these for every project. */
const SYMBIAN_DEFINES = { __SYMBIAN32__: '1', _UNICODE: '1' };
const OTHER_BUILD_FILE =
  /(^|[\\/])(CMakeLists\.txt|\w*makefile[\w.]*|meson\.build|BUILD(\.\w+)?)$|\.(pr[io]|cmake|mk|vcx?proj|dsp)$/i;

const PACKAGE_TEMPLATE = /(\.pc\.(in|cmake(\.?in)?)|config\.cmake\.in)$/i;

export interface BuildFiles {
  readonly targets: readonly Target[];
  /** The sources that lie among those of some `.mmp`, but that nothing builds. */
  readonly unbuilt: readonly string[];
  /** Whether they describe a package for pkg-config or CMake. */
  readonly installsLibrary: boolean;
  readonly warnings: readonly string[];
}

/** Whether a change of the file may change what `readBuildFiles` gives. */
export function isBuildFile(file: string): boolean {
  return (
    isMmp(file) || /\.(mmh|inf)$/i.test(file) || PACKAGE_TEMPLATE.test(file) || path.basename(file) === COMPILE_COMMANDS
  );
}

/** `listed` are the project's files, of every kind. */
export function readBuildFiles(root: string, listed: readonly string[], settings: Settings): BuildFiles {
  const { compileCommands, encoding } = settings;
  const warnings: string[] = [];
  const readEach = <T>(files: readonly string[], read: (file: string) => T): T[] =>
    files.flatMap((file) => {
      try {
        return [read(file)];
      } catch (error) {
        warnings.push(`going on without ${relative(file)}: ${describeError(error)}`);
        return [];
      }
    });

  const paths = new LoosePaths();
  const projects = readEach(listed.filter(isMmp), (file) => ({ file, ...readBuilds(file, paths, encoding, 'every') }));
  const components = readEach(listed.filter(isBldInf), (file) => readBldInf(file, paths, encoding));
  const unbuilt = warnings.length > 0 ? [] : unbuiltAmong(listed, projects, encoding);

  // A component is often included in a larger one. The smallest is a project's own.
  const bySize = components.toSorted((a, b) => b.projects.length - a.projects.length);
  const componentOf = new Map(bySize.flatMap((each) => each.projects.map((file) => [file, each] as const)));
  const current = new Set(projects.flatMap(({ file, sources }) => (componentOf.has(file) ? sources : [])));
  const ofSymbian = projects.map(({ file, sources, includePaths, defines }): Target => {
    const component = componentOf.get(file);
    const all = Object.entries({ ...SYMBIAN_DEFINES, ...defines });
    return {
      // A project that no component lists may be left over, and so has no say in the sources of those that are listed.
      sources: component ? sources : sources.filter((source) => !current.has(source)),
      includePaths: [...new Set([...includePaths, ...(component?.exportFolders ?? [])])],
      forcedIncludes: [],
      defines: Object.fromEntries(all.map(([name, value]) => [name, `${name} ${value}`])),
    };
  });

  const databases =
    compileCommands === undefined
      ? findCompileCommands(root, listed)
      : compileCommands
        ? [path.resolve(root, compileCommands)]
        : [];
  const compiled = readEach(databases, (file) => readCompileCommands(file, root)).flat();
  const targets = [...ofSymbian, ...compiled].filter(({ sources }) => sources.length > 0);
  const isCompiled = new Set(compiled.flatMap(({ sources }) => sources));
  const installsLibrary = listed.some((file) => isOwnPackageTemplate(root, file));
  return { targets, installsLibrary, unbuilt: unbuilt.filter((file) => !isCompiled.has(file)), warnings };
}

/** One that lies deeper than one folder belongs to a copy of another project. */
function isOwnPackageTemplate(root: string, file: string): boolean {
  return PACKAGE_TEMPLATE.test(file) && pathFrom(root, file).split('/').length <= 2;
}

/** A source counts as unbuilt only where the projects of its folder were read whole, and nothing else names it. */
function unbuiltAmong(listed: readonly string[], projects: readonly Mmp[], encoding: string): string[] {
  const uses = projects.flatMap((project) => project.sources.map((source) => ({ project, source })));
  const built = new Set(uses.map(({ source }) => source));
  const byFolder = groupBy(uses, ({ source }) => path.dirname(source));
  const lacked = new Set(projects.flatMap(({ missing }) => missing.map((name) => baseName(name).toLowerCase())));
  const candidates = listed.filter(
    (file) =>
      /\.(cpp|cc|cxx|cia)$/i.test(file) &&
      !built.has(file) &&
      !lacked.has(path.basename(file).toLowerCase()) &&
      byFolder.get(path.dirname(file))?.every(({ project }) => project.missing.length === 0),
  );
  if (candidates.length === 0) return [];

  const folders = new Set(candidates.map((file) => path.dirname(file)));
  const named = new Set<string>();
  const note = (file: string, pattern: RegExp): void => {
    for (const [, name = ''] of textIfAny(file, encoding)?.matchAll(pattern) ?? [])
      named.add(baseName(name).toLowerCase());
  };
  for (const file of listed) {
    if (OTHER_BUILD_FILE.test(file)) note(file, /(?<![\w*+-])([\w*+-]+\.c\w+)/gi);
    else if (built.has(file) || folders.has(path.dirname(file)) || /\.h$/i.test(file))
      note(file, /#\s*include\s*["<]([^">\n]+)/g);
  }
  return candidates.filter(
    (file) => ![path.basename(file), `*${path.extname(file)}`].some((name) => named.has(name.toLowerCase())),
  );
}
