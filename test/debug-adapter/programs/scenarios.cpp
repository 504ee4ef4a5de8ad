// Runs the scenario that its first argument names.
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <exception>
#include <map>
#include <pthread.h>
#include <sstream>
#include <stdexcept>
#include <string>
#include <sys/resource.h>
#include <sys/wait.h>
#include <thread>
#include <unistd.h>
#include <vector>

#define FRAME __attribute__((noinline))

struct Guard {
  ~Guard() { std::fflush(stdout); }
};

volatile bool failing = true;
int count = 1;

FRAME void fail(const char* message) {
  if (failing) throw std::runtime_error(message);
}

FRAME void guarded() {
  Guard guard;
  fail("guarded");
}

template <class Action> void ignoring(Action action) {
  try {
    action();
  } catch (...) {
  }
}

FRAME void rethrow() {
  try {
    guarded();
  } catch (const std::runtime_error&) {
    throw;
  }
}

FRAME void translate() {
  try {
    rethrow();
  } catch (const std::exception&) {
    throw 42;
  }
}

void acrossThreads() {
  std::exception_ptr error;
  std::thread([&] {
    pthread_setname_np(pthread_self(), "worker");
    try {
      fail("from the worker");
    } catch (...) {
      error = std::current_exception();
    }
  }).join();
  ignoring([&] { std::rethrow_exception(error); });
}

void madeWithoutThrow() {
  ignoring([] { fail("first"); });
  ignoring([] { std::rethrow_exception(std::make_exception_ptr(std::runtime_error("made"))); });
}

FRAME void border() noexcept {
  guarded();
  std::puts("not reached");
}

FRAME void triesForInt() {
  try {
    guarded();
  } catch (int) {
  }
}

FRAME void borderWithTry() noexcept {
  try {
    triesForInt();
  } catch (char) {
  }
}

struct CatchesInside {
  ~CatchesInside() {
    ignoring([] { fail("inner"); });
  }
};

struct ThrowsOut {
  FRAME ~ThrowsOut() { fail("inner"); }
};

template <class Local> FRAME void failWith() {
  Local local;
  fail("outer");
}

struct Tagged {
  virtual ~Tagged() = default;
  long tag = 7;
};

struct Diamond : Tagged, virtual std::exception {
  const char* what() const noexcept override {
    ignoring([] { fail("inside what()"); });
    errno = EDOM;
    return "line one\n\x1b[31mline two";
  }
};

void oddTypes() {
  errno = 0;
  ignoring([] { throw Diamond(); });
  std::printf("errno %d\n", errno);
  ignoring([] { throw Tagged(); });
  ignoring([] { throw "text"; });
}

void streamFails() {
  std::istringstream empty;
  empty.exceptions(std::ios::eofbit);
  try {
    empty.get();
  } catch (const std::exception &error) {
    std::puts(error.what());
  }
}

FRAME void recurse(int depth) {
  Guard guard;
  depth > 0 ? recurse(depth - 1) : fail("deep");
}

void repeat() {
  for (int i = 0; i < count; i++) ignoring([] { recurse(3); });
}

void manyThreads() {
  std::vector<std::thread> threads;
  for (int i = 0; i < 8; i++) threads.emplace_back(repeat);
  for (std::thread& thread : threads) thread.join();
}

struct Killer {
  ~Killer() { std::raise(SIGKILL); }
};

void killed() {
  repeat();
  ignoring(failWith<Killer>);
}

void forks() {
  ignoring([] { fail("before"); });
  if (fork() == 0) {
    ignoring([] { fail("child"); });
    _exit(0);
  }
  wait(nullptr);
  ignoring([] { fail("after"); });
}

void limitedFiles() {
  const rlimit limit = {64 << 10, 64 << 10};
  setrlimit(RLIMIT_FSIZE, &limit);
  repeat();
  std::puts("still running");
}

void exitsThread() {
  std::thread([] {
    try {
      pthread_exit(nullptr);
    } catch (...) {
      throw;
    }
  }).join();
}

void waits() {
  ignoring(guarded);
  std::printf("waiting %d\n", getpid());
  std::fflush(stdout);
  pause();
}

int main(int argc, char** argv) {
  const std::map<std::string, void (*)()> scenarios = {
      {"caught", [] { ignoring(guarded); }},
      {"uncaught", guarded},
      {"caught-then-uncaught", [] { repeat(), guarded(); }},
      {"noexcept", [] { ignoring(border); }},
      {"unmatched", triesForInt},
      {"noexcept-with-try", borderWithTry},
      {"translate", [] { ignoring(translate); }},
      {"across-threads", acrossThreads},
      {"made", madeWithoutThrow},
      {"catch-in-destructor", [] { ignoring(failWith<CatchesInside>); }},
      {"throw-from-destructor", [] { ignoring(failWith<ThrowsOut>); }},
      {"odd-types", oddTypes},
      {"stream", streamFails},
      {"deep", [] { ignoring([] { recurse(count); }); }},
      {"repeat", repeat},
      {"many-threads", manyThreads},
      {"killed", killed},
      {"fork", forks},
      {"limited-files", limitedFiles},
      {"thread-exit", exitsThread},
      {"wait", waits},
  };
  if (argc > 2) count = std::atoi(argv[2]);
  scenarios.at(argv[1])();
}
