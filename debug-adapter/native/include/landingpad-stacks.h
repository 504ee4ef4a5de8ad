/*
 * Lets a coroutine library tell Landingpad about its stacks. Copy this file into your project: it needs no library,
 * and does nothing in a program that is not being recorded. A stack is known by its lowest address.
 */
#ifndef LANDINGPAD_STACKS_H
#define LANDINGPAD_STACKS_H

#include <dlfcn.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

enum landingpad_stack_event { LANDINGPAD_STACK_CREATED, LANDINGPAD_STACK_SWITCH, LANDINGPAD_STACK_MOVED };
typedef void landingpad_stack_listener(enum landingpad_stack_event, const void *subject, const void *stack,
                                       size_t size);

#ifndef LANDINGPAD_RECORDER

extern landingpad_stack_listener landingpad_stack_event_1 __attribute__((weak, visibility("default")));

#define LANDINGPAD_INLINE static __inline__ __attribute__((always_inline, unused))

/* The weak symbol finds a recorder that is linked in. Only dlsym finds a preloaded one from every kind of program. */
LANDINGPAD_INLINE void landingpad_tell(enum landingpad_stack_event event, const void *subject, const void *stack,
                                       size_t size) {
  static void *found;
  void *listener = __atomic_load_n(&found, __ATOMIC_RELAXED);
  if (!listener) {
    listener = __extension__(void *) landingpad_stack_event_1;
    if (!listener) listener = dlsym(NULL, "landingpad_stack_event_1");
    if (!listener) listener = (dlerror(), &found);
    __atomic_store_n(&found, listener, __ATOMIC_RELAXED);
  }
  if (listener != &found) (__extension__(landingpad_stack_listener *) listener)(event, subject, stack, size);
}

/* A new coroutine has this stack. Its name may be NULL. */
LANDINGPAD_INLINE void landingpad_stack_created(const char *name, const void *stack, size_t size) {
  landingpad_tell(LANDINGPAD_STACK_CREATED, name, stack, size);
}

/* The calling thread is about to run on this stack, or on its own if that is NULL. */
LANDINGPAD_INLINE void landingpad_stack_switch(const void *stack) {
  landingpad_tell(LANDINGPAD_STACK_SWITCH, NULL, stack, 0);
}

/* A coroutine goes on in another stack, and is still the same coroutine. */
LANDINGPAD_INLINE void landingpad_stack_moved(const void *old_stack, const void *new_stack, size_t new_size) {
  landingpad_tell(LANDINGPAD_STACK_MOVED, old_stack, new_stack, new_size);
}

LANDINGPAD_INLINE void landingpad_stack_destroyed(const void *stack) { landingpad_stack_moved(stack, NULL, 0); }

#endif

#ifdef __cplusplus
}
#endif

#endif
