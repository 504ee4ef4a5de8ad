/** Shows control characters as escapes, so that text from a source file or a trace cannot drive the terminal. */
export function printable(text: string): string {
  return text.replace(/[^\P{Cc}\t]/gu, (control) => `\\x${control.charCodeAt(0).toString(16).padStart(2, '0')}`);
}
