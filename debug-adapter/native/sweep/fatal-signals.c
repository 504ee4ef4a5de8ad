/* Logs where a swept program was when it faulted, or when its time ran out: the sweep then sends SIGXCPU. */
#define _GNU_SOURCE
#include "../linux/runtime.h"
#include "../linux/stack.h"
#include "../log/log.h"
#include "../log/storage.h"

#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>

enum { SPARE_STACK_SIZE = 256 << 10 };

static void on_fatal_signal(int number) {
  /* The signal may have cut a record short. A new chunk leaves the old one as a kill would. */
  lp_log_thread_ends();
  lp_log_stack(CALLER);
  lp_log_event(LP_FAULT, (uint64_t)number);
  raise(number);
}

/* A handler that the program has, or installs later, takes the place of this one. */
__attribute__((constructor)) static void watch_fatal_signals(void) {
  stack_t spare = {.ss_sp = malloc(SPARE_STACK_SIZE), .ss_size = SPARE_STACK_SIZE};
  if (spare.ss_sp) sigaltstack(&spare, NULL);
  static const int signals[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGXCPU};
  struct sigaction action = {.sa_handler = on_fatal_signal, .sa_flags = SA_ONSTACK | SA_RESETHAND | SA_NODEFER};
  for (size_t i = 0; i < sizeof signals / sizeof *signals; i++) {
    struct sigaction present;
    sigaction(signals[i], NULL, &present);
    if (present.sa_handler == SIG_DFL) sigaction(signals[i], &action, NULL);
  }
  /* Hundreds of runs may crash, and each would write a core file. */
  setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
}
