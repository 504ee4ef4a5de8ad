// The phrases and paths that several rules share.
import { isAllocation } from '../flow/graph/sites';
import type { Pushed, Subject } from '../flow/interpret/observations';

export function subjectName({ holder, origin }: Subject): string {
  return holder?.place.name ?? origin.site.label;
}

/** "`item`", or "the result of `NewL`". */
export function describeSubject({ holder, origin }: Subject): string {
  if (holder) return `\`${holder.place.name}\``;
  return isAllocation(origin.site) && !origin.site.isInMacro
    ? `the new \`${origin.type?.name ?? 'object'}\``
    : `the result of \`${origin.site.label}\``;
}

export function describeItem({ name, site }: Pushed): string {
  return name ? `\`${name}\`` : `the item that \`${site.label}\` pushed`;
}

export function capitalized(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

export function listed(items: readonly string[]): string {
  return items.length > 1 ? `${items.slice(0, -1).join(', ')} and ${items.at(-1) ?? ''}` : items.join('');
}
