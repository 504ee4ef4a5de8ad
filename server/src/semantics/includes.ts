import path from 'node:path';
import type { Neighbours } from './neighbours';

/** Finds headers by name alone, since the include paths are not known and the letter case is often wrong. */
export class Includes {
  private readonly pathsByName = new Map<string, string[]>();
  private closures = new Map<string, ReadonlySet<string>>();
  private direct = new Map<string, readonly string[]>();

  constructor(
    private readonly neighbours: Neighbours,
    private readonly includesOf: (file: string) => readonly string[],
  ) {}

  add(file: string): void {
    const name = path.basename(file).toLowerCase();
    const paths = this.pathsByName.get(name) ?? [];
    if (!paths.includes(file)) this.pathsByName.set(name, [...paths, file].sort());
    this.forget();
  }

  remove(file: string): void {
    const name = path.basename(file).toLowerCase();
    this.pathsByName.set(name, this.pathsByName.get(name)?.filter((other) => other !== file) ?? []);
    this.forget();
  }

  /** Call when a file's `#include` lines change. */
  forget(): void {
    if (this.direct.size === 0) return;
    this.closures = new Map();
    this.direct = new Map();
  }

  resolve(included: string, from: string): string | undefined {
    const wanted = included.toLowerCase().replace(/^(\.+\/)+/, '');
    const candidates = this.pathsByName.get(path.posix.basename(wanted)) ?? [];
    const exact = candidates.filter((candidate) =>
      candidate.toLowerCase().replaceAll(path.sep, '/').endsWith(`/${wanted}`),
    );
    return this.neighbours.nearest(exact.length > 0 ? exact : candidates, from, (candidate) => candidate)[0];
  }

  /** The file and all that it includes, at any depth. */
  visibleFrom(file: string): ReadonlySet<string> {
    const known = this.closures.get(file);
    if (known) return known;
    const visible = new Set([file]);
    for (const next of visible) for (const included of this.includedBy(next)) visible.add(included);
    this.closures.set(file, visible);
    return visible;
  }

  private includedBy(file: string): readonly string[] {
    const included = this.direct.get(file) ?? this.includesOf(file).flatMap((name) => this.resolve(name, file) ?? []);
    this.direct.set(file, included);
    return included;
  }
}
