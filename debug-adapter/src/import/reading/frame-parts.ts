/** Reads a frame of any printer, by taking out of its line the parts that frames have. What is left must be a name. */
import { bareName } from '../../../../common/demangled-names';
import type { Frame } from '../../trace/model';
import { roleOf } from '../../trace/runtime-functions';
import type { ListedFrame } from './events';
import { hex, lineNumber, numberIn, openingBefore } from './format';
import { isEntryPoint } from './names';

const longestFrame = 4000;
const mostPrefixes = 10;
const mostColumns = 6;

/** One piece of a logger's prefix. */
const prefixPiece =
  /^(?:\[[^\]]{0,80}\]:?|<\w{1,12}>:?|\{[^}]{0,40}\}|\([\w =]{1,40}\)|==\d{1,9}==|[A-Z]?#?\d[\d.:/TZ,+-]{0,30}(?=\s)|[A-Z]{1,7}(?=\s)|[^\s:]{1,60}(?::\d{1,9})?(?::|\])(?=\s)|[-*|#>]{1,3}(?=\s)|[^|]{1,120}\|(?=\s))\s*/;

/** Whatever comes before a frame's number, if that is marked as one, or before an address that opens a column. */
const beforeNumber = /^(?!0x[\da-f]{8}).{1,200}?\s(?=(?:# ?\d{1,3}:?|\[ ?\d{1,3}\]|(?<=: )0x[\da-f]{8,16}:?)\s)/;

const source = String.raw`\.(?:c|cc|cpp|cxx|c\+\+|cu|cuh|h|hh|hpp|hxx|inc|inl|ipp|tcc|mm?|(?<!\d\.)[sS]|asm|rs|go|swift|[fF](?:90)?)`;
const compiledFile = new RegExp(String.raw`${source}$|(?:^|/)\w+$`, 'i');

export const isCompiled = (file: string): boolean => compiledFile.test(file);

const binary = String.raw`\.(?:so(?:\.\d{1,9}){1,4}|(?:so|dll|exe|dylib|node|pyd|sys)\b)`;
const pathPart = String.raw`[^\s:()[\]<>!"']`;
/** Only a path with a drive may hold spaces, since its start is plain to see. */
const path = String.raw`(?:[a-z]:[\\/][^:*?"<>|[\]]{1,300}?|${pathPart}{1,300}?)`;
const wordStart = String.raw`(?:^|(?<=[\s([<"';]))(?:(?:at|\(?in|from|file:?) +)?[([<"']?`;

const parts = {
  number:
    /^(?:\[bt\]:? )?(?:[Ff]rame[ _]?|[Ss]tack )?(?:[[(] {0,3}#?|#[ _]?|=>)?(\d{1,4})(?:[/.]\d{1,4}(?=[.\]]))?(?:[\]):.#>]{1,2}\s|\s)/,
  register: /,? ?\b(?:[er]?[sfb]p ?[=:] ?(?:0x)?[\da-f]{1,16}|ip ?= ?(?:0x)?[\da-f]{1,4})\b,?/gi,
  inlining: /[[(]inlined?(?: by| frame)?[\])]|\binlined from /i,
  filler:
    /\((?:discriminator \d{1,9}|BuildId: \w{1,64}|filename not available|unknown (?:line|file))\)|\[<unknown file> @ <unknown line number>\]|\(\(module-name not available\)[ 0]{0,17}\)|(?:\bat )?\(?(?<!\S\?)(?:\?{2,3}|<unknown>|\(null\)|(?<=\s)):[0?](?::0)?(?!\w)\)?|(?<=\.\w{1,3}):\?$|\[\]$| \(0\)(?=:)|^Binary file(?= ")|^system call(?= \w+$)|(?<= )000\d:[\dA-F]{8,16}(?= |$)/g,
  paddedPlace: /\[ ([^[\]]{1,300}) : (\d{1,9}) \]$/,
  /** Where a table has a column for the line, and then one for the file. */
  lineColumn: new RegExp(String.raw`\s{2,40}(\d{1,6})\s{2,40}(${pathPart}{1,300}${source})$`),
  /** The standard library's headers have no extension, and show only by standing in a column before a line's number. */
  headerColumn: /(?<=[\w>)] {1,200})([a-z_]{3,30}) {2,200}(\d{1,6})(?= {1,8}0x[\da-f]{5,16}$)/,
  unknown:
    /[<([]?(?<![\w:])(?:unknown(?: function| symbol)?|function-name not available|no symbol|symbols not available|(?<=\()null(?=\))|\?{1,3}|n\/a)(?![\w:?@])[>)\]]?|^<[a-z']+(?: [a-z]+){2,8}>/gi,
  arguments: / ?\([\w$]{1,100}(?:@entry)?=.*?(?:\)(?= at | from | \[|$)|$)/,
  place: new RegExp(
    String.raw`${wordStart}(?!\.annobin)(${path}${source}|${path}\.py|\.{0,2}/${pathPart}{1,300}(?<!${binary})(?=:\d)|(?<=\bat )[\w-]{1,100}\.[a-z]{1,5}(?<!${binary})(?=:\d))["']?(?:(?::|,? line:? | ?@ ?| ?\((?=\d{1,9}\))|\s+(?=\d{1,6}(?:\s|$)))(\d{1,9})(?::\d{1,9})?\)?|(?=[\s)\]]|$))(?: => [^()]{1,500}(?=\)))?(?: {0,4}[)\]>])?`,
    'i',
  ),
  address:
    /(?<![\w+]|\+ )(?:@ ?|at |(?:pc|[er]?ip)(?: ?[=:] ?| ))?[[(<]?(0x[\da-f]{5,16}|(?=[a-f]*\d)(?:[\da-f]{12,16}|(?:[\da-f]{7,8}`)?[\da-f]{8}))\b[\])>]?(?: in(?= ))?/i,
  module: new RegExp(
    String.raw`${wordStart}(${path}${binary}|\.{0,2}/${pathPart}{1,300}?(?=[\s()\]"]|\+0x|$)|[\w.-]{1,60}(?=!\S| : )|(?<=\s\[|^\[|\(in )[\w.-]{1,60}(?=[\])]$)|(?<=;)[\w.-]{1,60}$|(?<=^\()[\w.-]{1,60}(?=(?: [\da-f]{8,16})?\)(?::|$|\s))|(?<=<)[\w.-]{1,60}(?=\+0x[\da-f]{1,16}>))(?: ?\(?\+ ?(0x[\da-f]{1,16}|(?<= )[\da-f]{3,8}(?= \(|$))| [\da-f]{8,16}(?=\)))?[)\]>!"']?`,
    'i',
  ),
  /** A program's name has no extension, and shows only by standing in a column before the function's. */
  moduleColumn: /^(?![\dA-Fa-f]{8,16} )([\w.-]{2,60}) {2,200}(?=[\w~`]|\(anon)/,
  /** No function is so long, so the word before such an offset is a module whose extension is left out. */
  farModule: /^([\w.-]{2,60})\+(0x0{0,12}[1-9a-f][\da-f]{4,15})$/i,
  offset:
    / ?\+ ?(?:0x[\da-f]{1,16}|(?=[a-f]*\d)[\da-f]{1,9})\b(?: bytes)?|(?<=\w\w)\+[a-f]{1,2}$|\[\+0x[\da-f]{1,16}\]/i,
};

/** The shapes in which some printers put the parts, each with a more usual one. */
const rewordings: [shape: RegExp, usual: string][] = [
  // A debugger points at the current frame.
  [/^=>(?=0x)/, ''],
  // The Linux kernel gives the size of a function after the offset, and doubles the brackets around an address.
  [/^(?:\[<([\da-f]{8,16})>\] )?(?:\? )?(\S{1,200}\+0x[\da-f]{1,8})\/0x[\da-f]{1,8}(?= |$)/, '$1 $2'],
  // The address of a frame may run on into that of its function.
  [/^([\dA-F]{16})[\dA-F]{16} /, '$1 '],
  [/ \((\.cold(?:\.\d{1,4})?)\)/, ' [clone $1]'],
  [parts.lineColumn, ' $2:$1'],
  [parts.paddedPlace, ' [$1:$2]'],
  // The place may come first, with a line of 0 or a decimal offset where it is a module.
  [new RegExp(String.raw`^(\S{1,300}${source}:\d{1,9}) - (\S.*)`), '$2 at $1'],
  [/^([\w./+-]{1,200}):\d{1,20} - (\S.*)/, '$2 (in $1)'],
  // Colons may part the module, the function with an offset in that module, and the place.
  [/^(\/\S{1,300}): (\S{1,3000})\+0x[\da-f]{1,16}: (\S{1,300}:\d{1,9})$/, '$2 at $3 (in $1)'],
  // Angle brackets hold a function, not a module, where the module follows them.
  [/<([^<>\s]{1,300}\+0x[\da-f]{1,16})> (?=at \S+$)/, '$1 '],
  // A module in brackets may have a decimal offset.
  [/(?<= )\(([\w-]{1,60}\.[a-z]{2,5}) \+ \d{1,10}\)$/i, '(in $1)'],
  [/(?<= )\[([\w.-]{1,60})\+\d{1,10}\]$/, '(in $1)'],
  // An address may share its brackets with a program whose name has no extension.
  [/\((0x[\da-f]{5,16}) in ([\w-]{1,60})\)$/, '$1 (in $2)'],
  // The function and the offset in the module may share one pair of brackets.
  [/^(\/\S{1,300}) \((?:(.{1,3000})\+\d{1,9}, )?pc ([\da-f]{1,16})\)$/, '$2 $1+0x$3'],
  // With no symbols, nothing may follow the mark that parts a module from a function.
  [/^((?:0x)?[\dA-F]{8,16}) (?:<unknown>|([\w.-]{1,60}))!$/i, '$1 (in $2)'],
  [/ \(in \)$/, ''],
  // One colon, unlike two, parts a module from a function.
  [/(?<=^|\s)([\w.-]{2,60}):(?=[A-Za-z_?][^\s:]{0,300}\+(?:0x)?[\dA-Fa-f]{1,8}$)/, '$1!'],
  // A module may be followed by the address again, or by an offset that is decimal in spite of its zeros.
  [/(?<=\.(?:dll|exe)):[\dA-F]{8}\b|(?<=\.so[\d.]{0,12})\+0\d{7}(?= |$)/, ''],
];

const identifier = String.raw`(?:[\w~$:.@?{}#\x60']|\[clone [\w.]+\])+(?:(?<=operator)(?:\S+| [\w:*&[\]]+))?`;
const nameShape = new RegExp(String.raw`^(?:[-+]\[[\w:(). ]+\]|${identifier})(?: (?:const|&&?|\[clone [\w.]+\]))*$`);
/** Only a name that is plainly a function's may have words before it, such as its type. */
const typedShape = new RegExp(String.raw`^(?:[\w:*&-]{2,} ){1,4}${nameShape.source.slice(1)}`);

const isCall = (name: string): boolean => /\w::[\w~]|[\w>]\(|^_Z|^[-+]\[/.test(name);

function isName(name: string): boolean {
  const bare = bareName(name.replaceAll('`anonymous namespace', '`')).replaceAll(' const::', '::');
  if (/^\d|[:.]$/.test(bare)) return false;
  return nameShape.test(bare) || (/::|[\w>]\(/.test(name) && /[)>]( const)?$/.test(name) && typedShape.test(bare));
}

/** Brackets that held a part now hold nothing, or have lost their other half. */
function tidied(text: string): string {
  const trimmed = text
    .replace(/(?<=\s|^)[([]\s*[)\]](?![>,)])|[)\]]$(?<=^[^([]*)/g, ' ')
    .replace(/^(?:[\s:|,]|-(?!\[)|(?:at|in|from) ){1,40}|(?:[\s:;|,@-]| (?:at|in|from)){1,40}$/g, '')
    .trim();
  const isBracketed = /^\(.*\)$/.test(trimmed) && openingBefore(trimmed, trimmed.length - 1) === 0;
  return isBracketed && trimmed.includes('(', 1) ? trimmed.slice(1, -1).trim() : trimmed;
}

/** Bars between the parts say nothing. Where a module has an address in brackets, any other is the stack's. */
const withoutColumns = (text: string): string =>
  text.replace(/^0x[\da-f]+ +\| +([\w.-]+) \((0x[\da-f]+)\)/i, '$2 ($1)').replace(/ \|(?= |$)/g, ' ');

function read(line: string, prefix: string): ListedFrame | undefined {
  const reworded = rewordings.reduce((text, [shape, usual]) => text.replace(shape, usual), line);
  let rest = reworded;
  const take = (part: RegExp): RegExpExecArray | undefined => {
    const match = part.exec(rest) ?? undefined;
    if (match) rest = `${rest.slice(0, match.index)} ${rest.slice(match.index + match[0].length)}`.trim();
    return match;
  };
  const erase = (part: RegExp): boolean => rest !== (rest = rest.replace(part, ' ').trim());

  const number = take(parts.number);
  // The Linux kernel marks the addresses that it found by a scan.
  const isGuess = /^\? \w+\+0x/.test(line);
  if (rest.includes(' | ')) rest = withoutColumns(rest);
  const inlining = take(parts.inlining);
  const hasFiller = [erase(parts.register), erase(parts.filler)].includes(true);
  take(parts.arguments);
  const place = take(parts.place) ?? (number && take(parts.headerColumn));
  // A word between a frame's number and its address is in the column of modules.
  if (number) rest = rest.replace(/^([a-z][\w-]{1,60}) (?=0x[\da-f]{5,16} \S)/i, '$1  ');
  const address = take(parts.address);
  rest = tidied(rest);
  // Whatever knows the line knows the function, so a lone word in brackets is no module.
  if (place?.[2]) rest = rest.replace(/^\[(\w+)\]$/, '$1');
  const modules = [
    take(parts.module) ?? take(parts.farModule) ?? (address && take(parts.moduleColumn)),
    // After a module and an offset in it, a lone word in brackets is the nearest symbol.
    /^\(\w+\)$/.test(rest) ? undefined : take(parts.module),
  ];
  const offset = take(parts.offset);
  const hasUnknown = erase(parts.unknown);
  // Some printers add the stack pointer or the arguments, and say the place twice. A row with no name is rather a table's.
  if (number || offset || (hasFiller && modules[0]) || line.includes('!')) {
    for (let count = 0; count < mostColumns && take(parts.address);) count++;
    if (place && rest.includes(place[1] ?? '')) take(parts.place);
  }
  const name =
    tidied(rest)
      .replace(/^\(([^()]*)\)$/, '$1')
      .replace(/^\((?=[^()]*$)/, '')
      .replace(/^`([^`']*)`?$|^['"]([^'"]*)['"]$/, '$1$2')
      .trim() || undefined;

  // A logger gives its own place in brackets before the message.
  if (place && /^\[.*\]$|^[^[]*\]$/.test(place[0]) && line.startsWith(place[0])) return undefined;
  const module = modules[0]?.[1];
  // A word and a colon before a bare address are a logger's tag.
  if (!place && !module && !offset && line.startsWith(`${name}: `)) return undefined;
  // No code lies at the very start of a module, so a printer gives 0 where it knows no offset.
  const bareOffset = name === undefined ? offset?.[0].match(/0x0*[1-9a-f]\w*/i)?.[0] : undefined;
  const inModule = modules.find((match) => match?.[2])?.[2] ?? bareOffset;
  // Unix maps nothing so low, except a program that always lies at the addresses of its own file.
  const isInFile = module?.startsWith('/') === true && name === undefined && hex(address?.[1]) < 2 ** 28;
  const where = module === undefined ? address?.[1] : (inModule ?? (isInFile ? address?.[1] : undefined));
  // Other languages that share a stack with C have freer names, which a place straight after them bears out.
  const isNamed =
    name !== undefined &&
    (isName(name) || (/^\S+( \S+)?$/.test(name) && place?.[2] !== undefined && line.startsWith(`${name} at `)));
  // What is no name as a whole ends where another part was taken out of it.
  const call = isNamed ? name : name?.split(/ {2,}/).find(isCall);
  const frame: Frame = {
    // Some printers put "()" after every name, even that of a function of C.
    function: call?.replace(/^(?!operator\()(\w+)\(\)$| \(\)$/, '$1'),
    file: place?.[1],
    line: lineNumber(place?.[2]),
    module,
    offset: where === undefined || (isNamed && module === undefined) ? undefined : hex(where),
    ...(isGuess && { guessed: true }),
    // "(inlined by)" is about the line before.
    inlined: (inlining && !/by/i.test(inlining[0])) || undefined,
  };
  const lead = `${prefix}${number ? number[0].replace(/[\d\s.]/g, '') + '0' : ''}`.replace(/\s*\d+\s*/g, '0');
  const listed = (evidence: ListedFrame['evidence']): ListedFrame => ({
    frame,
    number: numberIn(number?.[1]),
    address: address && hex(address[1]),
    lead,
    evidence,
  });

  const isTied = reworded.endsWith(`(in ${module})`) || reworded.includes(`${module}!${name}`);
  const isFamiliar = isNamed && (roleOf(frame) !== undefined || isEntryPoint(frame));
  const signs = [
    number,
    address,
    module,
    isTied,
    /\+0x\w+\/0x/.test(line),
    isFamiliar && address,
    offset ?? inModule,
    place,
    place?.[2],
    isCall(name ?? ''),
  ].filter(Boolean).length;
  if (name !== undefined && !isNamed) return (number ? signs > 1 : address && module) ? listed('garbled') : undefined;
  if (name === undefined && place && !number && !address && !module) return listed('place alone');
  const isLocated = Boolean(module ?? place ?? offset) || isCall(name ?? '') || isFamiliar;
  if (isLocated && signs > 1) return listed('strong');
  const isFrameLike = Boolean(address ?? offset) || hasUnknown || isCall(name ?? '') || name === 'main';
  return isFrameLike || hasFiller || (name !== undefined && number) ? listed('weak') : undefined;
}

/** The line may have a prefix that nobody foresaw. */
export function listedFrameFrom(line: string): ListedFrame | undefined {
  if (line.length > longestFrame) return undefined;
  let garbled: ListedFrame | undefined;
  for (let start = 0, count = 0; count < mostPrefixes; count++) {
    const listed = read(line.slice(start), line.slice(0, start));
    if (listed && listed.evidence !== 'garbled') return listed;
    garbled = listed ?? garbled;
    const piece = prefixPiece.exec(line.slice(start)) ?? beforeNumber.exec(line.slice(start));
    if (!piece) break;
    start += piece[0].length;
  }
  return garbled;
}
