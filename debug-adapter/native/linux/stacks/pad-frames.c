/*
 * Which destructors a landing pad runs may depend on its frame: on the flag of a conditional temporary, or on how much
 * of an array was built. Only the first landings on each pad are logged, so a storm of throws does not pay for this.
 */
#include "pad-frames.h"

#include "../../abi/unwinds.h"
#include "../../log/log.h"
#include "../modules.h"
#include "../runtime.h"
#include "frame-rules.h"

#include <errno.h>
#include <stddef.h>

/* Of a larger frame, KEPT_AT_EACH_END bytes are logged from each end. */
enum { LOGGED_LANDINGS = 64, COUNTER_BITS = 16, KEPT_AT_EACH_END = 2048 };

/* DWARF's numbers for the registers of x86-64. */
enum { RBX = 3, RBP = 6, R12 = 12, R13, R14, R15 };

/* Pads whose addresses hash alike share a count. A spent count is only read, so threads do not contend for it. */
static bool spend_landing(uint64_t pad) {
  static uint8_t landings[1 << COUNTER_BITS];
  uint8_t *count = &landings[pad * 0x9e3779b97f4a7c15u >> (64 - COUNTER_BITS)];
  uint8_t spent = __atomic_load_n(count, __ATOMIC_RELAXED);
  if (spent < LOGGED_LANDINGS) __atomic_store_n(count, spent + 1, __ATOMIC_RELAXED);
  return spent < LOGGED_LANDINGS;
}

static void log_memory(uint64_t low, uint64_t high) {
  while (low + sizeof(uint64_t) <= high) {
    struct lp_pad_memory piece = {.address = low};
    size_t count = 0;
    /* AddressSanitizer would report a memcpy of the red zones between the variables. */
    for (; count < LP_PAD_MEMORY_WORDS && low + sizeof(uint64_t) <= high; low += sizeof(uint64_t))
      piece.words[count++] = *(const volatile uint64_t *)low;
    lp_log_fact(LP_PAD_MEMORY, &piece, offsetof(struct lp_pad_memory, words) + count * sizeof(uint64_t));
  }
}

/* Gives the stack pointer itself, and so an empty frame, where the rule is not known. */
static uint64_t end_of_frame(uint64_t address, const struct lp_pad_registers *registers) {
  struct lp_frame_rule rule = lp_frame_rule_at(address, lp_listing_number(false), false);
  switch (rule.kind) {
  case LP_CFA_FROM_SP: return registers->rsp + (uint64_t)rule.cfa_offset;
  case LP_CFA_FROM_FP:
  case LP_CFA_IN_MEMORY: return registers->rbp;
  default: return registers->rsp;
  }
}

static __attribute__((noinline)) void log_frame(struct _Unwind_Context *frame, uint64_t address) {
  int saved_errno = errno;
  __typeof__(&_Unwind_GetGR) read = UNWINDER(_Unwind_GetGR);
  /* While a personality runs, the unwinder's CFA is that of the callee, which is this frame's stack pointer. */
  struct lp_pad_registers registers = {UNWINDER(_Unwind_GetCFA)(frame),
                                       read(frame, RBX), read(frame, RBP), read(frame, R12),
                                       read(frame, R13), read(frame, R14), read(frame, R15)};
  lp_log_fact(LP_PAD_REGISTERS, &registers, sizeof registers);
  uint64_t low = registers.rsp, high = end_of_frame(address, &registers);
  if (high > low + 2 * KEPT_AT_EACH_END) {
    log_memory(low, low + KEPT_AT_EACH_END);
    low = high - KEPT_AT_EACH_END;
  }
  log_memory(low, high);
  errno = saved_errno;
}

void lp_log_pad_frame(struct _Unwind_Context *frame, uint64_t address, uint64_t pad) {
#ifndef __x86_64__
  return;
#endif
  if (spend_landing(pad) && lp_is_listening()) log_frame(frame, address);
}
