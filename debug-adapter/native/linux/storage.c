/* Keeps the log in a file of its own for each process, in the folder that LANDINGPAD_LOG_DIR names. */
#include "../log/storage.h"

#include "../log/decimal.h"
#include "../log/size-limit.h"
#include "storage.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

_Static_assert(sizeof(struct lp_log_header) == LP_LOG_HEADER_SIZE, "the reader relies on this layout");

static char folder[PATH_MAX - 64];
static uint64_t size_limit;
static pid_t owner;
static pthread_key_t thread_end_key;

static struct log_file {
  pthread_once_t created;
  char path[PATH_MAX]; /* No descriptor is kept, since a program may close or count them. */
  char values_path[PATH_MAX];
  struct lp_log_header *header;
} file = {.created = PTHREAD_ONCE_INIT};

static uint64_t read_clock(clockid_t clock) {
  struct timespec now;
  clock_gettime(clock, &now);
  return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

uint64_t lp_storage_time(void) { return read_clock(CLOCK_MONOTONIC); }

uint64_t lp_storage_limit(void) { return size_limit; }

bool lp_storage_is_own(void) { return getpid() == owner; }

size_t lp_storage_round(size_t size) {
  size_t page = (size_t)getpagesize();
  return (size + page - 1) / page * page;
}

/* Growing a file past the limit would kill the program with SIGXFSZ. */
static bool within_size_limit(uint64_t size) {
  struct rlimit limit;
  return getrlimit(RLIMIT_FSIZE, &limit) != 0 || size <= limit.rlim_cur;
}

/* Allocates the space before mapping it: on a full disk, a write to a hole would kill the program with SIGBUS. */
static void *map_space(const char *path, off_t offset, size_t size, int open_flags) {
  int descriptor = open(path, O_RDWR | O_CLOEXEC | open_flags, 0600);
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
  /* The time tells apart the programs that one process runs in turn, and the restarts that get the same pid. */
  char *end = lp_append_decimal(stpcpy(stpcpy(file.path, folder), "/"), (uint64_t)getpid());
  strcpy(lp_append_decimal(stpcpy(end, "-"), read_clock(CLOCK_REALTIME)), ".rawlog");
  strcpy(stpcpy(file.values_path, file.path), ".values");
  struct lp_log_header *header = map_space(file.path, 0, lp_storage_round(sizeof *header), O_CREAT | O_EXCL);
  if (!header) return;
  describe_process(header);
  header->version = LP_LOG_VERSION;
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
  memcpy(header->magic, LP_LOG_MAGIC, sizeof header->magic);
  __atomic_store_n(&file.header, header, __ATOMIC_RELEASE);
}

/*
 * Most children of a fork go straight to exec, so a child gets its file only when it has something to write.
 * The parent's header stays mapped, which is how `record` finds a silent child that outlives the program.
 */
void lp_storage_forked(void) {
  lp_log_forked();
  file = (struct log_file){.created = PTHREAD_ONCE_INIT};
  owner = getpid();
}

static void on_thread_end(void *unused) {
  (void)unused;
  lp_log_thread_ends();
}

bool lp_storage_open(void) {
  const char *setting = secure_getenv("LANDINGPAD_LOG_DIR"), *limit = secure_getenv("LANDINGPAD_MAX_SIZE");
  if (!setting || !*setting) return false;
  mkdir(setting, 0777);
  /* The program may change its working directory. */
  if (!realpath(setting, file.path) || strlen(file.path) >= sizeof folder) return false;
  if (pthread_key_create(&thread_end_key, on_thread_end) || pthread_atfork(NULL, NULL, lp_storage_forked))
    return false;
  strcpy(folder, file.path);
  size_limit = lp_size_limit(limit);
  owner = getpid();
  /* A process that never throws leaves a log too, which proves that it was watched. */
  return lp_storage_header();
}

bool lp_mark(const char *kind, uint64_t number) {
  if (!folder[0]) return false;
  char path[strlen(folder) + strlen(kind) + sizeof "/-18446744073709551615"];
  *lp_append_decimal(stpcpy(stpcpy(stpcpy(stpcpy(path, folder), "/"), kind), "-"), number) = 0;
  int saved_errno = errno;
  bool is_first = mkdir(path, 0700) == 0;
  errno = saved_errno;
  return is_first;
}

struct surroundings {
  int saved_errno, cancel_state;
  sigset_t signals;
};

/* `open` and `close` are cancellation points, and a throw is not. A handler must not wait for its own thread. */
static void shield(struct surroundings *before) {
  sigset_t all;
  sigfillset(&all);
  before->saved_errno = errno;
  pthread_sigmask(SIG_BLOCK, &all, &before->signals);
  pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &before->cancel_state);
}

static void unshield(const struct surroundings *before) {
  pthread_setcancelstate(before->cancel_state, NULL);
  pthread_sigmask(SIG_SETMASK, &before->signals, NULL);
  errno = before->saved_errno;
}

struct lp_log_header *lp_storage_existing_header(void) {
  return __atomic_load_n(&file.header, __ATOMIC_ACQUIRE);
}

struct lp_log_header *lp_storage_header(void) {
  if (folder[0] && !lp_storage_existing_header()) {
    struct surroundings before;
    shield(&before);
    pthread_once(&file.created, create_file);
    unshield(&before);
  }
  return lp_storage_existing_header();
}

void *lp_storage_map(uint64_t offset, size_t size) {
  struct surroundings before;
  shield(&before);
  void *space = map_space(file.path, (off_t)offset, size, 0);
  if (space) pthread_setspecific(thread_end_key, space);
  unshield(&before);
  return space;
}

void *lp_map_values(uint64_t offset, size_t size) {
  if (!lp_storage_existing_header()) return NULL;
  struct surroundings before;
  shield(&before);
  void *space = map_space(file.values_path, (off_t)offset, size, O_CREAT);
  unshield(&before);
  return space;
}

void lp_storage_unmap(void *space, size_t size) { munmap(space, size); }
