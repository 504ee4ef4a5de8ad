/* What the log writer needs from an operating system, and what it wants to be told. */
#ifndef LANDINGPAD_LOG_STORAGE_H
#define LANDINGPAD_LOG_STORAGE_H

#include "format.h"

#include <stdbool.h>
#include <stddef.h>

/* Reads the settings and begins the log. False if the process is not to be recorded. Call it once, before the rest. */
bool lp_storage_open(void);

/* The mapped start of the file, or NULL if there is no file. All that follows must be async-signal-safe. */
struct lp_log_header *lp_storage_header(void);

/* As lp_storage_header, but a forked child that has written nothing gets no file. */
struct lp_log_header *lp_storage_existing_header(void);

/* False in a child that shares this memory, or that was made behind the C library's back: it must write nothing. */
bool lp_storage_is_own(void);

/* On a system with fork: leaves the parent's file, in a child that runs no at-fork handlers. */
void lp_storage_forked(void);

/* In bytes. */
uint64_t lp_storage_limit(void);

/* Rounds a size or an offset up to one that can be mapped. */
size_t lp_storage_round(size_t size);

/* Maps a part of the file, which grows with zeros if need be. NULL if there is no space. */
void *lp_storage_map(uint64_t offset, size_t size);
void lp_storage_unmap(void *space, size_t size);

uint64_t lp_storage_time(void);

/* Called on a thread that has claimed a chunk, as it ends. */
void lp_log_thread_ends(void);

/* Called in the child of a fork, whose inherited chunk still belongs to the parent. */
void lp_log_forked(void);

#endif
