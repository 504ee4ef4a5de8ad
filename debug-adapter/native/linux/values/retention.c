#include "retention.h"

#include "../../log/storage.h"
#include "../machine.h"
#include "../storage.h"

#include <sched.h>
#include <string.h>
#include <unistd.h>

/* docs/values.md states these bounds. */
enum { FIRST_KEPT = 2, LAST_KEPT = 4, LARGEST_FILE = 64 << 20, ROUTES = 4096 };
enum { SMALLEST_SLOT = 16 << 10, SIZES = 6, MOST_SLOTS = LARGEST_FILE / SMALLEST_SLOT, PROBES = 16 };
_Static_assert(SMALLEST_SLOT << (SIZES - 1) == LP_LARGEST_SNAPSHOT, "each size is twice the one before");

/* A thread may be stopped for good while it has the lock, so the wait for it is bounded. */
enum { MOST_YIELDS = 20000 };

/* When the file is full, a snapshot takes the slot of one that ranks no higher. */
enum rank { ORDINARY, WANTED, FIRST_OF_ROUTE, FATAL };

/* Slots are numbered from 1. A hold is a slot's number and its `use`, so it lapses when the slot is taken away. */
static struct {
  pid_t process;
  uint64_t file_size;
  uint32_t slot_count, next_to_take, free_slots[SIZES];
  struct slot {
    struct lp_snapshot *snapshot;
    uint32_t use, holds, size_class, next_free;
    enum rank rank;
  } slots[MOST_SLOTS + 1];
  struct route {
    uint64_t key, last[LAST_KEPT];
    uint32_t count;
  } routes[ROUTES];
} file;

static uint32_t uses;
/* The process that has the lock. The child of a fork does not wait for a thread of its parent. */
static pid_t locker;
static _Thread_local bool is_locking;

static bool lock(void) {
  if (is_locking) return false;
  is_locking = true;
  pid_t self = getpid();
  for (int yields = 0; __atomic_exchange_n(&locker, self, __ATOMIC_ACQUIRE) == self; yields++) {
    if (yields == MOST_YIELDS) return is_locking = false;
    sched_yield();
  }
  if (file.process && file.process != self) memset(&file, 0, sizeof file);
  file.process = self;
  return true;
}

static void unlock(void) {
  __atomic_store_n(&locker, 0, __ATOMIC_RELEASE);
  is_locking = false;
}

static void release(uint64_t hold) {
  uint32_t number = (uint32_t)hold;
  struct slot *slot = &file.slots[number];
  if (!number || slot->use != hold >> 32 || --slot->holds) return;
  __atomic_store_n(&slot->snapshot->size, 0, __ATOMIC_RELEASE);
  slot->next_free = file.free_slots[slot->size_class];
  file.free_slots[slot->size_class] = number;
}

static uint32_t new_slot(uint32_t size_class) {
  uint32_t capacity = SMALLEST_SLOT << size_class;
  struct lp_snapshot *space = file.file_size + capacity <= LARGEST_FILE ? lp_map_values(file.file_size, capacity) : NULL;
  if (!space) return 0;
  space->capacity = capacity;
  file.file_size += capacity;
  file.slots[++file.slot_count] = (struct slot){.snapshot = space, .size_class = size_class};
  return file.slot_count;
}

static uint32_t free_slot(uint32_t size_class) {
  for (uint32_t *list = file.free_slots + size_class; list < file.free_slots + SIZES; list++) {
    uint32_t number = *list;
    if (!number) continue;
    *list = file.slots[number].next_free;
    return number;
  }
  return 0;
}

/* It goes round the slots, so the oldest of a rank is the first to go. */
static uint32_t slot_to_take(uint32_t size_class, enum rank rank) {
  for (enum rank lowest = ORDINARY; lowest <= rank; lowest++) {
    for (uint32_t tried = 0; tried < file.slot_count; tried++) {
      uint32_t number = file.next_to_take++ % file.slot_count + 1;
      if (file.slots[number].size_class >= size_class && file.slots[number].rank == lowest) return number;
    }
  }
  return 0;
}

/* If the table is full, another route is forgotten. Its snapshots stay for as long as there is room. */
static struct route *route_for(uint64_t key) {
  for (unsigned probe = 0; probe < PROBES; probe++) {
    struct route *route = &file.routes[((key >> 40) + probe) % ROUTES];
    if (route->key == key || !route->count) return route;
  }
  return &file.routes[(key >> 40) % ROUTES];
}

uint32_t lp_times_seen(uint64_t key) {
  const struct route *route = route_for(key);
  return route->key == key ? route->count : 0;
}

/* The process may be killed at any point, so the size is written last. */
static void fill(struct lp_snapshot *slot, const struct lp_snapshot *snapshot) {
  const size_t start = offsetof(struct lp_snapshot, time);
  __atomic_store_n(&slot->size, 0, __ATOMIC_RELEASE);
  lp_copy((char *)slot + start, (const char *)snapshot + start, snapshot->size - start);
  __atomic_store_n(&slot->size, snapshot->size, __ATOMIC_RELEASE);
}

static uint64_t retain(const struct lp_snapshot *snapshot, struct route *route, enum rank rank) {
  uint32_t size_class = 0;
  while ((uint32_t)SMALLEST_SLOT << size_class < snapshot->size) size_class++;
  uint32_t number = free_slot(size_class);
  if (!number) number = new_slot(size_class);
  if (!number) number = slot_to_take(size_class, rank);
  if (!number) return 0;

  struct slot *slot = &file.slots[number];
  fill(slot->snapshot, snapshot);
  slot->use = ++uses;
  slot->rank = rank;
  /* The first hold is the caller's. The second is never released, unless the route has it for a while. */
  slot->holds = 2;
  uint64_t hold = (uint64_t)slot->use << 32 | number;
  if (rank == ORDINARY && route->count >= FIRST_KEPT) {
    release(route->last[route->count % LAST_KEPT]);
    route->last[route->count % LAST_KEPT] = hold;
  }
  return hold;
}

uint64_t lp_retain(const struct lp_snapshot *snapshot, uint64_t key, bool is_fatal, bool is_wanted) {
  if (!lock()) return 0;
  struct route *route = route_for(key);
  if (route->key != key) *route = (struct route){.key = key};
  enum rank rank = is_fatal ? FATAL : !route->count ? FIRST_OF_ROUTE : is_wanted ? WANTED : ORDINARY;
  uint64_t hold = retain(snapshot, route, rank);
  route->count += route->count < UINT32_MAX;
  unlock();
  return hold;
}

void lp_release_snapshot(uint64_t hold) {
  if (!hold || !lp_storage_is_own() || !lock()) return;
  release(hold);
  unlock();
}
