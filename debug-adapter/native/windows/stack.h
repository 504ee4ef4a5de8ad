#ifndef LANDINGPAD_STACK_H
#define LANDINGPAD_STACK_H

#include "../log/format.h"

#include <stdbool.h>
#include <windows.h>

struct lp_frame {
  uint64_t address; /* Inside its current instruction. */
  uint64_t stack_pointer;
  uint64_t module, function; /* Where each begins, or 0. */
  bool has_cleanups;
};

typedef void (*lp_frame_visitor)(const struct lp_frame *frame, void *context);

/* Of the calling thread or fiber, with the pages that it has not yet used. */
struct lp_bounds lp_stack_bounds(void);

/* Visits the calling thread's frames outwards: from the one that `return_address` lies in, or from an exception. */
void lp_walk_from_caller(const void *return_address, lp_frame_visitor visit, void *context);
void lp_walk_from_exception(const CONTEXT *registers, lp_frame_visitor visit, void *context);

/* For every exception. True if a walk met a corrupt stack: the registers then end that walk when they are resumed. */
bool lp_rescue_walk(const EXCEPTION_POINTERS *exception);

/* As lp_log_stack, with the stack's bounds too. If `registers` is NULL, it begins at `return_address`. */
void lp_log_fault_stack(const CONTEXT *registers, const void *return_address);

#endif
