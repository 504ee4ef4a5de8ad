#include "modules.h"

#include "../log/decimal.h"
#include "../log/log.h"
#include "memory.h"

#include <fcntl.h>
#include <pthread.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#pragma weak _r_debug

enum { LONGEST_PATH = 1024 };

/* The listings that the log has most recently been given: outside a signal handler, and inside one. */
static uint64_t logged_listings[2];
static struct dl_phdr_info program;

/* Keeps a fork from copying the loader's lock while the recorder holds it, which would hang the child. */
static pthread_rwlock_t fork_guard = PTHREAD_RWLOCK_INITIALIZER;

static void before_fork(void) { pthread_rwlock_wrlock(&fork_guard); }

static void after_fork_in_parent(void) { pthread_rwlock_unlock(&fork_guard); }

static void after_fork_in_child(void) {
  /* The C library needs the lock made anew, and ThreadSanitizer needs to see it released. */
  pthread_rwlock_unlock(&fork_guard);
  pthread_rwlock_init(&fork_guard, NULL);
  memset(logged_listings, 0, sizeof logged_listings);
}

static int note_program(struct dl_phdr_info *loaded, size_t size, void *unused) {
  (void)size, (void)unused;
  program = *loaded;
  return 1;
}

void lp_watch_modules(void) {
  pthread_atfork(before_fork, after_fork_in_parent, after_fork_in_child);
  dl_iterate_phdr(note_program, NULL);
}

/* Reads the list that the loader keeps for debuggers, which needs no lock. */
static void each_module_unlocked(lp_module_visitor visit, void *context) {
  if (visit(&program, sizeof program, context) || !&_r_debug) return;
  for (const struct link_map *map = _r_debug.r_map; map && lp_is_readable((uintptr_t)map); map = map->l_next) {
    const ElfW(Ehdr) *header = (const ElfW(Ehdr) *)map->l_addr;
    if (map->l_addr == program.dlpi_addr || !lp_is_readable(map->l_addr)) continue;
    if (memcmp(header->e_ident, ELFMAG, SELFMAG) != 0) continue;
    struct dl_phdr_info loaded = {.dlpi_addr = map->l_addr,
                                  .dlpi_name = map->l_name,
                                  .dlpi_phdr = (const ElfW(Phdr) *)(map->l_addr + header->e_phoff),
                                  .dlpi_phnum = header->e_phnum};
    if (visit(&loaded, sizeof loaded, context)) return;
  }
}

void lp_each_module(bool in_signal_handler, lp_module_visitor visit, void *context) {
  if (in_signal_handler) {
    each_module_unlocked(visit, context);
    return;
  }
  /* The lock is refused to the forking thread itself, should it throw in a fork handler. */
  bool guarded = pthread_rwlock_rdlock(&fork_guard) == 0;
  dl_iterate_phdr(visit, context);
  if (guarded) pthread_rwlock_unlock(&fork_guard);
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

/* Does what realpath does, but is async-signal-safe and no cancellation point. Returns the length. */
static size_t resolve_path(const char *name, char path[static LONGEST_PATH]) {
  long descriptor = syscall(SYS_openat, AT_FDCWD, name, O_PATH | O_CLOEXEC), length = -1;
  if (descriptor >= 0) {
    char link[48];
    *lp_append_decimal(stpcpy(link, "/proc/self/fd/"), (uint64_t)descriptor) = 0;
    length = readlink(link, path, LONGEST_PATH);
    syscall(SYS_close, descriptor);
  }
  if (length > 0) return (size_t)length;
  size_t size = strnlen(name, LONGEST_PATH);
  memcpy(path, name, size);
  return size;
}

struct listing {
  uint64_t number;
  bool in_signal_handler;
};

static int log_module(struct dl_phdr_info *loaded, size_t size, void *listing) {
  (void)size;
  struct {
    struct lp_module module;
    char path[LONGEST_PATH];
  } record;
  record.module = describe_module(loaded);
  record.module.listing = ((const struct listing *)listing)->number;
  size_t length = resolve_path(loaded->dlpi_name[0] ? loaded->dlpi_name : "/proc/self/exe", record.path);
  lp_log_fact(LP_MODULE, &record, sizeof record.module + length);
  return 0;
}

static void log_listing(void *listing) {
  lp_each_module(((const struct listing *)listing)->in_signal_handler, log_module, listing);
}

static int count_changes(struct dl_phdr_info *loaded, size_t size, void *changes) {
  (void)size;
  *(uint64_t *)changes = 1 + loaded->dlpi_adds + loaded->dlpi_subs;
  return 1;
}

/* The count of changes cannot be read without the loader's lock, so there a hash of the list stands in for it. */
static int hash_module(struct dl_phdr_info *loaded, size_t size, void *data) {
  (void)size;
  enum { BITS_IN_A_DOUBLE = 52 };
  uint64_t *result = data, hash = *result ^ loaded->dlpi_addr >> 12;
  for (const char *letter = loaded->dlpi_name; *letter; letter++) hash = (hash ^ (uint8_t)*letter) * 0x100000001b3u;
  *result = (hash ^ hash >> 32) % ((uint64_t)1 << BITS_IN_A_DOUBLE) | (uint64_t)1 << BITS_IN_A_DOUBLE;
  return 0;
}

uint64_t lp_listing_number(bool in_signal_handler) {
  uint64_t number = 0;
  lp_each_module(in_signal_handler, in_signal_handler ? hash_module : count_changes, &number);
  return number;
}

uint64_t lp_log_modules(bool in_signal_handler) {
  struct listing listing = {lp_listing_number(in_signal_handler), in_signal_handler};
  uint64_t *logged = &logged_listings[in_signal_handler];
  if (__atomic_load_n(logged, __ATOMIC_ACQUIRE) != listing.number) {
    lp_log_lasting(log_listing, &listing);
    __atomic_store_n(logged, listing.number, __ATOMIC_RELEASE);
  }
  return listing.number;
}
