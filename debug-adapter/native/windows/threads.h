#ifndef LANDINGPAD_THREADS_H
#define LANDINGPAD_THREADS_H

/* Begins a stack in the log. */
void lp_log_thread(void);

void lp_watch_threads(void);

/* `caller` is the return address into the loader. */
void lp_thread_ends(const void *caller);

#endif
