/** The symbol files of one import, and which module each is for. */
import { readdirSync } from 'node:fs';
import path from 'node:path';
import { UserError } from '../../../common/errors';
import { baseName } from '../../../common/paths';
import type { Frame } from '../trace/model';
import { openSymbolFile, type SymbolFile } from './symbol-file';

/** Of "notes.exe.map", "notes.sym" and "C:\sys\bin\Notes{000a0000}.exe" alike: "notes". */
function stemOf(file: string): string {
  return baseName(file).toLowerCase().split(/[.{[]/, 1).join();
}

export class SymbolFiles {
  private constructor(
    readonly files: readonly SymbolFile[],
    readonly wereGiven: boolean,
  ) {}

  static given(paths: readonly string[]): SymbolFiles {
    return new SymbolFiles(paths.map(openSymbolFile), true);
  }

  /** A folder may hold maps of other kinds, which are passed over. */
  static beside(log: string): SymbolFiles {
    const folder = path.dirname(log);
    const names = readdirSync(folder).filter((name) => /\.(map|sym|symbol)$/i.test(name));
    const files = names.sort().flatMap((name) => {
      try {
        return openSymbolFile(path.join(folder, name));
      } catch (error) {
        if (error instanceof UserError) return [];
        throw error;
      }
    });
    return new SymbolFiles(files, false);
  }

  get isEmpty(): boolean {
    return this.files.length === 0;
  }

  /** An EXE and a DLL may share a stem, and then a map's longer name tells them apart. */
  of(module: string): SymbolFile | undefined {
    const namesakes = this.files.filter((file) => !file.isRom && stemOf(file.path) === stemOf(module));
    const extension = path.win32.extname(module).toLowerCase();
    const extensionOf = (file: SymbolFile): string | undefined =>
      /\.(exe|dll|app)\.\w+$/i.exec(file.path)?.[1]?.toLowerCase();
    return (
      namesakes.find((file) => `.${extensionOf(file) ?? ''}` === extension) ??
      namesakes.find((file) => !extensionOf(file))
    );
  }

  inRom(address: number): Frame | undefined {
    const [frame] = this.files.flatMap((file) => (file.isRom ? file.names.framesAt(address) : []));
    return frame && { ...frame, offset: address };
  }

  /** Names a frame that is only "module+offset", as sanitizers and minidumps give when they have no symbols. */
  named(frame: Frame): Frame[] {
    const { module, offset } = frame;
    if (frame.function !== undefined || module === undefined || offset === undefined) return [frame];
    const frames = this.of(module)?.names.framesAt(offset) ?? [];
    return frames.length > 0 ? frames.map((names) => ({ ...frame, ...names, module })) : [frame];
  }

  async resolve(): Promise<void> {
    for (const file of this.files) await file.names.resolve(file.lookUp);
  }
}
