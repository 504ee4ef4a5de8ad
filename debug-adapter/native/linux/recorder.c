/* Starts the recorder. Without a log to write, every hook only calls through. */
#include "recorder.h"

#include "../log/storage.h"
#include "faults.h"
#include "modules.h"
#include "output.h"
#include "process.h"
#include "runtime.h"
#include "threads.h"
#include "values/values.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdatomic.h>

static _Atomic enum { UNSTARTED, OFF, RECORDING } state;

/* A program that has the recorder linked in may have it preloaded as well, and only one of the two may run. */
#ifdef LANDINGPAD_LINKED

EXPORTED bool landingpad_linked_copy_runs = true;

static bool other_copy_runs(void) { return !landingpad_linked_copy_runs; }

#else

extern EXPORTED bool landingpad_linked_copy_runs __attribute__((weak));

static bool is_in_recorder(const void *address) {
  Dl_info owner, recorder;
  return dladdr(address, &owner) && dladdr((const void *)&state, &recorder) && owner.dli_fbase == recorder.dli_fbase;
}

/* The preloaded copy sees more, unless the C++ runtime is inside the program. */
static bool other_copy_runs(void) {
  if (!&landingpad_linked_copy_runs) return false;
  landingpad_linked_copy_runs = !dlsym(RTLD_NEXT, "__cxa_throw") || !is_in_recorder(dlsym(RTLD_DEFAULT, "__cxa_throw"));
  dlerror();
  return landingpad_linked_copy_runs;
}

#endif

/* No other thread runs yet, because creating one comes here first. */
__attribute__((constructor(101))) static void start(void) {
  if (state != UNSTARTED) return;
  state = OFF;
  int saved_errno = errno;
  if (!other_copy_runs() && lp_storage_open()) {
    lp_watch_modules();
    lp_watch_threads();
    lp_watch_faults();
    lp_watch_exit();
    lp_watch_output();
    lp_watch_values();
    state = RECORDING;
  }
  errno = saved_errno;
}

bool lp_is_recording(void) { return state == RECORDING; }

bool lp_start_recording(void) {
  if (state == UNSTARTED) start();
  return lp_is_recording();
}
