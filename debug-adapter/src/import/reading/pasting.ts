/** Undoes what happens to a log in a bug tracker, a chat or a string: markup, escapes, and lost line ends. */
import { withFramesUngrouped } from './frame-groups';
import { listedFrameFrom } from './frame-parts';

const entities: Record<string, string> = { lt: '<', gt: '>', amp: '&', quot: '"', nbsp: ' ' };
const tags = String.raw`(?:\s{0,8}</?(?:pre|code|details|summary|blockquote|div|p|b|li|td|tr)>){1,6}`;

const repairs: [damage: RegExp, repair: string][] = [
  [/[\u200b\u2060\ufeff]/g, ''],
  // A program may write the end of its string too. Other NULs are a sign of UTF-16, and must stay.
  [/^([^\0]{2,})\0+$/, '$1'],
  [/[‘’](?=\w)|(?<=[\w>*])’/g, "'"],
  [/ [–—] /g, ' - '],
  [new RegExp(`^${tags}|${tags}$`, 'g'), ''],
  // Code between backticks, which is no fence. lldb and WinDbg print backticks too, and a terminal may wrap at one.
  [/^([> ]{0,8})`{1,3}(?!`|[\w+-]{0,12}$|anonymous|[\da-f]{8}|[\w:~]{1,200}(?:\(\w+=| at | \+ \d))/, '$1'],
  [/(?<=[^`\s>] {0,4})(?<!\b[\da-f]{8}|0x[\da-f]{16} \S{1,100})`{1,3}\s{0,4}$/, ''],
  // Markdown takes two underscores for the start or the end of bold text, even if the other end is in another frame.
  [/\*\*(\w{1,100})\*\*(?=\\?\w|::)/, '__$1__'],
  [/(?<=0x[\da-f]{1,16} (?:in )?)\*\*([\w:~]{1,200})\*\* ?(?=[(+])/, '$1 '],
  [/(?<=0x[\da-f]{1,16} (?:in )?|::)\*\*(?=[a-z_])|(?<=\w)\*\*(?= \+ \d)/gi, '__'],
  [/^([> ]{0,8})\*\*(?=[^*\s])(.{1,4000}?)\*\*(?![*),])/, '$1$2'],
  [/\\([*<>]|#(?=\d)|`(?=[\da-f]{8}))/g, '$1'],
  // Rich text ends each line with a backslash.
  [/^((?:\d{1,3} .{1,200}\s0x|Thread \d).*)\\$/, '$1'],
  // People point at the frame that they suspect.
  [/(?<=[\w)\]+]) {1,80}(?:<-{1,40}|<={2,40}|<{3,40}|←)(?: .{0,200})?$/, ''],
  // A multiplexer draws the edge of its pane.
  [/^ ?[│┃] ?|(?<=\S) {1,300}[│┃]\s{0,4}$/g, ''],
  // A terminal may pad a line where it was wrapped.
  [/(\[0x[\da-f]{1,15}) {2,200}([\da-f]{0,15}\])/, '$1$2'],
  // A service that files reports may link each frame to its source.
  [/\[`([^`]{1,300})`\]\(<?http[^)\s]{1,500}\): `([^`]{1,4000})`?/, '$2 at $1'],
  // A tracker takes "#1" for the number of an issue, and makes it a link. People disguise it to prevent that.
  [/\[(#\d{1,4})\]\(http[^)]{1,200}\)/g, '$1'],
  [/(?<!\S)(?:https:\/\/\S{1,200}\/(?:issues|pull)\/|[\w.-]{1,60}\/[\w.-]{1,60}#)(?=\d{1,4}:?\s{1,4}(?:0x|pc ))/g, '#'],
  [/^([> ]{0,12})(?:@|＃|# |#\.)(?=\d{1,4}\s{1,4}(?:0x|pc |<signal|\S{1,500} \())/, '$1#'],
  [/^([> ]{0,12})(?=\d{1,4} {1,2}0x[\da-f]{6,16} in (?!.{1,100} \(\+0x))/, '$1#'],
  [
    /^([> ]{0,12})(?=\d{1,4} {1,2}[a-z_](?:[^\s<(]{0,300}|[^\s<(]{0,300}[<(].{1,1000}?) \((?:[\w@]{1,100}=|\) (?:at|from) ))/i,
    '$1#',
  ],
  [
    /^([> ]{0,12})(?=\d{1,4} (?!0x)\S.{0,2000} (?:<null>|\S{1,500}:\d{1,9}) \([\w.+-]{1,100}\+0x[\da-f]{1,16}\))/,
    '$1#',
  ],
  [/(?<!\S)(#\d{1,4}) ?\t\s{0,8}/, '$1  '],
];

function withoutMarkup(line: string): string {
  let text = line
    .replace(/&(lt|gt|amp|quot|nbsp);/g, (whole, name: string) => entities[name] ?? whole)
    .replace(/&#(\d{2,4}|x[\da-f]{2,4});/gi, (_, code: string) => String.fromCharCode(Number(`0${code}`)));
  for (const [damage, repair] of repairs) text = text.replace(damage, repair);
  // In a path of Windows, a backslash is no escape.
  if (!/\\[a-z\d]/i.test(text)) text = text.replace(/\\([_[\]~`()!.+-])/g, '$1');
  const isTableRow = /^\s*\|.*\|$/.test(text.trimEnd());
  if (!isTableRow) return text;
  // Visual Studio's module and function may have a column each.
  return text
    .replace(/(?<=\.(?:exe|dll))`? {0,80}\| {0,80}`?(?=[\w:~<>]{1,200}\()/i, '!')
    .replace(/`? ?\| ?`?/g, '  ')
    .trim();
}

/** A log inside a string, as in JSON, has "\n" for each line end. */
function unescaped(line: string): string[] {
  const isEscaped =
    /\\n(?:\\t|\s){0,16}(?:(?:frame )?#\d|\d{1,3}[#:]? |\[ ?\d|@ |what\(\)|==\d|\S{1,300}\) ?\[0x)/.test(line);
  if (!isEscaped || /^\W{0,8}#\d|^\s*[\w$]+ ?= ?0x/.test(line) !== /^\W{0,8}#0 .*\\n#1 /.test(line))
    return line.split(/<br ?\/?>/);
  return line.split(/(?:\\r)?\\n/).map((piece) => piece.replaceAll('\\t', '\t').replace(/\\(["\\/])/g, '$1'));
}

const frameNumber = /(?<=^|[^+\s]\s{1,300}|^\s{1,40})(?:(?:\* )?frame #|#|\[ ?|=>)?(\d{1,3})([\]:#.]?)\s(?=\s{0,8}\S)/g;

/** Where frames begin whose numbers count on from each other. */
function numberedStarts(line: string): number[] {
  const starts = new Set<number>();
  const latest = new Map<string, number>();
  for (const { 0: whole, 1: digits, index } of line.matchAll(frameNumber)) {
    const shape = whole.replace(/[\d\s*]|=>/g, '');
    const before = [-1, 1].map((step) => latest.get(`${shape} ${Number(digits) + step}`));
    const previous = before[0] ?? (line.includes('Object "') ? before[1] : undefined);
    if (previous !== undefined && /0x[\da-f]{2}|::|\w\.\w{1,3}:\d/i.test(line.slice(previous, index)))
      starts.add(previous).add(index);
    latest.set(`${shape} ${Number(digits)}`, index);
  }
  return starts.size > (/#\d/.test(line) ? 1 : 2) ? [...starts] : [];
}

/** Where the lines of Valgrind, glibc, glog, Visual Studio and WinDbg begin, which have no numbers. */
const unnumberedStarts = [
  /==\d{1,9}== /g,
  /(?<=\) ?\[0x[\da-f]{1,16}\])(?![\s)]*$| \()/g,
  /(?:PC: )?(?<!\S)@ {1,20}0x[\da-f]{4}/g,
  /(?<!\S)(?:\[Inline Frame\] )?[\w.-]{1,100}\.(?:dll|exe)!/gi,
  /(?<=\+0x[\da-f]{1,16} | @ \d{1,9}\] |: {1,4})(?:[\da-f]{2} )?[\da-f]{8}`[\da-f]{8} [\da-f]{8}`[\da-f]{8} +(?=:|\w+!)/g,
];

/** What comes between the stacks of a log that is known to have lost its line ends. */
const headingStart =
  /\(gdb\)|\(lldb\)|Thread \d{1,9}(?: \(| Crashed|:| ")|Thread T\d|Program (?:received|terminated)|\[(?:Current|Switching)|(?:READ|WRITE) of size|0x[\da-f]{1,16} is located|(?:freed|previously allocated|(?<!previously )allocated) by thread|SUMMARY:|(?:Ind|D)irect leak|Stack trace of thread|Abort message:|backtrace:|Exception (?:Type|Codes|Subtype|Note):|No symbol table|No locals|Backtrace stopped|\*\*\* (?=SIG|Check|Abort)|={5,9} Memory map|Aborted|Segmentation fault(?= \()/g;
const lastWordsStart = /(?<=')\s{1,8}what\(\):|\sAborted(?: \(core dumped\)|$)/g;

function unjoined(line: string): string[] {
  const linked = line.split(/(?<=\]) -> /);
  if (linked.length > 2 && /trace: /i.test(line)) return linked.flatMap((piece) => piece.split(/(?<=trace:) /i));
  const startsOf = (pattern: RegExp): number[] => [...line.matchAll(pattern)].map(({ index }) => index);
  const numbered = numberedStarts(line);
  const frames =
    numbered.length > 0 ? numbered : (unnumberedStarts.map(startsOf).find(({ length }) => length > 1) ?? []);
  const words = line.includes('terminate called') ? startsOf(lastWordsStart) : [];
  const starts = [0, ...frames, ...words, ...(frames.length > 0 ? startsOf(headingStart) : [])].sort((a, b) => a - b);
  return starts.length === 1 ? [line] : starts.map((start, at) => line.slice(start, starts[at + 1])).filter(Boolean);
}

/** gdb's pager may stop in the middle of a word. */
function withoutPager(lines: readonly string[]): string[] {
  const kept: string[] = [];
  for (const line of lines) {
    const [, start] = /^(.*[^\s-])-{2,3}Type <\w{3,6}> .{1,70}-{2,3}c?$/.exec(kept.at(-1) ?? '') ?? [];
    if (start === undefined) kept.push(line);
    else kept[kept.length - 1] = start + line;
  }
  return kept;
}

const wholePath = /\.(?:so[\d.]*|[a-z]{1,3}:\d[\d:]*)\)?$/;

/** Whether a frame ends inside a path, and the next line begins with the rest of that file's name. */
function breaksPath(line: string, next: string): boolean {
  const [, rest] = /^([\w.+:-]{1,200})(?: \(\S+\))?$/.exec(next) ?? [];
  const [, start] = (rest !== undefined && /#\d/.test(line) && / (\S*\/[\w.+-]*)$/.exec(line.slice(-500))) || [];
  return start !== undefined && !wholePath.test(start) && wholePath.test(`${start}${rest}`);
}

/** One long line does not show a terminal's width, as several of one length do. */
function withPathsRejoined(lines: readonly string[]): string[] {
  const counts = new Map<number, number>();
  for (const { length } of lines) counts.set(length, (counts.get(length) ?? 0) + 1);
  const kept: string[] = [];
  for (const line of lines) {
    const before = kept.at(-1) ?? '';
    if (counts.get(before.length) === 1 && breaksPath(before, line)) kept[kept.length - 1] = before + line;
    else kept.push(line);
  }
  return kept;
}

/** Markdown takes the indented rest of a frame of gdb's for code, and a converter then puts it between fences. */
function unfenced(lines: readonly string[]): string[] {
  const kept: string[] = [];
  let isOpen = false;
  for (const line of lines) {
    const isRest = /^(?:(?:at|from) \S+$|[\w@]+=\S)/.test(line) && kept.at(-1) === '```' && kept.at(-2) === '';
    if (isRest) kept.length -= 2;
    if (!isOpen || line !== '```') kept.push(line);
    isOpen = isRest || (isOpen && line !== '```');
  }
  return kept;
}

const libraryAlone = /^[\w.+-]{1,60}\.(?:dylib|dll|exe|so[\d.]{0,12})$/;
const moduleAlone = /^[\w.+-]{1,60}$/;
const nameAlone = /^(?:[\w~]{1,200}|(?:\S+ )?[\w:~]{1,200}(?:::|[(<]).*|[-+]\[.*\])$/;

/** The frames of a table that begins here with a library, and has each module and each function on a line of its own. */
function framesInCells(lines: readonly string[], start: number): string[] {
  const frames: string[] = [];
  for (let at = start; ; at += 2) {
    const [module = '', name = ''] = lines.slice(at, at + 2).map((line) => line.trim());
    if (!(at === start ? libraryAlone : moduleAlone).test(module) || !nameAlone.test(name)) return frames;
    frames.push(`${name} (in ${module})`);
  }
}

/** A table that is copied from a web page loses its rows. Plain words alone may be any fact about the libraries. */
function withRowsRejoined(lines: readonly string[]): string[] {
  const kept: string[] = [];
  for (let at = 0; at < lines.length;) {
    const frames = framesInCells(lines, at);
    const end = at + Math.max(2 * frames.length, 1);
    const isStack = frames.some((frame) => /^_|::|\w\(/.test(frame));
    for (const line of isStack ? frames : lines.slice(at, end)) kept.push(line);
    at = end;
  }
  return kept;
}

/** A handler may give all the addresses on the line of its heading. They are not wanted if it goes on to name them. */
function withAddressesApart(line: string, at: number, lines: readonly string[]): string[] {
  const [, heading, addresses] = /^(.{0,200}trace:)((?: +0x[\da-f]{4,16}){3,})(?: \w{0,5})?$/i.exec(line) ?? [];
  if (heading === undefined || addresses === undefined) return [line];
  const isNamed = lines.slice(at + 1, at + 4).some((next) => listedFrameFrom(next.trim())?.evidence === 'strong');
  return isNamed ? [heading] : [heading, ...addresses.trim().split(/ +/)];
}

/** A logger that writes to one place twice doubles every line. Recursion repeats a line, but not each in turn. */
function withoutEchoes(lines: readonly string[]): string[] {
  const kept: string[] = [];
  const isPair = (at: number): boolean =>
    /\w/.test(lines[at] ?? '') && lines[at] === lines[at + 1] && lines[at] !== lines[at + 2];
  for (let at = 0; at < lines.length;) {
    let pairs = 0;
    while (isPair(at + 2 * pairs)) pairs++;
    const isDoubled = pairs > 2;
    for (let count = 0; count < (isDoubled ? pairs : 1); count++, at += isDoubled ? 2 : 1) kept.push(lines[at] ?? '');
  }
  return kept;
}

/** An issue's title is often a line of its log, which must not count twice. Unlike Java's lines, it stands apart. */
function withoutTitle(lines: readonly string[]): readonly string[] {
  const title = lines[1]?.trim() === '' ? /^#{1,6} (.{20,})/.exec(lines[0] ?? '')?.[1]?.trim() : undefined;
  return title !== undefined && lines.slice(1).some((line) => line.includes(title)) ? lines.slice(1) : lines;
}

export function unpasted(lines: readonly string[]): string[] {
  const plain = withoutEchoes(withoutTitle(lines)).flatMap(unescaped).map(withoutMarkup).flatMap(unjoined);
  const whole = withRowsRejoined(unfenced(withPathsRejoined(withoutPager(plain))));
  return withFramesUngrouped(whole).flatMap(withAddressesApart);
}
