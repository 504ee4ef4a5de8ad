// Who holds the copyright of a text, as its notices say.

/** The first two words of the holder's name. The notice in a GNU licence is about that text, and not about the code. */
const NOTICE =
  /^\W*(?:copyright|SPDX-FileCopyrightText:)[ \t]+(?:\(c\)|©)?[ \t\d,–-]*\d{4}[ ,]+(?:by )?(?!Free Software)(\p{L}\S*(?: \p{L}+)?)/gimu;

export function holdersIn(text: string): string[] {
  return Array.from(text.matchAll(NOTICE), ([, holder = '']) => lettersOf(holder));
}

/** Copies of one text differ in their layout and their years. */
export function lettersOf(text: string): string {
  return text.replace(/\P{L}+/gu, '').toLowerCase();
}
