// The standard library's types and functions whose values the analysis follows.

/** What sort of thing a standard class holds. A `holder` stands for the one thing in it, as a smart pointer does. */
export type Family = 'sequence' | 'text' | 'keyed' | 'optional' | 'holder' | 'plain' | 'future' | 'task' | 'thread';

const FAMILIES: Readonly<Record<Family, string>> = {
  sequence: 'vector deque list forward_list queue stack priority_queue span initializer_list',
  text: 'string wstring u8string u16string u32string basic_string string_view wstring_view',
  keyed: 'map multimap unordered_map unordered_multimap set multiset unordered_set unordered_multiset',
  optional: 'optional expected',
  holder:
    'unique_ptr shared_ptr auto_ptr function move_only_function reference_wrapper exception_ptr atomic nanoseconds microseconds milliseconds seconds minutes hours',
  plain:
    'array pair tuple variant bitset weak_ptr mutex recursive_mutex shared_mutex lock_guard unique_lock scoped_lock',
  future: 'future shared_future',
  task: 'packaged_task',
  thread: 'thread',
};

const FAMILY_OF = new Map(
  Object.entries(FAMILIES).flatMap(([family, names]) => names.split(' ').map((name) => [name, family as Family])),
);

export function familyOf(className: string | undefined): Family | undefined {
  return className === undefined ? undefined : FAMILY_OF.get(className);
}

const words = (list: string): ReadonlySet<string> => new Set(list.split(/\s+/));

/** The methods that add one element to a sequence, and those that take one away. */
export const APPENDING = words('push_back push_front emplace_back emplace_front push emplace');
export const REMOVING = words('pop_back pop_front pop');
/** After one of these, a map or a set has the key that it was given. */
export const INSERTING = words('insert emplace try_emplace insert_or_assign');
/** The other methods that change what a standard object holds. */
export const CHANGING =
  words(`clear resize store insert erase assign append replace swap merge splice extract remove remove_if unique
  emplace emplace_hint reset release exchange fetch_add fetch_sub compare_exchange_weak compare_exchange_strong set flip`);

export function changesObject(method: string): boolean {
  return [APPENDING, REMOVING, INSERTING, CHANGING].some((names) => names.has(method));
}

/** The methods of a string that give a position, or `npos`. */
export const SEARCHING = words('find rfind find_first_of find_last_of find_first_not_of find_last_not_of');
/** The methods of a string whose first argument is a position that must lie in it. */
export const POSITIONED = words('substr erase replace insert compare');
export const PARSING = words('stoi stol stoll stoul stoull stof stod stold');

export function mayThrowByValue(name: string): boolean {
  return ['at', 'value', 'get', 'rethrow_exception'].includes(name) || POSITIONED.has(name) || PARSING.has(name);
}

/** Their results depend on their arguments alone. */
export const PURE_FUNCTIONS = words(`min max abs labs llabs strlen strcmp strncmp strcasecmp memcmp strchr strrchr
  strstr atoi atol isdigit isxdigit isalpha isalnum isspace isupper islower isprint tolower toupper to_string distance
  begin end next prev find count make_pair make_tuple floor ceil fabs sqrt pow Min Max Abs`);

/** These too only compute, but nothing is gained by keeping their results as terms. */
export const COMPUTING_FUNCTIONS =
  words(`exp exp2 expm1 log log2 log10 log1p logf expf powf sqrtf cbrt hypot sin cos tan
  asin acos atan atan2 sinh cosh tanh erf erfc lgamma tgamma fabsf fmod fmin fmax round lround llround rint lrint
  trunc floorf ceilf ldexp copysign isnan isinf isfinite signbit gcd lcm popcount htons htonl ntohs ntohl strnlen wcslen
  strspn strcspn memchr strncasecmp wcscmp find_if find_if_not any_of all_of none_of count_if equal accumulate
  lower_bound upper_bound binary_search min_element max_element`);

/** The rest of the C library's work on texts, memory and characters, and the compilers' intrinsics. These may write too. */
export function onlyComputes(name: string): boolean {
  return /^(_?(str|w?mem|wcs|mbs)[a-z]{3,7}(_[lrs])?|mbr?(len|towc)|wc(r?tomb|width)|isw?(ascii|blank|cntrl|graph|punct)|isw[a-z]+|tow(low|upp)er|ato(f|ll)|sscanf|(__builtin|_mm\d*)_\w+)$/.test(
    name,
  );
}

/** The functions of C that give the world's answers, with names that do not say so. Some programs write `std::` before them. */
export const ALSO_IN_STD = words('remove rand freopen setlocale getchar putchar printf ferror feof');

/** The standard's exceptions for a mistake of the program, which it could have avoided by a test. */
export const MISTAKES = words(`logic_error bad_optional_access bad_expected_access bad_variant_access bad_cast
  bad_function_call bad_weak_ptr`);
