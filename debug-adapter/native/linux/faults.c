/* The kernel's handler for a fault is always the recorder's. It logs, and then does what the program asked for. */
#include "faults.h"

#include "../log/log.h"
#include "../log/storage.h"
#include "memory.h"
#include "process.h"
#include "recorder.h"
#include "runtime.h"
#include "stacks/spare-stack.h"
#include "stacks/stack-switch.h"
#include "stacks/stack.h"
#include "values/values.h"

enum { LONGEST_GUARD = 1 << 20 };

static const int watched[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGTRAP};
static struct sigaction programs_actions[NSIG];
static _Thread_local bool handler_was_entered;

static void on_fault(int number, siginfo_t *signal, void *context);

static bool is_ours(int number) {
  for (size_t i = 0; i < sizeof watched / sizeof *watched; i++)
    if (watched[i] == number) return lp_is_recording() && lp_storage_is_own();
  return false;
}

static struct sigaction standing_in_for(struct sigaction action) {
  /* An ignored signal must stay so across exec. */
  if (action.sa_handler == SIG_IGN) return action;
  if (action.sa_handler == SIG_DFL) action.sa_flags = SA_RESTART;
  action.sa_sigaction = on_fault;
  action.sa_flags = (action.sa_flags | SA_SIGINFO | SA_ONSTACK) & ~SA_RESETHAND;
  return action;
}

/* The C library and the kernel both alter an action as it is set, and the program must read back the altered one. */
static struct sigaction as_asked(struct sigaction action, const struct sigaction *asked) {
  const int changed = (int)(SA_SIGINFO | SA_ONSTACK | SA_RESTART | SA_RESETHAND | SA_NODEFER);
  action.sa_handler = asked->sa_handler;
  action.sa_flags = (action.sa_flags & ~changed) | (asked->sa_flags & changed);
  return action;
}

SIGNAL_SAFE_HOOK(int, sigaction, (int number, const struct sigaction *wanted, struct sigaction *old)) {
  bool replaces = wanted && is_ours(number);
  struct sigaction asked = replaces ? *wanted : (struct sigaction){0}, given = standing_in_for(asked);
  int result = real_sigaction()(number, replaces ? &given : wanted, old);
  if (result != 0) return result;
  if (old && old->sa_sigaction == on_fault) *old = programs_actions[number];
  if (replaces && real_sigaction()(number, NULL, &given) == 0) programs_actions[number] = as_asked(given, &asked);
  return result;
}

/* The `signal` functions reach the C library's sigaction past the hook, so the recorder steps in again after them. */
static sighandler_t set_handler(sighandler_t (*set)(int, sighandler_t), int number, sighandler_t handler) {
  sighandler_t old = set(number, handler);
  if (old == SIG_ERR) return old;
  if (old == (sighandler_t)(void (*)(void))on_fault) old = programs_actions[number].sa_handler;
  struct sigaction present;
  if (is_ours(number) && real_sigaction()(number, NULL, &present) == 0 && present.sa_sigaction != on_fault)
    hook_sigaction(number, &present, NULL);
  return old;
}

#define HOOK_SIGNAL(name)                                                                                              \
  SIGNAL_SAFE_HOOK(sighandler_t, name, (int number, sighandler_t handler)) {                                           \
    return set_handler(real_##name(), number, handler);                                                                \
  }

HOOK_SIGNAL(signal)
HOOK_SIGNAL(__sysv_signal)
HOOK_SIGNAL(sysv_signal)
HOOK_SIGNAL(bsd_signal)
HOOK_SIGNAL(sigset)

struct fault {
  const siginfo_t *signal;
  const ucontext_t *context;
  sighandler_t handler;
};

static uint64_t end_of_guard(uint64_t address, uint64_t stack_pointer) {
  if (address + LONGEST_GUARD < stack_pointer || address > stack_pointer + LONGEST_GUARD) return 0;
  for (uint64_t page = address - address % LP_PAGE; page < address + LONGEST_GUARD; page += LP_PAGE)
    if (lp_is_readable(page)) return page > address ? page : 0;
  return 0;
}

static void log_fault(void *data) {
  const struct fault *fault = data;
  const siginfo_t *signal = fault->signal;
  struct lp_registers registers = lp_registers_of(fault->context);
  /* Only a signal from the kernel has an address. */
  uint64_t address = signal->si_code > 0 ? (uintptr_t)signal->si_addr : 0;
  struct lp_fault details = {registers.pc, address, end_of_guard(address, registers.sp), signal->si_code};
  lp_log_detailed_event(LP_FAULT, (uint64_t)signal->si_signo, &details, sizeof details);
  uint64_t time = lp_log_latest_time();
  lp_log_interrupted_stack(registers);
  lp_log_event(LP_FAULT_STACK, (uintptr_t)fault->handler);
  lp_snapshot_fault(fault->context, time, !fault->handler);
}

void lp_log_fatal_signal(const siginfo_t *signal, const void *context) {
  if (!lp_is_recording() || !lp_storage_is_own()) return;
  lp_log_from_handler(log_fault, &(struct fault){signal, context, NULL});
  lp_note_process_end(LP_SIGNALLED, signal->si_signo);
}

/* The signal stays blocked until the handler returns, so a core dump shows the fault and not the recorder. */
static void die(int number, siginfo_t *signal) {
  real_sigaction()(number, &(struct sigaction){.sa_handler = SIG_DFL}, NULL);
  if (syscall(SYS_rt_tgsigqueueinfo, getpid(), syscall(SYS_gettid), number, signal) != 0) raise(number);
}

struct delivery {
  siginfo_t *signal;
  ucontext_t *context;
  enum { NOT_DELIVERED, HERE, ON_INTERRUPTED_STACK } where;
};

static bool is_within(const stack_t *stack, uint64_t address) {
  return !(stack->ss_flags & SS_DISABLE) && address - (uintptr_t)stack->ss_sp < stack->ss_size;
}

/* Whether the kernel changed stacks for the recorder, as it would not have for the program's own handler. */
static bool is_on_wrong_stack(const struct sigaction *action, const ucontext_t *context) {
  const stack_t *alternate = &context->uc_stack;
  if (!is_within(alternate, (uintptr_t)context) || is_within(alternate, lp_registers_of(context).sp)) return false;
  return !(action->sa_flags & SA_ONSTACK) || lp_is_spare_stack(alternate->ss_sp);
}

/* Without the spare stack, the kernel ends a program whose handler has no room to run. */
static bool has_room_for_frame(const ucontext_t *context) {
  uint64_t size = (uintptr_t)context->uc_stack.ss_sp + context->uc_stack.ss_size - (uintptr_t)context;
  uint64_t top = lp_registers_of(context).sp - LP_RED_ZONE;
  for (uint64_t depth = 0; depth < size; depth += LP_PAGE)
    if (!lp_is_writable(top - depth)) return false;
  return lp_is_writable(top - size - LP_RED_ZONE);
}

/* Set for the moment between the logging of a fault and the call of its handler. */
static _Thread_local lp_signal_handler due_handler;

static void log_and_decide(void *data) {
  struct delivery *delivery = data;
  int number = delivery->signal->si_signo;
  struct sigaction action = programs_actions[number];
  if (action.sa_handler == SIG_IGN) return;
  bool must_move = is_on_wrong_stack(&action, delivery->context);
  if (action.sa_handler == SIG_DFL || (must_move && !has_room_for_frame(delivery->context))) {
    lp_log_fatal_signal(delivery->signal, delivery->context);
    die(number, delivery->signal);
    return;
  }
  struct fault fault = {delivery->signal, delivery->context, action.sa_handler};
  if (lp_storage_is_own()) lp_log_from_handler(log_fault, &fault);
  due_handler = action.sa_sigaction;
  delivery->where = must_move ? ON_INTERRUPTED_STACK : HERE;
  if (!(action.sa_flags & SA_RESETHAND)) return;
  action.sa_handler = SIG_DFL;
  hook_sigaction(number, &action, NULL);
}

static void log_resumption(void *unused) {
  (void)unused;
  if (lp_storage_is_own()) lp_log_event(LP_FAULT_RESUMED, 0);
}

/* The kernel too passes all three arguments, with or without SA_SIGINFO. */
OWN_FRAME static void call_handler(int number, siginfo_t *signal, void *context) {
  handler_was_entered = true;
  due_handler(number, signal, context);
  handler_was_entered = false;
  lp_call_on_spare_stack(log_resumption, NULL);
}

/* It keeps its frame small, since the stack may be one that the program sized for its own handler. */
OWN_FRAME static void on_fault(int number, siginfo_t *signal, void *context) {
  int saved_errno = errno;
  struct delivery delivery = {signal, context, NOT_DELIVERED};
  lp_call_on_spare_stack(log_and_decide, &delivery);
  errno = saved_errno;
  /* A sanitizer's handler may stand between the kernel and this one, and must be returned to. */
  if (delivery.where == ON_INTERRUPTED_STACK && __builtin_dwarf_cfa() == context)
    lp_deliver_on_interrupted_stack(call_handler, number, signal, context);
  if (delivery.where != NOT_DELIVERED) call_handler(number, signal, context);
}

/* A handler may have been left by a jump or a throw. */
bool lp_is_handling_fault(void) { return handler_was_entered && lp_is_in_signal_handler(); }

void lp_watch_faults(void) {
  for (size_t i = 0; i < sizeof watched / sizeof *watched; i++) {
    struct sigaction *present = &programs_actions[watched[i]];
    real_sigaction()(watched[i], NULL, present);
    struct sigaction action = standing_in_for(*present);
    real_sigaction()(watched[i], &action, NULL);
  }
}
