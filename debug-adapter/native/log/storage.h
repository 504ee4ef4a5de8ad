/* What the log writer needs from an operating system, and what it wants to be told. */
#ifndef LANDINGPAD_LOG_STORAGE_H
#define LANDINGPAD_LOG_STORAGE_H

#include "format.h"

#include <stddef.h>

/* Zeroed space in the log file, mapped, with its size (at least the one asked for) filled in. NULL if there is none. */
struct lp_chunk *lp_storage_claim(size_t size);
void lp_storage_release(struct lp_chunk *chunk);
uint64_t lp_storage_time(void);

/* Called on a thread that has claimed a chunk, as it ends. */
void lp_log_thread_ends(void);

/* Called in the child of a fork, whose inherited chunk still belongs to the parent. */
void lp_log_forked(void);

#endif
