// The ways in which a stack ends, other than by a plain throw.
#include "scenario.h"

#include <coroutine>
#include <csetjmp>
#include <csignal>
#include <future>
#include <iostream>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <thread>
#include <unistd.h>

FRAME void fail(const char *message) {
  if (yes) throw std::runtime_error(message);
}

volatile int destroyed;
template <int number> struct Local {
  ~Local() { destroyed = destroyed * 10 + number; }
};

struct Called {
  FRAME ~Called() { destroyed = destroyed * 10 + 3; }
};

FRAME void holdsThree() {
  Local<1> first;
  Local<2> second;
  Called third;
  fail("three");
}

FRAME void catchesInt() {
  try {
    holdsThree();
  } catch (int) {
    std::puts("int");
  }
}

FRAME void destructors() {
  Local<9> outside;
  try {
    Local<4> inside;
    catchesInt();
  } catch (const std::exception &) {
    std::printf("%d\n", destroyed);
  }
}

void nested() {
  try {
    try {
      fail("inner");
    } catch (...) {
      std::throw_with_nested(std::logic_error("outer"));
    }
  } catch (const std::exception &outer) {
    ignoring([&] { std::rethrow_if_nested(outer); });
  }
}

void future() {
  auto result = std::async(std::launch::async, fail, "async");
  ignoring([&] { result.get(); });
}

struct Task {
  struct promise_type {
    std::exception_ptr error;
    Task get_return_object() { return {std::coroutine_handle<promise_type>::from_promise(*this)}; }
    std::suspend_always initial_suspend() { return {}; }
    std::suspend_always final_suspend() noexcept { return {}; }
    void return_void() {}
    void unhandled_exception() { error = std::current_exception(); }
  };
  std::coroutine_handle<promise_type> handle;
};

Task failingTask() {
  fail("task");
  co_return;
}

void task() {
  const auto handle = failingTask().handle;
  std::thread(handle).join();
  ignoring([&] { std::rethrow_exception(handle.promise().error); });
  handle.destroy();
}

template <void (*end)()> FRAME void *holdsOne(void *) {
  pthread_setname_np(pthread_self(), "leaver");
  Local<1> local;
  end();
  return nullptr;
}

FRAME void exitThread() {
  if (yes) pthread_exit(nullptr);
}
FRAME void exitRaw() { syscall(SYS_exit, 0); }
FRAME void cancelSelf() {
  pthread_cancel(pthread_self());
  pthread_testcancel();
}

FRAME void *holdsNothing(void *) {
  cancelSelf();
  return reinterpret_cast<void *>(destroyed);
}

FRAME void inThread(void *(*function)(void *)) {
  pthread_t thread;
  pthread_create(&thread, nullptr, function, nullptr); // creates the thread
  pthread_join(thread, nullptr);
  std::printf("%d\n", destroyed);
}

FRAME void store(unsigned long address) {
  *reinterpret_cast<volatile int *>(address) = 1; // faults
  destroyed = 0;
}

FRAME void callNull() {
  void (*volatile function)() = nullptr;
  function(); // calls null
  destroyed = 0;
}

FRAME int pong(int depth);
FRAME int ping(int depth) { return yes ? pong(depth + 1) + destroyed : 0; }
FRAME int pong(int depth) { return yes ? ping(depth + 1) + destroyed : 1; }

FRAME void largeFrames() {
  volatile char buffer[150000];
  buffer[0] = 1;
  if (yes) largeFrames();
  buffer[1] = buffer[0];
}

FRAME void realigned(int size) {
  alignas(64) volatile char aligned[64];
  volatile char *more = static_cast<char *>(__builtin_alloca(size));
  more[0] = 0;
  aligned[0] = 0;
  store(0);
  aligned[1] = more[0];
}

FRAME void smashStack() {
  auto frame = static_cast<volatile long *>(__builtin_frame_address(0));
  for (int i = 0; i < 8; i++) frame[i] = 0x4141414141414141;
  store(0);
  destroyed = 0;
}

sigjmp_buf recovery;
void jumpOut(int) { siglongjmp(recovery, 1); }
void unlockPage(int, siginfo_t *fault, void *) { mprotect(fault->si_addr, 1, PROT_WRITE); }
void exitInHandler(int) { _exit(42); }
void passOn(int number) {
  std::signal(number, SIG_DFL);
  std::raise(number);
}

void recovers() {
  struct sigaction action = {}, old;
  stack_t stack;
  action.sa_sigaction = unlockPage;
  action.sa_flags = SA_SIGINFO;
  sigaction(SIGSEGV, &action, &old);
  sigaltstack(nullptr, &stack);
  std::printf("default %d, no stack %d\n", old.sa_handler == SIG_DFL, stack.ss_flags == SS_DISABLE);
  store(reinterpret_cast<unsigned long>(mmap(nullptr, 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)));
  std::printf("own %d\n",
              reinterpret_cast<void *>(std::signal(SIGSEGV, jumpOut)) == reinterpret_cast<void *>(unlockPage));
  if (!sigsetjmp(recovery, 1)) store(0);
}

void overflowWithOwnStack() {
  static char memory[16384];
  const stack_t stack = {memory, 0, sizeof memory};
  sigaltstack(&stack, nullptr);
  struct sigaction action = {};
  action.sa_handler = exitInHandler;
  action.sa_flags = SA_ONSTACK;
  sigaction(SIGSEGV, &action, nullptr);
  ping(0);
}

void prints() {
  std::cout << "flushed é" << std::endl;
  std::printf("buffered\n");
  ignoring([] { fail("first"); });
  std::fputs("error\n", stderr);
  ignoring([] { fail("second"); });
  destroyed = write(1, "direct\n", 7);
}

void children() {
  for (const auto end : {+[] { std::exit(3); }, +[] { _exit(4); }, +[] { std::raise(SIGKILL); }}) {
    if (fork() == 0) ignoring([] { fail("child"); }), end();
    wait(nullptr);
  }
  if (vfork() == 0) std::signal(SIGSEGV, exitInHandler), _exit(5);
  store(0);
}

void flood() {
  for (int i = 0; i < count; i++) ignoring([] { fail("flood"); });
}

std::exception_ptr failure(const char *message) try {
  fail(message);
  return nullptr;
} catch (...) {
  return std::current_exception();
}

void keepsOne() {
  flood();
  const std::exception_ptr kept = failure("kept");
  flood();
  try {
    fail("handled");
  } catch (...) {
    flood();
    ignoring([] { throw; });
  }
  std::rethrow_exception(kept);
}

// The live exception keeps its part of the log, and with it some older throws and catches, while the rest is dropped.
void losesFirstThrow() {
  const std::exception_ptr alive = failure("alive");
  std::exception_ptr lost;
  std::promise<void> thrown, rethrown, finished;
  std::thread idler([&] {
    thrown.get_future().wait();
    ignoring([&] { std::rethrow_exception(lost); });
    rethrown.set_value();
    finished.get_future().wait();
  });
  flood();
  lost = failure("lost");
  thrown.set_value();
  rethrown.get_future().wait();
  lost = nullptr;
  flood();
  finished.set_value();
  idler.join();
}

void losesCatch() {
  const std::exception_ptr alive = failure("alive");
  flood();
  try {
    std::rethrow_exception(alive);
  } catch (...) {
    flood();
    ignoring([] { throw; });
  }
}

void serves() {
  for (int i = 0;; i++) {
    ignoring([] { fail("request"); });
    if (i == count) std::printf("%d\n", getpid()), std::fflush(stdout);
    if (i > count) usleep(50);
  }
}

int main(int argc, char **argv) {
  return runScenario(argc, argv,
                     {
                         {"destructors", destructors},
                         {"nested", nested},
                         {"future", future},
                         {"task", task},
                         {"pthread-exit", [] { inThread(holdsOne<exitThread>); }},
                         {"cancellation", [] { inThread(holdsOne<cancelSelf>); }},
                         {"bare-cancellation", [] { inThread(holdsNothing); }},
                         {"raw-exit", [] { inThread(holdsOne<exitRaw>); }},
                         {"null", [] { store(8); }},
                         {"wild", [] { store(0x123456789000); }},
                         {"non-canonical", [] { store(0xdeadbeefdeadbeef); }},
                         {"call-null", callNull},
                         {"divide", [] { destroyed = count / destroyed; }},
                         {"abort", std::abort},
                         {"terminate", std::terminate},
                         {"overflow", [] { ping(0); }},
                         {"overflow-in-thread", [] { std::thread(ping, 0).join(); }},
                         {"large-frames", largeFrames},
                         {"realigned", [] { realigned(count); }},
                         {"smashed", smashStack},
                         {"recovers", recovers},
                         {"exits-in-handler", [] { std::signal(SIGSEGV, exitInHandler), store(0); }},
                         {"passes-on", [] { std::signal(SIGSEGV, passOn), store(0); }},
                         {"overflow-without-own-stack", [] { std::signal(SIGSEGV, exitInHandler), ping(0); }},
                         {"overflow-with-own-stack", overflowWithOwnStack},
                         {"prints", prints},
                         {"children", children},
                         {"keeps-one", keepsOne},
                         {"loses-first-throw", losesFirstThrow},
                         {"loses-catch", losesCatch},
                         {"serves", serves},
                     });
}
