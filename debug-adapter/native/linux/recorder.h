#ifndef LANDINGPAD_RECORDER_H
#define LANDINGPAD_RECORDER_H

#include "../abi/unwinds.h"

/* As lp_start_recording, but false until then. For hooks that may run very early, or in a signal handler. */
bool lp_is_recording(void);

#endif
