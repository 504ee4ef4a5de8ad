// Paths on this machine.
import path from 'node:path';

export function isInside(folder: string, file: string): boolean {
  const relative = path.relative(folder, file);
  return relative.split(path.sep)[0] !== '..' && !path.isAbsolute(relative);
}

/** A path as reports and messages spell it: from a folder, and with forward slashes on any system. */
export function pathFrom(folder: string, file: string): string {
  return path.relative(folder, file).replaceAll(path.sep, '/');
}

/** The same from the working folder. */
export function relative(file: string): string {
  return pathFrom(process.cwd(), file) || '.';
}
