/* Chooses the memory for one snapshot. With no types to go by, it follows every word that may be a pointer. */
#ifndef LANDINGPAD_GATHERING_H
#define LANDINGPAD_GATHERING_H

#include "../../log/format.h"

#include <stdbool.h>

/* The room to work in. It is far too large for a stack. */
struct lp_gathering;

/* NULL if there is no memory. */
struct lp_gathering *lp_begin_gathering(void);
void lp_end_gathering(struct lp_gathering *gathering);

struct lp_snapshot *lp_snapshot_of(struct lp_gathering *gathering);

/* Takes the frames from the innermost outwards. */
void lp_note_frame(struct lp_gathering *gathering, uint64_t stack_pointer);

/* Adds the memory to the snapshot, whose registers and object must be set. A routine throw gets less effort. */
void lp_gather(struct lp_gathering *gathering, bool is_routine, bool in_signal_handler);

#endif
