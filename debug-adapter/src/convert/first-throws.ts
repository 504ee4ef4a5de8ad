/** Follows one process's exception objects, to link each unwind to the first throw that led to it. */
import type { RawUnwind } from '../raw-log/events';

export class FirstThrows {
  /** Only the latest object at each address is kept, since the runtime reuses an address at once. */
  private readonly byAddress = new Map<number, { serial: number; id: number }>();

  /** Gives nothing if the first throw was dropped, though an older one at the same address may have been kept. */
  originOf({ route, object, handledObject }: RawUnwind): number | undefined {
    const wanted = route.kind === 'rethrow' ? object : handledObject;
    const first = wanted && this.byAddress.get(wanted.address);
    return first?.serial === wanted?.serial ? first?.id : undefined;
  }

  note(id: number, unwind: RawUnwind): void {
    const { route, object } = unwind;
    const isFirst = route.kind !== 'rethrow' || this.originOf(unwind) === undefined;
    if (object && isFirst) this.byAddress.set(object.address, { serial: object.serial, id });
  }

  forget(address: number): void {
    this.byAddress.delete(address);
  }
}
