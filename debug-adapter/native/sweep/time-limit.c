/* Logs where a swept program was when its time ran out: the sweep then sends SIGXCPU. */
#include "../linux/faults.h"

#include <stddef.h>
#include <sys/resource.h>

static void on_time_limit(int number, siginfo_t *signal, void *context) {
  lp_log_fatal_signal(signal, context);
  raise(number);
}

/* A handler that the program installs takes the place of this one. */
__attribute__((constructor)) static void watch_time_limit(void) {
  struct sigaction action = {.sa_sigaction = on_time_limit, .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESETHAND};
  sigaction(SIGXCPU, &action, NULL);
  /* Hundreds of runs may crash, and each would write a core file. */
  setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
}
