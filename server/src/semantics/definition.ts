import type { FunctionId } from './names';
import type { FunctionModel, FunctionOutline } from '../syntax/model';
import { habitsOf, type Habits } from './habits';
import type { SourceText } from '../syntax/source-text';

export type FunctionReader = (outline: FunctionOutline, text: string) => FunctionModel;

/** A function that has a body, in one version of its file. */
export class Definition {
  readonly file: string;
  /** The same object for as long as edits only move the function, so it holds no position. */
  readonly essence: { habits?: Habits };

  constructor(
    readonly id: FunctionId,
    private readonly source: SourceText,
    readonly value: FunctionOutline,
    private readonly read: FunctionReader,
    predecessor?: Definition,
  ) {
    this.file = source.path;
    this.essence = predecessor?.saysTheSameAs(this) ? predecessor.essence : {};
  }

  get text(): string {
    return this.source.text.slice(this.value.start, this.value.end);
  }

  get habits(): Habits {
    return (this.essence.habits ??= habitsOf(this.readModel()));
  }

  mentions(name: string): boolean {
    return this.text.includes(name);
  }

  readModel(): FunctionModel {
    return this.read(this.value, this.source.text);
  }

  private saysTheSameAs(other: Definition): boolean {
    return this.text === other.text && meaningOf(this.value) === meaningOf(other.value);
  }
}

const POSITIONS = new Set(['start', 'end', 'keywordEnd', 'bodyStarts']);

/** A part of a model as text, without its positions. */
export function meaningOf(part: unknown): string {
  return JSON.stringify(part, (name, value: unknown) => (POSITIONS.has(name) ? undefined : value));
}
