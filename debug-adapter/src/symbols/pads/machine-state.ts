/** What is known of the registers and the memory of x86-64 while a landing pad is followed. */

/** A number or, with a `base`, the distance from whatever that register held as the pad began. */
export interface Value {
  base?: string;
  number: bigint;
}

/** The registers and the stack frame that a landing pad began with. */
export interface PadFrame {
  registers: ReadonlyMap<string, bigint>;
  memory: { address: bigint; bytes: Buffer }[];
}

/** One byte of a value. A flag is often a single byte in a register whose other bytes are unknown. */
type Byte = { of: Value; index: number } | undefined;

interface Register {
  name: string;
  start: number;
  size: number;
}

function* registerNames(): Generator<[string, Register]> {
  const families = [
    ...['a', 'b', 'c', 'd'].map((letter) => [`r${letter}x`, `e${letter}x`, `${letter}x`, `${letter}l`, `${letter}h`]),
    ...['si', 'di', 'bp', 'sp'].map((pair) => [`r${pair}`, `e${pair}`, pair, `${pair}l`]),
    ...[8, 9, 10, 11, 12, 13, 14, 15].map((number) => ['', 'd', 'w', 'b'].map((suffix) => `r${number}${suffix}`)),
  ];
  for (const [name = '', ...parts] of families) {
    yield [name, { name, start: 0, size: 8 }];
    for (const [index, part] of parts.entries())
      yield [part, { name, start: index === 3 ? 1 : 0, size: Math.max(4 >> index, 1) }];
  }
}

const registers = new Map(registerNames());
const memorySizes: Partial<Record<string, number>> = { BYTE: 1, WORD: 2, DWORD: 4, QWORD: 8, XMMWORD: 16, YMMWORD: 32 };

function split(value: Value | undefined, size: number): Byte[] {
  return Array.from({ length: size }, (_, index) => value && { of: value, index });
}

function join(bytes: readonly Byte[]): Value | undefined {
  const whole = bytes[0]?.of;
  if (bytes.length === 8 && bytes.every((byte, index) => byte?.of === whole && byte?.index === index)) return whole;
  let number = 0n;
  for (const byte of bytes.toReversed()) {
    if (!byte || byte.of.base !== undefined) return undefined;
    number = (number << 8n) | ((byte.of.number >> BigInt(8 * byte.index)) & 0xffn);
  }
  return { number };
}

export function sum(a: Value | undefined, b: Value | undefined): Value | undefined {
  if (!a || !b || (a.base !== undefined && b.base !== undefined)) return undefined;
  return { base: a.base ?? b.base, number: BigInt.asUintN(64, a.number + b.number) };
}

/** In bytes. An immediate has no size of its own, and counts as the widest. */
export function sizeOf(operand: string): number {
  return registers.get(operand)?.size ?? memorySizes[/^(\w+) PTR/.exec(operand)?.[1] ?? ''] ?? 8;
}

/** Operands are as objdump prints them in Intel's syntax. What is unknown is `undefined`. */
export class MachineState {
  private readonly registers = new Map<string, Byte[]>();
  private readonly written = new Map<string, Byte>();

  constructor(private readonly frame: PadFrame | undefined) {
    for (const { name } of registers.values()) {
      const number = frame?.registers.get(name);
      if (!this.registers.has(name))
        this.registers.set(name, split(number === undefined ? { base: name, number: 0n } : { number }, 8));
    }
  }

  read(operand: string): Value | undefined {
    const register = registers.get(operand);
    if (register)
      return join(this.registers.get(register.name)?.slice(register.start, register.start + register.size) ?? []);
    if (/^(0x[0-9a-f]+|\d+)$/.test(operand)) return { number: BigInt(operand) };
    const address = this.addressOf(operand);
    return address && join(Array.from({ length: sizeOf(operand) }, (_, index) => this.byteAt(address, index)));
  }

  write(operand: string, value: Value | undefined): void {
    const bytes = split(value, sizeOf(operand));
    const register = registers.get(operand);
    if (register) {
      // A write of 32 bits clears the upper half, and a narrower one leaves the rest.
      if (register.size === 4) bytes.push(...split({ number: 0n }, 4));
      this.registers.get(register.name)?.splice(register.start, bytes.length, ...bytes);
      return;
    }
    const address = this.addressOf(operand);
    if (!address) return;
    for (const [index, byte] of bytes.entries())
      this.written.set(`${address.base} ${address.number + BigInt(index)}`, byte);
  }

  addressOf(operand: string): Value | undefined {
    const expression = /(?<![fg]s:)\[(.*)\]/.exec(operand)?.[1];
    if (expression === undefined) return undefined;
    let address: Value | undefined = { number: 0n };
    for (const [, sign, term = '', scale = '1'] of expression.matchAll(/([+-]?)(\w+)(?:\*(\d))?/g)) {
      const value = this.read(term);
      const factor = BigInt(`${sign === '-' ? sign : ''}${scale}`);
      const scaled = value && value.base === undefined ? { number: value.number * factor } : undefined;
      address = sum(address, factor === 1n ? value : scaled);
    }
    return address;
  }

  private byteAt({ base, number }: Value, index: number): Byte {
    const at = number + BigInt(index);
    const key = `${base} ${at}`;
    if (base !== undefined || this.written.has(key)) return this.written.get(key);
    const piece = this.frame?.memory.find(({ address, bytes }) => at >= address && at - address < bytes.length);
    return piece && { of: { number: BigInt(piece.bytes.readUInt8(Number(at - piece.address))) }, index: 0 };
  }
}
