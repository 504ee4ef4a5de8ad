/** Finds on this machine the files that a Windows program's log names. */
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';

export const isWindowsPath = (file: string): boolean => /^([a-z]:|\\)\\/i.test(file);

/** Such a file is that of the recorded machine's Windows, which no import is expected to have. */
export const isPartOfWindows = (file: string): boolean => /^[a-z]:\\windows\\(system32|winsxs)\\/i.test(file);

/** A sysroot stands for the drive, or holds the file itself. Without one, the drives are this machine's or Wine's. */
export function locateWindowsFile(file: string, sysroot: string | undefined, winePrefix: string | undefined): string {
  const plain = file.replace(/^\\\\\?\\/, '');
  const { root, base } = path.win32.parse(plain);
  const segments = plain.slice(root.length).split('\\');
  if (sysroot !== undefined) {
    const inPlace = path.join(sysroot, ...segments);
    return existsSync(inPlace) ? inPlace : path.join(sysroot, base);
  }
  if (process.platform === 'win32') return file;
  const drive = root.slice(0, 2).toLowerCase();
  if (drive === 'z:') return path.join('/', ...segments);
  return path.join(winePrefix ?? path.join(homedir(), '.wine'), 'dosdevices', drive, ...segments);
}
