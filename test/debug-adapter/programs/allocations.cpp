// Ordinary C++ that is correct for as long as no allocation fails. The argument names the scenario.
#include <cstdlib>
#include <map>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

struct Pair {
  Pair() {
    first = new int[4]; // first of two
    second = new int[4];
  }
  ~Pair() {
    delete[] first;
    delete[] second;
  }
  // An optimiser may remove an allocation that nothing can observe.
  int *volatile first, *volatile second;
};

void leak() {
  for (int i = 0; i < 3; i++) Pair pair;
}

void fault() {
  volatile int *volatile number = new (std::nothrow) int;
  *number = 1; // null pointer
  delete number;
}

void hang() {
  int *volatile number = new (std::nothrow) int;
  while (!number) continue; // for ever
  delete number;
}

void careful(int count) {
  static std::vector<std::string> &registry = *new std::vector<std::string>;
  std::map<int, std::unique_ptr<std::string>> names;
  for (int i = 0; i < count; i++) names[i] = std::make_unique<std::string>(40, 'x');
  registry.push_back(*names[0]);
}

void alwaysLeak() {
  int *volatile number = new int; // never freed
  if (number) number = nullptr;
  careful(1);
}

int main(int, char **argv) {
  const std::string_view scenario = argv[1];
  if (scenario == "uncaught") careful(2);
  try {
    if (scenario == "leak") leak();
    if (scenario == "fault") fault();
    if (scenario == "hang") hang();
    if (scenario == "careful") careful(std::atoi(argv[2]));
    if (scenario == "always-leak") alwaysLeak();
    if (scenario == "abort") std::abort();
    if (scenario == "refuse") return 3;
    if (scenario == "exit-in-handler") careful(1);
  } catch (const std::bad_alloc &) {
    if (scenario != "exit-in-handler") return 1;
    try {
      throw std::runtime_error("a message that only the exception holds");
    } catch (const std::exception &) {
      std::exit(1);
    }
  }
}
