#ifndef LANDINGPAD_COROUTINES_H
#define LANDINGPAD_COROUTINES_H

#include <stdbool.h>
#include <stdint.h>

bool lp_has_coroutines(void);

/* As in struct lp_stack_extent. */
uint64_t lp_switched_to(void);

#endif
