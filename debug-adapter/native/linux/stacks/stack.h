#ifndef LANDINGPAD_STACK_H
#define LANDINGPAD_STACK_H

#include "../../abi/unwinds.h"
#include "../machine.h"

#include <stdint.h>
#include <unwind.h>

/* An address inside the instruction that a frame is executing. A return address often lies on the next line. */
uint64_t lp_frame_address(struct _Unwind_Context *frame);

/* As lp_log_stack, for the code that a signal interrupted. It is async-signal-safe, and survives a corrupt stack. */
void lp_log_interrupted_stack(struct lp_registers registers);

typedef void lp_frame_visitor(uint64_t address, uint64_t stack_pointer, void *context);

/* Walks a stack without logging it. It is async-signal-safe if the code was interrupted. */
void lp_visit_stack(struct lp_registers registers, bool interrupted, lp_frame_visitor *visit, void *context);

/* Async-signal-safe. A handler that was left by a jump or a throw does not count. */
bool lp_is_in_signal_handler(void);

#endif
