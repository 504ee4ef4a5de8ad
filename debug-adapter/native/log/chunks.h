/* Hands out the chunks of the log file. At the size limit, the oldest that nobody needs is handed out again. */
#ifndef LANDINGPAD_CHUNKS_H
#define LANDINGPAD_CHUNKS_H

#include "format.h"

#include <stdbool.h>

/* The chunk that a stream is writing. After the stream leaves it, `chunk` is NULL and the rest identifies it. */
struct lp_claim {
  struct lp_chunk *chunk;
  uint32_t size, slot;
  uint64_t age;
};

/* Gives a stream its next chunk, which holds only its size. False if there is no space. */
bool lp_chunks_claim(struct lp_claim *claim);
void lp_chunks_leave(struct lp_claim *claim, bool keep_for_ever);

/* A pin is never 0. It holds a chunk and the next one of its stream. */
uint64_t lp_chunks_pin(const struct lp_claim *claim);
void lp_chunks_unpin(uint64_t pin);

/* For the child of a fork, which begins a file of its own. */
void lp_chunks_forget(void);

#endif
