import path from 'node:path';
import type { Neighbours } from './neighbours';

/** What a file is found by: the last part of its path, in any letter case. */
export function headerNameOf(file: string): string {
  return path.basename(file).toLowerCase();
}

/** Finds headers by name alone, since the include paths are not known and the letter case is often wrong. */
export class Headers {
  private readonly pathsByName = new Map<string, string[]>();

  constructor(private readonly neighbours: Neighbours) {}

  add(file: string): void {
    const name = headerNameOf(file);
    const paths = this.pathsByName.get(name) ?? [];
    if (!paths.includes(file)) this.pathsByName.set(name, [...paths, file].sort());
  }

  remove(file: string): void {
    const name = headerNameOf(file);
    this.pathsByName.set(name, this.pathsByName.get(name)?.filter((other) => other !== file) ?? []);
  }

  resolve(included: string, from: string): string | undefined {
    const wanted = included.toLowerCase().replace(/^(\.+\/)+/, '');
    const candidates = this.pathsByName.get(headerNameOf(wanted)) ?? [];
    const exact = candidates.filter((candidate) =>
      candidate.toLowerCase().replaceAll(path.sep, '/').endsWith(`/${wanted}`),
    );
    return this.neighbours.nearest(exact.length > 0 ? exact : candidates, from, (candidate) => candidate)[0];
  }
}
