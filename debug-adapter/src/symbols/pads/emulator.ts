/**
 * Carries out the integer instructions with which compilers steer a landing pad: its flags, loops over arrays, and the
 * choice of a clause. Any other instruction only makes its result unknown.
 */
import type { Decoded } from './disassembler';
import { MachineState, sizeOf, sum, type PadFrame, type Value } from './machine-state';

interface Flags {
  zero: boolean;
  sign: boolean;
  /** The outcomes of an unsigned and of a signed comparison. */
  below?: boolean;
  less?: boolean;
}

const either = (a: boolean | undefined, b: boolean): boolean | undefined => b || a;

const conditions: Partial<Record<string, (flags: Flags) => boolean | undefined>> = {
  e: ({ zero }) => zero,
  s: ({ sign }) => sign,
  b: ({ below }) => below,
  l: ({ less }) => less,
  be: ({ below, zero }) => either(below, zero),
  le: ({ less, zero }) => either(less, zero),
};
const opposites: Partial<Record<string, string>> = { ne: 'e', ns: 's', ae: 'b', ge: 'l', a: 'be', g: 'le' };

const operations: Partial<Record<string, (a: bigint, b: bigint, bits: number) => bigint>> = {
  and: (a, b) => a & b,
  test: (a, b) => a & b,
  or: (a, b) => a | b,
  xor: (a, b) => a ^ b,
  imul: (a, b) => a * b,
  neg: (a) => -a,
  shl: (a, b) => a << (b & 63n),
  shr: (a, b) => a >> (b & 63n),
  sar: (a, b, bits) => BigInt.asIntN(bits, a) >> (b & 63n),
};

/** Those that the System V ABI lets a callee change. Windows lets it change fewer. */
const scratchRegisters = ['rax', 'rcx', 'rdx', 'rsi', 'rdi', 'r8', 'r9', 'r10', 'r11'];
const writesUnnamedRegisters = /^(call|i?div|mul|cqo|cdq|cwde|stos|movs|cmps|scas|cmpxchg|syscall)$/;
const one: Value = { number: 1n };

const numberOf = (value: Value | undefined): bigint | undefined =>
  value?.base === undefined ? value?.number : undefined;

export class Emulator {
  private readonly state: MachineState;
  private flags: Flags | undefined;
  /** The left side of the latest comparison, which is the index of a jump through a table. */
  private compared: bigint | undefined;

  constructor(selector: number, frame: PadFrame | undefined) {
    this.state = new MachineState(frame);
    this.state.write('rdx', { number: BigInt.asUintN(64, BigInt(selector)) });
  }

  /** Of a jump that has several successors: the one that it takes, if that is known. */
  successorOf({ mnemonic, successors }: Decoded): number | undefined {
    return successors[Number(mnemonic === 'jmp' ? this.compared : this.holds(mnemonic.slice(1)))];
  }

  run({ mnemonic, operands }: Decoded): void {
    const { state } = this;
    const [target = '', source = ''] = operands;
    if (/^(j|nop|endbr)/.test(mnemonic)) return;
    if (/^(mov|movabs|movzx)$/.test(mnemonic)) state.write(target, state.read(source));
    else if (/^movsxd?$/.test(mnemonic)) this.extendSign(target, source);
    else if (mnemonic === 'cdqe') this.extendSign('rax', 'eax');
    else if (mnemonic === 'lea') state.write(target, state.addressOf(source));
    else if (mnemonic === 'push' || mnemonic === 'pop') this.moveStack(mnemonic, target);
    else if (mnemonic.startsWith('set')) this.choose(target, mnemonic.slice(3), '1', '0');
    else if (mnemonic.startsWith('cmov')) this.choose(target, mnemonic.slice(4), source, target);
    else this.calculate(mnemonic, operands);
  }

  private holds(condition: string): boolean | undefined {
    const opposite = opposites[condition];
    const outcome = this.flags && conditions[opposite ?? condition]?.(this.flags);
    return outcome === undefined || opposite === undefined ? outcome : !outcome;
  }

  private choose(target: string, condition: string, ifSo: string, ifNot: string): void {
    const holds = this.holds(condition);
    this.state.write(target, holds === undefined ? undefined : this.state.read(holds ? ifSo : ifNot));
  }

  private extendSign(target: string, source: string): void {
    const number = numberOf(this.state.read(source));
    const extended = number === undefined ? undefined : BigInt.asUintN(64, BigInt.asIntN(8 * sizeOf(source), number));
    this.state.write(target, extended === undefined ? undefined : { number: extended });
  }

  private moveStack(mnemonic: 'push' | 'pop', operand: string): void {
    const { state } = this;
    if (mnemonic === 'push') state.write('QWORD PTR [rsp-0x8]', state.read(operand));
    else state.write(operand, state.read('QWORD PTR [rsp]'));
    state.write('rsp', sum(state.read('rsp'), { number: mnemonic === 'push' ? -8n : 8n }));
  }

  private calculate(mnemonic: string, operands: readonly string[]): void {
    const { state } = this;
    const [target = '', source = '', third] = operands;
    const bits = 8 * sizeOf(target);
    const [left, right] = [state.read(third === undefined ? target : source), state.read(third ?? source)];
    this.flags = undefined;
    if (mnemonic === 'cmp') this.compared = numberOf(left);
    if (writesUnnamedRegisters.test(mnemonic)) {
      for (const register of scratchRegisters) state.write(register, undefined);
      return;
    }
    const result =
      target === source && (mnemonic === 'xor' || mnemonic === 'sub')
        ? this.subtract(one, one, bits)
        : this.resultOf(mnemonic, left, right, bits);
    if (mnemonic !== 'cmp' && mnemonic !== 'test') state.write(target, result);
    if (mnemonic === 'xchg' || mnemonic === 'xadd') state.write(source, undefined);
  }

  private resultOf(
    mnemonic: string,
    left: Value | undefined,
    right: Value | undefined,
    bits: number,
  ): Value | undefined {
    if (mnemonic === 'sub' || mnemonic === 'cmp') return this.subtract(left, right, bits);
    if (mnemonic === 'dec') return this.subtract(left, one, bits);
    if (mnemonic === 'add' || mnemonic === 'inc')
      return this.noteResult(sum(left, mnemonic === 'inc' ? one : right), bits);
    const [a, b] = [numberOf(left), mnemonic === 'neg' ? 0n : numberOf(right)];
    const number = a === undefined || b === undefined ? undefined : operations[mnemonic]?.(a, b, bits);
    const result = this.noteResult(number === undefined ? undefined : { number }, bits);
    if (this.flags && /^(and|test|x?or)$/.test(mnemonic))
      this.flags = { ...this.flags, below: false, less: this.flags.sign };
    return result;
  }

  private noteResult(value: Value | undefined, bits: number): Value | undefined {
    if (!value || value.base !== undefined) return value;
    const number = BigInt.asUintN(bits, value.number);
    this.flags = { zero: number === 0n, sign: BigInt.asIntN(bits, number) < 0n };
    return { number };
  }

  /** Two addresses with the same unknown base still compare, which counts the elements of a local array. */
  private subtract(left: Value | undefined, right: Value | undefined, bits: number): Value | undefined {
    if (!left || !right) return undefined;
    if (left.base !== right.base) return right.base === undefined ? sum(left, { number: -right.number }) : undefined;
    const result = this.noteResult({ number: left.number - right.number }, bits);
    const less = BigInt.asIntN(bits, left.number) < BigInt.asIntN(bits, right.number);
    const below =
      left.base === undefined ? BigInt.asUintN(bits, left.number) < BigInt.asUintN(bits, right.number) : less;
    this.flags &&= { ...this.flags, below, less };
    return result;
  }
}
