#include "survivors.h"

#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MILLISECOND = 1000, MOST_KILLING_ROUNDS = 1000 };

void adopt_orphans(void) { prctl(PR_SET_CHILD_SUBREAPER, 1); }

static void report_orphan(pid_t pid, int status) {
  if (WIFSIGNALED(status)) printf("orphan %d %d\n", (int)pid, WTERMSIG(status));
}

static void report_killed(pid_t pid, int status) {
  if (WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL) printf("killed %d\n", (int)pid);
  else report_orphan(pid, status);
}

int await_leader(pid_t leader) {
  int status = 0;
  for (pid_t pid; (pid = wait(&status)) > 0 && pid != leader;) report_orphan(pid, status);
  return status;
}

/* Returns whether any child still runs. */
static bool reap(void (*report)(pid_t pid, int status)) {
  int status;
  pid_t pid;
  while ((pid = waitpid(-1, &status, WNOHANG)) > 0) report(pid, status);
  return pid == 0;
}

/* A daemon has left the run's process group. */
static void kill_children(void) {
  FILE *children = fopen("/proc/thread-self/children", "re");
  if (!children) return;
  for (int pid; fscanf(children, "%d", &pid) == 1;) kill(pid, SIGKILL);
  fclose(children);
}

void end_survivors(pid_t leader, int patience) {
  for (int waited = 0; reap(report_orphan); waited++) {
    if (waited < patience) {
      usleep(MILLISECOND);
      continue;
    }
    kill(-leader, SIGKILL);
    for (int round = 0; round < MOST_KILLING_ROUNDS && reap(report_killed); round++) {
      kill_children();
      usleep(MILLISECOND);
    }
    return;
  }
}
