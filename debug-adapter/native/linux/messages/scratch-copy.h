/* Runs code in a throw-away copy of the process, where nothing that it does can reach the program or the world. */
#ifndef LANDINGPAD_SCRATCH_COPY_H
#define LANDINGPAD_SCRATCH_COPY_H

#include <stdbool.h>
#include <stdint.h>

/*
 * Waits for `work`, which can report only through shared memory, and adds the microseconds of processor time that it
 * took to `cost`. False if it could not be begun. Changes errno.
 */
bool lp_in_scratch_copy(void (*work)(void *context), void *context, uint64_t *cost);

/* For use in the copy: false if `attempt` faults. */
bool lp_survives(void (*attempt)(void *context), void *context);

#endif
