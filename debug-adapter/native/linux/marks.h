/* Empty folders beside the logs, by which the processes of a sweep's run tell things to each other and to the sweep. */
#ifndef LANDINGPAD_MARKS_H
#define LANDINGPAD_MARKS_H

#include <stdbool.h>
#include <stdint.h>

/* Makes "KIND-NUMBER", for a short `kind`. True in the first process to do so. Async-signal-safe, and keeps errno. */
bool lp_mark(const char *kind, uint64_t number);

#endif
