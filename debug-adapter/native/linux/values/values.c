#include "values.h"

#include "../../abi/lifetimes.h"
#include "../../log/log.h"
#include "../../log/storage.h"
#include "../stacks/stack.h"
#include "../threads.h"
#include "conditions.h"
#include "gathering.h"
#include "layout.h"
#include "retention.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

/* After this many on one route, a throw is routine. */
enum { THROWS_IN_FULL = 100 };

static bool is_on;

struct occasion {
  uint64_t time;
  uint64_t identity; /* With the stack, it tells one route from another. */
  const void *object;
  bool is_fatal, is_wanted, is_interrupted;
};

struct walk {
  struct lp_gathering *gathering;
  uint64_t route;
};

void lp_watch_values(void) {
#ifdef __x86_64__
  const char *setting = secure_getenv("LANDINGPAD_VALUES");
  is_on = setting && *setting && strcmp(setting, "0") != 0;
  if (!is_on) return;
  lp_read_conditions(setting);
  lp_note_environment();
#endif
}

static void note_frame(uint64_t address, uint64_t stack_pointer, void *context) {
  struct walk *walk = context;
  walk->route = (walk->route ^ walk->route >> 29 ^ address) * 0x9e3779b97f4a7c15u;
  lp_note_frame(walk->gathering, stack_pointer);
}

static void gather_and_retain(struct lp_gathering *gathering, const struct occasion *occasion) {
  struct lp_snapshot *snapshot = lp_snapshot_of(gathering);
  const uint64_t *saved = snapshot->registers;
  snapshot->time = occasion->time;
  snapshot->thread = lp_this_thread.number;
  snapshot->object = (uintptr_t)occasion->object;

  struct walk walk = {gathering, occasion->identity};
  struct lp_registers start = {saved[LP_RIP], saved[LP_RSP], saved[LP_RBP]};
  lp_visit_stack(start, occasion->is_interrupted, note_frame, &walk);
  bool is_routine = !occasion->is_fatal && !occasion->is_wanted && lp_times_seen(walk.route) >= THROWS_IN_FULL;
  lp_gather(gathering, is_routine, occasion->is_interrupted);

  uint64_t hold = lp_retain(snapshot, walk.route, occasion->is_fatal, occasion->is_wanted);
  /* An exception that is stored may be rethrown long after others have taken the same route. */
  if (!occasion->object || !lp_hold_while_alive(occasion->object, lp_release_snapshot, hold)) lp_release_snapshot(hold);
}

#ifdef __x86_64__

static void copy_registers(struct lp_snapshot *snapshot, const ucontext_t *context) {
  static const int order[] = {REG_RIP, REG_RSP, REG_RBP, REG_RBX, REG_R12, REG_R13, REG_R14, REG_R15, REG_RAX,
                              REG_RCX, REG_RDX, REG_RSI, REG_RDI, REG_R8,  REG_R9,  REG_R10, REG_R11};
  for (int i = 0; i < LP_XMM0; i++) snapshot->registers[i] = (uint64_t)context->uc_mcontext.gregs[order[i]];
  const struct _libc_fpstate *vectors = context->uc_mcontext.fpregs;
  if (vectors) lp_copy(snapshot->registers + LP_XMM0, vectors->_xmm, sizeof vectors->_xmm);
  snapshot->register_words = vectors ? LP_REGISTER_WORDS : LP_XMM0;
}

/* gdb unwinds from here to the program's frames, so this frame must stay on the stack while the stack is copied. */
__attribute__((noinline)) static void take(const struct occasion *occasion, const ucontext_t *context) {
  int saved_errno = errno;
  struct lp_gathering *gathering = lp_storage_is_own() ? lp_begin_gathering() : NULL;
  if (gathering) {
    struct lp_snapshot *snapshot = lp_snapshot_of(gathering);
    snapshot->register_words = LP_RAX;
    if (context) copy_registers(snapshot, context);
    else
      __asm__ volatile("lea 0(%%rip), %%rax; mov %%rax, 0(%0); mov %%rsp, 8(%0); mov %%rbp, 16(%0); mov %%rbx, 24(%0);"
                       "mov %%r12, 32(%0); mov %%r13, 40(%0); mov %%r14, 48(%0); mov %%r15, 56(%0)"
                       :
                       : "D"(snapshot->registers)
                       : "rax", "memory");
    gather_and_retain(gathering, occasion);
    lp_end_gathering(gathering);
  }
  errno = saved_errno;
}

#else

static void take(const struct occasion *occasion, const ucontext_t *context) {
  (void)occasion, (void)context, (void)gather_and_retain;
}

#endif

void lp_snapshot_throw(const struct type_info *type, const void *object) {
  if (!is_on || !lp_is_listening()) return;
  bool is_wanted = object && lp_wants_throw(type, object);
  take(&(struct occasion){lp_log_latest_time(), (uintptr_t)type, object, .is_wanted = is_wanted}, NULL);
}

void lp_snapshot_leave(int code) {
  if (is_on) take(&(struct occasion){lp_log_latest_time(), (uint32_t)code, .is_wanted = lp_wants_leave(code)}, NULL);
}

void lp_snapshot_failure(void) {
  if (is_on) take(&(struct occasion){lp_log_latest_time(), .is_fatal = true}, NULL);
}

void lp_snapshot_fault(const ucontext_t *context, uint64_t time, bool is_fatal) {
  if (is_on) take(&(struct occasion){time, .is_fatal = is_fatal, .is_interrupted = true}, context);
}
