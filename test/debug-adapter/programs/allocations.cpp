// Ordinary C++ that is correct for as long as no allocation fails. The argument names the scenario.
#include <cstdlib>
#include <cstring>
#include <fcntl.h>
#include <fstream>
#include <map>
#include <memory>
#include <stdexcept>
#include <string>
#include <sys/socket.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <unistd.h>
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

__attribute__((noinline)) int *makeNumber() {
  int *volatile number = new int;
  return number;
}

void fillInLoop() {
  int *volatile numbers[2];
  for (auto &number : numbers) number = makeNumber(); // made in a loop
  for (int *number : numbers) delete number;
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

struct Journal {
  ~Journal() {
    int *volatile trailer = new int; // in a destructor
    delete trailer;
  }
};

void leakThenExit(void (*end)(int)) {
  try {
    leak();
  } catch (const std::bad_alloc &) {
  }
  end(0);
}

void inWorker(void (*work)()) {
  if (fork() == 0) {
    try {
      work();
    } catch (const std::bad_alloc &) {
    }
    _exit(0);
  }
  wait(nullptr);
}

int *volatile handedOver;

// Inlined into the function with the handler, its variable would still point to the cell.
__attribute__((noinline)) void takeOver() {
  int *volatile taken = handedOver;
  handedOver = nullptr;
  careful(1);
  delete taken;
}

// Each worker gives the same numbers to its allocations, and the last one's are all alike.
void workers() {
  handedOver = new int; // made before the fork
  inWorker(leak);
  inWorker(takeOver);
  inWorker([] { careful(4); });
  delete handedOver;
}

// It does its work only if an earlier run has not, and empties the file on the way.
void rewrite(const char *file, const char *mark) {
  if (access(mark, F_OK) == 0) return;
  close(creat(mark, 0600));
  std::string text;
  std::getline(std::ifstream(file), text);
  if (text.empty()) std::abort();
  std::ofstream output(file);
  leak();
  output << text << '\n';
}

void writeAndConnect(const char *server, const char *file) {
  sockaddr_un address = {AF_UNIX, ""};
  std::strcpy(address.sun_path, server);
  if (creat(file, 0600) < 0) std::abort();
  int client = socket(AF_UNIX, SOCK_STREAM, 0);
  if (connect(client, reinterpret_cast<sockaddr *>(&address), sizeof address) < 0) std::abort();
  careful(1);
}

int main(int, char **argv) {
  const std::string_view scenario = argv[1];
  if (scenario == "uncaught" || scenario == "destructor") careful(2);
  try {
    if (scenario == "leak") leak();
    if (scenario == "loop") fillInLoop();
    if (scenario == "fault") fault();
    if (scenario == "hang") hang();
    if (scenario == "careful") careful(std::atoi(argv[2]));
    if (scenario == "always-leak") alwaysLeak();
    if (scenario == "abort") std::abort();
    if (scenario == "destructor") Journal();
    if (scenario == "_exit") leakThenExit(_exit);
    if (scenario == "quick_exit") leakThenExit(std::quick_exit);
    if (scenario == "workers") workers();
    if (scenario == "rewrite") rewrite(argv[2], argv[3]);
    if (scenario == "connect") writeAndConnect(argv[2], argv[3]);
    if (scenario == "report") close(creat(argv[3], 0600)), careful(std::atoi(argv[2]));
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
