#include "lifetimes.h"

#include "../log/log.h"

enum { TABLE_BITS = 14, PROBES = 32 };

static struct life {
  void *object; /* NULL in a free entry. */
  lp_destructor destructor;
  uint64_t pin;
} lives[1 << TABLE_BITS];

static struct life *probe(const void *object, unsigned attempt) {
  uint64_t start = (uintptr_t)object * 0x9e3779b97f4a7c15u >> (64 - TABLE_BITS);
  return &lives[(start + attempt) % (1 << TABLE_BITS)];
}

/* It ends in a tail call, so it is on no stack that the destructor logs. */
static void destroy(void *object) {
  struct life *life = probe(object, 0);
  for (unsigned attempt = 1; __atomic_load_n(&life->object, __ATOMIC_RELAXED) != object; attempt++)
    life = probe(object, attempt);
  lp_destructor destructor = life->destructor;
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
    life->pin = lp_log_pin();
    return destroy;
  }
  /* So many exceptions are alive that this one takes its chance. */
  return destructor;
}
