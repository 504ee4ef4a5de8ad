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
  /** By the name of the class. */
  readonly method: Definition;
  readonly threadEntry: Entry<string>;
}

export type Table = keyof Tables;
type Row = readonly [key: string, entry: Entry<unknown>, digest: () => unknown];

/** The declarations of all files by name. It remembers when each name last changed its meaning. */
export class Symbols {
  private readonly entries = new Map<string, Entry<unknown>[]>();
  private readonly changedAt = new Map<string, number>();
  private readonly definitionsById = new Map<FunctionId, Definition>();
  private readonly rowsByFile = new Map<string, Row[]>();

  static key(table: Table, name: string): string {
    return `${table} ${name}`;
  }

  get<T extends Table>(table: T, name: string): readonly Tables[T][] {
    return (this.entries.get(Symbols.key(table, name)) ?? []) as Tables[T][];
  }

  definition(id: FunctionId): Definition | undefined {
    return this.definitionsById.get(id);
  }

  hasChangedSince(key: string, revision: number): boolean {
    return (this.changedAt.get(key) ?? 0) > revision;
  }

  /** Replaces what a file declares; with nothing, if it is gone. */
  update(path: string, file: SourceFile | undefined, revision: number): void {
    const before = this.rowsByFile.get(path) ?? [];
    const after = file ? rowsOf(file) : [];
    // A new file changes what every name may mean, which the caller sees to.
    if (this.rowsByFile.has(path)) for (const key of changedKeys(before, after)) this.changedAt.set(key, revision);

    for (const key of new Set(before.map(([name]) => name))) {
      this.entries.set(key, this.entries.get(key)?.filter((entry) => entry.file !== path) ?? []);
    }
    for (const [, entry] of before) if (isDefinition(entry)) this.definitionsById.delete(entry.id);
    for (const [key, entry] of after) {
      const entries = this.entries.get(key) ?? [];
      // In the order of their paths, so that results do not depend on the order of loading.
      entries.splice(entries.findLastIndex((other) => other.file <= path) + 1, 0, entry);
      this.entries.set(key, entries);
      if (isDefinition(entry)) this.definitionsById.set(entry.id, entry);
    }
    if (file) this.rowsByFile.set(path, after);
    else this.rowsByFile.delete(path);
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
  const row = (table: Table, name: string, value: unknown): Row => [
    Symbols.key(table, name),
    { file, value },
    () => value,
  ];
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
    ...definitionsIn(source).flatMap((definition): Row[] => {
      const { value } = definition;
      const entries =
        model.words.has('RThread') || model.words.has('KDefaultStackSize') ? habitsOf(value).threadEntries : [];
      return [
        [
          Symbols.key('definition', functionKey(ownerOf(value), value.name)),
          definition,
          () => ({ ...value, body: null, initializers: null, errorAt: null }),
        ],
        [Symbols.key('method', ownerOf(value)), definition, () => [value.role, habitsOf(value)]],
        ...entries.map((name) => row('threadEntry', name, name)),
      ];
    }),
  ];
}

/** Moving a declaration does not change it. */
function changedKeys(before: readonly Row[], after: readonly Row[]): string[] {
  const digests = (rows: readonly Row[]): Map<string, string> => {
    const byKey = new Map<string, string>();
    for (const [key, , digest] of rows) {
      const text = JSON.stringify(digest(), (name, value: unknown) =>
        ['start', 'end', 'keywordEnd'].includes(name) ? undefined : value,
      );
      byKey.set(key, (byKey.get(key) ?? '') + text);
    }
    return byKey;
  };
  const [old, current] = [digests(before), digests(after)];
  return [...new Set([...old.keys(), ...current.keys()])].filter((key) => old.get(key) !== current.get(key));
}
