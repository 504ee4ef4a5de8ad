/* surroundings NAME PROGRAM [ARG...]: runs a program in the named surroundings, and prints how it ended. */
#define _GNU_SOURCE
#include <fcntl.h>
#include <pty.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/eventfd.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static const char *name;

static bool is(const char *word) { return strstr(name, word); }

static void limit(int resource, rlim_t soft) {
  struct rlimit limits;
  getrlimit(resource, &limits);
  limits.rlim_cur = soft;
  setrlimit(resource, &limits);
}

/* The gaps are for Node's own descriptors to fall into. */
static void open_descriptors(void) {
  int jobs[2], pair[2];
  pipe(jobs);
  socketpair(AF_UNIX, SOCK_STREAM, 0, pair);
  dup2(open("/dev/zero", O_RDONLY), 9);
  dup2(pair[0], 200);
  dup2(eventfd(0, 0), 40);
  close(pair[0]);
  close(pair[1]);
}

static void ignore_and_block(void) {
  signal(SIGHUP, SIG_IGN);
  signal(SIGPIPE, SIG_IGN);
  signal(SIGINT, SIG_IGN);
  sigset_t blocked;
  sigemptyset(&blocked);
  sigaddset(&blocked, SIGUSR1);
  sigaddset(&blocked, SIGWINCH);
  sigprocmask(SIG_BLOCK, &blocked, NULL);
}

static void become(char **command, int count) {
  if (is("descriptors")) open_descriptors();
  if (is("ignored")) ignore_and_block();
  if (is("redirected")) freopen("/dev/null", "r", stdin);
  if (is("non-blocking")) fcntl(STDIN_FILENO, F_SETFL, O_NONBLOCK);
  if (is("limits")) {
    limit(RLIMIT_NOFILE, 300);
    limit(RLIMIT_STACK, 2 << 20);
    umask(027);
  }
  if (is("bytes")) {
    command[count - 1] = "caf\xe9 \xff\n";
    putenv("LATIN=caf\xe9");
    putenv("no.shell-name%%=kept");
  }
  execvp(command[0], command);
  _exit(127);
}

static void copy_until(FILE *output, const char *word) {
  for (char line[4096]; fgets(line, sizeof line, output);) {
    fputs(line, stdout);
    if (word && strstr(line, word)) return;
  }
}

/* A second copy of any of them would come before the last, which takes the same way. */
static void send_signals(pid_t child, int terminal, FILE *output) {
  copy_until(output, "ready");
  for (const char *key = "\3\34\32"; *key; key++) {
    write(terminal, key, 1);
    copy_until(output, "got one");
  }
  const int signals[] = {SIGINT, SIGTERM, SIGHUP, SIGUSR1, SIGALRM, SIGWINCH};
  for (size_t i = 0; i < sizeof signals / sizeof *signals; i++) {
    kill(is("group") ? -child : child, signals[i]);
    copy_until(output, "got one");
  }
  kill(child, SIGUSR2);
}

int main(int argc, char **argv) {
  name = argv[1];
  int ends[2];
  pid_t child;
  if (is("terminal")) {
    struct termios modes = {.c_lflag = ISIG | NOFLSH, .c_cc = {[VINTR] = 3, [VQUIT] = 28, [VSUSP] = 26}};
    child = forkpty(&ends[0], NULL, &modes, NULL);
  } else {
    pipe2(ends, O_CLOEXEC);
    child = fork();
    if (child == 0) dup2(dup2(ends[1], STDOUT_FILENO), STDERR_FILENO);
    close(ends[1]);
  }
  if (child == 0) become(argv + 2, argc - 2);

  FILE *output = fdopen(ends[0], "r");
  if (is("signals")) send_signals(child, ends[0], output);
  copy_until(output, NULL);
  int status;
  waitpid(child, &status, 0);
  printf("status %d\n", WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status));
}
