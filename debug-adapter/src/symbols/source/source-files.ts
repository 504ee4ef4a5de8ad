/** The source files that a run's frames name, as they are on this machine now. */
import { readFileSync, statSync } from 'node:fs';
import { bareName } from '../../../../common/demangled-names';
import type { Frame, Source } from '../../trace/model';
import { digestOfSource } from '../../trace/source-digest';
import { covers } from './conditionals';
import { lambdaName, outlineOf, type FunctionOutline } from './outline';

const largestSource = 16 << 20;

interface SourceText {
  lines: string[];
  functions: FunctionOutline[];
}

function readSource(file: string, binary: string): { bytes: Buffer; isNewer: boolean } | undefined {
  try {
    const stats = statSync(file);
    if (!stats.isFile() || stats.size > largestSource) return undefined;
    return { bytes: readFileSync(file), isNewer: stats.mtimeMs > statSync(binary).mtimeMs };
  } catch {
    return undefined;
  }
}

/** Takes each file with the binary that was built from it. Files that are missing on this machine are left out. */
export function describeSources(binaries: ReadonlyMap<string, string>): Source[] {
  return [...binaries].flatMap(([file, binary]) => {
    const source = readSource(file, binary);
    return source ? [{ file, digest: digestOfSource(source.bytes), newerThanBinary: source.isNewer || undefined }] : [];
  });
}

/** A function's name without its scope, its template arguments and its parameters. */
export function ownName(demangled = ''): string {
  return /(operator\b.*|~?\w+)$/.exec(bareName(demangled).replace(/.*::/, ''))?.[0] ?? '';
}

/** Reads only the files that are asked about, and none that has changed since its binary was built. */
export class SourceFiles {
  private readonly texts = new Map<string, SourceText | undefined>();

  constructor(private readonly locateBinary: (module: string) => string) {}

  lineAt(frame: Frame): string | undefined {
    return this.textOf(frame)?.lines[(frame.line ?? 0) - 1];
  }

  /** The function that the frame at a depth of a stack is running. */
  functionAt(stack: readonly Frame[], depth: number): FunctionOutline | undefined {
    const candidates = this.functionsAround(stack[depth] ?? {});
    if (candidates.length < 2 || candidates[0]?.name !== lambdaName) return candidates[0];
    // A lambda's first and last lines also hold code of the one around it, such as the call that it is passed to.
    const line = stack[depth]?.line;
    const called = stack.slice(0, depth).findLast((frame) => ownName(frame.function) === lambdaName);
    const running = called && this.functionsAround(called)[0];
    const isOwnLine = (each: FunctionOutline): boolean =>
      each.line === each.lastLine ? each !== running : line !== each.line && line !== each.lastLine;
    return candidates.find(isOwnLine) ?? candidates.at(-1);
  }

  isInLoop(stack: readonly Frame[], depth: number): boolean {
    return this.functionAt(stack, depth)?.loops.some((loop) => covers(loop, stack[depth]?.line)) ?? false;
  }

  /** All that a frame may be running. Debug information is read by line, and lambdas or overloads may share one. */
  possibleFunctions(frame: Frame): FunctionOutline[] {
    const around = this.functionsAround(frame);
    const enclosing = around.findIndex(({ line, lastLine }) => line !== frame.line && lastLine !== frame.line);
    return enclosing < 0 ? around : around.slice(0, enclosing + 1);
  }

  /** The functions of a frame's file that have its name. */
  namesakesOf(frame: Frame): FunctionOutline[] {
    const name = ownName(frame.function);
    return this.textOf(frame)?.functions.filter((outline) => outline.name === name) ?? [];
  }

  /** The functions that a frame's line lies in, whatever their names, innermost first. */
  functionsOnLine(frame: Frame): FunctionOutline[] {
    return this.textOf(frame)?.functions.filter((outline) => covers(outline, frame.line)) ?? [];
  }

  /** Innermost first. A macro may give a function another name than the one that is written, as a test's does. */
  private functionsAround(frame: Frame): FunctionOutline[] {
    if (frame.line === undefined) return this.namesakesOf(frame).filter((_, __, all) => all.length === 1);
    const around = this.functionsOnLine(frame);
    const name = ownName(frame.function);
    const namesakes = around.filter((outline) => outline.name === name);
    if (namesakes.length > 0 || name.startsWith('~')) return namesakes;
    return around.filter((outline) => outline.name !== lambdaName);
  }

  private textOf({ file, module }: Frame): SourceText | undefined {
    if (file === undefined || module === undefined) return undefined;
    const key = `${module}\0${file}`;
    if (!this.texts.has(key)) {
      const source = readSource(file, this.locateBinary(module));
      const text = source?.isNewer === false ? source.bytes.toString() : undefined;
      this.texts.set(key, text === undefined ? undefined : { lines: text.split('\n'), functions: outlineOf(text) });
    }
    return this.texts.get(key);
  }
}
