// Failures whose cause lies some way from where they show.
#include "scenario.h"

#include <exception>
#include <future>
#include <sys/wait.h>
#include <thread>
#include <unistd.h>

struct Shape {
  Shape() { describe(); }
  virtual ~Shape() = default;
  FRAME void describe() { sides(); } // calls the pure function
  virtual int sides() = 0;
};

struct Square : Shape {
  int sides() override { return 4; }
};

FRAME void forgetToJoin() {
  std::thread worker([] {});
}

FRAME void replaceThread() {
  std::thread worker([] {});
  worker = std::thread();
}

FRAME void giveUp() {
  if (yes) throw std::runtime_error("no input");
}

FRAME void throwPastJoin() {
  std::thread worker([] {});
  giveUp();
  worker.join();
}

FRAME void rethrowNothing() {
  if (yes) throw; // with nothing to rethrow
}

FRAME void cancel(std::promise<int> &promise) {
  promise.set_exception(std::make_exception_ptr(std::runtime_error("cancelled"))); // makes it
}

FRAME void awaitCancelled() {
  std::promise<int> promise;
  cancel(promise);
  promise.get_future().get();
}

FRAME void rethrowInChild() {
  std::exception_ptr error = std::make_exception_ptr(std::runtime_error("from the parent"));
  if (fork() == 0) ignoring([&] { std::rethrow_exception(error); });
  else wait(nullptr);
}

FRAME void wrap(int layers) try {
  if (layers == 0) throw std::out_of_range("no such row"); // the root
  wrap(layers - 1);
} catch (...) {
  std::throw_with_nested(std::runtime_error("layer " + std::to_string(layers)));
}

int main(int argc, char **argv) {
  return runScenario(argc, argv,
                     {{"joinable", forgetToJoin},
                      {"replaced", replaceThread},
                      {"joinable-in-unwind", [] { ignoring(throwPastJoin); }},
                      {"bare-throw", rethrowNothing},
                      {"pure-virtual", [] { Square square; }},
                      {"terminate", [] { std::terminate(); }},
                      {"made", [] { ignoring(awaitCancelled); }},
                      {"inherited", rethrowInChild},
                      {"nested", [] { wrap(2); }}});
}
