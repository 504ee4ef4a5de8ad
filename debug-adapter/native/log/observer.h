/*
 * How the e32 runtime, which is linked into a program, reaches the recorder, which is preloaded into it. This keeps one
 * log writer in a process, and leaves an unrecorded program with nothing to do but test a pointer.
 */
#ifndef LANDINGPAD_OBSERVER_H
#define LANDINGPAD_OBSERVER_H

#include "format.h"

#include <stdbool.h>
#include <stddef.h>

/* A program outlives the recorder that it was built beside, so any change to the table needs a new name. */
#define LP_OBSERVER_SYMBOL "landingpad_observer_1"

#define LP_MUST_FAIL UINT64_MAX

/* `caller` is the return address at which the logged stack begins. */
struct lp_observer {
  void (*leave)(int code, const void *caller);
  void (*panic)(const char *category, int reason, const void *caller);
  void (*push)(const void *item, void (*operation)(void *), bool has_vtable, const void *caller);
  /* LP_TRAP, LP_UNTRAP or LP_POP. */
  void (*change)(enum lp_record_kind kind, uint64_t subject, const void *caller);
  /* An event with no stack. */
  void (*note)(enum lp_record_kind kind, uint64_t subject);

  /* Gives the number to pass to `allocated`, or LP_MUST_FAIL. */
  uint64_t (*begin_allocation)(const void *caller);
  void (*allocated)(uint64_t number, const void *cell, size_t size);
  /* A cell that has moved to grow is still the allocation that it first was. */
  void (*replaces)(const void *new_cell, const void *old_cell);
  void (*freed)(const void *cell);
  /* The program's own heap check found the cell left over. */
  void (*orphaned)(const void *cell);
  void (*opened)(const int *handle);
  void (*closed)(int handle);
  void (*process_dies)(void);
};

#endif
