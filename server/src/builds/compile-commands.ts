// Clang's JSON compilation database, which CMake, Meson, Bear and others write.
import { existsSync, readFileSync, statSync } from 'node:fs';
import path from 'node:path';
import { legacyHookDecode } from '@exodus/bytes/encoding.js';
import * as z from 'zod';
import { UserError } from '../../../common/errors';
import { isInside } from '../../../common/folders';
import { groupBy } from '../../../common/groups';
import { baseName, segmentsOf } from '../../../common/paths';
import { remember } from '../../../common/remember';
import { textIfAny } from '../disk/sources';
import type { CompileOptions, Target } from '../semantics/targets';
import { isSource } from '../syntax/source-names';
import { namesIn } from '../../../common/loose-paths';

export const COMPILE_COMMANDS = 'compile_commands.json';
const MAX_BYTES = 256 << 20;
const BUILD_FOLDER = /build|^out$/i;

const databaseSchema = z.array(
  z.object({
    directory: z.string(),
    file: z.string(),
    arguments: z.array(z.string()).optional(),
    command: z.string().optional(),
  }),
);
type Entry = z.infer<typeof databaseSchema>[number];

const STANDARDS = new Map(
  Object.entries({
    '98 03': 199711,
    '0x 11': 201103,
    '1y 14': 201402,
    '1z 17': 201703,
    '2a 20': 202002,
    '2b 23': 202302,
  }).flatMap(([names, value]) => names.split(' ').map((name) => [name, value] as const)),
);

/**
 * The root's own database or, if it has none, those of its build folders, which git usually ignores. Failing that, any
 * among the `listed` files, as in a folder of several projects.
 */
export function findCompileCommands(root: string, listed: readonly string[]): string[] {
  const inside = (folder: string): string[] => namesIn(folder).map((name) => path.join(folder, name));
  const builds = inside(root).filter((folder) => BUILD_FOLDER.test(path.basename(folder)));
  const levels = [
    () => [root],
    () => builds,
    () => builds.flatMap(inside),
    () => builds.flatMap(inside).flatMap(inside),
  ];
  for (const folders of levels) {
    const found = folders().flatMap((folder) => [path.join(folder, COMPILE_COMMANDS)].filter(existsSync));
    if (found.length > 0) return found;
  }
  return listed.filter((file) => path.basename(file) === COMPILE_COMMANDS);
}

export function readCompileCommands(file: string, root: string): Target[] {
  if (statSync(file).size > MAX_BYTES) throw new UserError(`it is larger than the limit of ${MAX_BYTES >> 20} MiB`);
  const parsed = databaseSchema.safeParse(parseJson(legacyHookDecode(readFileSync(file))));
  if (!parsed.success) throw new UserError('it is not a list of entries with a "directory" and a "file"');
  const entries = parsed.data.filter((entry) => isSource(entry.file));
  const home = path.dirname(file);
  const here = relocator(
    entries.map((entry) => resolved(home, entry.directory, entry.file)),
    root,
  );
  const known = new Map<string, string>();
  const commands = entries.map((entry) => {
    const pathOf = (written: string): string =>
      remember(known, `${entry.directory}\n${written}`, () => here(resolved(home, entry.directory, written)));
    return { source: pathOf(entry.file), options: optionsIn(argumentsOf(entry, pathOf), pathOf) };
  });
  return [...groupBy(commands, ({ options }) => JSON.stringify(options)).values()].map((alike) => ({
    ...alike[0].options,
    sources: alike.map(({ source }) => source),
  }));
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    throw new UserError('it is not valid JSON');
  }
}

/** An absolute path with forward slashes, whichever system wrote its parts. */
function resolved(...parts: string[]): string {
  const slashed = parts.map((part) => part.replaceAll('\\', '/'));
  const start = slashed.findLastIndex((part) => /^([a-z]:)?\//i.test(part));
  return path.posix.join(...slashed.slice(Math.max(start, 0)));
}

/** A database may have been made in a container, or before the project moved. Its paths then start somewhere else. */
function relocator(sources: readonly string[], root: string): (file: string) => string {
  if (sources.some((source) => isInside(root, source) && existsSync(source))) return (file) => path.resolve(file);
  const formerRoots = sources.flatMap((source) => {
    const segments = segmentsOf(source);
    const cut = segments.findIndex((_, index) => index > 0 && existsSync(path.join(root, ...segments.slice(index))));
    return cut < 0 ? [] : `${segments.slice(0, cut).join('/')}/`;
  });
  const [commonest] = [...groupBy(formerRoots, (each) => each).values()].sort((a, b) => b.length - a.length);
  const former = commonest?.[0];
  return (file) =>
    former && `${file}/`.startsWith(former) ? path.resolve(root, file.slice(former.length)) : path.resolve(file);
}

function argumentsOf(
  { arguments: given, command = '', directory }: Entry,
  pathOf: (written: string) => string,
): string[] {
  const split = (text: string): string[] => splitCommand(text, /^[a-z]:/i.test(directory));
  // CMake moves long lists of options to response files.
  return (given ?? split(command)).flatMap((word) =>
    word.startsWith('@') ? split(textIfAny(pathOf(word.slice(1)), 'utf-8') ?? '') : word,
  );
}

/** On Windows a backslash escapes only a quote, and a single quote is a plain character. */
function splitCommand(command: string, isWindows: boolean): string[] {
  const [word, quoting] = isWindows
    ? [/(?:\\"|"(?:\\"|[^"])*"|\S)+/g, /\\(")|"/g]
    : [/(?:\\[^]|"(?:\\[^]|[^"\\])*"|'[^']*'|\S)+/g, /\\([^])|"((?:\\[^]|[^"\\])*)"|'([^']*)'/g];
  return (command.match(word) ?? []).map((each) =>
    each.replace(quoting, (_, escaped?: string, double?: unknown, single?: string) =>
      isWindows ? (escaped ?? '') : (escaped ?? single ?? String(double).replace(/\\(["\\$`])/g, '$1')),
    ),
  );
}

function optionsIn(args: readonly string[], pathOf: (written: string) => string): CompileOptions {
  const isMicrosoft = args.slice(0, 2).some((word) => /^(clang-)?cl(\.exe)?$/i.test(baseName(word)));
  const flag = isMicrosoft
    ? /^[-/](D|U|I|FI|external:I)(.*)$/s
    : /^-(D|U|I|iquote|isystem|idirafter|include(?!-pch))(.*)$/s;
  const values = new Map<string, string[]>();
  const defines = new Map<string, string | false>();
  const words = args.filter((word) => word !== '-Xclang');
  for (let index = 1; index < words.length; index++) {
    const word = words[index] ?? '';
    const [, name, attached = ''] = flag.exec(word) ?? [];
    const value = name && attached === '' ? (words[++index] ?? '') : attached;
    const macro = /^\w*/.exec(value)?.[0] ?? '';
    const standard = STANDARDS.get(/^--?std=\w+\+\+(\w+)$/.exec(word)?.[1] ?? '');
    if (name === 'D') defines.set(macro, value.includes('=') ? value.replace('=', ' ') : `${value} 1`);
    else if (name === 'U') defines.set(macro, false);
    else if (name) remember(values, name, () => []).push(pathOf(value));
    else if (standard) defines.set('__cplusplus', `__cplusplus ${standard}L`);
    else if (word === '-fno-exceptions') defines.set('__cpp_exceptions', false).set('__EXCEPTIONS', false);
  }
  const given = (...names: string[]): string[] => [...new Set(names.flatMap((name) => values.get(name) ?? []))];
  return {
    includePaths: given('iquote', 'I', 'isystem', 'external:I', 'idirafter'),
    forcedIncludes: given('include', 'FI'),
    defines: Object.fromEntries(defines),
  };
}
