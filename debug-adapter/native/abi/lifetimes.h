#ifndef LANDINGPAD_LIFETIMES_H
#define LANDINGPAD_LIFETIMES_H

#include <stdbool.h>
#include <stdint.h>

typedef void (*lp_destructor)(void *object);

/* Keeps the throw that is logged next until its exception is destroyed. Returns the destructor to throw it with. */
lp_destructor lp_pin_while_alive(void *object, lp_destructor destructor);

/* Has `look` called just before a pinned object is destroyed. */
void lp_look_before_destruction(const void *object, lp_destructor look);

/* Has `release` called when a pinned object is destroyed. False if it is not pinned, or has a hold already. */
bool lp_hold_while_alive(const void *object, void (*release)(uint64_t hold), uint64_t hold);

/* A number that no other object at that address has had. 0 for one that is not pinned. */
uint64_t lp_serial_of(const void *object);

#endif
