/* Moves the work of a signal handler from one stack to another. On any processor but x86-64, it stays where it is. */
#ifndef LANDINGPAD_STACK_SWITCH_H
#define LANDINGPAD_STACK_SWITCH_H

#include <signal.h>

typedef void (*lp_signal_handler)(int number, siginfo_t *signal, void *context);

void lp_call_on_stack(void (*function)(void *), void *argument, void *top);

/*
 * For a handler that the kernel called on the alternate stack. Moves the kernel's frame to where it would have been
 * without SA_ONSTACK, and goes on there in `handler`. It returns only if it cannot.
 */
void lp_deliver_on_interrupted_stack(lp_signal_handler handler, int number, siginfo_t *signal, ucontext_t *context);

#endif
