// Throws with variables of many kinds in scope. The argument names the scenario.
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <future>
#include <map>
#include <stdexcept>
#include <string>
#include <string_view>
#include <thread>
#include <vector>

#include <sys/mman.h>
#include <sys/wait.h>
#include <ucontext.h>
#include <unistd.h>

enum class Belt : unsigned char { Left = 1, Right = 200 };

struct Jam : std::runtime_error {
  explicit Jam(int number) : std::runtime_error("jammed"), belt(number) {}
  int belt;
};

struct Row {
  std::string key;
  std::vector<int> sizes;
  const Row *next = nullptr;
};

std::map<std::string, int> stock{{"apple", 1}, {"pear", 2}};
int shift = 1;
// So far into the program's data that no snapshot reaches it.
struct {
  char padding[1 << 20] = {1};
  int total = 5;
} faraway;

int price(const Row &row, int attempt) {
  std::string note = "a note that is too long for a short string";
  return stock.at(row.key) + attempt; // look up
}

void importRows(int count, int bad) {
  for (int index = 0; index < count; index++) {
    Row row{index == bad ? "secret plum" : "pear", {index, 2}};
    price(row, 3); // price it
    int later = index;
    (void)later;
  }
}

void check(int number) {
  if (number % 10 == 0) throw std::invalid_argument("round " + std::to_string(number));
  throw Jam(number);
}

void routine(int count) {
  for (int number = 1; number <= count; number++) try {
      check(number);
    } catch (const std::exception &) {
    }
}

template <class T> void throwAndCatch(T value) {
  try {
    throw value;
  } catch (...) {
  }
}

void scalars() {
  throwAndCatch(-42);
  throwAndCatch(18446744073709551615ul);
  throwAndCatch(0.1f);
  throwAndCatch(-2.5L);
  throwAndCatch(3e700L);
  throwAndCatch(-0.0);
  throwAndCatch('x');
  throwAndCatch(true);
  throwAndCatch("a \"literal\"\n");
  throwAndCatch(std::string("short"));
  throwAndCatch(std::string(600, 'y'));
  throwAndCatch(std::string_view("a view of this", 6));
  throwAndCatch(reinterpret_cast<const char *>(8));
  throwAndCatch(Belt::Right);
}

void changedAndRethrown() try {
  throw 1;
} catch (int &number) {
  number = 2;
  throw;
}

void wrapped() {
  unsigned char bytes[3] = {1, 0, 3};
  int before = bytes[2];
  int result =
      stock.at("none");
  int shift = result + before;
  (void)shift;
}

int descend(int depth) { return depth < 0 ? 0 : descend(depth + 1) + 1; }

void terminateInHandler() try {
  check(1);
} catch (const Jam &) {
  std::terminate();
}

void catchWhileTerminating() {
  std::set_terminate([] {
    try {
      throw 5;
    } catch (int) {
      abort();
    }
  });
  check(1);
}

void stored() {
  std::vector<std::future<void>> results;
  for (int number = 1; number <= 49; number += 2) {
    results.push_back(std::async(std::launch::deferred, check, number));
    results.back().wait();
  }
  results[12].get();
}

void inCoroutine() {
  static ucontext_t caller, coroutine;
  static char stack[32 << 10];
  getcontext(&coroutine);
  coroutine.uc_stack = {stack, 0, sizeof stack};
  coroutine.uc_link = &caller;
  makecontext(&coroutine, [] { routine(1); }, 0);
  swapcontext(&caller, &coroutine);
}

// Its frame points to memory that cannot be read, and to memory that another thread keeps unmapping.
void amongHoles() {
  auto map = [](void *at, int access) {
    return mmap(at, 4096, access, MAP_PRIVATE | MAP_ANONYMOUS | (at ? MAP_FIXED : 0), -1, 0);
  };
  void *closed = map(nullptr, PROT_NONE), *flickering = map(nullptr, PROT_READ), *wild = (void *)0x7000deadbeef;
  std::thread([=] {
    for (;;) map(flickering, PROT_NONE), map(flickering, PROT_READ);
  }).detach();
  signal(SIGSEGV, [](int) { _exit(9); });
  routine(closed && wild ? 3000 : 0);
}

__attribute__((noinline)) double scale(const int *factor, double amount) { return *factor * amount; } // faults

void guarded() noexcept { check(7); }

void waitForever(int ticket) {
  for (;;) pause(); // waits
}

int main(int, char **argv) {
  std::string scenario = argv[1];
  shift = 9;
  faraway.total = 6;
  if (scenario == "rows") importRows(1000, 777);
  if (scenario == "routine") routine(atoi(argv[2]));
  if (scenario == "scalars") scalars();
  if (scenario == "changed") changedAndRethrown();
  if (scenario == "wrapped") wrapped();
  if (scenario == "overflow") descend(0);
  if (scenario == "terminate") terminateInHandler();
  if (scenario == "handler") catchWhileTerminating();
  if (scenario == "number") throw 42;
  if (scenario == "stored") stored();
  if (scenario == "thread") std::thread(routine, 1).join();
  if (scenario == "coroutine") inCoroutine();
  if (scenario == "holes") amongHoles();
  if (scenario == "fault") return scale(argv[2] ? &shift : nullptr, shift / 4.0);
  if (scenario == "noexcept") guarded();
  if (scenario == "fork" && fork() == 0) routine(1);
  if (scenario == "fork") routine(2), wait(nullptr);
  if (scenario == "crowd") {
    std::thread(waitForever, 55).detach();
    usleep(200000);
    importRows(3, 2);
  }
}
