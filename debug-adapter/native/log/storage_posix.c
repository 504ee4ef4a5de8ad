/* Keeps the log in a file of its own for each process, in the folder that LANDINGPAD_LOG_DIR names. */
#define _GNU_SOURCE
#include "storage.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

_Static_assert(sizeof(struct lp_log_header) == LP_LOG_HEADER_SIZE, "the reader relies on this layout");

static pthread_once_t configured = PTHREAD_ONCE_INIT;
static char folder[PATH_MAX - 64];
static pthread_key_t thread_end_key;

static struct log_file {
  pthread_once_t created;
  char path[PATH_MAX]; /* No descriptor is kept, since a program may close or count them. */
  struct lp_log_header *header;
  uint64_t size;
} file = {.created = PTHREAD_ONCE_INIT};

static uint64_t read_clock(clockid_t clock) {
  struct timespec now;
  clock_gettime(clock, &now);
  return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

uint64_t lp_storage_time(void) { return read_clock(CLOCK_MONOTONIC); }

static size_t whole_pages(size_t size) {
  size_t page = (size_t)sysconf(_SC_PAGESIZE);
  return (size + page - 1) / page * page;
}

/* Growing a file past the limit would kill the program with SIGXFSZ. */
static bool within_size_limit(uint64_t size) {
  struct rlimit limit;
  return getrlimit(RLIMIT_FSIZE, &limit) != 0 || size <= limit.rlim_cur;
}

/* Allocates the space before mapping it: on a full disk, a write to a hole would kill the program with SIGBUS. */
static void *map_new_space(size_t size, int open_flags) {
  off_t offset = (off_t)__atomic_fetch_add(&file.size, size, __ATOMIC_RELAXED);
  int descriptor = open(file.path, O_RDWR | O_CLOEXEC | open_flags, 0600);
  if (descriptor < 0) return NULL;
  void *space = MAP_FAILED;
  if (within_size_limit((uint64_t)offset + size)) {
    int error;
    do error = posix_fallocate(descriptor, offset, (off_t)size);
    while (error == EINTR);
    if (!error) space = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, offset);
  }
  close(descriptor);
  return space == MAP_FAILED ? NULL : space;
}

static void describe_process(struct lp_log_header *header) {
  header->pid = (uint32_t)getpid();
  header->parent_pid = (uint32_t)getppid();
  header->time = lp_storage_time();
  header->unix_time = read_clock(CLOCK_REALTIME);
  if (readlink("/proc/self/exe", header->executable, sizeof header->executable - 1) < 0) header->executable[0] = 0;

  int descriptor = open("/proc/self/cmdline", O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) return;
  ssize_t size = read(descriptor, header->command, sizeof header->command);
  if (size > 0) header->command_size = (uint32_t)size;
  close(descriptor);
}

static void create_file(void) {
  /* The time tells apart the programs that one process runs in turn through exec. */
  snprintf(file.path, sizeof file.path, "%s/%d-%" PRIu64 ".rawlog", folder, (int)getpid(), lp_storage_time());
  file.header = map_new_space(whole_pages(sizeof *file.header), O_CREAT | O_EXCL);
  if (!file.header) return;
  describe_process(file.header);
  file.header->version = LP_LOG_VERSION;
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
  memcpy(file.header->magic, LP_LOG_MAGIC, sizeof file.header->magic);
}

/* Most children of a fork go straight to exec, so a child gets its file only when it has something to write. */
static void leave_parents_file(void) {
  lp_log_forked();
  if (file.header) munmap(file.header, sizeof *file.header);
  file = (struct log_file){.created = PTHREAD_ONCE_INIT};
}

static void on_thread_end(void *unused) {
  (void)unused;
  lp_log_thread_ends();
}

static void configure(void) {
  const char *setting = secure_getenv("LANDINGPAD_LOG_DIR");
  if (!setting || strlen(setting) >= sizeof folder) return;
  if (pthread_key_create(&thread_end_key, on_thread_end) || pthread_atfork(NULL, NULL, leave_parents_file)) return;
  strcpy(folder, setting);
}

static bool have_file(void) {
  pthread_once(&configured, configure);
  if (folder[0]) pthread_once(&file.created, create_file);
  return file.header;
}

/* A process that never throws leaves a log too, which proves that it was watched. */
__attribute__((constructor)) static void announce_process(void) {
  int saved_errno = errno;
  have_file();
  errno = saved_errno;
}

static struct lp_chunk *map_chunk(size_t size) {
  struct lp_chunk *chunk = map_new_space(size, 0);
  if (chunk) {
    chunk->size = (uint32_t)size;
    pthread_setspecific(thread_end_key, chunk);
  } else {
    __atomic_store_n(&file.header->incomplete, 1, __ATOMIC_RELAXED);
  }
  return chunk;
}

struct lp_chunk *lp_storage_claim(size_t size) {
  /* `open` and `close` are cancellation points, and a throw is not. */
  int saved_errno = errno, cancel_state;
  pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
  struct lp_chunk *chunk = have_file() ? map_chunk(whole_pages(size)) : NULL;
  pthread_setcancelstate(cancel_state, NULL);
  errno = saved_errno;
  return chunk;
}

void lp_storage_release(struct lp_chunk *chunk) { munmap(chunk, chunk->size); }
