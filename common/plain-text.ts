// Text for an editor's messages, menus and lists.

/** A notification turns `[text](command:…)` into a link. A zero-width space keeps a user's text from forming one. */
export function withoutLinks(text: string): string {
  return text.replaceAll('](', ']\u200b(');
}

/** VS Code shows messages and titles as plain text, where compilers quote a name in this way. */
export function withQuotes(text: string): string {
  return text.replace(/`([^`]*)`/g, "'$1'");
}
