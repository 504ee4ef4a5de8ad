import { STARTING_WORDS } from '../flow/build/starts';
import type { FunctionId } from '../flow/names';
import {
  ownerOf,
  qualifiedName,
  type ClassModel,
  type Field,
  type FunctionModel,
  type Macro,
  type Signature,
} from '../syntax/model';
import { habitsOf } from './habits';
import type { SourceFile } from './source-file';

export interface Entry<T> {
  readonly file: string;
  readonly value: T;
}

export interface Definition extends Entry<FunctionModel> {
  readonly id: FunctionId;
}

interface Tables {
  readonly macro: Entry<Macro>;
  readonly class: Entry<ClassModel>;
  /** By the name of a base. */
  readonly subclass: Entry<ClassModel>;
  readonly alias: Entry<Field>;
  readonly global: Entry<Field>;
  /** These two by `Owner::name`. */
  readonly prototype: Entry<Signature>;
  readonly definition: Definition;
  /** By `Owner::*`. */
  readonly method: Definition;
  /** The functions that may start a thread or a coroutine, by each name that they hand out. */
  readonly starter: Entry<FunctionId>;
}

export type Table = keyof Tables;

interface Row {
  readonly table: Table;
  readonly key: string;
  readonly entry: Entry<unknown>;
}

const NONE: readonly Entry<unknown>[] = [];

/** The declarations of all files by name. It remembers when each name last changed its meaning. */
export class Symbols {
  private readonly tables = new Map<Table, Map<string, Entry<unknown>[]>>();
  private readonly changedAt = new Map<string, number>();
  private readonly definitionsById = new Map<FunctionId, Definition>();

  get<T extends Table>(table: T, name: string): readonly Tables[T][] {
    return (this.tables.get(table)?.get(name) ?? NONE) as Tables[T][];
  }

  definition(id: FunctionId): Definition | undefined {
    return this.definitionsById.get(id);
  }

  hasChangedSince(key: string, revision: number): boolean {
    return (this.changedAt.get(key) ?? 0) > revision;
  }

  /** Replaces what a file declares. Either side is absent if the file comes or goes. */
  update(old: SourceFile | undefined, file: SourceFile | undefined, revision: number): void {
    const [before, after] = [old ? rowsOf(old) : [], file ? rowsOf(file) : []];
    // A new file changes what every name may mean, which the caller sees to.
    if (old) for (const key of changedKeys(before, after)) this.changedAt.set(key, revision);

    for (const { table, key, entry } of before) {
      const entries = this.tables.get(table);
      entries?.set(key, entries.get(key)?.filter((other) => other.file !== entry.file) ?? []);
      if (isDefinition(entry)) this.definitionsById.delete(entry.id);
    }
    for (const { table, key, entry } of after) {
      const byKey = this.tables.get(table) ?? new Map<string, Entry<unknown>[]>();
      const entries = byKey.get(key) ?? [];
      // In the order of their paths, so that results do not depend on the order of loading.
      entries.splice(entries.findLastIndex((other) => other.file <= entry.file) + 1, 0, entry);
      this.tables.set(table, byKey.set(key, entries));
      if (isDefinition(entry)) this.definitionsById.set(entry.id, entry);
    }
  }
}

function isDefinition(entry: Entry<unknown>): entry is Definition {
  return 'id' in entry;
}

export function functionKey(owner: string, name: string): string {
  return `${owner}::${name}`;
}

export function definitionsIn({ path, model }: SourceFile): Definition[] {
  const counts = new Map<string, number>();
  return model.functions.map((value) => {
    const name = qualifiedName(value);
    counts.set(name, (counts.get(name) ?? 0) + 1);
    return { file: path, value, id: `${path}#${name}#${counts.get(name) ?? 0}` };
  });
}

function rowsOf(source: SourceFile): Row[] {
  const { path: file, model } = source;
  const row = (table: Table, key: string, value: unknown): Row => ({ table, key, entry: { file, value } });
  const startsThreads = STARTING_WORDS.some((word) => model.words.has(word));
  return [
    ...model.macros.map((macro) => row('macro', macro.name, macro)),
    ...model.classes.flatMap((type) => [
      row('class', type.name, type),
      ...type.bases.map((base) => row('subclass', base.name, type)),
    ]),
    ...model.aliases.map((alias) => row('alias', alias.name.name, alias)),
    ...model.globals.map((global) => row('global', global.name.name, global)),
    ...model.prototypes.map((signature) =>
      row('prototype', functionKey(ownerOf(signature), signature.name), signature),
    ),
    ...definitionsIn(source).flatMap((entry): Row[] => [
      { table: 'definition', key: functionKey(ownerOf(entry.value), entry.value.name), entry },
      { table: 'method', key: functionKey(ownerOf(entry.value), '*'), entry },
      ...(startsThreads ? habitsOf(entry.value).handedOut : []).map((name) => row('starter', name, entry.id)),
    ]),
  ];
}

/** What others can learn from a row. Neither a position nor a function's body is part of it. */
function digestOf({ table, entry }: Row): string {
  const meaning = !isDefinition(entry)
    ? entry.value
    : table === 'method'
      ? [entry.value.role, entry.value.body.body.length > 0, { ...habitsOf(entry.value), handedOut: null }]
      : { ...entry.value, body: null, initializers: null, errorAt: null };
  return JSON.stringify([table, meaning], (name, value: unknown) =>
    ['start', 'end', 'keywordEnd'].includes(name) ? undefined : value,
  );
}

function changedKeys(before: readonly Row[], after: readonly Row[]): string[] {
  const digests = (rows: readonly Row[]): Map<string, string> => {
    const byKey = new Map<string, string>();
    for (const row of rows) byKey.set(row.key, (byKey.get(row.key) ?? '') + digestOf(row));
    return byKey;
  };
  const [old, current] = [digests(before), digests(after)];
  return [...new Set([...old.keys(), ...current.keys()])].filter((key) => old.get(key) !== current.get(key));
}
