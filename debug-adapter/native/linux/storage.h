/* What only Linux keeps beside a raw log. */
#ifndef LANDINGPAD_LINUX_STORAGE_H
#define LANDINGPAD_LINUX_STORAGE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* As lp_storage_map, for the process's file of snapshots. */
void *lp_map_values(uint64_t offset, size_t size);

/*
 * A mark is an empty folder, "KIND-NUMBER", by which the processes of a sweep's run tell things to each other and to
 * the sweep. `kind` must be short. True in the first process to make it. Async-signal-safe, and keeps errno.
 */
bool lp_mark(const char *kind, uint64_t number);

#endif
