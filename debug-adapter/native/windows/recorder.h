#ifndef LANDINGPAD_RECORDER_H
#define LANDINGPAD_RECORDER_H

#include "../log/format.h"

#include <stdbool.h>

bool lp_is_recording(void);

void lp_note_process_end(enum lp_exit_kind end, uint32_t status);

#endif
