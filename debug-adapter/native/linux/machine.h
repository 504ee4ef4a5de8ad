/* What differs from one processor to another. */
#ifndef LANDINGPAD_MACHINE_H
#define LANDINGPAD_MACHINE_H

#include <stddef.h>
#include <stdint.h>
#include <ucontext.h>

struct lp_registers {
  uint64_t pc, sp, fp;
};

/* How far below the stack pointer a function may keep data. */
enum { LP_RED_ZONE = 128 };

static inline struct lp_registers lp_registers_of(const ucontext_t *context) {
  const mcontext_t *saved = &context->uc_mcontext;
#if defined __x86_64__
  return (struct lp_registers){saved->gregs[REG_RIP], saved->gregs[REG_RSP], saved->gregs[REG_RBP]};
#elif defined __aarch64__
  return (struct lp_registers){saved->pc, saved->sp, saved->regs[29]};
#else
#error "the recorder does not know this processor's registers"
#endif
}

/* As mempcpy, but out of ThreadSanitizer's sight: it cannot see the recorder's locks, and would report a race. */
static inline void *lp_copy(void *to, const void *from, size_t size) {
#ifdef __x86_64__
  __asm__ volatile("rep movsb" : "+D"(to), "+S"(from), "+c"(size) : : "memory");
  return to;
#else
  return __builtin_mempcpy(to, from, size);
#endif
}

/* These two are for a handler of SIGSYS. `index` is 0 or 1. */
static inline uint64_t lp_system_call_argument(const ucontext_t *context, int index) {
#ifdef __x86_64__
  return context->uc_mcontext.gregs[index ? REG_RSI : REG_RDI];
#else
  return context->uc_mcontext.regs[index];
#endif
}

static inline void lp_set_system_call_result(ucontext_t *context, long result) {
#ifdef __x86_64__
  context->uc_mcontext.gregs[REG_RAX] = result;
#else
  context->uc_mcontext.regs[0] = result;
#endif
}

#endif
