import { looksLike } from '../../platform/guesses';
import type { Names } from '../../semantics/names';
import { ownerOf, plainType, typeWith, type Name, type Span, type Type } from '../../syntax/model';
import type { ScopeChain, Place } from '../graph/graph';

interface Scope {
  readonly places: Place[];
  readonly isTrap: boolean;
  readonly aliveBefore?: ScopeChain;
}

/** Gives each variable, member and expression of a function a single `Place`, however often it is named. */
export class Places {
  readonly self: Place;
  readonly locals: Place[] = [];
  /** The temporaries of the statement that is being built. */
  temporaries: Place[] = [];
  alive?: ScopeChain;
  private readonly scopes: Scope[] = [];
  private readonly others = new Map<string, Place>();
  private readonly className: string;
  private count = 0;

  constructor(private readonly names: Names) {
    this.className = ownerOf(names.caller);
    this.self = this.create(
      'this',
      'parameter',
      typeWith(plainType(this.className, 1), { templateArguments: names.ownClass.templateArguments }),
    );
  }

  get depth(): number {
    return this.scopes.length;
  }

  get members(): Place[] {
    return [...this.others.values()].filter(({ kind }) => kind === 'member');
  }

  openScope(isTrap: boolean): void {
    this.scopes.push({ places: [], isTrap, aliveBefore: this.alive });
  }

  closeScope(): void {
    this.alive = this.scopes.pop()?.aliveBefore;
  }

  /** Innermost first. */
  scopesAbove(depth: number): Scope[] {
    return this.scopes.slice(depth).reverse();
  }

  declare(name: Name, type: Type | undefined, kind: 'local' | 'parameter' | 'global'): Place {
    const scope = this.scopes.at(-1)?.places ?? [];
    // The branches of an `#if` may each declare it.
    const twin = scope.find((place) => place.name === name.name);
    if (twin) return twin;
    const place = this.create(name.name, kind, type, name);
    scope.push(place);
    this.locals.push(place);
    return place;
  }

  /** Notes that a variable's constructor has returned, so that an unwind would destroy it. */
  markConstructed(place: Place): void {
    this.alive = { place, outer: this.alive };
  }

  temporary(type: Type | undefined): Place {
    const place = this.create('', 'temporary', type);
    this.temporaries.push(place);
    return place;
  }

  local(name: string): Place | undefined {
    for (let depth = this.scopes.length - 1; depth >= 0; depth--) {
      const place = this.scopes[depth]?.places.find((candidate) => candidate.name === name);
      if (place) return place;
    }
    return undefined;
  }

  /** The place of a member or a global. If the class's header is missing, a name like `iName` is taken for a member. */
  outside(name: string): Place {
    const known = this.others.get(name);
    if (known) return known;
    const fieldType = this.className ? this.names.fieldType(this.className, name) : undefined;
    const isMember = fieldType !== undefined || (this.className !== '' && looksLike.member(name));
    const place = this.create(name, isMember ? 'member' : 'global', isMember ? fieldType : this.names.globalType(name));
    this.others.set(name, place);
    return place;
  }

  derived(name: string, type: Type | undefined, from: readonly Place[]): Place {
    return this.dependent(name, 'derived', type, from);
  }

  /** A derived place that no other expression is known to share. */
  unspellable(type: Type | undefined): Place {
    return this.create(`@${this.count}`, 'derived', type);
  }

  condition(name: string, from: readonly Place[]): Place {
    return this.dependent(name, 'condition', undefined, from);
  }

  private dependent(name: string, kind: Place['kind'], type: Type | undefined, from: readonly Place[]): Place {
    const key = `${kind} ${name} ${from.map(({ id }) => id).join()}`;
    const known = this.others.get(key);
    if (known) return known;
    const place = this.create(name, kind, type);
    for (const source of from) source.dependents.push(place);
    this.others.set(key, place);
    return place;
  }

  private create(name: string, kind: Place['kind'], type: Type | undefined, declaredAt?: Span): Place {
    const { depth } = this;
    return {
      id: this.count++,
      name,
      kind,
      type,
      declaredAt,
      depth,
      dependents: [],
      lastUse: -1,
      firstTest: Infinity,
      firstAssignment: Infinity,
      tests: 0,
      reads: 0,
      isPopCount: false,
      hasRoom: false,
      holdsLiteral: false,
      isScopeGuard: false,
      hasCleanup: false,
      source: undefined,
      callable: undefined,
      dynamicType: undefined,
      sizeOrValue: undefined,
      whole: undefined,
    };
  }
}
