/*
 * Writes the calling thread's part of the process's raw log.
 *
 * What a call wrote survives the death of the process as soon as the call returns. No call fails or changes errno:
 * without space, the thread's log ends there and is marked incomplete. All are async-signal-safe, but a
 * signal handler that writes more than one event must do so through lp_log_from_handler.
 */
#ifndef LANDINGPAD_LOG_H
#define LANDINGPAD_LOG_H

#include "format.h"

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* No payload, entry or details may be longer. */
enum { LP_LONGEST_PAYLOAD = 4096 };

/* Writes an event that happens now. */
void lp_log_event(enum lp_record_kind kind, uint64_t subject);
void lp_log_detailed_event(enum lp_record_kind kind, uint64_t subject, const void *details, size_t size);

/* The time of the calling thread's latest event. */
uint64_t lp_log_latest_time(void);

/* Writes a fact. One that the thread wrote recently takes 8 bytes, whatever its size. */
void lp_log_fact(enum lp_record_kind kind, const void *payload, size_t size);

/* Adds an entry to a list: a fact that grows until something else is written. A long one spans several records. */
void lp_log_entry(enum lp_record_kind kind, const void *entry, size_t size);

/* Calls `write`. If this thread was in the middle of a record, what it writes goes to a stream of its own. */
void lp_log_from_handler(void (*write)(void *), void *context);

/* Calls `write`, and sends what it writes to LP_LASTING_STREAM. */
void lp_log_lasting(void (*write)(void *), void *context);

/* Keeps what this thread writes next, up to a chunk's worth, whatever the size limit. Any thread may unpin. */
uint64_t lp_log_pin(void);
void lp_log_unpin(uint64_t pin);

#ifdef __cplusplus
}
#endif

#endif
