#ifndef LANDINGPAD_PAD_FRAMES_H
#define LANDINGPAD_PAD_FRAMES_H

#include <stdint.h>
#include <unwind.h>

/* Logs the registers and the stack frame that a landing pad is about to run with. `address` is that of the call. */
void lp_log_pad_frame(struct _Unwind_Context *frame, uint64_t address, uint64_t pad);

#endif
