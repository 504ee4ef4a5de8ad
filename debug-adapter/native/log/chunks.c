/* Takes no lock, since a signal handler may need a chunk at any time. */
#include "chunks.h"
#include "storage.h"

#include <stdatomic.h>
#include <string.h>

enum { FIRST_SIZE = 8 << 10, LARGEST_SIZE = 1 << 20, FEWEST_CHUNKS = 32, MOST_SLOTS = 1 << 17 };

#define STILL_NEEDED UINT64_MAX

static struct slot {
  uint64_t offset;
  _Atomic uint64_t age;      /* When it was last handed out. 0 until it has been. */
  uint64_t previous_age;     /* With `previous`: the chunk before it in its stream. */
  _Atomic uint64_t unpinned; /* When a pin last left it. A first throw should outlast its rethrows. */
  uint32_t previous, size;
  _Atomic uint32_t pins;
  atomic_bool taken;
} slots[MOST_SLOTS];

static _Atomic uint32_t slot_count;
static _Atomic uint64_t claim_count, chunk_bytes;
/* Tells the pins of this process from those that it inherited. */
static uint32_t generation = 1;

static uint32_t slots_in_use(void) {
  uint32_t count = slot_count;
  return count < MOST_SLOTS ? count : MOST_SLOTS;
}

static uint64_t later(uint64_t a, uint64_t b) { return a > b ? a : b; }

static uint64_t last_pinned(const struct slot *slot) { return slot->pins ? STILL_NEEDED : slot->unpinned; }

static uint64_t last_needed(const struct slot *slot) {
  if (!slot->age || slot->taken) return STILL_NEEDED;
  const struct slot *previous = &slots[slot->previous];
  return later(later(slot->age, last_pinned(slot)), previous->age == slot->previous_age ? last_pinned(previous) : 0);
}

static struct slot *take_oldest(void) {
  for (;;) {
    struct slot *oldest = NULL;
    uint64_t earliest = STILL_NEEDED;
    for (struct slot *slot = slots, *end = slots + slots_in_use(); slot < end; slot++) {
      uint64_t needed = last_needed(slot);
      if (needed < earliest) oldest = slot, earliest = needed;
    }
    if (!oldest) return NULL;
    uint64_t age = oldest->age;
    if (atomic_exchange(&oldest->taken, true)) continue;
    /* Another thread may have taken it, filled it and left it meanwhile. */
    if (oldest->age == age && !oldest->pins) return oldest;
    oldest->taken = false;
  }
}

static struct slot *take_new(uint32_t size) {
  uint32_t index = slot_count < MOST_SLOTS ? slot_count++ : MOST_SLOTS;
  if (index >= MOST_SLOTS) return NULL;
  struct slot *slot = &slots[index];
  slot->taken = true;
  slot->size = size;
  slot->offset = lp_storage_round(LP_LOG_HEADER_SIZE) + atomic_fetch_add(&chunk_bytes, size);
  return slot;
}

/* Chunks start small, since most threads write little, and double up to a bound. */
static uint32_t size_after(uint32_t size) {
  bool may_double = size < LARGEST_SIZE && 2 * (uint64_t)size * FEWEST_CHUNKS <= lp_storage_limit();
  return (uint32_t)lp_storage_round(size ? size << may_double : FIRST_SIZE);
}

static void drop_contents(struct lp_chunk *chunk, uint32_t size, struct lp_log_header *header) {
  __atomic_add_fetch(&header->dropped_chunks, 1, __ATOMIC_RELAXED);
  __atomic_add_fetch(&header->dropped_unwinds, chunk->unwinds, __ATOMIC_RELAXED);
  __atomic_store_n(&chunk->stream, 0, __ATOMIC_SEQ_CST);
  chunk->unwinds = 0;
  memset(chunk + 1, 0, size - sizeof *chunk);
}

bool lp_chunks_claim(struct lp_claim *claim) {
  struct lp_log_header *header = lp_storage_header();
  if (!header) return false;
  uint32_t size = size_after(claim->size);
  bool is_full = LP_LOG_HEADER_SIZE + chunk_bytes + size > lp_storage_limit() || slot_count >= MOST_SLOTS;
  struct slot *reused = is_full ? take_oldest() : NULL, *slot = reused ? reused : take_new(size);
  struct lp_chunk *chunk = slot ? lp_storage_map(slot->offset, slot->size) : NULL;
  if (!chunk) {
    __atomic_store_n(&header->incomplete, 1, __ATOMIC_RELAXED);
    return false;
  }
  if (reused) drop_contents(chunk, slot->size, header);
  chunk->size = slot->size;
  slot->previous = claim->slot;
  slot->previous_age = claim->age;
  slot->age = ++claim_count;
  *claim = (struct lp_claim){chunk, slot->size, (uint32_t)(slot - slots), slot->age};
  return true;
}

void lp_chunks_leave(struct lp_claim *claim, bool keep_for_ever) {
  if (!claim->chunk) return;
  lp_storage_unmap(claim->chunk, claim->size);
  claim->chunk = NULL;
  slots[claim->slot].taken = keep_for_ever;
}

uint64_t lp_chunks_pin(const struct lp_claim *claim) {
  slots[claim->slot].pins++;
  return (uint64_t)generation << 32 | claim->slot;
}

void lp_chunks_unpin(uint64_t pin) {
  if (pin >> 32 != generation) return;
  struct slot *slot = &slots[(uint32_t)pin];
  slot->unpinned = claim_count + 1;
  slot->pins--;
}

void lp_chunks_forget(void) {
  memset(slots, 0, slots_in_use() * sizeof *slots);
  slot_count = 0;
  chunk_bytes = 0;
  generation++;
}
