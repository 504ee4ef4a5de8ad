// The start of every generated program: the types that it throws, and the means by which it says what it does.
#include <exception>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <typeinfo>
#include <unistd.h>

struct Base : std::exception {};
struct Middle : Base {};
struct Leaf : Middle {};
struct Other { int code; };
struct Both : Other, Base {};
namespace store { template <class T> struct Full { T size; }; }
enum class Status { failed };
using Alias = Middle;

// The optimiser cannot see through these.
volatile bool yes = true, no = false;
volatile int two = 2, sink;
Leaf leaf;
Base base;
Base* volatile notLeaf = &base;
Base* volatile nothing = nullptr;

// It is not buffered, so nothing is lost when the process aborts.
__attribute__((noinline)) void say(const char* event, int id, int line = 0, const char* function = "", const char* clause = "") SAY_PROMISE {
  dprintf(1, "%s\t%d\t%d\t%s\t%s\n", event, id, line, function, clause);
}
#define THROWING(id) say("throw", id, __LINE__, __func__)
#define CAUGHT(id, linesBelowCatch, clause) say("catch", id, __LINE__ - linesBelowCatch, __func__, clause)
#define DESTROYING(id) say("destroy", id, __LINE__, __func__)
// Clauses with the same body cannot say which of them ran, but only that their try block is over.
#define TRY_IS_OVER(id) say("over", id)

template <class T> int use(const T&) { return 1; }

// Each scenario has a process of its own, since some end in std::terminate.
void runAlone(void (*volatile scenario)()) {
  if (fork() == 0) {
    const rlimit noCore = {0, 0};
    setrlimit(RLIMIT_CORE, &noCore);
    say("start", getpid());
    scenario();
    _exit(0);
  }
  int status;
  wait(&status);
  say("end", WIFSIGNALED(status) ? WTERMSIG(status) : 0);
}
