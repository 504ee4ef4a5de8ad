import type { FunctionModel, FunctionOutline } from '../syntax/model';
import type { SourceText } from '../syntax/source-text';
import { bodyFactsOf, type BodyFacts } from './body-facts';
import type { FunctionId } from './names';

export type FunctionReader = (outline: FunctionOutline, text: string) => FunctionModel;

/** A function that has a body, in one version of its file. */
export class Definition {
  readonly file: string;
  private knownFacts?: BodyFacts;
  private knownHead?: string;

  /** `predecessor` is the same function before an edit of its file. */
  constructor(
    readonly id: FunctionId,
    private readonly source: SourceText,
    readonly value: FunctionOutline,
    private readonly read: FunctionReader,
    predecessor?: Definition,
  ) {
    this.file = source.path;
    if (predecessor?.saysTheSameAs(this)) this.knownFacts = predecessor.knownFacts;
  }

  get text(): string {
    return this.source.text.slice(this.value.start, this.value.end);
  }

  get facts(): BodyFacts {
    return (this.knownFacts ??= bodyFactsOf(this.readModel()));
  }

  mentions(name: string): boolean {
    return this.text.includes(name);
  }

  readModel(): FunctionModel {
    return this.read(this.value, this.source.text);
  }

  /** Whether the two differ at most in their positions. */
  saysTheSameAs(other: Definition): boolean {
    return this.text === other.text && this.head === other.head;
  }

  private get head(): string {
    return (this.knownHead ??= meaningOf(this.value));
  }
}

const POSITIONS = new Set(['start', 'end', 'keywordEnd', 'bodyStarts']);

/** A part of a model as text, without its positions. */
export function meaningOf(part: unknown): string {
  return JSON.stringify(part, (name, value: unknown) => (POSITIONS.has(name) ? undefined : value));
}
