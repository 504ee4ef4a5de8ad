/*
 * Takes a snapshot at the start of an unwind, if LANDINGPAD_VALUES asks for that: the registers, the stack, and some of
 * what the stack points to. gdb reads the variables from it after the run.
 *
 * Each function is called just after the unwind's event has been logged. All are async-signal-safe, and keep errno.
 */
#ifndef LANDINGPAD_VALUES_H
#define LANDINGPAD_VALUES_H

#include "../../abi/exception.h"

#include <stdint.h>
#include <ucontext.h>

void lp_watch_values(void);

/* `throw;` has no type and no object. */
void lp_snapshot_throw(const struct type_info *type, const void *object);
void lp_snapshot_leave(int code);

/* For a panic, or for the allocation that a sweep fails. */
void lp_snapshot_failure(void);

/* `time` is that of the LP_FAULT event. */
void lp_snapshot_fault(const ucontext_t *context, uint64_t time, bool is_fatal);

#endif
