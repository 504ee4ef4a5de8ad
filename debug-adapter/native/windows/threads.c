/* Where and how each thread was created, and which frames it abandoned if it did not return. */
#include "threads.h"

#include "../abi/unwinds.h"
#include "../log/log.h"
#include "../log/storage.h"
#include "../log/thread-local.h"
#include "modules.h"
#include "recorder.h"
#include "runtime.h"
#include "stack.h"

#include <string.h>
#include <winternl.h>

enum { THREAD_NAME_INFORMATION = 38, LONGEST_NAME = 256 };

static LP_THREAD_LOCAL uint32_t number;
static _Atomic uint32_t thread_count;
static __typeof__(&NtQueryInformationThread) query_thread;

void lp_watch_threads(void) { query_thread = FIND_FUNCTION(lp_ntdll(), NtQueryInformationThread); }

/* GetThreadDescription gives the same, but from the heap, which a fault may have left locked. */
static void read_name(char *name, size_t capacity) {
  struct {
    UNICODE_STRING text;
    wchar_t space[LONGEST_NAME];
  } answer;
  if (NT_SUCCESS(
          query_thread(GetCurrentThread(), (THREADINFOCLASS)THREAD_NAME_INFORMATION, &answer, sizeof answer, NULL)))
    lp_to_utf8(answer.text.Buffer, answer.text.Length / sizeof(wchar_t), name, capacity);
}

void lp_log_thread(void) {
  DWORD saved_error = GetLastError();
  if (!LP_OWN(number)) LP_OWN(number) = ++thread_count;
  struct lp_thread thread = {GetCurrentThreadId(), lp_current_listing(), LP_OWN(number), lp_open_handlers(), ""};
  read_name(thread.name, sizeof thread.name);
  lp_log_fact(LP_THREAD, &thread, sizeof thread);
  SetLastError(saved_error);
}

struct start {
  LPTHREAD_START_ROUTINE function;
  void *argument;
  uint32_t number;
};

static __attribute__((noinline)) void discard(struct start *start) { HeapFree(GetProcessHeap(), 0, start); }

/* It ends in a tail call, so it is on none of the thread's stacks. */
static DWORD WINAPI run_thread(void *data) {
  struct start start = *(struct start *)data;
  discard(data);
  LP_OWN(number) = start.number;
  return start.function(start.argument);
}

/* NULL if the thread is to start unwatched. */
static struct start *announce(const char *api, LPTHREAD_START_ROUTINE function, void *argument, const void *caller) {
  struct start *start = lp_is_recording() && function ? HeapAlloc(GetProcessHeap(), 0, sizeof *start) : NULL;
  if (!start) return NULL;
  *start = (struct start){function, argument, ++thread_count};
  lp_log_stack(caller);
  lp_log_fact(LP_MESSAGE, api, strlen(api));
  lp_log_event(LP_SPAWN, start->number);
  return start;
}

/* On x86-64 the types of these two functions differ only in name. */
#define HOOK_THREAD_CREATION(name)                                                                                     \
  HOOK_IMPORT(                                                                                                         \
      HANDLE, name,                                                                                                    \
      (void *security, SIZE_T size, LPTHREAD_START_ROUTINE function, void *argument, DWORD flags, DWORD *id)) {        \
    struct start *start = announce(#name, function, argument, CALLER);                                                 \
    if (!start) return real_##name(security, size, function, argument, flags, id);                                     \
    HANDLE thread = real_##name(security, size, run_thread, start, flags, id);                                         \
    if (!thread) discard(start);                                                                                       \
    return thread;                                                                                                     \
  }

HOOK_THREAD_CREATION(CreateThread)
HOOK_THREAD_CREATION(_beginthreadex)

struct ending {
  uint64_t system[3], c_runtime[2];
  bool through_c_runtime, skips_cleanups;
  unsigned abandoned;
  const void *return_address; /* Into the innermost of the abandoned frames. */
};

static bool is_among(uint64_t module, const uint64_t *modules, size_t count) {
  for (size_t i = 0; i < count; i++)
    if (modules[i] == module) return module != 0;
  return false;
}

static void weigh_frame(const struct lp_frame *frame, void *data) {
  struct ending *ending = data;
  if (is_among(frame->module, ending->c_runtime, ARRAYSIZE(ending->c_runtime))) {
    ending->through_c_runtime |= !ending->abandoned;
  } else if (!is_among(frame->module, ending->system, ARRAYSIZE(ending->system))) {
    if (!ending->abandoned++) ending->return_address = (const void *)(frame->address + 1);
    ending->skips_cleanups |= frame->has_cleanups;
  }
}

static uint64_t base_of(const wchar_t *module) { return (uintptr_t)GetModuleHandleW(module); }

/* The loader calls from inside ExitThread, so the frames that it abandons are still on the stack. */
void lp_thread_ends(const void *caller) {
  struct ending ending = {.system = {base_of(L"ntdll.dll"), base_of(L"kernel32.dll"), base_of(L"kernelbase.dll")},
                          .c_runtime = {base_of(L"msvcrt.dll"), base_of(L"ucrtbase.dll")}};
  lp_walk_from_caller(caller, weigh_frame, &ending);
  /* A lone frame with nothing to clean up loses nothing, and winpthreads ends every thread so. */
  if (ending.abandoned > 1 || ending.skips_cleanups) {
    lp_log_stack(ending.return_address);
    lp_log_event(LP_THREAD_EXIT, ending.through_c_runtime ? LP_END_THREAD : LP_EXIT_THREAD);
  }
  lp_log_thread_ends();
}
