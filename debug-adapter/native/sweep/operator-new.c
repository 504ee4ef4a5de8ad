/* Lets a sweep count, follow and fail the allocations of an ordinary C++ program. */
#include "../linux/heap/leaks.h"
#include "../linux/runtime.h"

#define NEW "_Znwm"
#define ALIGNED_NEW "_ZnwmSt11align_val_t"

typedef void (*new_handler)(void);
new_handler get_new_handler(void);
void throw_bad_alloc(void);

/* As the real operator would: a handler gets its chance to find memory, and the second attempt succeeds. */
OWN_FRAME static uint64_t begin_allocation(const void *caller) {
  uint64_t number = lp_begin_allocation(caller);
  if (number != LP_MUST_FAIL) return number;
  new_handler handler = UNHOOKED(get_new_handler, "_ZSt15get_new_handlerv")();
  if (handler) handler();
  else UNHOOKED(throw_bad_alloc, "_ZSt17__throw_bad_allocv")();
  return lp_begin_allocation(caller);
}

/* The standard has the array and nothrow forms call these two. */
HOOK_SYMBOL(void *, operator_new, NEW, (size_t size)) {
  uint64_t number = begin_allocation(CALLER);
  void *cell = REAL_SYMBOL(operator_new, NEW)(size);
  lp_allocated(number, cell, size);
  return cell;
}

HOOK_SYMBOL(void *, aligned_new, ALIGNED_NEW, (size_t size, size_t alignment)) {
  uint64_t number = begin_allocation(CALLER);
  void *cell = REAL_SYMBOL(aligned_new, ALIGNED_NEW)(size, alignment);
  lp_allocated(number, cell, size);
  return cell;
}

/* Another allocator's sized forms need not call the plain one, so each is hooked. A second lp_freed is harmless. */
#define HOOK_DELETE(name, symbol, parameters, arguments)                                                               \
  HOOK_SYMBOL(void, name, symbol, parameters) {                                                                        \
    lp_freed(cell);                                                                                                    \
    REAL_SYMBOL(name, symbol) arguments;                                                                               \
  }

HOOK_DELETE(plain_delete, "_ZdlPv", (void *cell), (cell))
HOOK_DELETE(sized_delete, "_ZdlPvm", (void *cell, size_t size), (cell, size))
HOOK_DELETE(aligned_delete, "_ZdlPvSt11align_val_t", (void *cell, size_t alignment), (cell, alignment))
HOOK_DELETE(sized_aligned_delete, "_ZdlPvmSt11align_val_t", (void *cell, size_t size, size_t alignment),
            (cell, size, alignment))
