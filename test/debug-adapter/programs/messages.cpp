// Exceptions with a what() of their own. Each scenario throws a few times, and prints what the program could notice.
#include "scenario.h"

#include <csignal>
#include <cstring>
#include <mutex>
#include <sys/wait.h>
#include <unistd.h>

struct Member : std::exception {
  explicit Member(std::string given) : text(std::move(given)) {}
  const char *what() const noexcept override { return text.c_str(); }
  std::string text;
};

struct Buffer : std::exception {
  explicit Buffer(const std::string &given) { std::strcpy(text, given.c_str()); }
  const char *what() const noexcept override { return text; }
  char text[80];
};

struct Literal : std::exception {
  explicit Literal(const std::string &) {}
  const char *what() const noexcept override { return "always the same"; }
};

struct Choice : std::exception {
  explicit Choice(const std::string &given) : isLong(given.size() > 30) {}
  const char *what() const noexcept override { return isLong ? "long" : "short"; }
  bool isLong;
};

bool latestIsLong;
struct GlobalChoice : std::exception {
  explicit GlobalChoice(const std::string &given) { latestIsLong = given.size() > 30; }
  const char *what() const noexcept override { return latestIsLong ? "long" : "short"; }
};

struct Lazy : Member {
  using Member::Member;
  const char *what() const noexcept override {
    if (full.empty()) full = "lazily: " + text;
    return full.c_str();
  }
  mutable std::string full;
};

std::mutex lock;
int calls;
struct Meddling : Member {
  using Member::Member;
  const char *what() const noexcept override {
    std::lock_guard<std::mutex> held(lock);
    std::printf("call %d\n", ++calls);
    std::fflush(stdout);
    return text.c_str();
  }
};

struct Crashing : Member {
  using Member::Member;
  const char *what() const noexcept override { std::abort(); }
};

struct Endless : Member {
  using Member::Member;
  const char *what() const noexcept override {
    while (yes) continue;
    return "";
  }
};

struct Dangling : std::exception {
  explicit Dangling(const std::string &given) : text(given.size() > 30 ? reinterpret_cast<const char *>(8) : "fine") {}
  const char *what() const noexcept override { return text; }
  const char *text;
};

volatile std::sig_atomic_t childSignals;

template <class Error> void throwEach() {
  std::signal(SIGCHLD, [](int) { childSignals = childSignals + 1; });
  pthread_atfork([] { calls += 100; }, nullptr, nullptr);
  std::lock_guard<std::mutex> held(lock);
  for (int round = 0; round < count; round++)
    for (const char *text : {"one", "a text that no string holds within itself", "three"})
      ignoring([text] { throw Error(text); });
  std::printf("%d calls, %d signals, child %d\n", calls, childSignals, waitpid(-1, nullptr, WNOHANG));
}

int main(int argc, char **argv) {
  return runScenario(argc, argv,
                     {{"member", throwEach<Member>},
                      {"buffer", throwEach<Buffer>},
                      {"literal", throwEach<Literal>},
                      {"choice", throwEach<Choice>},
                      {"global-choice", throwEach<GlobalChoice>},
                      {"lazy", throwEach<Lazy>},
                      {"meddling", throwEach<Meddling>},
                      {"crashing", throwEach<Crashing>},
                      {"endless", throwEach<Endless>},
                      {"dangling", throwEach<Dangling>}});
}
