import { qualifiedName, type FileModel } from '../syntax/model';
import { SourceText } from '../syntax/source-text';
import { Definition, type FunctionReader } from './definition';

export class SourceFile extends SourceText {
  readonly definitions: readonly Definition[];

  /** `earlier` is the same file before an edit. */
  constructor(
    path: string,
    text: string,
    readonly model: FileModel,
    read: FunctionReader,
    earlier?: SourceFile,
  ) {
    super(path, text);
    const counts = new Map<string, number>();
    const predecessors = new Map(earlier?.definitions.map((definition) => [definition.id, definition]));
    this.definitions = model.functions.map((outline) => {
      const name = qualifiedName(outline);
      counts.set(name, (counts.get(name) ?? 0) + 1);
      const id = `${path}#${name}#${counts.get(name) ?? 0}`;
      return new Definition(id, this, outline, read, predecessors.get(id));
    });
  }
}
