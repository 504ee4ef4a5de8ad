#define _GNU_SOURCE
#include "stack.h"

#include "../log/log.h"
#include "modules.h"
#include "runtime.h"

#include <stdbool.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

struct walk {
  uint64_t first_address;
  bool started;
};

uint64_t lp_frame_address(struct _Unwind_Context *frame) {
  int interrupted_by_signal = 0;
  uint64_t address = REAL(_Unwind_GetIPInfo)(frame, &interrupted_by_signal);
  return interrupted_by_signal || !address ? address : address - 1;
}

static _Unwind_Reason_Code log_frame(struct _Unwind_Context *frame, void *data) {
  struct walk *walk = data;
  uint64_t address = lp_frame_address(frame);
  if (address == walk->first_address) walk->started = true;
  if (walk->started && address) lp_log_entry(LP_STACK, &address, sizeof address);
  return _URC_NO_REASON;
}

/* Logged with every stack, because a thread may be renamed at any time. */
static void log_thread(void) {
  struct lp_thread thread = {.system_id = (uint64_t)syscall(SYS_gettid)};
  prctl(PR_GET_NAME, thread.name);
  lp_log_fact(LP_THREAD, &thread, sizeof thread);
}

void lp_log_stack(const void *return_address) {
  log_thread();
  lp_log_modules();
  struct walk walk = {.first_address = (uintptr_t)return_address - 1};
  REAL(_Unwind_Backtrace)(log_frame, &walk);
}
