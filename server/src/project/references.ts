// Who else uses a function's name.
import { remember } from '../../../common/remember';
import { tryBuildGraph } from '../flow/analyse';
import type { References, Role } from '../rules/fixes/rename';
import { contains, ownerOf, type Signature, type Span } from '../syntax/model';
import { occurrencesOf } from '../syntax/read-source';
import { startsOf } from './call-graph';
import { isVirtualIn, parameterKey, signaturesIn } from './callees';
import type { Project } from './project';
import type { SourceFile } from './source-file';
import { FRAMEWORK_CALLBACKS } from './symbian-api';
import { View } from './view';

export function roleInProgram(project: Project, view: View): Role {
  const { name, isExported } = view.caller;
  const owner = ownerOf(view.caller);
  const signatures = [
    view.caller,
    ...(owner ? signaturesIn(view, owner, name) : view.included(view.all('prototype', name)).map(({ value }) => value)),
  ];
  const { names, isComplete } = owner ? view.lineage(owner) : { names: [], isComplete: true };
  // A namespace has no bases, and no definition as a class either.
  const hasUnknownBase = !isComplete && !signatures.some(({ isInternal }) => isInternal);
  return {
    isThreadEntry: name === 'E32Main' || startsOf(project, view).length > 0,
    isCallback:
      FRAMEWORK_CALLBACKS.test(name) &&
      (hasUnknownBase || /^(E32|main$|ImplementationGroupProxy|NewApplication)/.test(name)),
    isVirtual: view.caller.isVirtual || isVirtualIn(view, names, name),
    isExported: isExported || signatures.some((signature) => signature.isExported),
    isOverloaded:
      new Set(
        [...signatures, ...signaturesIn(view, owner, name).filter(({ isInternal }) => !isInternal)].map(parameterKey),
      ).size > 1,
    hasUnknownBase,
    mayOverride: hasUnknownBase && names.some((className) => className !== 'CBase' && !view.classNamed(className)),
  };
}

export function isNameTaken(view: View, name: string): boolean {
  const { names } = view.lineage(ownerOf(view.caller));
  return [...familyOf(view), ...names].some((owner) => signaturesIn(view, owner, name).length > 0);
}

export function findReferences(project: Project, view: View): References {
  const { caller } = view;
  const isLocal = caller.isInternal && !/\.(h\w*|inl)$/i.test(view.file);
  const files = (): SourceFile[] => project.filesMentioning(caller.name, isLocal ? [view.file] : undefined);
  const known = new Map<SourceFile, Mention[]>();
  const mentions = (file: SourceFile): Mention[] => remember(known, file, () => mentionsIn(project, file, view));
  return {
    isExact: () =>
      (isLocal || project.isWhole) &&
      files().every((file) => mentions(file).every(({ meaning }) => meaning !== 'unknown')),
    places: () =>
      files().flatMap((file) =>
        mentions(file)
          .filter(
            ({ span, meaning }) =>
              meaning === 'ours' || (meaning === 'unknown' && isLikelyOurs(project, file, span, view)),
          )
          .map(({ span }) => ({ file: file.path, span })),
      ),
  };
}

interface Mention {
  readonly span: Span;
  readonly meaning: Meaning;
}

function mentionsIn(project: Project, file: SourceFile, home: View): Mention[] {
  const { name } = home.caller;
  const meanings = meaningsIn(project, file, home, familyOf(home));
  return occurrencesOf(name, file.text).map((start) => {
    const end = start + name.length;
    return { span: { start, end }, meaning: meanings.get(end) ?? 'unknown' };
  });
}

/** The classes whose function of this name must be renamed with it: for a virtual one, those above and below. */
function familyOf(view: View): Set<string> {
  const { name } = view.caller;
  const owner = ownerOf(view.caller);
  const { names } = view.lineage(owner);
  if (owner === '' || !isVirtualIn(view, names, name)) return new Set([owner]);
  const family = new Set(names.filter((className) => signaturesIn(view, className, name).length > 0));
  for (const base of family) for (const { value } of view.all('subclass', base)) family.add(value.name);
  return family;
}

type Meaning = 'ours' | 'other' | 'unknown';

/** What each declaration and call of the name in a file means, by the offset of the name's end. */
function meaningsIn(project: Project, file: SourceFile, home: View, family: ReadonlySet<string>): Map<number, Meaning> {
  const { name, parameters } = home.caller;
  const meanings = new Map<number, Meaning>();

  // A declaration may spell a type otherwise than the definition does.
  const isSameOverload = (signature: Signature): boolean =>
    parameterKey(signature) === parameterKey(home.caller) ||
    (signature.parameters.length === parameters.length && !('bodyStarts' in signature) && !isDefined(signature));
  const isDefined = (signature: Signature): boolean =>
    home
      .all('definition', name, ownerOf(signature))
      .some(({ value }) => parameterKey(value) === parameterKey(signature));
  const isSameClass = (owner: string): boolean =>
    family.has(owner) && home.classNamed(owner, file.path)?.file === home.classNamed(owner)?.file;

  for (const signature of [...file.model.prototypes, ...file.model.functions].filter(
    (candidate) => candidate.name === name,
  )) {
    const isRival =
      'bodyStarts' in signature &&
      (file.path !== home.file || signature.nameSpan.start !== home.caller.nameSpan.start) &&
      ownerOf(signature) === ownerOf(home.caller);
    const meaning =
      !isSameClass(ownerOf(signature)) || (signature.isInternal && file.path !== home.file)
        ? 'other'
        : isRival
          ? 'unknown'
          : 'ours';

    meanings.set(signature.nameSpan.end, isSameOverload(signature) ? meaning : 'other');
  }

  for (const user of file.definitions.filter((definition) => definition.mentions(name))) {
    for (const { operation, site } of tryBuildGraph(new View(project, file.path, user.readModel()))?.nodes ?? []) {
      if (operation.kind !== 'call' || operation.callee.name !== name || site.isInMacro) continue;
      const { definitions, overrides, lineage } = operation.callee;
      const targets = [...definitions, ...overrides].flatMap((id) => project.symbols.definition(id) ?? []);
      const own = targets.filter(
        ({ file: path, value }) =>
          isSameOverload(value) &&
          (family.size > 1
            ? isSameClass(ownerOf(value))
            : path === home.file && ownerOf(value) === ownerOf(home.caller)),
      );
      const isOurs = own.length > 0;
      const isOther =
        targets.length > 0 ||
        (lineage.length > 0 && !operation.callee.isOwnMethod && !lineage.some((owner) => family.has(owner)));
      meanings.set(
        site.span.end,
        isOurs ? (own.length === targets.length ? 'ours' : 'unknown') : isOther ? 'other' : 'unknown',
      );
    }
  }
  return meanings;
}

/** A mention that is no call, such as a function pointer, in code that belongs with the function. */
function isLikelyOurs(project: Project, file: SourceFile, span: Span, home: View): boolean {
  const owner = ownerOf(home.caller);
  if (owner !== '' && file.text.endsWith(`${owner}::`, span.start)) return true;
  if (
    file.text.endsWith('.', span.start) ||
    file.text.endsWith('>', span.start) ||
    file.text.endsWith('::', span.start)
  )
    return false;
  const enclosing = file.model.functions.find((model) => contains(model, span));
  return owner === ''
    ? project.includes.visibleFrom(file.path).has(home.file)
    : enclosing !== undefined && ownerOf(enclosing) === owner;
}
