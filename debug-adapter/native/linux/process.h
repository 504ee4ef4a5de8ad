#ifndef LANDINGPAD_PROCESS_H
#define LANDINGPAD_PROCESS_H

#include "../log/format.h"

void lp_watch_exit(void);

/* Async-signal-safe. */
void lp_note_process_end(enum lp_exit_kind end, int status);

#endif
