// In Shift-JIS, GBK and Big5, the second byte of a character may be that of a backslash.
import { scan } from './tokens';

/**
 * Any backslash after a character beyond ASCII is suspect, since a wrong decoding may have merged the byte before it
 * into another character.
 */
const SUSPECT = /(?<=\P{ASCII})\\/gu;

/**
 * In a text that did not decode whole, the offset of the first backslash that may be half of a character, and that
 * decides where a comment, a string or a directive ends.
 */
export function findAmbiguousBackslash(text: string): number | undefined {
  if (!text.includes('\ufffd')) return undefined;
  const suspects = Array.from(text.matchAll(SUSPECT), ({ index }) => index);
  if (suspects.length === 0) return undefined;

  const [withThem, withoutThem] = [endsIn(text), endsIn(text.replace(SUSPECT, ' '))];
  const differing = withThem.findIndex((end, index) => end !== withoutThem[index]);
  if (differing < 0) return undefined;
  const parting = Math.min(withThem[differing] ?? Infinity, withoutThem[differing] ?? Infinity);
  return suspects.findLast((at) => at < parting);
}

function endsIn(text: string): number[] {
  const { tokens, comments } = scan(text);
  return [...tokens, ...comments].map(({ end }) => end).sort((a, b) => a - b);
}
