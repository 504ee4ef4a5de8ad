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
function describeExtended(bytes: Buffer): string {
  const [fraction, head] = [Number(bytes.readBigUInt64LE()) / 2 ** 63, bytes.readUInt16LE(8)];
  const [sign, exponent] = [head & 0x8000 ? '-' : '', Math.max(head & 0x7fff, 1) - 0x3fff];
  if (exponent === 0x4000) return fraction === 1 ? `${sign}Infinity` : 'NaN';
  if (fraction === 0 || Math.abs(exponent) < 1000) return sign + String(fraction * 2 ** exponent);
  // It is beyond the range of a JavaScript number.
  const digits = Math.log10(fraction) + exponent * Math.log10(2);
  const power = Math.floor(digits + 1e-11);
  return `${sign}${Number((10 ** (digits - power)).toPrecision(10))}e${power > 0 ? '+' : ''}${power}`;
}

const describeDouble = (value: number): string => (Object.is(value, -0) ? '-0' : String(value));

/** The fewest digits that give the same `float` back. */
function shortestFloat(value: number): number {
  for (let digits = 1; digits < 9; digits++) {
    const rounded = Number(value.toPrecision(digits));
    if (Object.is(Math.fround(rounded), value)) return rounded;
  }
  return value;
}

function describeNumber(type: string, bytes: Buffer): string {
  if (type === 'b') return String(bytes[0] !== 0);
  if (type === 'f') return describeDouble(shortestFloat(bytes.readFloatLE()));
  if (type === 'd') return describeDouble(bytes.readDoubleLE());
  if (type === 'e') return describeExtended(bytes);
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
