#include "stack.h"

#include "../../log/log.h"
#include "coroutines.h"
#include "frame-rules.h"
#include "../memory.h"
#include "../modules.h"
#include "../recorder.h"
#include "../runtime.h"
#include "spare-stack.h"
#include "../threads.h"

/* A C program has no unwinder. */
#pragma weak _Unwind_Backtrace
#pragma weak _Unwind_GetCFA

/* Corrupt signal frames could lead round in a circle. */
enum { MOST_SIGNAL_FRAMES = 64 };

extern const char __start_landingpad_hooks[] __attribute__((visibility("hidden")));
extern const char __stop_landingpad_hooks[] __attribute__((visibility("hidden")));

struct walk {
  uint64_t first_address; /* The frames before this address are the recorder's, and are not logged. */
  uint64_t listing;
  bool started, in_signal_handler, met_signal_frame;
  struct lp_bounds readable;
  struct lp_stack_extent extent;
  lp_frame_visitor *visit;
  void *context;
};

uint64_t lp_frame_address(struct _Unwind_Context *frame) {
  int interrupted_by_signal = 0;
  uint64_t address = UNWINDER(_Unwind_GetIPInfo)(frame, &interrupted_by_signal);
  return interrupted_by_signal || !address ? address : address - 1;
}

static void log_frame(struct walk *walk, uint64_t address, uint64_t stack_pointer) {
  if (walk->visit) walk->visit(address, stack_pointer, walk->context);
  if (!walk->started && address != walk->first_address) return;
  if (!walk->started) walk->extent.innermost = stack_pointer;
  walk->started = true;
  walk->extent.outermost = stack_pointer;
  bool is_hook = address >= (uintptr_t)__start_landingpad_hooks && address < (uintptr_t)__stop_landingpad_hooks;
  if (!is_hook) lp_log_entry(LP_STACK, &address, sizeof address);
}

static bool read_word(struct walk *walk, uint64_t address, uint64_t *word) {
  if (address % sizeof *word) return false;
  if (address < walk->readable.low || address >= walk->readable.high) {
    if (!lp_is_readable(address)) return false;
    uint64_t page = address - address % LP_PAGE;
    walk->readable = (struct lp_bounds){page, page + LP_PAGE};
  }
  *word = *(const uint64_t *)address;
  return true;
}

static bool step_out(struct walk *walk, struct lp_frame_rule rule, struct lp_registers *registers) {
  if (rule.kind == LP_RULE_SIGNAL) {
    if (!lp_is_readable(registers->sp) || !lp_is_readable(registers->sp + sizeof(mcontext_t))) return false;
    *registers = lp_registers_of((const ucontext_t *)registers->sp);
    return true;
  }
  uint64_t cfa = (rule.kind == LP_CFA_FROM_SP ? registers->sp : registers->fp) + (uint64_t)rule.cfa_offset;
  if (rule.kind == LP_CFA_IN_MEMORY && !read_word(walk, cfa, &cfa)) return false;
  uint64_t saved_fp = rule.kind == LP_CFA_IN_MEMORY ? registers->fp : cfa + (uint64_t)rule.fp_offset;
  if (cfa <= registers->sp || (rule.fp_offset && !read_word(walk, saved_fp, &registers->fp))) return false;
  registers->sp = cfa;
  return read_word(walk, cfa - sizeof cfa, &registers->pc) && registers->pc;
}

/* False if it stopped at a frame that the system's unwinder might get past. */
static bool walk_by_rules(struct walk *walk, struct lp_registers registers, bool interrupted) {
  struct lp_bounds own = lp_this_thread.stack;
  if (!interrupted && registers.sp >= own.low && registers.sp < own.high)
    walk->readable = (struct lp_bounds){registers.sp, own.high};
  for (unsigned signal_frames = 0; signal_frames < MOST_SIGNAL_FRAMES; signal_frames += interrupted) {
    uint64_t address = registers.pc - !interrupted;
    log_frame(walk, address, registers.sp);
    struct lp_frame_rule rule = lp_frame_rule_at(address, walk->listing, walk->in_signal_handler);
    /* A call through a bad pointer has left its return address on top of the stack. */
    if (interrupted && rule.kind == LP_RULE_UNKNOWN && !lp_is_readable(address))
      rule = (struct lp_frame_rule){.cfa_offset = sizeof address, .kind = LP_CFA_FROM_SP};
    if (rule.kind == LP_RULE_UNKNOWN) return false;
    if (rule.kind == LP_RULE_OUTERMOST || !step_out(walk, rule, &registers)) break;
    interrupted = rule.kind == LP_RULE_SIGNAL;
    walk->met_signal_frame |= interrupted;
  }
  return true;
}

static _Unwind_Reason_Code log_unwinders_frame(struct _Unwind_Context *frame, void *walk) {
  uint64_t address = lp_frame_address(frame);
  if (address) log_frame(walk, address, _Unwind_GetCFA(frame));
  return _URC_NO_REASON;
}

static void walk_with_unwinder(struct walk *walk) {
  if (!_Unwind_Backtrace || !_Unwind_GetCFA) return;
  /* The thread's record begins the stack anew. */
  lp_log_thread(walk->listing);
  walk->started = false;
  _Unwind_Backtrace(log_unwinders_frame, walk);
}

static struct walk begin_walk(uint64_t first_address, bool in_signal_handler) {
  uint64_t listing = lp_log_modules(in_signal_handler);
  lp_log_thread(listing);
  struct lp_stack_extent extent = {.thread = lp_this_thread.stack, .switched_to = lp_switched_to()};
  return (struct walk){first_address, listing, .in_signal_handler = in_signal_handler, .extent = extent};
}

static struct lp_registers caller_of(const uint64_t *frame) {
  return (struct lp_registers){.pc = frame[1], .sp = (uintptr_t)(frame + 2), .fp = frame[0]};
}

__attribute__((noinline)) bool lp_is_in_signal_handler(void) {
  int saved_errno = errno;
  /* With no first address, the walk logs nothing. */
  struct walk walk = {.listing = lp_listing_number(true), .in_signal_handler = true};
  walk_by_rules(&walk, caller_of(__builtin_frame_address(0)), false);
  errno = saved_errno;
  return walk.met_signal_frame || lp_is_on_signal_stack();
}

__attribute__((noinline)) void lp_log_stack(const void *return_address) {
  if (!lp_start_recording()) return;
  int saved_errno = errno;
  struct walk walk = begin_walk((uintptr_t)return_address - 1, false);
  if (!walk_by_rules(&walk, caller_of(__builtin_frame_address(0)), false)) walk_with_unwinder(&walk);
  if (lp_has_coroutines()) lp_log_fact(LP_STACK_EXTENT, &walk.extent, sizeof walk.extent);
  errno = saved_errno;
}

void lp_visit_stack(struct lp_registers registers, bool interrupted, lp_frame_visitor *visit, void *context) {
  /* No frame has this first address, so the walk logs nothing. */
  struct walk walk = {UINT64_MAX, lp_listing_number(interrupted), .in_signal_handler = interrupted, .visit = visit,
                      .context = context};
  walk_by_rules(&walk, registers, interrupted);
}

void lp_log_interrupted_stack(struct lp_registers registers) {
  struct walk walk = begin_walk(registers.pc, true);
  walk_by_rules(&walk, registers, true);
#ifndef __x86_64__
  walk_with_unwinder(&walk);
#endif
  lp_log_fact(LP_STACK_EXTENT, &walk.extent, sizeof walk.extent);
}
