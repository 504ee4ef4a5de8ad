// What the standard libraries and the operating systems do. A body in the project outranks these entries.
import type { ApiTable } from './api';

const STRINGS = 'string|wstring|u8string|u16string|u32string|basic_string';
const GROWING = `vector|deque|list|map|multimap|set|unordered_map|unordered_set|${STRINGS}`;
const C_RUNTIME = { does: ['uses-c-runtime'] } satisfies ApiTable[string];

const FREE_FUNCTIONS: ApiTable = {
  'abort|exit|_exit|_Exit|quick_exit|terminate|errx|verr|verrx': { noReturn: true },

  'malloc|calloc|strdup|strndup|_strdup|fopen|_wfopen|tmpfile|popen|opendir': { returns: 'owned', ...C_RUNTIME },
  'free|fclose|pclose|closedir': { arguments: ['destroys'], ...C_RUNTIME },
  'memcpy|memmove|memset|memcmp|strcpy|strncpy|strcat|strlen|strcmp': { arguments: ['borrows', 'borrows'] },
  'fread|fwrite|fgets|fputs|fseek|ftell|fflush|feof|ferror|fprintf|fscanf': {
    arguments: ['borrows', 'borrows', 'borrows', 'borrows'],
    ...C_RUNTIME,
  },
  'realloc|printf|sprintf|snprintf|puts|strtok|rand|srand|strerror|localtime|gmtime|asctime|ctime|setlocale|signal':
    C_RUNTIME,

  'ExitThread|_endthread|_endthreadex|FreeLibraryAndExitThread': { noReturn: true, does: ['ends-thread'] },
  'longjmp|_longjmp|siglongjmp': { noReturn: true, does: ['long-jumps'] },
  pthread_exit: { noReturn: true, does: ['unwinds-thread'] },
  'swapcontext|SwitchToFiber|jump_fcontext|ontop_fcontext|co_switch|co_resume|co_yield_ct': {
    does: ['switches-stack'],
  },
};

export const STANDARD_API: ApiTable = {
  ...FREE_FUNCTIONS,
  'unique_ptr::release': { returns: 'owned' },
  // Qt's event loop deletes the object.
  'Q*::deleteLater': { this: 'takes' },
  ...Object.fromEntries(Object.entries(FREE_FUNCTIONS).map(([names, entry]) => [`std::${names}`, entry])),
};

/** These count only if the setting `exceptions.outOfMemory` is on. */
export const ALLOCATING_API: ApiTable = {
  [`${GROWING}::push_back|push_front|emplace*|insert|append|assign|resize|reserve`]: { throws: 'bad_alloc' },
};

/** The standard classes whose destructors do something. */
export const STANDARD_OWNERS = new RegExp(
  `^(${GROWING}|(unique|shared|auto|weak)_ptr|lock_guard|(unique|shared|scoped)_lock|[io]?(f|string)stream|function|j?thread|Q(String|List|ByteArray|MutexLocker))$`,
);
