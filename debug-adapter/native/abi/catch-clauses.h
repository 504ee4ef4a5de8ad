#ifndef LANDINGPAD_CATCH_CLAUSES_H
#define LANDINGPAD_CATCH_CLAUSES_H

#include <stdint.h>

/* The landing pad for an address of a function, if a `try` surrounds the address. Otherwise 0. */
uint64_t lp_pad_with_catch_clauses(const void *table, uint64_t function, uint64_t address);

#endif
