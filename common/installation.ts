import path from 'node:path';

/** The path of a file that ships with the product. Both `common/` and the bundles in `dist/` lie one level down. */
export function installedPath(...segments: string[]): string {
  return path.resolve(__dirname, '..', ...segments);
}
