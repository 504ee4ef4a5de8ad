/*
 * launcher LOG_FOLDER protect|allow [LAYER...] -- PROGRAM [ARG...]
 *
 * Starts a sweep's runs, one at a time. Node would copy its whole address space for each, which costs more than a
 * small program's run. It first prints "protection ISOLATION GUARDED": see isolation.h and guard.h, whose lines may
 * come at any time after that.
 *
 * Each request is a line: the log's subfolder, the allocation to fail, the turn in which it fails, 1 for a probe, and
 * the patience of survivors.h. The answer is "refused ERRNO", or "started PID", then "exited STATUS" or
 * "signalled NUMBER", and at last "over". The lines of survivors.h come in between.
 */
#include "guard.h"
#include "isolation.h"
#include "survivors.h"

#include <fcntl.h>
#include <limits.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

static int nothing;

/* The run leads a session of its own, so that its children can be ended with it. */
static int start(pid_t *pid, char **command) {
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID);
  posix_spawn_file_actions_t streams;
  posix_spawn_file_actions_init(&streams);
  posix_spawn_file_actions_adddup2(&streams, nothing, STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&streams, nothing, STDOUT_FILENO);
  int error = posix_spawnp(pid, command[0], &streams, &attributes, command, environ);
  posix_spawn_file_actions_destroy(&streams);
  posix_spawnattr_destroy(&attributes);
  return error;
}

static void run(char **command, int patience) {
  renew_overlays();
  pid_t pid;
  int error = start(&pid, command);
  if (error) {
    printf("refused %d\n", error);
    return;
  }
  printf("started %d\n", (int)pid);
  int status = await_leader(pid);
  if (WIFEXITED(status)) printf("exited %d\n", WEXITSTATUS(status));
  else printf("signalled %d\n", WTERMSIG(status));
  end_survivors(pid, patience);
  puts("over");
}

/* One that the user's shell left open would lead a run past the overlays and the guard, to the real file. */
static void close_inherited_descriptors(void) {
  enum { CLOSE_RANGE_CALL = 436 }; /* Linux 5.9 added this call, and older headers lack it. */
  if (syscall(CLOSE_RANGE_CALL, STDERR_FILENO + 1, UINT_MAX, 0) == 0) return;
  for (int descriptor = getdtablesize() - 1; descriptor > STDERR_FILENO; descriptor--) close(descriptor);
}

static void protect_files(const char *log_folder, char **layers) {
  enum isolation isolation = isolate(log_folder, layers);
  bool is_guarded = guard_files(log_folder, isolation == NOT_ISOLATED);
  printf("protection %d %d\n", isolation, is_guarded);
}

int main(int argc, char **argv) {
  int separator = 3;
  while (separator < argc && strcmp(argv[separator], "--") != 0) separator++;
  if (separator + 1 >= argc) return EXIT_FAILURE;
  argv[separator] = NULL;
  setvbuf(stdout, NULL, _IOLBF, 0);
  close_inherited_descriptors();
  nothing = open("/dev/null", O_RDWR | O_CLOEXEC);
  if (strcmp(argv[2], "allow") == 0) printf("protection %d %d\n", NOT_ISOLATED, false);
  else protect_files(argv[1], argv + 3);

  adopt_orphans();
  char subfolder[32], allocation[32], turn[32], folder[PATH_MAX];
  for (int probe, patience; scanf("%31s %31s %31s %d %d", subfolder, allocation, turn, &probe, &patience) == 5;) {
    snprintf(folder, sizeof folder, "%s/%s", argv[1], subfolder);
    setenv("LANDINGPAD_LOG_DIR", folder, 1);
    setenv("LANDINGPAD_FAIL_ALLOCATION", allocation, 1);
    setenv("LANDINGPAD_FAIL_TURN", turn, 1);
    if (probe) setenv("LANDINGPAD_PROBE", "1", 1);
    else unsetenv("LANDINGPAD_PROBE");
    run(argv + separator + 1, patience);
  }
  return EXIT_SUCCESS;
}
