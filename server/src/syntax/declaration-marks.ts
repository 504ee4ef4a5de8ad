// What stands around the name in a function's declaration, and shows who else depends on it.
import { looksLike } from '../platform/guesses';
import { scan, type Token } from './tokens';

export type Mark = 'override' | 'static' | 'c-linkage' | 'exported' | 'meta-object';

const ACCESS = /^(public|protected|private)$/;
const META_SECTION = /^(slots|signals|Q_SLOTS|Q_SIGNALS)$/;

/** A class, a namespace or a linkage block. */
interface Enclosure {
  readonly head: readonly string[];
  isInMetaSection: boolean;
}

/** Macros are not expanded and every `#if` branch counts, so a mark in any build is found. */
export function marksAt(text: string, nameStarts: ReadonlySet<number>): Map<number, Mark[]> {
  const { tokens } = scan(text);
  const enclosures: Enclosure[] = [];
  const marks = new Map<number, Mark[]>();
  let head: string[] = [];
  tokens.forEach(({ kind, text: word, start }, index) => {
    if (nameStarts.has(start)) marks.set(start, marksOf(enclosures, head, tailAfter(tokens, index)));
    const inner = enclosures.at(-1);
    const last = head.at(-1) ?? '';
    const endsLabel = word === ':' && (ACCESS.test(last) || META_SECTION.test(last));
    if (endsLabel && inner) inner.isInMetaSection = META_SECTION.test(last);
    else if (word === '{') enclosures.push({ head, isInMetaSection: false });
    else if (word === '}') enclosures.pop();
    if (endsLabel || [';', '{', '}'].includes(word)) head = [];
    else if (kind !== 'directive') head.push(word);
  });
  return marks;
}

function tailAfter(tokens: readonly Token[], name: number): string[] {
  const tail: string[] = [];
  let depth = 0;
  for (let index = name + 1; index < tokens.length; index++) {
    const word = tokens[index]?.text ?? '';
    if (depth === 0 && [';', '{'].includes(word)) break;
    if (word === '(') depth++;
    else if (word === ')') depth--;
    else if (depth === 0) tail.push(word);
  }
  return tail;
}

function marksOf(enclosures: readonly Enclosure[], head: readonly string[], tail: readonly string[]): Mark[] {
  const around = [...enclosures.flatMap((enclosure) => enclosure.head), ...head];
  const holds: Record<Mark, boolean> = {
    override: tail.some((word) => looksLike.override(word)),
    static: head.includes('static'),
    'c-linkage': around.some((word) => word === '"C"' || looksLike.cLinkageMacro(word)),
    exported:
      around.some((word) => looksLike.exportMark(word)) || tail.some((word) => /^_*(asm|attribute)_*$/.test(word)),
    'meta-object':
      enclosures.at(-1)?.isInMetaSection === true ||
      head.some((word) => /^Q_(INVOKABLE|SLOT|SIGNAL|SCRIPTABLE)$/.test(word)),
  };
  return (Object.keys(holds) as Mark[]).filter((mark) => holds[mark]);
}
