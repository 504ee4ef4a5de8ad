/* A cache of facts about code addresses. Threads share it without a lock, and signal handlers may use it. */
#ifndef LANDINGPAD_CACHE_H
#define LANDINGPAD_CACHE_H

#include <stdbool.h>
#include <stdint.h>

/* If two threads write an entry at once, its halves do not match, and a reader takes it for a miss. */
struct lp_cache_entry {
  uint64_t value, value_xor_key;
};

/* The key's high bits choose the entry. It includes the listing, since a module loaded later may reuse an address. */
static inline uint64_t lp_cache_key(uint64_t address, uint64_t listing) {
  const uint64_t golden = 0x9e3779b97f4a7c15u;
  return (address ^ listing * golden) * golden;
}

static inline bool lp_cache_read(const struct lp_cache_entry *entry, uint64_t key, uint64_t *value) {
  *value = __atomic_load_n(&entry->value, __ATOMIC_RELAXED);
  return (__atomic_load_n(&entry->value_xor_key, __ATOMIC_RELAXED) ^ *value) == key;
}

static inline void lp_cache_write(struct lp_cache_entry *entry, uint64_t key, uint64_t value) {
  __atomic_store_n(&entry->value, value, __ATOMIC_RELAXED);
  __atomic_store_n(&entry->value_xor_key, value ^ key, __ATOMIC_RELAXED);
}

#endif
