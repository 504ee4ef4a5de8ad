/**
 * Chooses the folders that get an overlay, as runs are seen to write there. All else is read-only to a run, so a
 * program that writes nothing costs no mount.
 */
import { lstatSync, readFileSync, realpathSync, statSync, type Stats } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import path from 'node:path';
import type { FileUse, Protection } from './launcher';

const stickyBit = 0o1000;

const isBelow = (inner: string, outer: string): boolean => inner.startsWith(outer === '/' ? outer : `${outer}/`);

function statsOf(file: string): Stats | undefined {
  try {
    return lstatSync(file);
  } catch {
    return undefined;
  }
}

function readMountPoints(): string[] {
  const unescape = (_: string, octal: string): string => String.fromCharCode(Number.parseInt(octal, 8));
  const lines = readFileSync('/proc/self/mountinfo', 'utf8').trim().split('\n');
  return [...new Set(lines.map((line) => (line.split(' ')[4] ?? '').replace(/\\(\d{3})/g, unescape)))];
}

/** The file may lie in folders that only the run has. */
function realFolderOf(file: string): string {
  const folder = path.dirname(file);
  return statsOf(folder)?.isDirectory() ? folder : realFolderOf(folder);
}

export class Overlays {
  /** As the launcher takes them. It is a new array after each change. */
  layers: readonly string[] = [];
  private readonly folders = new Set<string>();
  private readonly unmountable = new Set<string>();
  /** An overlay shows a socket or a pipe as another one, at which nobody listens. */
  private readonly originals: Set<string>;
  private readonly mountPoints = readMountPoints();

  constructor(
    private readonly protection: Protection,
    logFolder: string,
    cwd: string,
  ) {
    this.originals = new Set([logFolder, ...this.mountPoints]);
    if (protection.isGuarded || protection.isolation === 'none') return;
    // No run's writes will be reported, so these are a guess.
    const usual = [cwd, homedir(), tmpdir(), '/var/tmp', '/dev/shm'].filter(
      (folder) => statSync(folder, { throwIfNoEntry: false }) !== undefined,
    );
    for (const folder of usual) this.cover(realpathSync(folder));
    this.layers = this.arrange();
  }

  /** Mends the layers after a run. Returns the files that no overlay can take, which the run could not change. */
  learnFrom({ changes, stopped, reaches, unmounted }: FileUse): string[] {
    if (this.protection.isolation === 'none') return [...changes, ...stopped];
    if (changes.size + reaches.size + unmounted.size === 0) return [...stopped];
    for (const folder of unmounted) if (this.folders.delete(folder)) this.unmountable.add(folder);
    for (const file of reaches) if (statsOf(file)) this.originals.add(file);
    const refused = [...changes].filter((file) => !(this.canBeCopied(file) && this.cover(realFolderOf(file))));
    const layers = this.arrange();
    if (layers.join('\0') !== this.layers.join('\0')) this.layers = layers;
    return [...refused, ...stopped];
  }

  /** An overlay copies a file and its folders before it changes it, with owners that a user namespace must know. */
  private canBeCopied(file: string): boolean {
    if (this.mountPoints.includes(file)) return false;
    const stats = this.protection.isolation === 'privileged' ? undefined : statsOf(file);
    return !stats || (stats.uid === process.geteuid?.() && stats.gid === process.getegid?.());
  }

  /** Says whether the folder now lies in an overlay. */
  private cover(folder: string): boolean {
    const roots = [folder];
    for (let inner = folder; inner !== '/' && this.canBeCopied(inner); inner = path.dirname(inner))
      roots.push(path.dirname(inner));
    if (roots.some((root) => this.folders.has(root))) return true;
    // A file cannot be renamed from one overlay to another, so a wide one is best.
    const mountable = roots.filter((root) => root !== '/' && !this.unmountable.has(root));
    const root = mountable.findLast((candidate) => candidate === folder || this.isPlain(candidate));
    if (root === undefined) return false;
    this.folders.add(root);
    return true;
  }

  /** The user's own, not shared as /tmp is, and with nothing mounted inside. */
  private isPlain(folder: string): boolean {
    const isShared = ((statsOf(folder)?.mode ?? 0) & stickyBit) !== 0;
    return this.canBeCopied(folder) && !isShared && !this.mountPoints.some((point) => isBelow(point, folder));
  }

  private arrange(): string[] {
    const overlaid = [...this.folders].filter((folder) => !this.isTakenByOuter(folder));
    const hidden = [...this.originals].filter((file) => overlaid.some((folder) => isBelow(file, folder)));
    const layers = [...hidden.map((file) => `=${file}`), ...overlaid.map((folder) => `+${folder}`)];
    return layers.sort((a, b) => a.length - b.length);
  }

  private isTakenByOuter(folder: string): boolean {
    const outer = path.dirname(folder);
    return outer !== folder && this.canBeCopied(folder) && (this.folders.has(outer) || this.isTakenByOuter(outer));
  }
}
