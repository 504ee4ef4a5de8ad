// The kinds of thing that a database keeps. Each is declared once, beside the code that uses it, and has a cell for each key.

const kinds = new Map<string, Kind>();

export abstract class Kind {
  /** `name` stands for the kind in a snapshot. */
  constructor(readonly name: string) {
    if (kinds.has(name)) throw new Error(`Two kinds are called "${name}".`);
    kinds.set(name, this);
  }
}

export function kindNamed(name: string): Kind {
  const kind = kinds.get(name);
  if (!kind) throw new Error(`No kind is called "${name}".`);
  return kind;
}

/** Something that is changed from outside. Its owner keeps the data, and reports each read and each change. */
export class Input extends Kind {}

/** A result that is kept until something that it read has changed. Whatever read the result is then stale too. */
export class Memo<Value> extends Kind {
  /** Only the type checker uses this. */
  declare readonly value?: Value;

  /** With `isSaved` the value goes into snapshots, so it must be plain data. Without it, only its dependencies do. */
  constructor(
    name: string,
    readonly isSaved = false,
  ) {
    super(name);
  }
}

/**
 * A memo of plain data that stops a change from spreading. When it is stale it is worked out again, and if the result
 * is equal to the old one, whatever read it still holds.
 */
export class Query<Context, Value> extends Memo<Value> {
  constructor(
    name: string,
    readonly work: (context: Context, key: string) => Value,
  ) {
    super(name, true);
  }
}
