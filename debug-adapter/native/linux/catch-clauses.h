#ifndef LANDINGPAD_CATCH_CLAUSES_H
#define LANDINGPAD_CATCH_CLAUSES_H

#include <stdint.h>
#include <unwind.h>

/* The landing pad for an address of a frame, if a `try` surrounds the address. Otherwise 0. */
uint64_t lp_pad_with_catch_clauses(struct _Unwind_Context *frame, uint64_t address);

#endif
