/* Walks by the system's unwind tables. DbgHelp's StackWalk64 reads the same, but allocates and is not thread-safe. */
#include "stack.h"

#include "../abi/unwinds.h"
#include "../log/log.h"
#include "../log/thread-local.h"
#include "threads.h"

/* While a walk reads the stack: its buffer for __builtin_longjmp, which unlike longjmp unwinds nothing. */
static LP_THREAD_LOCAL void **way_out;

struct lp_bounds lp_stack_bounds(void) {
  ULONG_PTR low, high;
  GetCurrentThreadStackLimits(&low, &high);
  return (struct lp_bounds){low, high};
}

static __attribute__((noinline)) void leave_walk(void) { __builtin_longjmp(LP_OWN(way_out), 1); }

bool lp_rescue_walk(const EXCEPTION_POINTERS *exception) {
  /* Any other exception, such as an overflow, is the program's, which may never come back to the walk. */
  if (exception->ExceptionRecord->ExceptionCode != EXCEPTION_ACCESS_VIOLATION) LP_OWN(way_out) = NULL;
  if (LP_OWN(way_out)) exception->ContextRecord->Rip = (uintptr_t)leave_walk;
  return LP_OWN(way_out);
}

/* Describes the frame that the registers are in, and changes them to those of its caller. */
static struct lp_frame step_out(CONTEXT *registers, bool interrupted) {
  struct lp_frame frame = {.address = registers->Rip - !interrupted, .stack_pointer = registers->Rsp};
  PRUNTIME_FUNCTION function = RtlLookupFunctionEntry(frame.address, &frame.module, NULL);
  if (function) {
    void *handler_data;
    DWORD64 establisher;
    frame.function = frame.module + function->BeginAddress;
    frame.has_cleanups = RtlVirtualUnwind(UNW_FLAG_UHANDLER, frame.module, registers->Rip, function, registers,
                                          &handler_data, &establisher, NULL);
  } else {
    /* A leaf function, or a call through a bad pointer, has its return address on top. Nothing else can be trusted. */
    registers->Rip = interrupted ? *(const uint64_t *)registers->Rsp : 0;
    registers->Rsp += sizeof registers->Rip;
  }
  return frame;
}

static __attribute__((noinline)) void visit_frames(CONTEXT *registers, const void *first, lp_frame_visitor visit,
                                                   void *context) {
  uint64_t high = lp_stack_bounds().high;
  for (bool interrupted = !first, started = !first;; interrupted = false) {
    started |= registers->Rip == (uintptr_t)first;
    struct lp_frame frame = step_out(registers, interrupted);
    if (started) visit(&frame, context);
    if (!registers->Rip || registers->Rsp <= frame.stack_pointer || registers->Rsp >= high) return;
  }
}

static void walk(CONTEXT *registers, const void *first, lp_frame_visitor visit, void *context) {
  void *buffer[5], **interrupted_walk = LP_OWN(way_out);
  LP_OWN(way_out) = buffer;
  if (!__builtin_setjmp(buffer)) visit_frames(registers, first, visit, context);
  LP_OWN(way_out) = interrupted_walk;
}

void lp_walk_from_caller(const void *return_address, lp_frame_visitor visit, void *context) {
  CONTEXT registers;
  RtlCaptureContext(&registers);
  walk(&registers, return_address, visit, context);
}

void lp_walk_from_exception(const CONTEXT *registers, lp_frame_visitor visit, void *context) {
  CONTEXT copy = *registers;
  walk(&copy, NULL, visit, context);
}

static void log_frame(const struct lp_frame *frame, void *data) {
  struct lp_stack_extent *extent = data;
  if (!extent->innermost) extent->innermost = frame->stack_pointer;
  extent->outermost = frame->stack_pointer;
  lp_log_entry(LP_STACK, &frame->address, sizeof frame->address);
}

void lp_log_stack(const void *return_address) {
  lp_log_thread();
  lp_walk_from_caller(return_address, log_frame, &(struct lp_stack_extent){0});
}

void lp_log_fault_stack(const CONTEXT *registers, const void *return_address) {
  struct lp_stack_extent extent = {.thread = lp_stack_bounds()};
  lp_log_thread();
  if (registers) lp_walk_from_exception(registers, log_frame, &extent);
  else lp_walk_from_caller(return_address, log_frame, &extent);
  /* The stack is so corrupt that the walk could not leave the first frame. */
  if (registers && !extent.innermost)
    log_frame(&(struct lp_frame){.address = registers->Rip, .stack_pointer = registers->Rsp}, &extent);
  lp_log_fact(LP_STACK_EXTENT, &extent, sizeof extent);
}
