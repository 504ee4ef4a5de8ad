#ifndef LANDINGPAD_RECORDER_H
#define LANDINGPAD_RECORDER_H

#include <stdbool.h>

/* Whether the process is recorded. A library's constructor may throw before the recorder's own has run. */
bool lp_start_recording(void);

/* The same, but false until then. For hooks that may be called before the C library is ready, or in a signal handler.
 */
bool lp_is_recording(void);

#endif
