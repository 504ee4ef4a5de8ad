#include "runtime.h"

#ifndef LANDINGPAD_LINKED

#include <dlfcn.h>
#include <errno.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>

struct nth_library {
  unsigned remaining;
  const char *name;
};

static int pick_library(struct dl_phdr_info *library, size_t size, void *data) {
  (void)size;
  struct nth_library *wanted = data;
  wanted->name = library->dlpi_name;
  return wanted->remaining-- == 0;
}

/* One at a time, because calling dlopen from inside dl_iterate_phdr can deadlock. */
static const char *library_name(unsigned index) {
  struct nth_library wanted = {.remaining = index};
  return dl_iterate_phdr(pick_library, &wanted) ? wanted.name : NULL;
}

static void *find_in_library(const char *name, const char *symbol) {
  void *library = dlopen(name, RTLD_LAZY | RTLD_NOLOAD);
  if (!library) return NULL;
  static const char in_recorder;
  Dl_info recorder, owner;
  void *function = dlsym(library, symbol);
  int found =
      function && dladdr(function, &owner) && dladdr(&in_recorder, &recorder) && owner.dli_fbase != recorder.dli_fbase;
  /* The address is cached, so its library must outlive the plug-in that brought it in. */
  if (found) dlopen(owner.dli_fname, RTLD_LAZY | RTLD_NOLOAD);
  dlclose(library);
  return found ? function : NULL;
}

static void *find_function(const char *symbol) {
  void *function = dlsym(RTLD_NEXT, symbol);
  /* When a C program loads a C++ plug-in, the runtime is outside the global scope that RTLD_NEXT searches. */
  const char *name;
  for (unsigned index = 0; !function && (name = library_name(index)); index++) function = find_in_library(name, symbol);
  if (function) return function;
  fprintf(stderr, "landingpad: no loaded library defines %s\n", symbol);
  abort();
}

void *lp_find_runtime_function(struct lp_runtime_function *function) {
  int saved_errno = errno;
  void *address = find_function(function->name);
  errno = saved_errno;
  __atomic_store_n(&function->address, address, __ATOMIC_RELEASE);
  return address;
}

/* A look-up clears the error that `dlerror` is about to give, so all that can be found is found before `main`. */
__attribute__((constructor)) static void find_loaded_functions(void) {
  extern struct lp_runtime_function __start_landingpad_functions[] __attribute__((visibility("hidden")));
  extern struct lp_runtime_function __stop_landingpad_functions[] __attribute__((visibility("hidden")));
  int saved_errno = errno;
  for (struct lp_runtime_function *each = __start_landingpad_functions; each < __stop_landingpad_functions; each++) {
    void *address = each->address ? NULL : dlsym(RTLD_NEXT, each->name);
    if (address) __atomic_store_n(&each->address, address, __ATOMIC_RELEASE);
  }
  dlerror();
  errno = saved_errno;
}

#endif
