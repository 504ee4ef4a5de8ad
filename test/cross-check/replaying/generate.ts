// Writes C++ programs whose throws, handlers and destructors print themselves.
import { readFileSync } from 'node:fs';
import path from 'node:path';
import type { Dice } from '../dice';
import { CATCH_ALL, catches, CLAUSES, LIBRARY_CLAUSES, LIBRARY_THROWS, RUNTIME_THROWS, THROWS } from './exceptions';
import type { Line, Place, Program, Routine, Try } from './program';

const SCENARIOS = 6;
const WITNESS = readFileSync(path.join(__dirname, 'witness.h'), 'utf8');
const INLINING = ['', '', '__attribute__((noinline)) ', '__attribute__((always_inline)) inline '];

/** Where a statement is to stand. */
interface Context {
  routine: Routine;
  tries: Try[];
  /** How many more levels may be nested in it. */
  depth: number;
  /** The try block whose exception `throw;` would rethrow. */
  handling?: Try;
}

const line = ({ routine }: Context, code: string): Line => ({ code, routine });
const placeOf = ({ routine, tries }: Context, at?: Line): Place => ({ routine, tries, line: at });
const plain = (code: string): Line => ({ code });

class Writer {
  readonly program: Program = { lines: [], throws: [], tries: [], guards: [] };
  private readonly usesLibrary: boolean;
  private names = 0;

  constructor(
    private readonly dice: Dice,
    private readonly standard: number,
  ) {
    this.usesLibrary = dice.chance(0.25);
  }

  write() {
    if (this.usesLibrary) this.define(plain('#include <stdexcept>'), plain('#include <string>'));
    this.define(plain(`#define SAY_PROMISE ${this.dice.pick(['noexcept', ''])}`), ...WITNESS.split('\n').map(plain));
    const scenarios = Array.from({ length: SCENARIOS }, () => this.scenario());
    this.define(plain('int main() {'), ...scenarios.map((name) => plain(`runAlone(${name});`)), plain('}'));
    for (const [index, each] of this.program.lines.entries()) each.number = index + 1;
    return this.program;
  }

  private define(...lines: Line[]) {
    this.program.lines.push(...lines);
  }

  private name(stem: string) {
    return `${stem}${this.names++}`;
  }

  private scenario() {
    const context: Context = { routine: { name: this.name('scenario') }, tries: [], depth: 3 + this.dice.below(2) };
    const body = this.dice.chance(0.9) ? this.tryStatement(context, true) : this.block(context);
    this.define(line(context, `void ${context.routine.name}() {`), ...body, line(context, '}'));
    return context.routine.name;
  }

  private block(outer: Context): Line[] {
    const context = { ...outer, depth: outer.depth - 1 };
    const statements = this.dice.chance(0.3) ? 2 : 1;
    return Array.from({ length: statements }).flatMap(() => [
      ...this.dice.several(0, 2, () => this.local(context)).flat(),
      ...this.statement(context),
    ]);
  }

  private statement(context: Context): Line[] {
    if (context.depth <= 0) return this.throwStatement(context);
    return this.dice.pick([
      () => this.tryStatement(context),
      () => this.tryStatement(context),
      () => this.tryStatement(context),
      () => this.compactTry(context),
      () => this.call(context),
      () => this.call(context),
      () => this.call(context),
      () => this.lambda(context),
      () => this.construction(context),
      () => this.dice.pick([this.construction, this.halfBuiltArray, this.returnedObject]).call(this, context),
      () => this.busyDestructor(context),
      () => [line(context, 'for (int round = 0; round < two; round++) {'), ...this.block(context), line(context, '}')],
    ])();
  }

  private throwStatement(context: Context): Line[] {
    const { dice } = this;
    const fromElsewhere = this.usesLibrary ? LIBRARY_THROWS : RUNTIME_THROWS;
    const write = (condition: string) => {
      const at = line(context, '');
      const place = placeOf(context, at);
      const rethrows = dice.chance(0.6) ? context.handling : undefined;
      const { code, type } = dice.pick(dice.chance(0.2) ? fromElsewhere : THROWS);
      const rethrow = dice.chance(0.8) ? 'throw;' : 'std::rethrow_exception(std::current_exception());';
      const id = this.program.throws.push(rethrows ? { place, rethrows } : { place, type }) - 1;
      at.code = `${condition}{ THROWING(${id}); ${rethrows ? rethrow : code} }`;
      return at;
    };
    return [...(dice.chance(0.2) ? [write('if (no) ')] : []), write(dice.chance(0.85) ? 'if (yes) ' : '')];
  }

  /** Defines a class whose destructor only prints, and gives its name. */
  private guard(owner: Routine) {
    const name = this.name('Guard');
    const destructor = { name: `~${name}` };
    const id = this.program.guards.push({ destructor, owner }) - 1;
    const code = `struct ${name} { ${this.dice.pick(INLINING)}~${name}() { DESTROYING(${id}); } };`;
    this.define({ code, routine: destructor });
    return name;
  }

  private local(context: Context): Line[] {
    const [type, name] = [this.guard(context.routine), this.name('local')];
    const code = this.dice.chance(0.75)
      ? `${type} ${name};`
      : this.dice.pick([
          `${type} ${name}, ${name}Twin;`,
          `${type} ${name}[${2 + this.dice.below(3)}];`,
          `const ${type}& ${name} = ${type}();`,
          `{ ${type} ${name}; }`,
        ]);
    return [line(context, code)];
  }

  private clauses(catchesAll: boolean) {
    const choices = this.usesLibrary ? [...CLAUSES, ...LIBRARY_CLAUSES] : CLAUSES;
    const picked = this.dice.several(catchesAll ? 0 : 1, 4, () => this.dice.pick(choices));
    const reachable = picked.filter(({ type }, index) => !picked.slice(0, index).some((c) => catches(c.type, type)));
    return catchesAll ? [...reachable, CATCH_ALL] : reachable;
  }

  /** Begins a try block. What stands in it takes the context `inside`. */
  private beginTry(context: Context) {
    const attempt: Try = { routine: context.routine, clauses: [] };
    const id = this.program.tries.push(attempt) - 1;
    return { id, inside: { ...context, tries: [attempt, ...context.tries] } };
  }

  /** Ends a try block with its handlers. Most have `sharedBody`, if there is one, so a compiler may merge them. */
  private handlers(
    context: Context,
    id: number,
    { catchesAll = this.dice.chance(0.4), sharedBody = undefined as string | undefined, rethrowsAtEnd = false },
  ) {
    const { dice } = this;
    const attempt = this.program.tries[id];
    const handling = { ...context, handling: attempt, depth: Math.min(context.depth, 1 + dice.below(2)) };
    const isCuddled = dice.chance(0.5);
    const lines = this.clauses(catchesAll).flatMap(({ code, type }) => {
      const head = line(context, `${isCuddled ? '} ' : ''}catch (${code}) {`);
      attempt.clauses.push({ type, line: head });
      const body: Line[] = [];
      if (sharedBody !== undefined && dice.chance(0.85)) body.push(line(context, sharedBody));
      else {
        if (dice.chance(0.3)) head.code += ` CAUGHT(${id}, 0, "${type}");`;
        else body.push(line(context, `CAUGHT(${id}, 1, "${type}");`));
        if (dice.chance(0.2)) body.push(...this.block(handling));
      }
      if (rethrowsAtEnd) {
        const rethrow = this.program.throws.push({ place: placeOf(context), rethrows: attempt }) - 1;
        body.push(line(context, `THROWING(${rethrow});`));
      }
      return [...(isCuddled ? [] : [line(context, '}')]), head, ...body];
    });
    return [...lines, line(context, '}')];
  }

  private tryStatement(context: Context, catchesAll?: boolean): Line[] {
    const { id, inside } = this.beginTry(context);
    const over = `TRY_IS_OVER(${id});`;
    const sharedBody = this.dice.chance(0.3) ? this.dice.pick([over, 'sink = 1;', '']) : undefined;
    return [
      line(context, 'try {'),
      ...this.block(inside),
      ...this.handlers(context, id, { catchesAll, sharedBody }),
      ...(sharedBody === undefined || sharedBody === over ? [] : [line(context, over)]),
    ];
  }

  /** A try block on one line. Its handlers are on that line too, on the next ones, or with it inside a macro. */
  private compactTry(context: Context): Line[] {
    const { id, inside } = this.beginTry(context);
    const [at] = this.call(inside);
    const layout = this.dice.pick(['one line', 'next lines', 'macro']);
    const handlers = this.clauses(this.dice.chance(0.4)).map(({ code, type }) => {
      const head = line(context, `catch (${code}) { CAUGHT(${id}, 0, "${type}"); }`);
      this.program.tries[id].clauses.push({ type, line: layout === 'next lines' ? head : at });
      return head;
    });
    const joined = handlers.map(({ code }) => code).join(' ');
    if (layout === 'macro') this.define(plain(`#define GUARDED${id}(...) try { __VA_ARGS__ } ${joined}`));
    at.code =
      layout === 'macro' ? `GUARDED${id}(${at.code})` : `try { ${at.code} } ${layout === 'one line' ? joined : ''}`;
    return layout === 'next lines' ? [at, ...handlers] : [at];
  }

  /** The context of a new function that is called at a line. */
  private callee(context: Context, name: string, at?: Line): Context {
    return { ...context, routine: { name, caller: placeOf(context, at) }, tries: [] };
  }

  /** Sometimes gives a function an exception specification. */
  private promise({ routine }: Context) {
    if (!this.dice.chance(0.12)) return '';
    const promise = this.standard < 17 ? this.dice.pick(['noexcept', 'throw()', 'throw()', 'throw(Base)']) : 'noexcept';
    routine.allowed = promise === 'throw(Base)' ? ['Base'] : [];
    return ` ${promise}`;
  }

  /** A function with its body, which is sometimes a function-try-block. */
  private definition(context: Context, head: string, { initializers = '', first = '', rethrowsAtEnd = false } = {}) {
    if (!this.dice.chance(0.2))
      return [line(context, `${head}${initializers} { ${first}`), ...this.block(context), line(context, '}')];
    const { id, inside } = this.beginTry(context);
    const sharedBody = this.dice.chance(0.3) ? `TRY_IS_OVER(${id});` : undefined;
    return [
      line(context, `${head} try${initializers} { ${first}`),
      ...this.block(inside),
      ...this.handlers(context, id, { sharedBody, rethrowsAtEnd }),
    ];
  }

  private call(context: Context): Line[] {
    const { dice } = this;
    const [name, at] = [this.name('step'), line(context, '')];
    const callee = this.callee(context, name, at);
    const [inlining, promise] = [dice.pick(INLINING), this.promise(callee)];
    const define = (head: string) => this.define(...this.definition(callee, head + promise));
    const call = dice.pick([
      () => (define(`${inlining}void ${name}()`), `${name}()`),
      () => (define(`static ${inlining}void ${name}(int)`), `${name}(1)`),
      () => (define(`template <class T> ${inlining}void ${name}(T)`), `${name}(store::Full<long>())`),
      () => {
        const type = this.name('Task');
        const method = this.definition(callee, `virtual void ${name}()${promise}`);
        this.define(plain(`namespace { struct ${type} {`), ...method, plain('}; }'));
        return `${type}().${name}()`;
      },
    ])();
    const temporary = () => `use(${this.guard(context.routine)}())`;
    const temporaries = dice.several(0, dice.chance(0.4) ? 2 : 0, () =>
      dice.chance(0.3) ? temporary() : `(${dice.pick(['yes', 'no'])} ? ${temporary()} : 0)`,
    );
    at.code = `${[...temporaries, call].join(', ')};`;
    return [at];
  }

  /** It is called directly, or through a template. */
  private lambda(context: Context): Line[] {
    const name = this.name('lambda');
    const at = line(context, `${name}();`);
    let callee = this.callee(context, 'operator()', at);
    if (this.dice.chance(0.4)) {
      const applier = this.callee(context, this.name('apply'), at);
      const inner = line(applier, 'action();');
      const head = `template <class F> ${this.dice.pick(INLINING)}void ${applier.routine.name}(F action) {`;
      this.define(line(applier, head), ...this.local(applier), inner, line(applier, '}'));
      at.code = `${applier.routine.name}(${name});`;
      callee = this.callee(applier, 'operator()', inner);
    }
    const head = line(callee, `auto ${name} = []()${this.promise(callee)} {`);
    return [head, ...this.block(callee), line(callee, '};'), at];
  }

  /** A constructor that fails in its body, or between two of its members. */
  private construction(context: Context): Line[] {
    const name = this.name('Class');
    const at = line(context, this.dice.pick([`{ ${name} whole; }`, `delete new ${name};`]));
    const constructor = this.callee(context, name, at);
    const [base, early, late] = [0, 1, 2].map(() => this.guard(constructor.routine));
    const head = `${this.dice.pick(INLINING)}${name}()${this.promise(constructor)}`;
    let definition: Line[];
    if (this.dice.chance(0.5)) {
      definition = this.definition(constructor, head, { initializers: ' : value(0)', rethrowsAtEnd: true });
    } else {
      const step = this.name('step');
      definition = [line(constructor, `${head} : value((${step}(), 0)) {}`)];
      this.define(...this.definition(this.callee(constructor, step, definition[0]), `void ${step}()`));
    }
    this.define(
      plain(`struct ${name} : ${base} { ${early} early; int value; ${late} late;`),
      ...definition,
      plain('};'),
    );
    return [at];
  }

  /** An array whose third element may fail to be constructed. */
  private halfBuiltArray(context: Context): Line[] {
    const name = this.name('Element');
    const at = line(context, `{ ${name} row[4]; }`);
    const constructor = this.callee(context, name, at);
    const destructor = { name: `~${name}` };
    const id = this.program.guards.push({ destructor, owner: context.routine }) - 1;
    const body = this.block(constructor);
    this.define(
      plain(`struct ${name} {`),
      line(constructor, `${name}() { static int made; if (++made != 3) return;`),
      ...body,
      line(constructor, '}'),
      { code: `~${name}() { DESTROYING(${id}); }`, routine: destructor },
      plain('};'),
    );
    return [at];
  }

  /** A result that is built in its caller's memory, and destroyed by the callee only if that fails. */
  private returnedObject(context: Context): Line[] {
    const name = this.name('make');
    const at = line(context, `${name}();`);
    const callee = this.callee(context, name, at);
    const type = this.guard(callee.routine);
    const head = line(callee, `${this.dice.pick(INLINING)}${type} ${name}() { ${type} result;`);
    this.define(head, ...this.block(callee), line(callee, 'return result; }'));
    return [at];
  }

  /** A destructor with throws in it, which runs at the end of its scope or during another unwind. */
  private busyDestructor(context: Context): Line[] {
    const { dice } = this;
    const name = this.name('Closer');
    const destructor = { ...this.callee(context, `~${name}`), handling: undefined };
    const mayThrow = dice.chance(0.5);
    if (!mayThrow) destructor.routine.allowed = [];
    const id = this.program.guards.push({ destructor: destructor.routine, owner: context.routine }) - 1;
    const head = `${dice.pick(INLINING)}~${name}()${mayThrow ? ' noexcept(false)' : ''}`;
    const first = `DESTROYING(${id});`;
    const definition = dice.chance(0.4)
      ? [line(destructor, `${head} { ${first}`), ...this.tryStatement(destructor, true), line(destructor, '}')]
      : this.definition(destructor, head, { first, rethrowsAtEnd: true });
    const member = this.guard(destructor.routine);
    this.define(plain(`struct ${name} { ${member} member;`), ...definition, plain('};'));
    const scope = dice.chance(0.4) ? this.throwStatement(context) : [];
    return [line(context, `{ ${name} closer;`), ...scope, line(context, '}')];
  }
}

/** `standard` is the year of the C++ standard, such as 17. */
export function generateProgram(dice: Dice, standard: number) {
  return new Writer(dice, standard).write();
}
