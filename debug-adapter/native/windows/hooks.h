#ifndef LANDINGPAD_HOOKS_H
#define LANDINGPAD_HOOKS_H

/* The structured exceptions that carry g++'s: a throw, the jump to a cleanup pad, and a forced unwind. */
enum { LP_GCC_THROW = 0x20474343, LP_GCC_UNWIND = 0x21474343, LP_GCC_FORCED = 0x22474343 };

/* For each LP_GCC_THROW, before any frame sees it. */
void lp_notice_raise(void);

#endif
