// Which of a known library's functions a call means, if the project declares no such function itself.
import { LRUCache } from 'lru-cache';
import { ApiKeys } from '../domain/api-keys';
import { toSummary } from '../domain/api-summaries';
import { looksLike } from '../platform/guesses';
import { LIBRARIES } from '../platform/libraries/all';
import { ownerOf, plainType, qualifiedType } from '../syntax/model';
import type { Class } from './classes';
import { mayBeInherited } from './functions';
import type { NameLookup } from './name-lookup';
import type { Callee, CallQuery } from './names';

export type LibraryCall = Pick<Callee, 'conventional' | 'returns' | 'parses' | 'validates' | 'asks' | 'shape'>;

const TABLES = LIBRARIES.map(({ namespaces, inner = [], api }) => ({
  namespaces,
  /** It matches the full name of any class in the library. */
  classes: new RegExp(`^(${namespaces.join('|')})(::(${inner.join('|')}))*::\\w+$`),
  keys: new ApiKeys<LibraryCall>(
    Object.entries(api).map(([key, { gives, parses, validates, asks, shape, ...entry }]) => [
      key,
      {
        conventional: toSummary(entry),
        returns: gives === undefined ? undefined : qualifiedType(gives),
        parses,
        validates,
        asks,
        shape,
      },
    ]),
  ),
}));

/** The tables that have each name. Most names are in none. */
const TABLES_BY_NAME = new LRUCache<string, typeof TABLES>({
  max: 4096,
  memoMethod: (name) => TABLES.filter(({ keys }) => keys.mentions(name)),
});

const OUTRANKING = new Set(LIBRARIES.flatMap(({ namespaces, outranksCopies }) => (outranksCopies ? namespaces : [])));

/** Whether the class is in the project's copy of a library, and its callers go by the library's entries all the same. */
export function isOutrankedCopy({ caller }: NameLookup, { entry }: Class): boolean {
  const [root = ''] = entry?.value.scope ?? [];
  return OUTRANKING.has(root) && caller.scope[0] !== root;
}

/** `ancestors` are the class or namespace that the call names or is made on, and its bases. */
export function findLibraryCall(
  lookup: NameLookup,
  query: CallQuery,
  ancestors: readonly Class[],
): LibraryCall | undefined {
  const tables = TABLES_BY_NAME.memo(query.name);
  for (const scope of tables.length > 0 ? scopesOf(lookup, query, ancestors) : []) {
    for (const { namespaces, classes, keys } of tables) {
      const found = keys.lookUp(
        query,
        classes.test(scope) ? [scope.replace(/.*::/, '')] : [],
        namespaces.includes(scope),
      );
      if (found) return found;
    }
  }
  return undefined;
}

/** The full names of the classes and namespaces that may hold the function, the likeliest first. */
function scopesOf(lookup: NameLookup, query: CallQuery, ancestors: readonly Class[]): string[] {
  const { name, owner, hasReceiver } = query;
  const around = (fullName: string): string => fullName.replace(/(^|::)\w+$/, '');
  if (!hasReceiver && owner === '') return [''];
  if (!hasReceiver && owner === undefined)
    return mayBeMethod(lookup, query) ? [] : lookup.fullNamesOf(plainType(name), lookup.origin).map(around);

  const classes = ancestors.flatMap((each) => {
    if (each.entry) return isOutrankedCopy(lookup, each) ? each.identity : [];
    return lookup.fullNamesOf(each.type, lookup.origin);
  });
  const isConstructor = hasReceiver && ancestors[0]?.type.name === name;
  return isConstructor ? (ancestors[0]?.entry ? [] : classes.map(around)) : classes;
}

/** Whether a name with no receiver may be that of a method which is declared out of sight. */
function mayBeMethod(lookup: NameLookup, query: CallQuery): boolean {
  const owner = ownerOf(lookup.caller);
  if (lookup.classNamed(owner)) return mayBeInherited(lookup, query);
  return looksLike.classAndNoNamespace(owner);
}
