#ifndef LANDINGPAD_THREADS_H
#define LANDINGPAD_THREADS_H

#include <stdint.h>

/* How many catch clauses the calling thread is inside. */
uint32_t *lp_handler_count(void);

/* Begins a stack in the log. */
void lp_log_thread(void);

void lp_watch_threads(void);

/* `caller` is the return address into the loader. */
void lp_thread_ends(const void *caller);

#endif
