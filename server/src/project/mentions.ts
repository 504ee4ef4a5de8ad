// What each occurrence of a function's name in the sources means.
import { remember } from '../../../common/remember';
import { tryBuildGraph } from '../flow/analyse';
import { nodesOfKind, type CallOperation } from '../flow/graph';
import { contains, ownerOf, type FunctionOutline, type Signature, type Span, type Type } from '../syntax/model';
import { occurrencesOf, standsForType } from '../syntax/spellings';
import { isVirtualIn, parameterKey, signaturesIn } from './callees';
import { isSource } from './files';
import type { Project } from './project';
import type { SourceFile } from './source-file';
import { View } from './view';

/** A `likely` one is renamed and an `unknown` one is not. Either makes the rename one for review. */
export type Meaning = 'ours' | 'likely' | 'unknown' | 'other';

export interface Mention {
  readonly file: SourceFile;
  readonly span: Span;
  readonly meaning: Meaning;
  readonly isDeclaration: boolean;
}

/** From a container to an iterator, and on to a variable that holds an element. */
const MAX_HOPS = 3;

/** The classes whose function of this name must be renamed with it: for a virtual one, those above and below. */
export function familyOf(view: View): Set<string> {
  const { name } = view.caller;
  const owner = ownerOf(view.caller);
  const family = new Set([owner]);
  if (owner === '' || !isVirtualIn(view, view.lineage(owner).names, name)) return family;
  // One override may serve two interfaces, which joins their families.
  for (const member of family) {
    for (const { value } of view.all('subclass', member)) family.add(value.name);
    const { names } = view.lineage(member);
    const overrides = signaturesIn(view, member, name).length > 0;
    for (const base of overrides ? names : [])
      if (signaturesIn(view, base, name).length > 0 && isVirtualIn(view, view.lineage(base).names, name))
        family.add(base);
  }
  return family;
}

export class Mentions {
  readonly family: ReadonlySet<string>;
  private readonly name: string;
  private readonly owner: string;
  private readonly byFile = new Map<SourceFile, Mention[]>();
  private isUnique?: boolean;

  /** `files` are those that hold the name and can see the function that `home` looks out from. */
  constructor(
    private readonly project: Project,
    private readonly home: View,
    readonly files: readonly SourceFile[],
  ) {
    this.name = home.caller.name;
    this.owner = ownerOf(home.caller);
    this.family = familyOf(home);
  }

  get all(): Mention[] {
    return this.files.flatMap((file) => remember(this.byFile, file, () => this.findIn(file)));
  }

  /** These need no analysis of any body. */
  declarationsIn(file: SourceFile): { owner: string; span: Span; meaning: Meaning }[] {
    return this.signaturesOf(file).map((signature) => ({
      owner: ownerOf(signature),
      span: signature.nameSpan,
      meaning: this.meaningOfSignature(file, signature),
    }));
  }

  private findIn(file: SourceFile): Mention[] {
    const declarations = new Map(this.declarationsIn(file).map(({ span, meaning }) => [span.end, meaning]));
    const occurrences = occurrencesOf(this.name, file.text).map(({ start, isInString }) => ({
      span: { start, end: start + this.name.length },
      isInString,
    }));
    const uses = occurrences.filter(({ span, isInString }) => !isInString && !declarations.has(span.end));
    const calls = this.callsIn(
      file,
      uses.map(({ span }) => span),
    );
    return occurrences.map(({ span, isInString }) => ({
      file,
      span,
      isDeclaration: declarations.has(span.end),
      meaning: isInString ? 'unknown' : (declarations.get(span.end) ?? calls.get(span.end) ?? this.guess(file, span)),
    }));
  }

  private signaturesOf({ model }: SourceFile): Signature[] {
    return [...model.prototypes, ...model.functions].filter(({ name }) => name === this.name);
  }

  private meaningOfSignature(file: SourceFile, signature: Signature): Meaning {
    const { home, project } = this;
    const owner = ownerOf(signature);
    const isApart =
      signature.isInternal &&
      !project.includes.visibleFrom(file.path).has(home.file) &&
      !project.includes.visibleFrom(home.file).has(file.path);
    if (!this.isOfFamily(owner, file) || isApart || !this.isSameOverload(signature)) return 'other';
    const isRival =
      'bodyStarts' in signature &&
      owner === this.owner &&
      (file.path !== home.file || signature.nameSpan.start !== home.caller.nameSpan.start);
    // A twin for another build shares the declaration. A free function in another file may be another program's.
    if (isRival) return file.path === home.file || home.classNamed(owner) ? 'likely' : 'unknown';
    return 'ours';
  }

  /** By the offset of the name's end. */
  private callsIn(file: SourceFile, uses: readonly Span[]): Map<number, Meaning> {
    const meanings = new Map<number, Meaning>();
    for (const user of file.definitions.filter(({ value }) => uses.some((use) => contains(value, use)))) {
      const view = new View(this.project, file.path, user.readModel());
      const graph = tryBuildGraph(view);
      for (const { operation, site } of graph ? nodesOfKind(graph, 'call') : []) {
        if (operation.callee.name !== this.name || site.isInMacro) continue;
        const meaning = this.meaningOfCall(file, view, operation);
        // A macro may use its argument twice, and each build may give it another meaning.
        meanings.set(site.span.end, (meanings.get(site.span.end) ?? meaning) === meaning ? meaning : 'unknown');
      }
    }
    return meanings;
  }

  private meaningOfCall(file: SourceFile, view: View, { callee, receiver, args }: CallOperation): Meaning {
    const { home } = this;
    const targets = [...callee.definitions, ...callee.overrides].flatMap(
      (id) => this.project.symbols.definition(id) ?? [],
    );
    const own = targets.filter(
      ({ file: path, value }) =>
        this.isSameOverload(value) &&
        (this.family.size > 1
          ? this.isOfFamily(ownerOf(value), file)
          : path === home.file && ownerOf(value) === this.owner),
    );
    if (own.length > 0) return own.length === targets.length ? 'ours' : 'likely';
    // Another definition of the same function, as for another platform, shares its declaration.
    const isTwin = ({ value }: { value: Signature }): boolean =>
      !value.isInternal && this.isOfFamily(ownerOf(value), file) && this.isSameOverload(value);
    if (targets.some(isTwin)) return view.classNamed(this.owner) ? 'likely' : 'unknown';
    if (targets.length > 0) return 'other';

    // An interface has no definition to go to, and one with many overrides is not followed.
    const declaring = callee.lineage.find((owner) => signaturesIn(view, owner, this.name).length > 0);
    if (declaring !== undefined) {
      if (!this.isOfFamily(declaring, file)) return 'other';
      if (!callee.parameters) return 'unknown';
      return this.isSameOverload({ ...home.caller, parameters: callee.parameters, scope: [declaring] }, false)
        ? 'ours'
        : 'other';
    }
    const isKnown = callee.lineage.length > 0 && !callee.lineage.some((owner) => this.mayHideFamily(owner, file, view));
    if (isKnown && !callee.isOwnMethod) return 'other';
    const isElement =
      !isKnown &&
      receiver !== undefined &&
      args.length <= home.caller.parameters.length &&
      this.hasNoNamesake() &&
      this.comesFromFamily(file.text.slice(receiver.span.start, receiver.span.end), file, view, MAX_HOPS);
    return isElement ? 'likely' : 'unknown';
  }

  /** Whether a type's name may stand for one of the family, or for a class that derives from one. */
  private mayHideFamily(className: string, file: SourceFile, view: View): boolean {
    if (this.family.has(className)) return true;
    if (view.all('alias', className).length + view.all('macro', className).length > 0) return true;
    if (standsForType(className, file.text)) return true;
    if (view.classNamed(className)) return false;
    // The platform's classes cannot derive from the project's, but one in a file that is not read can.
    const filesWith = (word: string): string[] =>
      this.project.findElsewhere(word).occurrences.map((occurrence) => occurrence.file);
    const withFamily = new Set([...this.family].filter(Boolean).flatMap(filesWith));
    return (
      !/^[A-Z]{2}\w*[a-z]/.test(className) ||
      (withFamily.size > 0 && filesWith(className).some((other) => withFamily.has(other) && isSource(other)))
    );
  }

  /** Whether an expression names something that holds objects of the family, or a variable that is set from one. */
  private comesFromFamily(expression: string, file: SourceFile, view: View, hops: number): boolean {
    const body = file.text.slice(view.caller.start, view.caller.end);
    return (expression.match(/\w+/g) ?? []).some((word) => {
      const type = view.variableNamed(word)?.type;
      if (this.family.has(word) || (type && this.holdsFamily(type, view, MAX_HOPS))) return true;
      const declaration = type || hops === 0 ? undefined : new RegExp(`[^;{}]*\\b${word}\\b[^;{}]*`).exec(body)?.[0];
      return declaration !== undefined && this.comesFromFamily(declaration, file, view, hops - 1);
    });
  }

  private holdsFamily(type: Type, view: View, depth: number): boolean {
    const { name, templateArguments } = view.expandAlias(type);
    const parts = [...templateArguments, ...(view.classNamed(name)?.value.bases ?? [])];
    return this.family.has(name) || (depth > 0 && parts.some((part) => this.holdsFamily(part, view, depth - 1)));
  }

  /** Whether no class outside the family has a function of this name. */
  private hasNoNamesake(): boolean {
    return (this.isUnique ??= this.files.every((file) =>
      this.signaturesOf(file).every((signature) => this.family.has(ownerOf(signature))),
    ));
  }

  /** A mention that is no call, such as a function pointer, is likely ours in code that belongs with the function. */
  private guess(file: SourceFile, span: Span): Meaning {
    const follows = (text: string): boolean => file.text.endsWith(text, span.start);
    if ([...this.family].some((owner) => owner !== '' && follows(`${owner}::`))) return 'likely';
    if (['.', '>', '::'].some(follows)) return 'unknown';
    const enclosing = enclosingFunction(file, span);
    const belongs =
      this.owner === ''
        ? this.project.includes.visibleFrom(file.path).has(this.home.file)
        : enclosing !== undefined && this.family.has(ownerOf(enclosing));
    return belongs ? 'likely' : 'unknown';
  }

  private isOfFamily(owner: string, file: SourceFile): boolean {
    const { home } = this;
    return this.family.has(owner) && home.classNamed(owner, file.path)?.file === home.classNamed(owner)?.file;
  }

  /** A declaration may spell a type otherwise than the definition does. */
  private isSameOverload(signature: Signature, hasBody = 'bodyStarts' in signature): boolean {
    const { home } = this;
    const key = parameterKey(signature);
    if (key === parameterKey(home.caller)) return true;
    const isDefined = (): boolean =>
      home.all('definition', this.name, ownerOf(signature)).some(({ value }) => parameterKey(value) === key);
    return signature.parameters.length === home.caller.parameters.length && !hasBody && !isDefined();
  }
}

export function enclosingFunction({ model }: SourceFile, span: Span): FunctionOutline | undefined {
  return model.functions.findLast((outline) => contains(outline, span));
}
