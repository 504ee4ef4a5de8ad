/*
 * starter CHANNEL
 *
 * Starts a recorded program and stays its parent, because Node can pass on no bytes that are not text, can name no
 * real-time signal, and cannot tell a signal that it alone got from one that its whole process group did.
 *
 * It reads from the descriptor CHANNEL a list of settings, each a letter, a value and a zero byte, up to an empty one:
 *
 *   a  an argument    i  the signals to ignore, as a hexadecimal mask    f  the soft limit of open files
 *   e  a variable     b  the signals to block                            n  a descriptor that is not to block
 *
 * It answers with the line "refused ERRNO" or "started PID", then any "stopped SIGNAL", and last "exited STATUS" or
 * "signalled SIGNAL". Meanwhile each byte that it reads is a signal to pass on.
 */
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

/* In milliseconds: how long before or after Node's copy of a signal ours may come, and still be the same one. */
enum { EARLIEST_COPY = 1000, LATEST_COPY = 20 };

struct list {
  char **items;
  size_t count;
};

struct settings {
  struct list arguments, variables;
  unsigned long long ignored, blocked;
  rlim_t open_files;
};

static int channel, signals;
static pid_t program;

/* The signals that came here too, and so went to the whole group. */
static struct copies {
  unsigned count;
  long long time;
} copies[NSIG];

static void append(struct list *list, const char *text) {
  list->items = realloc(list->items, (list->count + 2) * sizeof *list->items);
  if (!list->items || !(list->items[list->count++] = strdup(text))) exit(EXIT_FAILURE);
  list->items[list->count] = NULL;
}

static void limit_open_files(rlim_t soft) {
  struct rlimit limit;
  getrlimit(RLIMIT_NOFILE, &limit);
  limit.rlim_cur = soft;
  setrlimit(RLIMIT_NOFILE, &limit);
}

static void stop_blocking(int descriptor) { fcntl(descriptor, F_SETFL, fcntl(descriptor, F_GETFL) | O_NONBLOCK); }

/* Nothing follows the settings until they have been answered, so the stream may read ahead. */
static struct settings read_settings(void) {
  struct settings settings = {0};
  FILE *input = fdopen(dup(channel), "r");
  char *text = NULL;
  for (size_t capacity = 0; getdelim(&text, &capacity, '\0', input) > 1;) {
    if (*text == 'a') append(&settings.arguments, text + 1);
    if (*text == 'e') append(&settings.variables, text + 1);
    if (*text == 'i') settings.ignored = strtoull(text + 1, NULL, 16);
    if (*text == 'b') settings.blocked = strtoull(text + 1, NULL, 16);
    if (*text == 'f') settings.open_files = strtoull(text + 1, NULL, 10);
    if (*text == 'n') stop_blocking(atoi(text + 1));
  }
  if (feof(input) || !settings.arguments.count) exit(EXIT_FAILURE);
  fclose(input);
  return settings;
}

static void become_program(const struct settings *settings) {
  sigset_t blocked;
  sigemptyset(&blocked);
  for (int number = 1; number < NSIG; number++) {
    if (settings->ignored >> (number - 1) & 1) signal(number, SIG_IGN);
    if (settings->blocked >> (number - 1) & 1) sigaddset(&blocked, number);
  }
  if (settings->open_files) limit_open_files(settings->open_files);
  sigprocmask(SIG_SETMASK, &blocked, NULL);
  environ = settings->variables.items;
  execvp(settings->arguments.items[0], settings->arguments.items);
}

/* Returns 0 or an errno. */
static int start(const struct settings *settings) {
  int failure[2], error = 0;
  if (pipe2(failure, O_CLOEXEC) != 0 || (program = fork()) < 0) return errno;
  if (program == 0) {
    become_program(settings);
    _exit(write(failure[1], &errno, sizeof errno) < 0);
  }
  close(failure[1]);
  return read(failure[0], &error, sizeof error) > 0 ? error : 0;
}

/* A lock must be released, and a pipe must end, when the program closes it. */
static void close_programs_descriptors(void) {
  DIR *folder = opendir("/proc/self/fd");
  if (!folder) return;
  for (const struct dirent *entry; (entry = readdir(folder));) {
    int descriptor = entry->d_name[0] == '.' ? channel : atoi(entry->d_name);
    if (descriptor != channel && descriptor != dirfd(folder)) close(descriptor);
  }
  closedir(folder);
}

static long long milliseconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * 1000LL + now.tv_nsec / 1000000;
}

static void note_copies(void) {
  for (struct signalfd_siginfo signal; read(signals, &signal, sizeof signal) > 0;) {
    struct copies *these = &copies[signal.ssi_signo];
    if (milliseconds() - these->time > EARLIEST_COPY) these->count = 0;
    *these = (struct copies){these->count + 1, milliseconds()};
  }
}

/* A service manager signals the processes of a unit one after another, so the copy may be on its way. */
static bool take_copy(int number) {
  struct copies *these = &copies[number];
  for (long long began = milliseconds(); milliseconds() - began < LATEST_COPY;) {
    note_copies();
    if (these->count && began - these->time <= EARLIEST_COPY) return these->count--;
    poll(&(struct pollfd){signals, POLLIN, 0}, 1, LATEST_COPY);
  }
  return false;
}

static void pass_on(int number) {
  /* Unrecorded, the program would lead the group, and could not have left it. */
  bool has_left_own_group = getpgrp() == getppid() && getpgid(program) == program;
  if (!take_copy(number) || has_left_own_group) kill(program, number);
}

/* False once the program has ended. */
static bool report_changes(void) {
  for (int status; waitpid(program, &status, WNOHANG | WUNTRACED) > 0;) {
    if (WIFSTOPPED(status)) dprintf(channel, "stopped %d\n", WSTOPSIG(status));
    if (WIFEXITED(status)) dprintf(channel, "exited %d\n", WEXITSTATUS(status));
    if (WIFSIGNALED(status)) dprintf(channel, "signalled %d\n", WTERMSIG(status));
    if (!WIFSTOPPED(status)) return false;
  }
  return true;
}

static void supervise(void) {
  while (report_changes()) {
    struct pollfd sources[] = {{channel, POLLIN, 0}, {signals, POLLIN, 0}};
    poll(sources, 2, -1);
    note_copies();
    if (!sources[0].revents) continue;
    unsigned char number;
    /* If Node has been killed, the program runs on. */
    if (read(channel, &number, 1) != 1) return;
    if (number < NSIG) pass_on(number);
  }
}

int main(int argc, char **argv) {
  if (argc != 2) return EXIT_FAILURE;
  sigset_t all;
  sigfillset(&all);
  sigprocmask(SIG_BLOCK, &all, NULL);
  channel = atoi(argv[1]);
  fcntl(channel, F_SETFD, FD_CLOEXEC);

  struct settings settings = read_settings();
  /* What came before the program was there did not reach it. */
  while (sigtimedwait(&all, NULL, &(struct timespec){0}) > 0) continue;
  int error = start(&settings);
  if (error) return dprintf(channel, "refused %d\n", error) < 0;
  close_programs_descriptors();
  signals = signalfd(-1, &all, SFD_NONBLOCK);
  dprintf(channel, "started %d\n", (int)program);
  supervise();
  return EXIT_SUCCESS;
}
