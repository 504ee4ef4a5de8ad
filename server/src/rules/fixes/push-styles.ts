// Which push suits which resource.
import { isCClass, isPlainData } from '../../flow/naming';
import type { Handover, Subject } from '../../flow/observations';
import type { Type } from '../../syntax/model';
import type { RuleContext } from '../rule';

export interface PushStyle {
  readonly function: string;
  /** What is pushed, and how a pop names it. */
  readonly argument: string;
  readonly item: string;
  /** The ways of ending its life that `PopAndDestroy` can replace. */
  readonly replaces: readonly string[];
  /** The cleanup is known to be the whole and right one. */
  readonly isCertain: boolean;
}

const ALWAYS_CLOSEABLE =
  /^R(Fs|File|Dir|Buf|Buf8|Buf16|Array|PointerArray|Socket|SocketServ|Timer|Thread|Process|Library|Property|ResourceFile)$/;

/** Undefined if no push is known to compile. */
export function pushStyleFor(
  context: RuleContext,
  { birth }: Subject,
  name: string,
  type: Type | undefined,
  handovers: readonly Handover[],
): PushStyle | undefined {
  const closers = new Set(handovers.filter(({ how }) => how === 'closed').map(({ site }) => site.label));
  if (birth.kind === 'handle') return handleStyle(context, name, type, closers);
  if (!type || type.pointers !== 1 || type.isConst) return undefined;

  const isDeleted = handovers.some(({ how }) => how === 'deleted');
  const [closer] = isDeleted ? [] : closers;
  if (closer === 'Close' || closer === 'Release') {
    return {
      function: `Cleanup${closer}PushL`,
      argument: `*${name}`,
      item: name,
      replaces: [closer],
      isCertain: closers.size === 1,
    };
  }
  // Its own method frees something that its destructor may not.
  return {
    function: deletingPush(context, type, birth.isArray === true),
    argument: name,
    item: name,
    replaces: ['delete'],
    isCertain: closers.size === 0,
  };
}

/** `CleanupStack::PushL` runs a destructor only through `CBase`, and otherwise just frees the memory. */
export function deletingPush({ names }: RuleContext, type: Type, isArray: boolean): string {
  if (isArray) return 'CleanupArrayDeletePushL';
  const { names: lineage, isComplete } = names.lineage(type.name);
  const derivesFromCBase =
    lineage.includes('CBase') ||
    (!isComplete && lineage.some((name) => isCClass(name) && !names.lineage(name).isComplete));
  return derivesFromCBase || /^HBufC(8|16)?$/.test(type.name) || isPlainData(type.name)
    ? 'CleanupStack::PushL'
    : 'CleanupDeletePushL';
}

function handleStyle(
  context: RuleContext,
  name: string,
  type: Type | undefined,
  closers: ReadonlySet<string>,
): PushStyle | undefined {
  const style = (helper: string, replaces: string[], isCertain: boolean): PushStyle => ({
    function: helper,
    argument: name,
    item: `&${name}`,
    replaces,
    isCertain,
  });
  if (type?.isConst) return undefined;
  if (closers.has('ResetAndDestroy')) {
    const helper = 'CleanupResetAndDestroyPushL';
    // Without that helper, which is not part of e32base.h, a leave frees the array but not its elements.
    return context.mentions(helper)
      ? style(helper, ['ResetAndDestroy'], !closers.has('Reset'))
      : style('CleanupClosePushL', [], false);
  }
  if (closers.has('Release') && !closers.has('Close')) return style('CleanupReleasePushL', ['Release'], true);
  const isCloseable = closers.has('Close') || ALWAYS_CLOSEABLE.test(type?.name ?? '');
  const isArray = type?.name.endsWith('Array') === true;
  return closers.size > 0 && !isCloseable && !isArray
    ? undefined
    : style('CleanupClosePushL', isArray ? ['Close', 'Reset'] : ['Close'], isCloseable);
}
