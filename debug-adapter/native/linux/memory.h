/* Asks the kernel about an address, where touching it might fault. These are async-signal-safe, and change errno. */
#ifndef LANDINGPAD_MEMORY_H
#define LANDINGPAD_MEMORY_H

#include <errno.h>
#include <linux/futex.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/syscall.h>
#include <unistd.h>

/* No page is smaller. */
enum { LP_PAGE = 4096 };

/* The kernel reads the signal set before it finds the request invalid. */
static inline bool lp_is_readable(uint64_t address) {
  uint64_t word = address & ~(uint64_t)7;
  return word && !(syscall(SYS_rt_sigprocmask, -1, word, NULL, sizeof word) < 0 && errno == EFAULT);
}

/* Adds zero to the word, and wakes nobody. */
static inline bool lp_is_writable(uint64_t address) {
  uint32_t unwatched = 0, add_zero = FUTEX_OP(FUTEX_OP_ADD, 0, FUTEX_OP_CMP_LT, 0);
  return syscall(SYS_futex, &unwatched, FUTEX_WAKE_OP_PRIVATE, 0, NULL, address & ~(uint64_t)3, add_zero) >= 0;
}

#endif
