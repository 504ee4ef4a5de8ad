/** Follows the exceptions that one process made without a throw, so that a rethrow can say where. */
import { remember } from '../../../common/remember';
import type { RawObject } from '../raw-log/records';
import type { Frame, Route } from '../trace/model';

export class MadeExceptions {
  /** Only the latest object at each address is kept, since the runtime reuses an address at once. */
  private readonly byAddress = new Map<number, { serial: number; stack: Frame[] }>();
  /** A trace's writer recognises a repeated route at once if it is the same object. */
  private readonly routes = new WeakMap<Route, WeakMap<Frame[], Route>>();

  add({ address, serial }: RawObject, stack: Frame[]): void {
    this.byAddress.set(address, { serial, stack });
  }

  /** Adds the stack that made the object to the route of its rethrow. Any other route stays as it is. */
  withMaker(route: Route, object: RawObject | undefined): Route {
    if (!object) return route;
    if (route.kind !== 'rethrow') this.byAddress.delete(object.address);
    const made = this.byAddress.get(object.address);
    if (made?.serial !== object.serial || made.stack.length === 0) return route;
    const byMaker = remember(this.routes, route, () => new WeakMap<Frame[], Route>());
    return remember(byMaker, made.stack, (stack) => ({
      ...route,
      related: [{ label: 'made without a throw', stack }],
    }));
  }
}
