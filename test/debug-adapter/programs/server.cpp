// Refuses three requests, and then serves until it is ended. With an argument, it does not heed SIGTERM.
#include <csignal>
#include <cstdio>
#include <stdexcept>
#include <unistd.h>

void serve() { throw std::runtime_error("bad request"); }

int main(int argc, char **) {
  if (argc > 1) std::signal(SIGTERM, SIG_IGN);
  for (int request = 0; request < 3; request++) {
    try {
      serve();
    } catch (const std::exception &) {
    }
  }
  std::printf("process %d\n", getpid());
  std::fflush(stdout);
  for (;;) pause();
}
