/* The kernel's handler for a fault is always the recorder's. It logs, and then does what the program asked for. */
#include "faults.h"

#include "../log/log.h"
#include "../log/storage.h"
#include "memory.h"
#include "process.h"
#include "recorder.h"
#include "runtime.h"
#include "spare-stack.h"
#include "stack.h"

enum { LONGEST_GUARD = 1 << 20, SIGNAL_FRAME_SIZE = 2048 };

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

SIGNAL_SAFE_HOOK(int, sigaction, (int number, const struct sigaction *wanted, struct sigaction *old)) {
  bool replaces = wanted && is_ours(number);
  struct sigaction asked = replaces ? *wanted : (struct sigaction){0}, given = standing_in_for(asked);
  int result = real_sigaction()(number, replaces ? &given : wanted, old);
  if (result != 0) return result;
  if (old && old->sa_sigaction == on_fault) *old = programs_actions[number];
  if (replaces) programs_actions[number] = asked;
  return result;
}

static sighandler_t set_handler(int number, sighandler_t handler, int flags) {
  struct sigaction wanted = {.sa_handler = handler, .sa_flags = flags}, old;
  return hook_sigaction(number, &wanted, &old) == 0 ? old.sa_handler : SIG_ERR;
}

/* These reach the C library's sigaction past the hook. The second is `signal` in a program that is strict ISO C. */
SIGNAL_SAFE_HOOK(sighandler_t, signal, (int number, sighandler_t handler)) {
  return is_ours(number) ? set_handler(number, handler, SA_RESTART) : real_signal()(number, handler);
}

SIGNAL_SAFE_HOOK(sighandler_t, __sysv_signal, (int number, sighandler_t handler)) {
  if (!is_ours(number)) return real___sysv_signal()(number, handler);
  return set_handler(number, handler, SA_RESETHAND | SA_NODEFER);
}

struct fault {
  const siginfo_t *signal;
  struct lp_registers registers;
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
  /* Only a signal from the kernel has an address. */
  uint64_t address = signal->si_code > 0 ? (uintptr_t)signal->si_addr : 0;
  struct lp_fault details = {fault->registers.pc, address, end_of_guard(address, fault->registers.sp), signal->si_code};
  lp_log_detailed_event(LP_FAULT, (uint64_t)signal->si_signo, &details, sizeof details);
  lp_log_interrupted_stack(fault->registers);
  lp_log_event(LP_FAULT_STACK, (uintptr_t)fault->handler);
}

void lp_log_fatal_signal(const siginfo_t *signal, const void *context) {
  if (!lp_is_recording() || !lp_storage_is_own()) return;
  lp_log_from_handler(log_fault, &(struct fault){signal, lp_registers_of(context), NULL});
  lp_note_process_end(LP_SIGNALLED, signal->si_signo);
}

/* The signal stays blocked until the handler returns, so a core dump shows the fault and not the recorder. */
static void die(int number, siginfo_t *signal) {
  real_sigaction()(number, &(struct sigaction){.sa_handler = SIG_DFL}, NULL);
  if (syscall(SYS_rt_tgsigqueueinfo, getpid(), syscall(SYS_gettid), number, signal) != 0) raise(number);
}

/* Without the spare stack, the kernel ends a program whose handler has no room to run. */
static bool would_have_room(const struct sigaction *action, uint64_t stack_pointer) {
  if (action->sa_flags & SA_ONSTACK && lp_has_programs_signal_stack()) return true;
  return lp_is_writable(stack_pointer - LP_RED_ZONE) && lp_is_writable(stack_pointer - LP_RED_ZONE - SIGNAL_FRAME_SIZE);
}

OWN_FRAME static void on_fault(int number, siginfo_t *signal, void *context) {
  int saved_errno = errno;
  struct sigaction action = programs_actions[number];
  struct fault fault = {signal, lp_registers_of(context), action.sa_handler};
  if (action.sa_handler == SIG_IGN) return;
  if (action.sa_handler == SIG_DFL || !would_have_room(&action, fault.registers.sp)) {
    lp_log_fatal_signal(signal, context);
    die(number, signal);
    return;
  }
  bool logs = lp_storage_is_own();
  if (logs) lp_log_from_handler(log_fault, &fault);
  if (action.sa_flags & SA_RESETHAND) set_handler(number, SIG_DFL, 0);
  errno = saved_errno;
  handler_was_entered = true;
  if (action.sa_flags & SA_SIGINFO) action.sa_sigaction(number, signal, context);
  else action.sa_handler(number);
  handler_was_entered = false;
  if (logs) lp_log_event(LP_FAULT_RESUMED, 0);
}

/* A handler may have been left by a jump or a throw. */
bool lp_is_handling_fault(void) { return handler_was_entered && lp_is_on_signal_stack(); }

void lp_watch_faults(void) {
  for (size_t i = 0; i < sizeof watched / sizeof *watched; i++) {
    struct sigaction *present = &programs_actions[watched[i]];
    real_sigaction()(watched[i], NULL, present);
    struct sigaction action = standing_in_for(*present);
    real_sigaction()(watched[i], &action, NULL);
  }
}
