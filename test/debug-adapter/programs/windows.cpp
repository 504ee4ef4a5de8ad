// The ways in which a stack ends on Windows.
#include "scenario.h"

#include <cassert>
#include <exception>
#include <process.h>
#include <vector>
#include <windows.h>

extern "C" WINBASEAPI HRESULT WINAPI SetThreadDescription(HANDLE, PCWSTR);

constexpr DWORD ownCode = 0xe0001234;

struct Guard {
  FRAME ~Guard() { std::puts("destroyed"), std::fflush(stdout); }
};

FRAME void fail(const char *message) {
  if (yes) throw std::runtime_error(message);
}

FRAME void guarded() {
  Guard guard;
  fail("guarded");
}

FRAME void picky() {
  try {
    guarded();
  } catch (int) {
  }
}

FRAME void rethrow() {
  try {
    picky();
  } catch (const std::runtime_error &) {
    throw;
  }
}

FRAME void translate() {
  try {
    rethrow();
  } catch (const std::exception &) {
    throw 42;
  }
}

FRAME void border() noexcept {
  guarded();
  std::puts("not reached");
}

FRAME void keepsErrors() {
  SetLastError(1234), errno = EDOM;
  ignoring([] { throw 1; });
  std::printf("%lu %d\n", GetLastError(), errno);
}

void await(HANDLE thread) { WaitForSingleObject(thread, INFINITE); }

HANDLE create(void (*body)()) {
  auto run = [](void *body) -> DWORD { return reinterpret_cast<void (*)()>(body)(), 0; };
  return CreateThread(nullptr, 0, run, reinterpret_cast<void *>(body), 0, nullptr);
}

HANDLE begin(void (*body)()) {
  auto run = [](void *body) -> unsigned { return reinterpret_cast<void (*)()>(body)(), 0; };
  return reinterpret_cast<HANDLE>(_beginthreadex(nullptr, 0, run, reinterpret_cast<void *>(body), 0, nullptr));
}

FRAME void exitsThread() {
  Guard guard;
  if (yes) ExitThread(0);
}

FRAME void endsThread() {
  Guard guard;
  if (yes) _endthreadex(0);
}

std::exception_ptr kept;

FRAME void keepOne() {
  try {
    fail("kept");
  } catch (...) {
    kept = std::current_exception();
  }
}

void threads() {
  await(create([] { SetThreadDescription(GetCurrentThread(), L"wörker"), keepOne(); }));
  ignoring([] { std::rethrow_exception(kept); });
  await(begin([] {}));
  await(create(exitsThread));
  await(begin(endsThread));
}

int *volatile nowhere;

FRAME void store() { nowhere[2] = 1; }

FRAME int recurse(int depth) {
  volatile char frame[200];
  frame[0] = char(depth);
  return yes ? recurse(depth + 1) + frame[0] : 0;
}

// The frame pointer leads nowhere, so a walk of this stack faults too.
FRAME void corrupt() {
  char *volatile sized = static_cast<char *>(__builtin_alloca(count));
  asm volatile("mov $16, %%rbp; ud2" ::"r"(sized));
}

LONG CALLBACK resume(EXCEPTION_POINTERS *exception) {
  return exception->ExceptionRecord->ExceptionCode == ownCode ? EXCEPTION_CONTINUE_EXECUTION
                                                              : EXCEPTION_CONTINUE_SEARCH;
}

LONG CALLBACK report(EXCEPTION_POINTERS *) {
  std::puts("reported"), std::fflush(stdout);
  return EXCEPTION_EXECUTE_HANDLER;
}

void survives() {
  OutputDebugStringA("for a debugger");
  void *handler = AddVectoredExceptionHandler(FALSE, resume);
  for (int i = 0; i < 2; i++) RaiseException(ownCode, 0, 0, nullptr);
  RemoveVectoredExceptionHandler(handler);
  SetUnhandledExceptionFilter(resume);
  RaiseException(ownCode, 0, 0, nullptr);
  std::printf("%d\n", SetUnhandledExceptionFilter(report) == resume);
  RaiseException(ownCode + 1, EXCEPTION_NONCONTINUABLE, 0, nullptr);
}

void repeat() {
  for (int i = 0; i < count; i++) ignoring([] { fail("again"); });
}

void manyThreads() {
  std::vector<HANDLE> threads;
  for (int i = 0; i < 8; i++) threads.push_back(begin(repeat));
  for (HANDLE thread : threads) await(thread);
}

void callLibrary(const char *name) {
  HMODULE library = LoadLibraryA("library.dll");
  reinterpret_cast<void (*)()>(reinterpret_cast<void *>(GetProcAddress(library, name)))();
  FreeLibrary(library);
}

struct Lazy : std::exception {
  const char *what() const noexcept override { return (full.empty() ? full = context + "bad number" : full).c_str(); }
  std::string context;
  mutable std::string full;
};

void lazyMessage() {
  try {
    throw Lazy();
  } catch (Lazy &error) {
    error.context = "line 12: ";
    std::puts(error.what());
  }
  throw Lazy();
}

int main(int argc, char **argv) {
  const std::map<std::string, void (*)()> scenarios = {
      {"translate", [] { ignoring(translate), keepsErrors(); }},
      {"uncaught", guarded},
      {"lazy-message", lazyMessage},
      {"noexcept", [] { ignoring(border); }},
      {"threads", threads},
      {"null", [] { store(), std::puts("not reached"); }},
      {"overflow-in-thread", [] { await(create([] { recurse(0); })); }},
      {"overflow", [] { recurse(0); }},
      {"corrupt", corrupt},
      {"survives", survives},
      {"asserts", [] { assert(!yes); }},
      {"many-threads", manyThreads},
      {"killed", [] { repeat(), std::puts("waiting"), std::fflush(stdout), Sleep(INFINITE); }},
      {"keeps-one", [] { keepOne(), repeat(), std::rethrow_exception(kept); }},
      {"library", [] { callLibrary("catches"), callLibrary("crashes"); }},
  };
  return runScenario(argc, argv, scenarios);
}
