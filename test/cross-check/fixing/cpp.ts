// The pieces of a C++ file, which may grow until it is printed.

export const block = (lines: string[]) => ['{', ...lines, '}'];

/** Turns statements about a pointer into statements about an object or a reference of that name. */
export const byValue = (name: string, lines: string[]) => lines.map((line) => line.replaceAll(`${name}->`, `${name}.`));

export interface Routine {
  /** What stands before its name: `static` and the like, and its result. */
  prefix: string;
  /** Its name and parameters. */
  signature: string;
  body: string[];
}

export class Class {
  readonly fields: string[] = [];
  readonly methods: Routine[] = [];
  /** With no lines, the class declares none. */
  readonly destructor: string[] = [];
  keyword = 'class';
  destructorAccess = 'public';
  hasVirtualDestructor = false;

  constructor(
    readonly name: string,
    private readonly bases: string[],
  ) {}

  /** With no body, it is pure. */
  method(prefix: string, signature: string, body: string[] = []) {
    this.methods.push({ prefix, signature, body });
  }

  declaration() {
    const bases = this.bases.map((base) => `public ${base}`).join(', ');
    const access = this.destructorAccess === 'public' ? [] : [`${this.destructorAccess}:`];
    const destructor = [...access, `${this.hasVirtualDestructor ? 'virtual ' : ''}~${this.name}();`];
    return [
      `${this.keyword} ${this.name}${bases && ` : ${bases}`}`,
      '{',
      ...(this.keyword === 'class' ? ['public:'] : []),
      ...this.methods.map(({ prefix, signature, body }) => `${prefix} ${signature}${body.length ? '' : ' = 0'};`),
      ...this.fields,
      ...(this.destructor.length > 0 ? destructor : []),
      '};',
    ];
  }

  definitions() {
    return [...this.methods, { prefix: '', signature: `~${this.name}()`, body: this.destructor }]
      .filter(({ body }) => body.length > 0)
      .map(({ prefix, signature, body }) => [
        `${prefix.replace(/^(static|virtual) /, '')} ${this.name}::${signature}`,
        ...block(body),
      ]);
  }
}

/** Indents as Symbian code does, with a brace as deep as what it encloses. */
function indent(lines: string[]) {
  let depth = 0;
  return lines.map((line, index) => {
    if (line === '{') depth++;
    const isBareBranch = line !== '{' && /^(if \(.*\)|else)$/.test(lines[index - 1]);
    const level = depth + Number(isBareBranch) - Number(line.endsWith(':'));
    if (line.startsWith('}')) depth--;
    return '    '.repeat(level) + line.trim();
  });
}

export function print(classes: Class[], functions: Routine[]) {
  const paragraphs = [
    ['#include "library.h"'],
    classes.map(({ keyword, name }) => `${keyword} ${name};`),
    functions.map(({ prefix, signature }) => `${prefix} ${signature};`),
    ...classes.map((type) => type.declaration()),
    ...classes.flatMap((type) => type.definitions()),
    ...functions.map(({ prefix, signature, body }) => [`${prefix} ${signature}`, ...block(body)]),
  ];
  return `${paragraphs.map((lines) => indent(lines).join('\n')).join('\n\n')}\n`;
}
