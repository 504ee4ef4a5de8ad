#ifndef LANDINGPAD_FAULTS_H
#define LANDINGPAD_FAULTS_H

#include <signal.h>
#include <stdbool.h>

void lp_watch_faults(void);

/* Logs a signal as a fault that ends the process. For a handler that SA_SIGINFO installed. */
void lp_log_fatal_signal(const siginfo_t *signal, const void *context);

/* Whether the calling thread is inside the program's own handler for a fault. */
bool lp_is_handling_fault(void);

#endif
