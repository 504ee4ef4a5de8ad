#include "spare-stack.h"

#include "../runtime.h"
#include "stack-switch.h"

#include <signal.h>
#include <stdint.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

/* Handlers with SA_ONSTACK for signals other than faults run on it too. Only touched pages take memory. */
enum { SPARE_SIZE = 512 << 10, GUARD_SIZE = 64 << 10, POOL_SIZE = 16 };

/* Stacks are pooled, because mapping one costs about as much as creating a thread. */
static void *pool[POOL_SIZE];
static _Thread_local void *own_spare;

void *lp_take_spare_stack(void) {
  for (void **place = pool; place < pool + POOL_SIZE; place++) {
    void *spare = __atomic_exchange_n(place, NULL, __ATOMIC_ACQUIRE);
    if (spare) return spare;
  }
  char *guard = mmap(NULL, GUARD_SIZE + SPARE_SIZE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_STACK, -1, 0);
  if (guard == MAP_FAILED) return NULL;
  if (mprotect(guard + GUARD_SIZE, SPARE_SIZE, PROT_READ | PROT_WRITE) == 0) return guard + GUARD_SIZE;
  munmap(guard, GUARD_SIZE + SPARE_SIZE);
  return NULL;
}

void lp_return_spare_stack(void *spare) {
  for (void **place = pool; place < pool + POOL_SIZE; place++) {
    void *none = NULL;
    if (__atomic_compare_exchange_n(place, &none, spare, 0, __ATOMIC_RELEASE, __ATOMIC_RELAXED)) return;
  }
  munmap((char *)spare - GUARD_SIZE, GUARD_SIZE + SPARE_SIZE);
}

static stack_t present_stack(void) {
  stack_t present = {.ss_flags = SS_DISABLE};
  syscall(SYS_sigaltstack, NULL, &present);
  return present;
}

static void fill_vacancy(void) {
  if (own_spare && present_stack().ss_flags & SS_DISABLE)
    syscall(SYS_sigaltstack, &(stack_t){.ss_sp = own_spare, .ss_size = SPARE_SIZE}, NULL);
}

void lp_use_spare_stack(void *spare) {
  own_spare = spare;
  fill_vacancy();
}

void lp_stop_using_spare_stack(void) {
  if (!own_spare) return;
  bool in_use =
      present_stack().ss_sp == own_spare && syscall(SYS_sigaltstack, &(stack_t){.ss_flags = SS_DISABLE}, NULL);
  if (!in_use) lp_return_spare_stack(own_spare);
  own_spare = NULL;
}

bool lp_is_spare_stack(const void *start) { return start == own_spare; }

bool lp_is_on_signal_stack(void) { return present_stack().ss_flags & SS_ONSTACK; }

void lp_call_on_spare_stack(void (*function)(void *), void *argument) {
  if (!own_spare || (uintptr_t)__builtin_frame_address(0) - (uintptr_t)own_spare < SPARE_SIZE) {
    function(argument);
    return;
  }
  /* Signals are blocked, or the kernel would think the program's signal stack unused and overwrite this frame. */
  uint64_t all = UINT64_MAX, before;
  syscall(SYS_rt_sigprocmask, SIG_BLOCK, &all, &before, sizeof all);
  lp_call_on_stack(function, argument, (char *)own_spare + SPARE_SIZE);
  syscall(SYS_rt_sigprocmask, SIG_SETMASK, &before, NULL, sizeof before);
}

/* Runtimes install a stack only where they find none, and unmap the one that they find. */
SIGNAL_SAFE_HOOK(int, sigaltstack, (const stack_t *wanted, stack_t *old)) {
  int result = real_sigaltstack()(wanted, old);
  if (result != 0) return result;
  if (old && own_spare && old->ss_sp == own_spare) *old = (stack_t){.ss_flags = SS_DISABLE};
  if (wanted) fill_vacancy();
  return result;
}
