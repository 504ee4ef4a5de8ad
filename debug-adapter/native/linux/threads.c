/* Where each thread was created, and how it ended if it did not return. */
#include "threads.h"

#include "../abi/unwinds.h"
#include "../log/log.h"
#include "../log/storage.h"
#include "memory.h"
#include "recorder.h"
#include "runtime.h"
#include "stacks/spare-stack.h"
#include "stacks/stack.h"

#include <pthread.h>
#include <stdarg.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/prctl.h>
#include <sys/resource.h>

_Thread_local struct lp_thread_state lp_this_thread;

static uint32_t thread_count;
static pthread_key_t thread_end_key;

static uint32_t new_thread_number(void) { return __atomic_add_fetch(&thread_count, 1, __ATOMIC_RELAXED); }

/* Logged with every stack, because a thread may be renamed at any time. */
void lp_log_thread(uint64_t listing) {
  struct lp_thread_state *self = &lp_this_thread;
  if (!self->number) self->number = new_thread_number();
  if (!self->system_id) self->system_id = (uint32_t)syscall(SYS_gettid);
  struct lp_thread thread = {self->system_id, listing, self->number, lp_open_handlers(), ""};
  prctl(PR_GET_NAME, thread.name);
  lp_log_fact(LP_THREAD, &thread, sizeof thread);
}

static void log_exit(enum lp_thread_exit how, const void *caller) {
  lp_this_thread.is_exiting = true;
  if (!lp_is_recording() || !lp_storage_is_own()) return;
  lp_log_stack(caller);
  lp_log_event(LP_THREAD_EXIT, how);
}

bool lp_notice_forced_unwind(const struct _Unwind_Exception *exception, const void *caller) {
  /* glibc's forced unwind has no exception class. Other runtimes force unwinds that end no thread. */
  if (exception->exception_class) return false;
  if (!lp_this_thread.is_exiting) log_exit(LP_CANCELLATION, caller);
  return true;
}

/* The personality of run_thread: it sees the cancellation of a thread in which no frame has anything to clean up. */
__attribute__((used)) static _Unwind_Reason_Code watch_cancellation(int version, _Unwind_Action actions, uint64_t class,
                                                                    struct _Unwind_Exception *exception,
                                                                    struct _Unwind_Context *frame) {
  (void)version, (void)class, (void)frame;
  if (actions & _UA_FORCE_UNWIND) lp_notice_forced_unwind(exception, CALLER);
  return _URC_CONTINUE_UNWIND;
}

static struct lp_bounds own_stack(void) {
  pthread_attr_t attributes;
  void *low = NULL;
  size_t size = 0;
  if (pthread_getattr_np(pthread_self(), &attributes) == 0) {
    pthread_attr_getstack(&attributes, &low, &size);
    pthread_attr_destroy(&attributes);
  }
  return (struct lp_bounds){(uintptr_t)low, (uintptr_t)low + size};
}

/* Asking the C library would have it read /proc. The kernel puts the program's name at the very top. */
static struct lp_bounds main_stack(void) {
  const char *name = (const char *)getauxval(AT_EXECFN);
  struct rlimit limit;
  if (!name || getrlimit(RLIMIT_STACK, &limit) != 0 || limit.rlim_cur >= (uintptr_t)name) return (struct lp_bounds){0};
  uint64_t high = lp_storage_round((uintptr_t)name + strlen(name) + 1);
  return (struct lp_bounds){high - limit.rlim_cur, high};
}

/* This is handed to the new thread at the start of its spare stack, which saves an allocation. */
struct start {
  void *(*function)(void *);
  void *argument;
  uint32_t number;
};

OWN_FRAME static void *run_thread(void *spare) {
  __asm__(".cfi_personality 0x1b, watch_cancellation");
  struct start start = *(const struct start *)spare;
  lp_this_thread.number = start.number;
  lp_this_thread.stack = own_stack();
  lp_use_spare_stack(spare);
  pthread_setspecific(thread_end_key, spare);
  void *result = start.function(start.argument);
  lp_this_thread.is_exiting = true;
  return result;
}

HOOK(int, pthread_create,
     (pthread_t * thread, const pthread_attr_t *attributes, void *(*function)(void *), void *argument)) {
  int saved_errno = errno;
  struct start *start = lp_start_recording() ? lp_take_spare_stack() : NULL;
  errno = saved_errno;
  if (!start) return REAL(pthread_create)(thread, attributes, function, argument);
  *start = (struct start){function, argument, new_thread_number()};
  lp_log_stack(CALLER);
  lp_log_event(LP_SPAWN, start->number);
  int error = REAL(pthread_create)(thread, attributes, run_thread, start);
  if (error) lp_return_spare_stack(start);
  return error;
}

HOOK(void, pthread_exit, (void *result)) {
  log_exit(LP_EXIT_CALL, CALLER);
  REAL(pthread_exit)(result);
}

/* The system call ends a thread on the spot, and abandons its frames. */
SIGNAL_SAFE_HOOK(long, syscall, (long number, ...)) {
  long words[6];
  va_list arguments;
  va_start(arguments, number);
  for (size_t i = 0; i < sizeof words / sizeof *words; i++) words[i] = va_arg(arguments, long);
  va_end(arguments);
  if (number == SYS_exit) {
    log_exit(LP_RAW_EXIT, CALLER);
    if (lp_is_recording() && lp_storage_is_own()) lp_log_thread_ends(), lp_stop_using_spare_stack();
  }
  return real_syscall()(number, words[0], words[1], words[2], words[3], words[4], words[5]);
}

static void on_thread_end(void *unused) {
  (void)unused;
  lp_stop_using_spare_stack();
}

static void forget_system_id(void) { lp_this_thread.system_id = 0; }

void lp_watch_threads(void) {
  pthread_key_create(&thread_end_key, on_thread_end);
  pthread_atfork(NULL, NULL, forget_system_id);
  lp_this_thread.stack = main_stack();
  lp_use_spare_stack(lp_take_spare_stack());
}
