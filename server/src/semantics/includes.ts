import type { Database } from '../incremental/database';
import { Input, Memo, Query } from '../incremental/kinds';
import { headerNameOf, Headers } from './headers';
import type { Neighbours } from './neighbours';
import type { Sources } from './sources';

interface Context {
  readonly files: Sources;
  readonly includes: Includes;
}

/** The set of files that have a given header name. It is keyed by that name. */
const HEADER = new Input('header');
const INCLUDED = new Query('included', ({ files, includes }: Context, file) =>
  (files.get(file)?.model.includes ?? []).flatMap((name) => includes.resolve(name, file) ?? []),
);
const USINGS = new Query('usings', ({ files }: Context, file) => files.get(file)?.model.usings ?? []);
const VISIBLE = new Memo<ReadonlySet<string>>('visible');

/** What decides which declarations a file sees. */
export class Includes {
  private readonly headers: Headers;

  constructor(
    private readonly database: Database<Context>,
    neighbours: Neighbours,
  ) {
    this.headers = new Headers(neighbours);
  }

  add(file: string): void {
    this.headers.add(file);
    this.database.change(HEADER, headerNameOf(file));
  }

  remove(file: string): void {
    this.headers.remove(file);
    this.database.change(HEADER, headerNameOf(file));
  }

  resolve(included: string, from: string): string | undefined {
    this.database.read(HEADER, headerNameOf(included));
    return this.headers.resolve(included, from);
  }

  /** The file and all that it includes, at any depth. */
  visibleFrom(file: string): ReadonlySet<string> {
    return this.database.memo(VISIBLE, file).get(() => {
      const visible = new Set([file]);
      for (const next of visible) for (const included of this.database.get(INCLUDED, next)) visible.add(included);
      return visible;
    });
  }

  /** The namespaces that the file opens with `using`. */
  usingsOf(file: string): readonly string[] {
    return this.database.get(USINGS, file);
  }
}
