// A library that is built without debug information, and a program that calls it.
#include <stdexcept>

extern "C" int engine_start(int fuel);
void ignite(int fuel);

#ifdef LIBRARY
__attribute__((noinline)) void ignite(int fuel) {
  if (fuel == 0) throw std::domain_error("no fuel");
}

int engine_start(int fuel) {
  try {
    ignite(fuel);
    return 0;
  } catch (...) {
    return 1;
  }
}
#else
int main() {
  engine_start(0);
  try {
    ignite(0);
  } catch (const std::exception &) {
  }
}
#endif
