/* The stack on which a thread's faults are handled, unless the program gives the thread one of its own. */
#ifndef LANDINGPAD_SPARE_STACK_H
#define LANDINGPAD_SPARE_STACK_H

#include <stdbool.h>

/* NULL if there is no memory. Until it is used as a stack, its start may hold anything. */
void *lp_take_spare_stack(void);
void lp_return_spare_stack(void *spare);

/* For the calling thread. */
void lp_use_spare_stack(void *spare);
void lp_stop_using_spare_stack(void);
bool lp_is_spare_stack(const void *start);
bool lp_is_on_signal_stack(void);

/* For a signal handler, which may be on a stack of the program's that has no room for the recorder. */
void lp_call_on_spare_stack(void (*function)(void *), void *argument);

#endif
