// A program that is being written: its declarations, its names, and the ingredients that have gone into it.
import { Dice } from '../dice';
import { Class, type Routine } from './cpp';

const NOUNS = `Item Entry Note Card Track Route Tile Page Field Group Query Filter Frame Label Token Record Folder Image
  Marker Packet Reply Sample Layer Style Topic Alarm Badge Chart Clip Event Glyph Index`.split(/\s+/);

/** Lending and adopting share their verbs, so that a name never tells which a function does. */
const VERBS = ['Set', 'Add', 'Take', 'Use', 'Attach', 'Show', 'Put', 'Handle', 'Register', 'Adopt'];

export interface Ingredient<Input, Output> {
  name: string;
  /** How much more often than usual it is picked. */
  weight?: number;
  /** Any careful engineer would see that a push is right, and where its pop goes. */
  isPlain?: boolean;
  suits?: (input: Input) => unknown;
  write: (draft: Draft, input: Input) => Output;
}

export class Draft {
  readonly dice: Dice;
  readonly classes: Class[] = [];
  readonly functions: Routine[] = [];
  readonly ingredients = new Set<string>();
  /** The class whose methods the program is about, and the body of its `ConstructL`. */
  readonly host: Class;
  readonly construction = ['WorkL();'];
  isPlain = true;
  private readonly staysPlain: boolean;
  private readonly names = new Set<string>();

  constructor(private readonly seed: number) {
    this.dice = new Dice(seed);
    this.staysPlain = this.dice.chance(0.25);
    this.host = this.class('C', 'CBase');
  }

  /** Picks one of the ingredients that suit, and notes it. */
  choose<Input, T extends Omit<Ingredient<Input, unknown>, 'write'>>(table: T[], input: Input) {
    const fitting = table.filter(({ isPlain, suits = () => true }) => (isPlain || !this.staysPlain) && suits(input));
    const choice = this.dice.pick(fitting.flatMap((entry) => Array<T>(entry.weight ?? 1).fill(entry)));
    this.ingredients.add(choice.name);
    this.isPlain &&= choice.isPlain === true;
    return choice;
  }

  add<Input, Output>(table: Ingredient<Input, Output>[], input: Input) {
    return this.choose(table, input).write(this, input);
  }

  name(stem: string) {
    let name = stem + this.dice.pick(NOUNS);
    while (this.names.has(name)) name += this.dice.pick(NOUNS);
    this.names.add(name);
    return name;
  }

  variable() {
    return this.name('').replace(/^./, (initial) => initial.toLowerCase());
  }

  verb() {
    return this.name(this.dice.pick(VERBS));
  }

  /** The programs of a batch are linked together, so global names hold the seed. */
  class(prefix: string, ...bases: string[]) {
    const type = new Class(`${this.name(prefix)}${this.seed}`, bases);
    this.classes.push(type);
    return type;
  }

  function(result: string, stem: string, suffix: string, parameters: string, body: string[]) {
    const name = this.name(`${stem}${this.seed}`) + suffix;
    this.functions.push({ prefix: `LOCAL_C ${result}`, signature: `${name}(${parameters})`, body });
    return name;
  }

  field(owner: Class, type: string) {
    const name = this.name('i');
    owner.fields.push(`${type} ${name};`);
    return name;
  }

  /** A new class, and the field in which the host owns an object of it. */
  helper() {
    const type = this.class('C', 'CBase');
    const field = this.field(this.host, `${type.name}*`);
    this.construction.push(`${field} = new (ELeave) ${type.name};`);
    this.host.destructor.push(`delete ${field};`);
    return { type, field };
  }
}
