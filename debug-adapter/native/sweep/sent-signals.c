/* Marks the signals that one process sends to another, so that a worker which is ended on purpose is no fault. */
#include "../linux/storage.h"
#include "../linux/runtime.h"
#include "../log/decimal.h"

#include <signal.h>
#include <string.h>
#include <unistd.h>

/* The mark is "signal-NUMBER-to-PID", with 0 for any group. */
static void mark(pid_t target, int number) {
  if (number <= 0 || target == getpid()) return;
  char kind[sizeof "signal-2147483647-to"];
  strcpy(lp_append_decimal(stpcpy(kind, "signal-"), (uint64_t)number), "-to");
  lp_mark(kind, target > 0 ? (uint64_t)target : 0);
}

SIGNAL_SAFE_HOOK(int, kill, (pid_t target, int number)) {
  mark(target, number);
  return real_kill()(target, number);
}

SIGNAL_SAFE_HOOK(int, killpg, (pid_t group, int number)) {
  mark(-group, number);
  return real_killpg()(group, number);
}

SIGNAL_SAFE_HOOK(int, sigqueue, (pid_t target, int number, union sigval value)) {
  mark(target, number);
  return real_sigqueue()(target, number, value);
}
