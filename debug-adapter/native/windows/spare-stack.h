#ifndef LANDINGPAD_SPARE_STACK_H
#define LANDINGPAD_SPARE_STACK_H

/* Windows raises an overflow on the stack that overflowed, with little of it left. Threads take turns on the spare. */
void lp_call_on_spare_stack(void (*function)(void *), void *argument);

#endif
