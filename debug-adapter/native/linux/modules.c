#define _GNU_SOURCE
#include "modules.h"

#include "../log/log.h"

#include <limits.h>
#include <link.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

/* How many loads and unloads there had been when this thread last listed the modules. */
static _Thread_local unsigned long long listed_changes;

/* Keeps a fork from copying the loader's lock while the recorder holds it, which would hang the child. */
static pthread_rwlock_t fork_guard = PTHREAD_RWLOCK_INITIALIZER;

static void before_fork(void) { pthread_rwlock_wrlock(&fork_guard); }

static void after_fork_in_parent(void) { pthread_rwlock_unlock(&fork_guard); }

static void after_fork_in_child(void) {
  pthread_rwlock_init(&fork_guard, NULL);
  listed_changes = 0;
}

__attribute__((constructor)) static void watch_forks(void) {
  pthread_atfork(before_fork, after_fork_in_parent, after_fork_in_child);
}

static size_t padded(size_t size) { return (size + 3) & ~(size_t)3; }

static void read_build_id(const char *notes, size_t size, struct lp_module *module) {
  for (size_t offset = 0; offset + sizeof(ElfW(Nhdr)) <= size;) {
    const ElfW(Nhdr) *note = (const ElfW(Nhdr) *)(notes + offset);
    const char *owner = (const char *)(note + 1);
    offset += sizeof *note + padded(note->n_namesz) + padded(note->n_descsz);
    if (offset > size || note->n_type != NT_GNU_BUILD_ID || note->n_descsz > sizeof module->build_id) continue;
    if (note->n_namesz != sizeof "GNU" || memcmp(owner, "GNU", sizeof "GNU") != 0) continue;
    memcpy(module->build_id, owner + sizeof "GNU", note->n_descsz);
    module->build_id_size = note->n_descsz;
  }
}

static struct lp_module describe_module(const struct dl_phdr_info *loaded) {
  struct lp_module module = {.start = UINT64_MAX, .bias = loaded->dlpi_addr};
  for (const ElfW(Phdr) *segment = loaded->dlpi_phdr; segment < loaded->dlpi_phdr + loaded->dlpi_phnum; segment++) {
    uintptr_t start = loaded->dlpi_addr + segment->p_vaddr;
    if (segment->p_type == PT_NOTE) read_build_id((const char *)start, segment->p_memsz, &module);
    if (segment->p_type != PT_LOAD) continue;
    if (start < module.start) module.start = start;
    if (start + segment->p_memsz > module.end) module.end = start + segment->p_memsz;
  }
  return module;
}

static int log_module(struct dl_phdr_info *loaded, size_t size, void *unused) {
  (void)size, (void)unused;
  /* Static, since the stack may be a small one. The loader's lock admits one thread at a time. */
  static struct {
    struct lp_module module;
    char path[PATH_MAX];
  } record;
  const char *name = loaded->dlpi_name[0] ? loaded->dlpi_name : "/proc/self/exe";
  if (!realpath(name, record.path)) strncpy(record.path, name, sizeof record.path - 1);
  record.module = describe_module(loaded);
  lp_log_fact(LP_MODULE, &record, sizeof record.module + strlen(record.path));
  return 0;
}

static int count_changes(struct dl_phdr_info *loaded, size_t size, void *changes) {
  (void)size;
  *(unsigned long long *)changes = loaded->dlpi_adds + loaded->dlpi_subs;
  return 1;
}

void lp_log_modules(void) {
  /* The lock is refused to the forking thread itself, should it throw in a fork handler. */
  int guarded = pthread_rwlock_rdlock(&fork_guard) == 0;
  unsigned long long changes = 0;
  dl_iterate_phdr(count_changes, &changes);
  if (changes != listed_changes) {
    lp_log_fact(LP_MODULES, "", 0);
    dl_iterate_phdr(log_module, NULL);
    listed_changes = changes;
  }
  if (guarded) pthread_rwlock_unlock(&fork_guard);
}
