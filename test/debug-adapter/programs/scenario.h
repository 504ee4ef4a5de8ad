// What the programs share that run the scenario which their first argument names.
#include <cstdio>
#include <cstdlib>
#include <map>
#include <stdexcept>
#include <string>

#define FRAME __attribute__((noinline))

inline volatile bool yes = true;
inline int count = 1;

template <class Action> void ignoring(Action action) {
  try {
    action();
  } catch (...) {
  }
}

inline int runScenario(int argc, char **argv, const std::map<std::string, void (*)()> &scenarios) {
  if (argc > 2) count = std::atoi(argv[2]);
  scenarios.at(argv[1])();
  return 0;
}
