#include "lifetimes.h"

#include "../log/log.h"

enum { TABLE_BITS = 14, PROBES = 32 };

static struct life {
  void *object; /* NULL in a free entry. */
  lp_destructor destructor;
  lp_destructor last_look;
  void (*release)(uint64_t hold);
  uint64_t hold, pin;
  uint64_t uses; /* How many objects have had this entry. A count for all entries would make threads contend. */
} lives[1 << TABLE_BITS];

static struct life *probe(const void *object, unsigned attempt) {
  uint64_t start = (uintptr_t)object * 0x9e3779b97f4a7c15u >> (64 - TABLE_BITS);
  return &lives[(start + attempt) % (1 << TABLE_BITS)];
}

static struct life *life_of(const void *object) {
  for (unsigned attempt = 0; attempt < PROBES; attempt++) {
    struct life *life = probe(object, attempt);
    if (__atomic_load_n(&life->object, __ATOMIC_RELAXED) == object) return life;
  }
  return NULL;
}

uint64_t lp_serial_of(const void *object) {
  const struct life *life = life_of(object);
  return life ? life->uses << TABLE_BITS | (uint64_t)(life - lives) : 0;
}

void lp_look_before_destruction(const void *object, lp_destructor look) {
  struct life *life = life_of(object);
  if (life) life->last_look = look;
}

bool lp_hold_while_alive(const void *object, void (*release)(uint64_t hold), uint64_t hold) {
  struct life *life = life_of(object);
  if (!life || life->release) return false;
  life->release = release;
  life->hold = hold;
  return true;
}

/* It ends in a tail call, so it is on no stack that the destructor logs. */
static void destroy(void *object) {
  struct life *life = life_of(object);
  lp_destructor destructor = life->destructor;
  if (life->last_look) life->last_look(object);
  if (life->release) life->release(life->hold);
  lp_log_unpin(life->pin);
  __atomic_store_n(&life->object, NULL, __ATOMIC_RELEASE);
  if (destructor) destructor(object);
}

lp_destructor lp_pin_while_alive(void *object, lp_destructor destructor) {
  for (unsigned attempt = 0; attempt < PROBES; attempt++) {
    struct life *life = probe(object, attempt);
    void *none = NULL;
    if (!__atomic_compare_exchange_n(&life->object, &none, object, 0, __ATOMIC_ACQUIRE, __ATOMIC_RELAXED)) continue;
    life->destructor = destructor;
    life->last_look = NULL;
    life->release = NULL;
    life->uses++;
    life->pin = lp_log_pin();
    return destroy;
  }
  /* The table is full, so this exception stays unpinned, and the size limit may drop its throw. */
  return destructor;
}
