/* Finds the cells that some memory leads to. Any aligned word that points into a cell counts as a pointer. */
#ifndef LANDINGPAD_REACH_H
#define LANDINGPAD_REACH_H

#include "cells.h"

struct lp_span {
  uintptr_t start, end;
};

/* One search. A cell is reached once, and keeps the mark that was current then. */
struct lp_search {
  struct lp_cell **cells; /* In order of address. */
  size_t count;
  uint8_t *marks; /* For each cell. 0 until it is reached. */
  uint8_t mark;
  size_t *pending, pending_count;
  size_t words_read;
};

/* The memory that outlives any frame: each module's variables, and the calling thread's own. */
struct lp_statics {
  struct lp_span *spans;
  size_t count;
  struct lp_span allocator; /* The C library's variables. */
};

/* Takes the loader's lock, which must come before the cells': a module's constructor may allocate. */
struct lp_statics lp_list_statics(void);

/* From an address to the base of the calling thread's stack. Empty if it lies on another, such as a signal's. */
struct lp_span lp_stack_above(const void *address);

bool lp_search_begin(struct lp_search *search, struct lp_cell **cells, size_t count);
void lp_search_end(struct lp_search *search);

/* The index of the cell that an address lies in, or `count`. */
size_t lp_cell_at(const struct lp_search *search, uintptr_t address);

/* These mark what is pointed to directly. `lp_spread` then marks all that the marked cells lead to. */
void lp_reach_cell(struct lp_search *search, size_t index);
void lp_reach_span(struct lp_search *search, struct lp_span span);
void lp_reach_statics(struct lp_search *search, const struct lp_statics *statics);

/* Returns the size of the cells that it went through. */
size_t lp_spread(struct lp_search *search);

#endif
