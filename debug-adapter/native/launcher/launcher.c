/*
 * launcher LOG_FOLDER PROGRAM [ARG...]
 *
 * Starts a sweep's runs, one at a time. Node would copy its whole address space for each, which costs more than a
 * small program's run. Each request is a line: the log's subfolder, the allocation to fail, and 1 for a probe.
 * The answer is "refused ERRNO", or "started PID" and then "exited STATUS" or "signalled NUMBER".
 */
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

/* The run leads a session of its own, so that its children can be ended with it. */
static int start(pid_t *pid, char **command) {
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID);
  posix_spawn_file_actions_t streams;
  posix_spawn_file_actions_init(&streams);
  posix_spawn_file_actions_addopen(&streams, STDIN_FILENO, "/dev/null", O_RDWR, 0);
  posix_spawn_file_actions_adddup2(&streams, STDIN_FILENO, STDOUT_FILENO);
  int error = posix_spawnp(pid, command[0], &streams, &attributes, command, environ);
  posix_spawn_file_actions_destroy(&streams);
  posix_spawnattr_destroy(&attributes);
  return error;
}

static void run(char **command) {
  pid_t pid;
  int error = start(&pid, command), status = 0;
  if (error) {
    printf("refused %d\n", error);
    return;
  }
  printf("started %d\n", (int)pid);
  waitpid(pid, &status, 0);
  kill(-pid, SIGKILL);
  if (WIFEXITED(status)) printf("exited %d\n", WEXITSTATUS(status));
  else printf("signalled %d\n", WTERMSIG(status));
}

int main(int argc, char **argv) {
  if (argc < 3) return EXIT_FAILURE;
  setvbuf(stdout, NULL, _IOLBF, 0);
  char subfolder[32], allocation[32], folder[PATH_MAX];
  for (int probe; scanf("%31s %31s %d", subfolder, allocation, &probe) == 3;) {
    snprintf(folder, sizeof folder, "%s/%s", argv[1], subfolder);
    setenv("LANDINGPAD_LOG_DIR", folder, 1);
    setenv("LANDINGPAD_FAIL_ALLOCATION", allocation, 1);
    if (probe) setenv("LANDINGPAD_PROBE", "1", 1);
    else unsetenv("LANDINGPAD_PROBE");
    run(argv + 2);
  }
  return EXIT_SUCCESS;
}
