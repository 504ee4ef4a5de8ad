#include "scratch-copy.h"

#include "../../log/storage.h"
#include "../machine.h"

#include <errno.h>
#include <linux/filter.h>
#include <linux/futex.h>
#include <linux/seccomp.h>
#include <pthread.h>
#include <sched.h>
#include <setjmp.h>
#include <signal.h>
#include <stddef.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

enum { STACK_SIZE = 1 << 20, MOST_MICROSECONDS = 200000, UNCONFINED = 111 };

struct job {
  void (*work)(void *context);
  void *context;
};

/* Set only in the copy, which has one thread. */
static _Thread_local sigjmp_buf *recovery;

static void on_fault(int number) {
  (void)number;
  if (recovery) siglongjmp(*recovery, 1);
  syscall(SYS_exit_group, 0);
}

bool lp_survives(void (*attempt)(void *context), void *context) {
  sigjmp_buf here;
  if (sigsetjmp(here, false)) return false;
  recovery = &here;
  attempt(context);
  return true;
}

/* No other thread is here to release a lock. One that is shared with other processes is left alone. */
static void on_futex(int number, siginfo_t *signal, void *context) {
  (void)number, (void)signal;
  enum { CONTENDED = 2 };
  pthread_mutex_t *mutex = (pthread_mutex_t *)lp_system_call_argument(context, 0);
  if ((int)lp_system_call_argument(context, 1) == FUTEX_WAIT_PRIVATE && mutex->__data.__lock == CONTENDED)
    mutex->__data.__lock = mutex->__data.__owner = 0;
  lp_set_system_call_result(context, 0);
}

static void take_over_signals(void) {
  static const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP};
  sigset_t wanted;
  sigemptyset(&wanted);
  for (size_t i = 0; i < sizeof faults / sizeof *faults; i++) {
    sigaction(faults[i], &(struct sigaction){.sa_handler = on_fault, .sa_flags = SA_NODEFER}, NULL);
    sigaddset(&wanted, faults[i]);
  }
  sigaction(SIGSYS, &(struct sigaction){.sa_sigaction = on_futex, .sa_flags = SA_SIGINFO}, NULL);
  sigaction(SIGPROF, &(struct sigaction){.sa_handler = SIG_DFL}, NULL);
  sigaddset(&wanted, SIGSYS);
  sigaddset(&wanted, SIGPROF);
  sigprocmask(SIG_UNBLOCK, &wanted, NULL);
}

#define ALLOW(value) BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, value, 0, 1), BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)

/* None of the calls that remain can block, so a limit on processor time is a limit on the wait. */
static bool confine(void) {
  static struct sock_filter rules[] = {
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
      ALLOW(SYS_brk),
      ALLOW(SYS_mmap),
      ALLOW(SYS_mremap),
      ALLOW(SYS_mprotect),
      ALLOW(SYS_munmap),
      ALLOW(SYS_rt_sigprocmask),
      ALLOW(SYS_rt_sigreturn),
      ALLOW(SYS_sigaltstack),
      ALLOW(SYS_getpid),
      ALLOW(SYS_gettid),
      ALLOW(SYS_clock_gettime),
      ALLOW(SYS_exit),
      ALLOW(SYS_exit_group),
      BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_futex, 1, 0),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EPERM),
      /* lp_is_writable needs this futex operation, so it is allowed. */
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, args[1])),
      ALLOW(FUTEX_WAKE_OP_PRIVATE),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_TRAP),
  };
  return prctl(PR_SET_DUMPABLE, 0, 0, 0, 0) == 0 && prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
         setitimer(ITIMER_PROF, &(struct itimerval){.it_value.tv_usec = MOST_MICROSECONDS}, NULL) == 0 &&
         prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &(struct sock_fprog){sizeof rules / sizeof *rules, rules}) == 0;
}

static int run_copy(void *data) {
  const struct job *job = data;
  take_over_signals();
  /* The log's chunks are shared memory. The copy can open no file for a log of its own. */
  lp_storage_forked();
  if (!confine()) return UNCONFINED;
  job->work(job->context);
  return 0;
}

static uint64_t microseconds_of(const struct rusage *usage) {
  struct timeval total;
  timeradd(&usage->ru_utime, &usage->ru_stime, &total);
  return (uint64_t)total.tv_sec * 1000000 + (uint64_t)total.tv_usec;
}

/* Unlike a fork's, this child runs no at-fork handlers, raises no SIGCHLD, and is not seen by the program's `wait`. */
bool lp_in_scratch_copy(void (*work)(void *context), void *context, uint64_t *cost) {
  char *stack = mmap(NULL, STACK_SIZE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_STACK, -1, 0);
  if (stack == MAP_FAILED) return false;
  sigset_t all, before;
  sigfillset(&all);
  pthread_sigmask(SIG_BLOCK, &all, &before);
  pid_t copy = clone(run_copy, stack + STACK_SIZE, CLONE_FILES | CLONE_UNTRACED, &(struct job){work, context});
  int status = 0;
  struct rusage usage = {0};
  while (copy > 0 && syscall(SYS_wait4, copy, &status, __WCLONE, &usage) < 0 && errno == EINTR) continue;
  pthread_sigmask(SIG_SETMASK, &before, NULL);
  munmap(stack, STACK_SIZE);
  /* Copying the address space costs the parent about what tearing it down costs the child. */
  __atomic_add_fetch(cost, 2 * microseconds_of(&usage), __ATOMIC_RELAXED);
  return copy > 0 && status != W_EXITCODE(UNCONFINED, 0);
}
