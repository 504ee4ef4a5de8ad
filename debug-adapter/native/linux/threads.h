#ifndef LANDINGPAD_THREADS_H
#define LANDINGPAD_THREADS_H

#include "../log/format.h"

#include <stdbool.h>
#include <unwind.h>

extern _Thread_local struct lp_thread_state {
  struct lp_bounds stack; /* Empty if unknown. */
  uint32_t number, system_id;
  bool is_exiting;
} lp_this_thread;

void lp_watch_threads(void);

/* Logs LP_THREAD. */
void lp_log_thread(uint64_t listing);

/* For a personality that is asked about a forced unwind. True if that is the end of the thread. */
bool lp_notice_forced_unwind(const struct _Unwind_Exception *exception, const void *caller);

#endif
