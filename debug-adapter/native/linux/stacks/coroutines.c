/* Logs each stack that is made. A switch only leaves a mark in the thread, so it costs next to nothing. */
#include "coroutines.h"

#define LANDINGPAD_RECORDER
#include "../../include/landingpad-stacks.h"
#include "../../log/log.h"
#include "../recorder.h"
#include "../runtime.h"
#include "stack.h"

#include <stdarg.h>
#include <string.h>

enum { LONGEST_NAME = 128, MOST_ARGUMENTS = 16 };

static bool has_coroutines;
static _Thread_local uint64_t switched_to;

bool lp_has_coroutines(void) { return __atomic_load_n(&has_coroutines, __ATOMIC_RELAXED); }

uint64_t lp_switched_to(void) { return switched_to; }

static struct lp_bounds bounds_of(const void *low, size_t size) {
  return (struct lp_bounds){(uintptr_t)low, (uintptr_t)low + size};
}

static void log_creation(struct lp_bounds bounds, const char *name, void (*function)(void), const void *caller) {
  if (!lp_start_recording()) return;
  __atomic_store_n(&has_coroutines, true, __ATOMIC_RELAXED);
  struct {
    struct lp_bounds bounds;
    char name[LONGEST_NAME];
  } details = {.bounds = bounds};
  size_t length = name ? strnlen(name, LONGEST_NAME) : 0;
  if (name) memcpy(details.name, name, length);
  lp_log_stack(caller);
  lp_log_detailed_event(LP_COROUTINE, (uintptr_t)function, &details, sizeof bounds + length);
}

HOOK(void, makecontext, (ucontext_t * context, void (*function)(void), int count, ...)) {
  log_creation(bounds_of(context->uc_stack.ss_sp, context->uc_stack.ss_size), NULL, function, CALLER);
  /* POSIX has them as int, but glibc passes whole registers on, and programs rely on it for pointers. */
  long words[MOST_ARGUMENTS] = {0};
  va_list arguments;
  va_start(arguments, count);
  for (int i = 0; i < count && i < MOST_ARGUMENTS; i++) words[i] = va_arg(arguments, long);
  va_end(arguments);
  REAL(makecontext)
  (context, function, count, words[0], words[1], words[2], words[3], words[4], words[5], words[6], words[7], words[8],
   words[9], words[10], words[11], words[12], words[13], words[14], words[15]);
}

/* A tail call: a saved context may be resumed twice, when a frame of the hook's would be gone. */
SIGNAL_SAFE_HOOK(int, swapcontext, (ucontext_t * from, const ucontext_t *to)) {
  switched_to = lp_registers_of(to).sp;
  return real_swapcontext()(from, to);
}

SIGNAL_SAFE_HOOK(int, setcontext, (const ucontext_t *to)) {
  switched_to = lp_registers_of(to).sp;
  return real_setcontext()(to);
}

EXPORTED void landingpad_stack_event_1(enum landingpad_stack_event event, const void *subject, const void *stack,
                                       size_t size) {
  struct lp_bounds bounds = bounds_of(stack, size);
  if (event == LANDINGPAD_STACK_SWITCH) switched_to = bounds.low;
  if (event == LANDINGPAD_STACK_CREATED) log_creation(bounds, subject, NULL, CALLER);
  if (event != LANDINGPAD_STACK_MOVED || !lp_is_recording()) return;
  if (switched_to == (uintptr_t)subject) switched_to = bounds.low;
  lp_log_detailed_event(LP_STACK_MOVED, (uintptr_t)subject, &bounds, sizeof bounds);
}
