/** Words a thrown number, enumerator or string, from the bytes that the recorder logged. */
import { ValueKind } from '../raw-log/format';

/** The names of an enumeration's values. */
export type Enumerators = ReadonlyMap<bigint, string>;

/** These are the ABI's letters for the built-in types. */
const unsignedTypes = 'htjmyo';
const characterTypes = 'cw';

const unsignedOf = (bytes: Buffer): bigint => BigInt(`0x0${Buffer.from(bytes).reverse().toString('hex')}`);
const signedOf = (bytes: Buffer): bigint => BigInt.asIntN(bytes.length * 8, unsignedOf(bytes));

/** The 80 bits of x87, which has a leading bit of its own. */
function extendedOf(bytes: Buffer): number {
  const [fraction, head] = [Number(bytes.readBigUInt64LE()) / 2 ** 63, bytes.readUInt16LE(8)];
  return (head & 0x8000 ? -1 : 1) * fraction * 2 ** ((head & 0x7fff) - 0x3fff);
}

/** The fewest digits that give the same `float` back. */
function shortestFloat(value: number): number {
  for (let digits = 1; digits < 9; digits++) {
    const rounded = Number(value.toPrecision(digits));
    if (Math.fround(rounded) === value) return rounded;
  }
  return value;
}

function describeNumber(type: string, bytes: Buffer): string {
  if (type === 'b') return String(bytes[0] !== 0);
  if (type === 'f') return String(shortestFloat(bytes.readFloatLE()));
  if (type === 'd') return String(bytes.readDoubleLE());
  if (type === 'e') return String(extendedOf(bytes));
  const number = unsignedTypes.includes(type) ? unsignedOf(bytes) : signedOf(bytes);
  const isPrintable = characterTypes.includes(type) && number >= 0x20 && number < 0x7f;
  return isPrintable ? `${number} '${String.fromCodePoint(Number(number))}'` : String(number);
}

export const isEnumerator = (record: Buffer): boolean => record[0] === ValueKind.enumeratorValue;

export function describeThrown(record: Buffer, mangledType: string, enumerators: Enumerators | undefined): string {
  const [kind, bytes] = [record[0], record.subarray(1)];
  if (kind === ValueKind.numberValue) return describeNumber(mangledType, bytes);
  if (!isEnumerator(record)) return JSON.stringify(bytes.toString()) + (kind === ValueKind.cutTextValue ? '...' : '');
  return enumerators?.get(signedOf(bytes)) ?? enumerators?.get(unsignedOf(bytes)) ?? String(signedOf(bytes));
}
