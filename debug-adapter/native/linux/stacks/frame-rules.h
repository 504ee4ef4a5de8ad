/* How to get from a frame to its caller's, read from .eh_frame once for each address. */
#ifndef LANDINGPAD_FRAME_RULES_H
#define LANDINGPAD_FRAME_RULES_H

#include <stdbool.h>
#include <stdint.h>

/* The CFA is the caller's stack pointer. The return address lies just below it. */
enum lp_rule_kind {
  LP_RULE_UNKNOWN, /* Only the system's unwinder may know. */
  LP_RULE_OUTERMOST,
  LP_CFA_FROM_SP,
  LP_CFA_FROM_FP,
  LP_CFA_IN_MEMORY, /* In a realigned frame it is stored at an offset from fp, and the caller's fp at fp. */
  LP_RULE_SIGNAL    /* The stack pointer points to a ucontext_t. */
};

struct lp_frame_rule {
  int32_t cfa_offset;
  int16_t fp_offset; /* From the CFA to the caller's fp. 0 if the register still holds it. */
  uint16_t kind;
};

/* `listing` is that of the loaded modules. */
struct lp_frame_rule lp_frame_rule_at(uint64_t address, uint64_t listing, bool in_signal_handler);

#endif
