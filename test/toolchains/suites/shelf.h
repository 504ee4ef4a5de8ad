// The code that the three suites test. Asking for tea is the bug.
#include <map>
#include <stdexcept>
#include <string>

__attribute__((noinline)) inline int stockOf(const std::string &name) {
  if (name.empty()) throw std::invalid_argument("no name");
  return std::map<std::string, int>{{"rice", 4}}.at(name);
}
