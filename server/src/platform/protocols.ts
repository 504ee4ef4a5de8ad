// The names by which the language and its libraries call a function, with no call in the project's text.

const CALLED_BY: Readonly<Record<string, string>> = {
  'a range `for`': 'begin end',
  'a structured binding': 'get',
  'a coroutine': `await_ready await_suspend await_resume await_transform get_return_object initial_suspend final_suspend
    get_return_object_on_allocation_failure return_value return_void yield_value unhandled_exception`,
  'a lock guard': `lock unlock try_lock try_lock_for try_lock_until lock_shared unlock_shared try_lock_shared
    try_lock_shared_for try_lock_shared_until`,
  'a container': `allocate allocate_at_least deallocate construct destroy max_size select_on_container_copy_construction
    pointer_to to_address`,
  'the standard library': `swap iter_swap iter_move cbegin cend rbegin rend crbegin crend size data empty reserve capacity
    front back insert emplace emplace_back push_back push_front pop_back pop_front erase clear append_range
    min max now generate parse format what make_error_code make_error_condition
    assign eq lt compare length find copy move eof not_eof to_char_type to_int_type eq_int_type`,
  "a library's template": `qHash hash_value serialize to_json from_json intrusive_ptr_add_ref intrusive_ptr_release
    PrintTo AddRef`,
  'a cleanup item': 'Close Release Destroy ResetAndDestroy Free',
  'a stream operator': 'ExternalizeL InternalizeL',
  'the system': 'wmain _tmain WinMain wWinMain DllMain',
};

const CALLERS = new Map(
  Object.entries(CALLED_BY).flatMap(([caller, names]) => names.split(/\s+/).map((name) => [name, caller] as const)),
);

export function implicitCallerOf(name: string): string | undefined {
  return CALLERS.get(name);
}
