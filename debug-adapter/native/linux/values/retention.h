/*
 * Decides which snapshots stay. They lie in slots of a file beside the raw log, and a slot is used again once nothing
 * holds it, so the file does not grow with the number of throws.
 */
#ifndef LANDINGPAD_RETENTION_H
#define LANDINGPAD_RETENTION_H

#include "../../log/format.h"

#include <stdbool.h>

/* `route` is a hash of the stack and the type. */
uint32_t lp_times_seen(uint64_t route);

/* Copies the snapshot into a slot. Gives a hold on it, which the caller must release, or 0 if there was no room. */
uint64_t lp_retain(const struct lp_snapshot *snapshot, uint64_t route, bool is_fatal, bool is_wanted);
void lp_release_snapshot(uint64_t hold);

#endif
