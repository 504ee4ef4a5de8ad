// Text for an editor's messages, menus and lists.

/** A notification turns `[text](command:…)` into a link. A zero-width space keeps a user's text from forming one. */
export function withoutLinks(text: string): string {
  return text.replaceAll('](', ']\u200b(');
}

/** Turns backticks into single quotes, as compilers write them, because VS Code shows messages as plain text. */
export function withQuotes(text: string): string {
  return text.replace(/`([^`]*)`/g, "'$1'");
}
