import type { Entry, Hover } from '../insight/passages';
import type { Project } from '../program/project';

/** Names come from the user's code, and must stay text. */
function escaped(text: string): string {
  return text.replace(/[\\`*_[\]<>#|~&$!]/g, '\\$&');
}

export function hoverMarkdown(project: Project, { passages }: Hover, uriOf: (path: string) => string): string {
  const linked = ({ text, file: path, span }: Entry): string => {
    const file = path === undefined ? undefined : project.files.get(path);
    if (!file || !span) return escaped(text);
    const { line, character } = file.positionAt(span.start);
    return `[${escaped(text)}](<${uriOf(file.path)}#L${line + 1},${character + 1}>)`;
  };
  const paragraphs = passages.map(({ headline, lists }) => [
    headline
      .split('`')
      .map((part, index) => (index % 2 === 0 ? escaped(part) : part))
      .join('`'),
    ...lists.map(
      ({ title, entries, isOrdered }) => `**${title}:** ${entries.map(linked).join(isOrdered ? ' → ' : '; ')}`,
    ),
  ]);
  return paragraphs.map((lines) => lines.join('\n\n')).join('\n\n---\n\n');
}
