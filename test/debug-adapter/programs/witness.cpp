// Prints all that it can observe of its surroundings, and of how its own crashes and forks behave.
// With the argument "signals", it counts the signals that come until SIGUSR2 does.
#include "scenario.h"

#include <cfenv>
#include <csetjmp>
#include <csignal>
#include <cstring>
#include <dlfcn.h>
#include <fcntl.h>
#include <pthread.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

void printBytes(const char *label, const char *text) {
  std::printf("%s ", label);
  for (; *text; text++) std::printf(*text > ' ' ? "%c" : "\\%02x", static_cast<unsigned char>(*text));
  std::puts("");
}

bool isRecorders(std::string_view variable) {
  for (std::string_view start : {"LD_PRELOAD=", "ASAN_OPTIONS=", "LANDINGPAD_"})
    if (variable.substr(0, start.size()) == start) return true;
  return false;
}

void printAction(int number) {
  struct sigaction action;
  if (sigaction(number, nullptr, &action) != 0) return;
  const char *handler = action.sa_handler == SIG_DFL ? "default" : action.sa_handler == SIG_IGN ? "ignored" : "own";
  unsigned long mask;
  std::memcpy(&mask, &action.sa_mask, sizeof mask);
  std::printf("signal %d %s, flags %x, mask %lx\n", number, handler, action.sa_flags, mask);
}

void printState(char **argv) {
  while (*++argv) printBytes("argument", *argv);
  for (char **variable = environ; *variable; variable++)
    if (!isRecorders(*variable)) printBytes("variable", *variable);
  for (int descriptor = 0; descriptor < 256; descriptor++) {
    struct stat file;
    if (fstat(descriptor, &file) != 0) continue;
    // Node reopens a terminal that it has used, which adds this flag. It means nothing on a 64-bit system.
    const int largeFile = 0100000;
    std::printf("descriptor %d, type %o, flags %o %o, terminal %d\n", descriptor, file.st_mode & S_IFMT,
                fcntl(descriptor, F_GETFL) & ~largeFile, fcntl(descriptor, F_GETFD), isatty(descriptor));
  }
  sigset_t blocked;
  sigprocmask(SIG_BLOCK, nullptr, &blocked);
  for (int number = 1; number < NSIG; number++) {
    printAction(number);
    if (sigismember(&blocked, number)) std::printf("signal %d is blocked\n", number);
  }
  for (int resource = 0; resource < RLIMIT_NLIMITS; resource++) {
    rlimit limit;
    getrlimit(resource, &limit);
    std::printf("limit %d: %lu %lu\n", resource, limit.rlim_cur, limit.rlim_max);
  }
  std::printf("umask %o, in the foreground %d\n", umask(0), tcgetpgrp(STDOUT_FILENO) == getpgrp());
}

struct Error : std::exception {
  const char *what() const noexcept override { return (text = "made on demand").c_str(); }
  mutable std::string text;
};

FRAME void *throwAndCatch(void * = nullptr) {
  errno = ERANGE;
  try {
    throw Error();
  } catch (const Error &error) {
    std::printf("caught, with errno %d and the text '%s'\n", errno, error.text.c_str());
  }
  return nullptr;
}

void throwOnSmallStack() {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, 24 << 10);
  pthread_t thread;
  pthread_create(&thread, &attributes, throwAndCatch, nullptr);
  pthread_join(thread, nullptr);
}

void handle(int number, void (*handler)(int, siginfo_t *, void *), int flags) {
  struct sigaction action = {};
  action.sa_sigaction = handler;
  action.sa_flags = SA_SIGINFO | flags;
  sigaddset(&action.sa_mask, SIGUSR1);
  sigaction(number, &action, nullptr);
}

void say(std::string_view text) {
  if (write(STDOUT_FILENO, text.data(), text.size()) < 0) _exit(1);
}

void useBigHandler() {
  auto handler = [](int, siginfo_t *, void *) {
    volatile char buffer[1 << 20];
    for (int at = sizeof buffer - 1; at >= 0; at -= 512) buffer[at] = 1;
    say("the report is written\n");
    _exit(9);
  };
  handle(SIGABRT, handler, 0);
  std::abort();
}

char *ownStack;
size_t ownStackSize;

// It has room for the kernel's frame and a little more, above a guard page.
void setSmallSignalStack() {
  ownStackSize = (sysconf(_SC_MINSIGSTKSZ) + 1024) / 64 * 64;
  ownStack = static_cast<char *>(mmap(nullptr, 1 << 20, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  mprotect(ownStack, 4096, PROT_NONE);
  ownStack += 4096;
  stack_t stack = {ownStack, 0, ownStackSize};
  sigaltstack(&stack, nullptr);
}

char *lockedPage;

template <unsigned flags, bool hasOwnStack> void mendFault() {
  if (hasOwnStack) setSmallSignalStack();
  lockedPage = static_cast<char *>(mmap(nullptr, 4096, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  auto handler = [](int, siginfo_t *signal, void *) {
    stack_t stack;
    sigaltstack(nullptr, &stack);
    const char *here = static_cast<char *>(__builtin_frame_address(0));
    say(here > ownStack && here < ownStack + ownStackSize ? "on its own stack, " : "on the thread's stack, ");
    say(stack.ss_flags & SS_ONSTACK ? "as it is told\n" : "and is not told otherwise\n");
    std::fesetround(FE_UPWARD);
    mprotect(signal->si_addr, 4096, PROT_WRITE);
  };
  handle(SIGSEGV, handler, flags);
  std::fesetround(FE_DOWNWARD);
  *static_cast<volatile char *>(lockedPage) = 1;
  std::printf("resumed, with the same rounding %d\n", std::fegetround() == FE_DOWNWARD);
  printAction(SIGSEGV);
}

FRAME int recurse(int depth) {
  volatile char buffer[200] = {};
  return yes ? recurse(depth + 1) + buffer[0] : 0;
}

template <unsigned flags, bool hasOwnStack> void overflow() {
  if (hasOwnStack) setSmallSignalStack();
  handle(SIGSEGV, [](int, siginfo_t *, void *) { _exit(7); }, flags);
  recurse(0);
}

void readBackHandlers() {
  auto handler = [](int) {};
  std::printf("%d\n", std::signal(SIGBUS, handler) == SIG_DFL);
  printAction(SIGBUS);
  std::printf("%d\n", sysv_signal(SIGBUS, handler) == +handler);
  printAction(SIGBUS);
  std::raise(SIGBUS);
  printAction(SIGBUS);
}

void jumpOutOfHandler() {
  static sigjmp_buf back;
  handle(SIGFPE, [](int, siginfo_t *, void *) { siglongjmp(back, 1); }, 0);
  for (volatile int round = 0; round < 3; round = round + 1)
    if (!sigsetjmp(back, true)) std::raise(SIGFPE);
  throwAndCatch();
}

void forkAndExec() {
  if (fork() == 0) {
    throwAndCatch();
    return;
  }
  wait(nullptr);
  std::printf("the shell gave %d\n", std::system("exit 3"));
}

void inChild(const char *name, void (*scenario)()) {
  std::fflush(stdout);
  if (fork() == 0) {
    rlimit none = {0, 0};
    setrlimit(RLIMIT_CORE, &none);
    scenario();
    std::fflush(stdout);
    _exit(0);
  }
  int status;
  wait(&status);
  std::printf("%s ended with %x\n", name, status);
}

volatile std::sig_atomic_t counts[NSIG];

int countSignals() {
  for (int number : {SIGINT, SIGQUIT, SIGTERM, SIGHUP, SIGUSR1, SIGUSR2, SIGALRM, SIGWINCH, SIGTSTP}) {
    std::signal(number, [](int got) {
      counts[got] = counts[got] + 1;
      if (got != SIGUSR2) say("got one\n");
    });
  }
  say("ready\n");
  while (!counts[SIGUSR2]) usleep(1000);
  for (int number = 1; number < NSIG; number++)
    if (counts[number]) std::printf("signal %d came %d times\n", number, counts[number]);
  return 0;
}

void throwBeforeDlerror() {
  dlopen("./no-such-library.so", RTLD_NOW);
  throwAndCatch();
  std::puts(dlerror() ? "dlerror has a message" : "dlerror has none");
}

int main(int argc, char **argv) {
  if (argc > 1 && std::strcmp(argv[1], "signals") == 0) return countSignals();
  printState(argv);
  inChild("a throw", [] { throwAndCatch(); });
  inChild("a throw after a failed dlopen", throwBeforeDlerror);
  inChild("a throw on a small stack", throwOnSmallStack);
  inChild("an uncaught throw", [] { throw Error(); });
  inChild("a big handler", useBigHandler);
  inChild("a mended fault", mendFault<0, false>);
  inChild("one with a one-shot handler", mendFault<SA_RESETHAND | SA_ONSTACK, false>);
  inChild("one beside a signal stack", mendFault<0, true>);
  inChild("one on a signal stack", mendFault<SA_ONSTACK, true>);
  inChild("an overflow", overflow<SA_ONSTACK, false>);
  inChild("one with a signal stack", overflow<SA_ONSTACK, true>);
  inChild("reading handlers back", readBackHandlers);
  inChild("a jump out of a handler", jumpOutOfHandler);
  inChild("a fork", forkAndExec);
  std::fflush(stdout);
  std::raise(SIGRTMIN + 1);
}
