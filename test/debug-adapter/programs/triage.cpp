// Runs that fail without a fatal unwind, and the handlers that hide why.
#include "scenario.h"

struct Flaky : std::runtime_error {
  using runtime_error::runtime_error;
};
struct Marker {};
struct Hidden {};
struct Corrupt : Marker, virtual std::logic_error, private Hidden {
  Corrupt() : logic_error("bad checksum") {}
};

FRAME void poll(int attempt) {
  try {
    throw Flaky("attempt " + std::to_string(attempt)); // routine
  } catch (const std::exception &) {
  }
}

FRAME void retry() {
  for (int attempt = 0; attempt < count; attempt++) poll(attempt);
}

FRAME void readIndex() {
  if (yes) throw Corrupt(); // rare
}

FRAME void loadQuietly() {
  try {
    readIndex();
  } catch (...) { // swallows
  }
}

FRAME void atStartUp() { loadQuietly(); }
FRAME void onRequest() { loadQuietly(); }

FRAME void descend(int depth) {
  if (depth == 0) readIndex();
  descend(depth - 1);
}

FRAME void report(int request) {
  try {
    throw std::runtime_error(request == count / 2 ? "odd one out" : "as usual");
  } catch (const std::runtime_error &) {
  }
}

struct Flusher {
  ~Flusher() { poll(0); }
};

int main(int argc, char **argv) try {
  return runScenario(argc, argv,
                     {{"swallowed", [] { retry(), loadQuietly(), retry(), std::exit(1); }},
                      {"to-main", [] { Flusher flusher; retry(), readIndex(); }},
                      {"two-callers", [] { atStartUp(), onRequest(); }},
                      {"deep", [] { descend(count); }},
                      {"one-odd", [] { for (int request = 0; request < count; request++) report(request); }}});
} catch (const std::exception &) {
  return 1;
}
