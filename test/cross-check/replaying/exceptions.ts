// What the programs throw and catch. A `type` is spelled as the demangler spells it.

export interface Spelling {
  code: string;
  type: string;
}

const spellings = (types: Record<string, string>) =>
  Object.entries(types).map(([code, type]): Spelling => ({ code, type }));

export const THROWS = spellings({
  'throw Base();': 'Base',
  'throw Middle();': 'Middle',
  'throw Leaf();': 'Leaf',
  'throw Other{1};': 'Other',
  'throw Both();': 'Both',
  'throw store::Full<int>{2};': 'store::Full<int>',
  'throw Status::failed;': 'Status',
  'throw 7;': 'int',
  'throw "text";': 'char const*',
  'throw &leaf;': 'Leaf*',
});

export const RUNTIME_THROWS = spellings({
  'use(dynamic_cast<Leaf&>(*notLeaf));': 'std::bad_cast',
  '{ Base* pointer = nothing; sink = *typeid(*pointer).name(); }': 'std::bad_typeid',
});

/** These need `<string>`, which doubles the time to compile a program. */
export const LIBRARY_THROWS = spellings({
  'sink = std::string("a").at(two);': 'std::out_of_range',
  'sink = std::stoi("none");': 'std::invalid_argument',
});

export const CLAUSES = spellings({
  'Base&': 'Base',
  'const Middle& error': 'Middle',
  'Alias&': 'Middle',
  'Leaf const&': 'Leaf',
  'Other other': 'Other',
  'const std::exception& error': 'std::exception',
  'std::bad_cast&': 'std::bad_cast',
  'store::Full<int>&': 'store::Full<int>',
  'store::Full<long>&': 'store::Full<long>',
  Status: 'Status',
  'int code': 'int',
  'const char* text': 'char const*',
  'const Base*': 'Base const*',
  'void*': 'void*',
});

export const LIBRARY_CLAUSES = spellings({
  'const std::logic_error&': 'std::logic_error',
  'const std::runtime_error&': 'std::runtime_error',
  'std::out_of_range& error': 'std::out_of_range',
});

export const CATCH_ALL: Spelling = { code: '...', type: '...' };

/** The types that each converts to directly. Every handler that prints itself puts this table to the test. */
const CONVERSIONS: Record<string, string[] | undefined> = {
  Base: ['std::exception'],
  Middle: ['Base'],
  Leaf: ['Middle'],
  Both: ['Other', 'Base'],
  'Leaf*': ['Base const*', 'void*'],
  'std::bad_cast': ['std::exception'],
  'std::bad_typeid': ['std::exception'],
  'std::logic_error': ['std::exception'],
  'std::out_of_range': ['std::logic_error'],
  'std::invalid_argument': ['std::logic_error'],
};

export function catches(clause: string, thrown: string): boolean {
  return clause === '...' || clause === thrown || (CONVERSIONS[thrown] ?? []).some((base) => catches(clause, base));
}
