// Landings that debug information alone gets wrong. It is built as C++14, which has dynamic exception specifications.
#include "scenario.h"

#include <exception>
#include <memory>
#include <mutex>
#include <pthread.h>
#include <thread>
#include <vector>

#define INLINED __attribute__((always_inline)) inline

FRAME void note(const char *name) {
  std::puts(name);
  std::fflush(stdout);
}

#define NOISY(Name, how) struct Name { how ~Name() { note("~" #Name); } }
NOISY(Crate, FRAME);
NOISY(Label, FRAME);
NOISY(Ticket, INLINED);
NOISY(Receipt, INLINED);

FRAME int overflow() {
  if (yes) throw std::overflow_error("too many");
  return 0;
}

FRAME void laterClause() {
  try {
    overflow();
  } catch (const std::bad_cast &) {
    note("cast");
  } catch (const std::range_error &) {
    note("range");
  } catch (const std::overflow_error &) { // the third clause
    note("overflow");
  }
}

FRAME int sameBodies() {
  try {
    return overflow();
  } catch (const std::logic_error &) {
    return -1;
  } catch (const std::runtime_error &) { // the twin of the first
    return -1;
  }
}

using Failure = std::runtime_error;

FRAME void aliasedClause() {
  try {
    overflow();
  } catch (int) {
  } catch (const Failure &) { // an alias
  }
}

#define IGNORING(statement) try { statement; } catch (...) { note("ignored"); }

FRAME void clauseInMacro() {
  try {
    IGNORING(overflow()); // hides a try
    note("after");
  } catch (...) {
    note("outer");
  }
}

INLINED void innermost() {
  Ticket ticket;
  overflow();
}

INLINED void middle() {
  try {
    Crate crate;
    innermost();
  } catch (...) { // the inlined handler
    note("middle");
  }
}

FRAME void inlinedHandler() {
  try {
    Label label;
    middle();
  } catch (...) {
    note("outer");
  }
}

FRAME void crates() {
  Crate stack[3];
  Ticket one, another;
  overflow();
}

struct Shelf {
  FRAME Shelf() {
    static int made;
    if (++made == 3) overflow();
  }
  FRAME ~Shelf() { note("~Shelf"); }
};

FRAME void shelves() { Shelf rack[5]; }

FRAME int read(const Label &) { return count; }

FRAME void maybeLabelled(bool labelled) {
  Crate crate;
  count += (labelled ? read(Label()) : 0, overflow());
}

FRAME void library() {
  static std::mutex mutex;
  std::lock_guard<std::mutex> lock(mutex);
  Receipt receipt;
  auto label = std::make_unique<Label>();
  std::vector<int> sizes(count + 3, 1);
  count += sizes[count] + read(*label) + overflow();
}

struct Pipe {
  INLINED ~Pipe() { overflow(); }
};

INLINED void promised() noexcept { overflow(); }

INLINED void promisedAroundTry() noexcept {
  try {
    overflow();
  } catch (int) {
    note("int");
  }
}

INLINED void throwsNothing() throw() { overflow(); }
INLINED void throwsErrors() throw(std::exception) { overflow(); }
INLINED void throwsInts() throw(int) { throwsErrors(); }

FRAME void abandonsThread() {
  Crate crate;
  std::thread worker([] {});
  Label label;
  overflow();
  worker.join();
}

FRAME void leave() {
  Crate crate;
  if (yes) pthread_exit(nullptr);
}

FRAME void swallowsExit() {
  try {
    leave();
  } catch (...) { // keeps the exit
    note("swallowed");
  }
}

FRAME void passesExitOn() {
  Label label;
  try {
    leave();
  } catch (...) {
    throw;
  }
}

FRAME void forbidsExit() noexcept { leave(); }

int main(int argc, char **argv) {
  return runScenario(argc, argv, {
    {"later-clause", laterClause},
    {"same-bodies", [] { count = sameBodies(); }},
    {"aliased-clause", aliasedClause},
    {"clause-in-macro", clauseInMacro},
    {"inlined-handler", inlinedHandler},
    {"array", [] { ignoring(crates); }},
    {"half-built-array", [] { ignoring(shelves); }},
    {"temporary", [] { for (int round = 0; round < count; round++) ignoring([=] { maybeLabelled(round % 2 == 0); }); }},
    {"library", [] { ignoring(library); }},
    {"destructor", [] { ignoring([] { Pipe pipe; }); }},
    {"noexcept", [] { ignoring([] { promised(); overflow(); }); }},
    {"noexcept-around-try", [] { ignoring([] { promisedAroundTry(); overflow(); }); }},
    {"empty-specification", [] { ignoring([] { throwsNothing(); overflow(); }); }},
    {"specification", [] { ignoring([] { throwsInts(); }); }},
    {"unexpected-handler", [] { std::set_unexpected([] { throw 1; }); ignoring([] { throwsInts(); }); }},
    {"joinable-thread", [] { ignoring(abandonsThread); }},
    {"swallowed-exit", [] { std::thread(swallowsExit).join(); }},
    {"rethrown-exit", [] { std::thread(passesExitOn).join(); }},
    {"forbidden-exit", [] { std::thread(forbidsExit).join(); }},
  });
}
