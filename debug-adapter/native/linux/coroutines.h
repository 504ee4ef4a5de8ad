#ifndef LANDINGPAD_COROUTINES_H
#define LANDINGPAD_COROUTINES_H

#include <stdbool.h>
#include <stdint.h>

bool lp_has_coroutines(void);

/* As in struct lp_room. */
uint64_t lp_switched_to(void);

#endif
