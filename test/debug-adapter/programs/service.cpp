// A service whose workers shrug off many failures, and which is ended by one. Its argument is the number of requests.
#include <cstdio>
#include <cstdlib>
#include <future>
#include <map>
#include <mutex>
#include <pthread.h>
#include <stdexcept>
#include <string>
#include <unistd.h>
#include <vector>

struct Timeout : std::runtime_error {
  Timeout() : runtime_error("the backend is slow") {}
};

struct Journal {
  ~Journal() { std::fflush(stdout); }
};

[[noreturn]] void refuse(const char *reason) {
  throw std::runtime_error(reason); // in the helper
}

void fetch(int request) {
  if (request % 2) throw Timeout();
  std::map<int, int>().at(request);
}

void append(int request) {
  if (request < 0) refuse("disk full");
  fetch(request); // calls the backend
}

void store(int request) {
  Journal journal;
  append(request);
}

void serve(int request) {
  try {
    store(request);
  } catch (const Timeout &) {
  } catch (const std::out_of_range &) {
  }
}

void work(std::string name, int requests, bool fails) {
  pthread_setname_np(pthread_self(), name.c_str());
  for (int request = 0; request < requests; request++) {
    serve(request);
    if (requests < 1000 && std::rand() % 6 == 0) usleep(std::rand() % 9000);
  }
  if (fails) serve(-1);
}

int main(int, char **argv) try {
  const int requests = std::atoi(argv[1]) / 4;
  std::puts("listening");
  std::fflush(stdout);
  std::vector<std::future<void>> workers;
  for (int i = 1; i <= 4; i++)
    workers.push_back(std::async(std::launch::async, work, "worker-" + std::to_string(i), requests, i == 3));
  for (auto &worker : workers) worker.wait();
  for (auto &worker : workers) worker.get();
} catch (...) {
  std::puts("giving up");
  return 1;
}
