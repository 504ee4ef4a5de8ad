/** Gives the entries of a cleanup stack their names: what each item is, and what destroys it. */
import type { CleanupEntry, Frame } from '../trace/model';
import type { RawEntry } from '../raw-log/events';
import type { HeapTracker } from './heap-tracker';
import type { RunSymbols } from './run-symbols';

type Identity = Pick<CleanupEntry, 'type' | 'cleanup'>;

/** The runtime writes each descriptor once for both widths, as a base of the class that programs know. */
const publicNames = new Map([
  ['e32::OwningBuffer<unsigned char>', 'RBuf8'],
  ['e32::OwningBuffer<unsigned short>', 'RBuf16'],
]);

function destructorOf(type: string): string {
  const className = type.replace(/<.*/, '').split('::').at(-1) ?? type;
  return `${type}::~${className}()`;
}

/** `Cleanup…PushL` pushes a template of the runtime's, whose name holds the item's type and how it is destroyed. */
function identifyByOperation(operation: string): Identity | undefined {
  const [, method, argument] = /\be32::(Delete|ArrayDelete|Close|Release)<(.*\S) ?>\(void\*\)$/.exec(operation) ?? [];
  if (method === undefined || argument === undefined) return undefined;
  const type = publicNames.get(argument) ?? argument;
  if (method === 'ArrayDelete') return { type: `${type}[]`, cleanup: 'delete[]' };
  return { type, cleanup: method === 'Delete' ? destructorOf(type) : `${type}::${method}()` };
}

/** A heap descriptor is pushed as plain memory, but the function that allocated it tells what it is. */
function descriptorType(allocation: readonly Frame[]): string | undefined {
  const maker = allocation.find((frame) => /^(\S+ )?e32::HeapBuffer</.test(frame.function ?? ''))?.function;
  return maker && (maker.includes('HeapBuffer<unsigned char>') ? 'HBufC8' : 'HBufC16');
}

export class EntryNamer {
  private readonly named = new WeakMap<RawEntry, CleanupEntry>();

  constructor(
    private readonly symbols: RunSymbols,
    private readonly heap: HeapTracker,
  ) {}

  /** Leaves out the runtime's own entries. */
  nameStack(top: RawEntry | undefined): CleanupEntry | undefined {
    let entry = top;
    while (entry?.hidden) entry = entry.below;
    return entry && this.name(entry);
  }

  /** An item is first named at its push, while its cell is still alive. */
  name(raw: RawEntry): CleanupEntry {
    const entry = this.named.get(raw) ?? {
      below: this.nameStack(raw.below),
      stack: this.symbols.framesOf(raw.stack),
      ...this.describe(raw),
    };
    this.named.set(raw, entry);
    return entry;
  }

  private describe(raw: RawEntry): Omit<CleanupEntry, 'below' | 'stack'> {
    const { item } = raw;
    if (!item) return { kind: 'trap' };
    const allocation = this.heap.stackOf(item.allocation);
    const cell = { kind: 'item', allocation, bytes: allocation && item.size } as const;
    const type = this.symbols.typeOf(raw);
    if (type !== undefined) return { ...cell, type, cleanup: destructorOf(type) };
    const cleanup = this.symbols.framesAt(item.operation, raw.stack.modules).at(-1)?.function;
    return { ...cell, ...(identifyByOperation(cleanup ?? '') ?? { type: descriptorType(allocation ?? []), cleanup }) };
  }
}
