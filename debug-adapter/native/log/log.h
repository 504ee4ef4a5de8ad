/*
 * Writes the calling thread's part of the process's raw log.
 *
 * What a call wrote survives the death of the process as soon as the call returns. No call fails or changes errno:
 * without space, the thread's log ends there and is marked incomplete. Calls must not nest within a thread.
 */
#ifndef LANDINGPAD_LOG_H
#define LANDINGPAD_LOG_H

#include "format.h"

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Writes an event that happens now. */
void lp_log_event(enum lp_record_kind kind, uint64_t subject);

/* Writes a fact. One that the thread wrote recently takes 8 bytes, whatever its size. */
void lp_log_fact(enum lp_record_kind kind, const void *payload, size_t size);

/* Adds an entry to a list: a fact that grows until something else is written. A long one spans several records. */
void lp_log_entry(enum lp_record_kind kind, const void *entry, size_t size);

#ifdef __cplusplus
}
#endif

#endif
