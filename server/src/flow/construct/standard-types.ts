// The types that the standard library's containers, pairs and smart pointers give, and Symbian's descriptors.
import { looksLike } from '../../platform/guesses';
import { descriptorView } from '../../platform/known-types';
import { familyOf } from '../../platform/standard-values';
import type { Names } from '../../semantics/names';
import { plainType, qualifiedType, typeWith, type Name, type Type } from '../../syntax/model';
import { elementType } from './operands';

/** Stands for the iterator of any container. Its template argument is what it leads to, as a smart pointer's is. */
const ITERATOR = 'container_iterator';
const GIVING_ITERATOR = /^(c?r?(begin|end)|find|(lower|upper)_bound)$/;

function standardType(name: string, ...templateArguments: Type[]): Type {
  return typeWith(qualifiedType(`std::${name}`), { templateArguments });
}

/** What a loop over a range gets each time. */
export function iteratedType(range: Type | undefined): Type | undefined {
  if (!range || range.isArray || range.pointers > 0 || !looksLike.standardMap(range.name)) return elementType(range);
  const [key, value] = range.templateArguments;
  return key && value && familyOf(range.name) === 'keyed' ? standardType('pair', key, value) : undefined;
}

/** What `*iterator` is, if that is the iterator of a standard container. */
export function typeBehindIterator(iterator: Type | undefined): Type | undefined {
  return iterator?.name === ITERATOR && iterator.pointers === 0 ? iterator.templateArguments[0] : undefined;
}

/** The type of a sum, if either side is a standard string. */
export function joinedText(...sides: readonly (Type | undefined)[]): Type | undefined {
  return sides.some((side) => side?.pointers === 0 && side.name === 'string') ? standardType('string') : undefined;
}

/** The result of a function of the standard library that gives a text. */
export function resultOfFunction({ name }: Name): Type | undefined {
  return name === 'to_string' ? standardType('string') : name === 'strerror' ? plainType('char', 1) : undefined;
}

/** The result of a method that gives an iterator, a smart pointer, a future or its value, a string or a view of a descriptor. */
export function standardResult(owner: Type | undefined, method: string): Type | undefined {
  if (!owner) return undefined;
  const view = descriptorView(owner.name, method);
  if (view) return plainType(view);
  const object = (): Type => typeWith(owner, { pointers: 0, isReference: false });
  if (method === 'shared_from_this') return standardType('shared_ptr', object());
  if (method === 'weak_from_this') return standardType('weak_ptr', object());
  if (method === 'lock' && owner.name === 'weak_ptr') return standardType('shared_ptr', ...owner.templateArguments);
  if (method === 'str' && /^[io]?stringstream$/.test(owner.name)) return standardType('string');
  const family = familyOf(owner.name);
  if (method === 'get_future' && family === 'task') return standardType('future');
  if (method === 'get' && family === 'future') return owner.templateArguments[0];
  if (method === 'share' && family === 'future') return standardType('shared_future');
  const isContainer = family === 'sequence' || family === 'keyed' || owner.name === 'array';
  const element = isContainer && GIVING_ITERATOR.test(method) ? iteratedType(object()) : undefined;
  return element && standardType(ITERATOR, element);
}

export function memberType(names: Names, owner: Type, member: string): Type | undefined {
  const declared = names.fieldType(owner, member);
  return declared ?? (owner.name === 'pair' ? owner.templateArguments[['first', 'second'].indexOf(member)] : undefined);
}

/** The types that the names of a structured binding get, as far as they are known. */
export function partTypes(names: Names, whole: Type): readonly (Type | undefined)[] {
  if (whole.name === 'pair' || whole.name === 'tuple') return whole.templateArguments;
  const fields = names.lineage(whole).classes[0]?.entry?.value.fields ?? [];
  return fields.filter(({ isStatic }) => !isStatic).map(({ name }) => names.fieldType(whole, name.name));
}
