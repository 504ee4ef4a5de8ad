// Coroutines with stacks of their own: through ucontext, and through a library that switches by itself.
#include "../../../debug-adapter/native/include/landingpad-stacks.h"
#include "scenario.h"

#include <sys/mman.h>
#include <ucontext.h>

constexpr size_t stackSize = 64 << 10, guardSize = 4096;
ucontext_t scheduler, contexts[2];

FRAME void fail(const char *message) {
  if (yes) throw std::runtime_error(message);
}

char *newStack(size_t size) {
  auto guard = static_cast<char *>(mmap(nullptr, guardSize + size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  mprotect(guard + guardSize, size, PROT_READ | PROT_WRITE);
  return guard + guardSize;
}

// The guard lies inside the memory that the context is given.
FRAME void make(int index, void (*function)()) {
  getcontext(&contexts[index]);
  contexts[index].uc_stack = {newStack(stackSize) - guardSize, 0, stackSize + guardSize};
  contexts[index].uc_link = &scheduler;
  makecontext(&contexts[index], function, 0); // makes the coroutine
}

void resume(int index) { swapcontext(&scheduler, &contexts[index]); }
void yield(int index) { swapcontext(&contexts[index], &scheduler); }

void inTurn(void (*first)(), void (*second)()) {
  make(0, first);
  make(1, second);
  for (const int index : {0, 1, 0, 1}) resume(index);
  ignoring([] { fail("scheduler"); });
}

template <int index> void yieldsInCatch() {
  ignoring([] {
    try {
      fail(index ? "second" : "first");
    } catch (...) {
      yield(index);
      throw;
    }
  });
}

template <int index> void yieldsInDestructor() {
  struct Yielder {
    ~Yielder() { yield(index); }
  };
  try {
    Yielder yielder;
    fail(index ? "second" : "first");
  } catch (...) {
  }
}

template <size_t frameSize> FRAME void recurse() {
  volatile char buffer[frameSize];
  buffer[0] = 1;
  if (yes) recurse<frameSize>();
  buffer[1] = buffer[0];
}

void idle() { yield(0); }

// As a library's own switch, it leaves nothing that a walk could follow out of the new stack.
extern "C" void callOnStack(void (*function)(), char *top);
asm(".pushsection .text; callOnStack: push %rbx; mov %rsp, %rbx; mov %rsi, %rsp; call *%rdi; mov %rbx, %rsp; pop %rbx;"
    "ret; .popsection");

void runAnnounced(void (*function)(), char *stack, size_t size) {
  landingpad_stack_switch(stack);
  callOnStack(function, stack + size);
  landingpad_stack_switch(nullptr);
}

void request() {
  ignoring([] { fail("request"); });
}

void announced() {
  char *small = newStack(stackSize), *large = newStack(4 * stackSize);
  landingpad_stack_created("grower", small, stackSize);
  runAnnounced(request, small, stackSize);
  landingpad_stack_moved(small, large, 4 * stackSize);
  runAnnounced(request, large, 4 * stackSize);
  runAnnounced(recurse<100>, large, 4 * stackSize);
}

int main(int argc, char **argv) {
  return runScenario(argc, argv,
                     {
                         {"switch-in-catch", [] { inTurn(yieldsInCatch<0>, yieldsInCatch<1>); }},
                         {"switch-in-destructor", [] { inTurn(yieldsInDestructor<0>, yieldsInDestructor<1>); }},
                         {"overflow", [] { inTurn(idle, recurse<100>); }},
                         {"announced", announced},
                     });
}
