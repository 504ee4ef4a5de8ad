// The phrases and paths that several rules share.
import type { Pushed, Subject } from '../flow/interpret/observations';

export function subjectName({ holder, birth }: Subject): string {
  return holder?.place.name ?? birth.site.label;
}

/** "`item`", or "the result of `NewL`". */
export function describeSubject({ holder, birth }: Subject): string {
  if (holder) return `\`${holder.place.name}\``;
  return birth.site.label.startsWith('new')
    ? `the new \`${birth.type?.name ?? 'object'}\``
    : `the result of \`${birth.site.label}\``;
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
