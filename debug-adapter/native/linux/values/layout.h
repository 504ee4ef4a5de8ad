/* Which addresses may hold the program's data, as far as that can be told without asking the kernel. */
#ifndef LANDINGPAD_LAYOUT_H
#define LANDINGPAD_LAYOUT_H

#include "../../log/format.h"

#include <stdbool.h>

enum { LP_MOST_SEGMENTS = 4096, LP_MOST_GLOBALS = 16 };

struct lp_layout {
  uint64_t listing;
  struct lp_bounds heap; /* The one that `brk` grows. */
  unsigned segment_count, globals_count;
  struct lp_segment {
    struct lp_bounds bounds;
    bool is_wanted;
  } segments[LP_MOST_SEGMENTS];              /* Of all modules, in order of address. */
  struct lp_bounds globals[LP_MOST_GLOBALS]; /* The variables of the program and of its own libraries. */
};

/* Call it as the process starts. */
void lp_note_environment(void);

void lp_update_layout(struct lp_layout *layout, bool in_signal_handler);

/*
 * How much data there can be at an address. It is 0 for code and constants, which gdb reads from their files, for the
 * data of the system's libraries, and for the list of environment variables.
 */
uint64_t lp_room_for_data(const struct lp_layout *layout, uint64_t address);

#endif
