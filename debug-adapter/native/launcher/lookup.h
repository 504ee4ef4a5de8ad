/* Finds the file that a path means to another process. To realpath, /proc/self and /dev/fd would mean this one. */
#ifndef LANDINGPAD_LOOKUP_H
#define LANDINGPAD_LOOKUP_H

#include <limits.h>
#include <stdbool.h>
#include <sys/stat.h>
#include <sys/types.h>

enum lookup {
  FOUND,
  ABSENT,  /* Its folder exists. */
  INVALID, /* The path leads nowhere, so a call that uses it will fail. */
  UNKNOWN
};

struct target {
  /* With no links in it. It does not begin with a slash for what has no name, such as a pipe. */
  char path[PATH_MAX];
  /* Of the file or, if that is absent, of its folder. */
  struct stat status;
  bool is_in_proc;
  /* It is open, but has lost its last name or never had one. */
  bool is_removed;
  /* The way led through a process that has other mounts, where nothing need be read-only. */
  bool is_outside;
};

/* `folder` is a descriptor of that process, or AT_FDCWD. An empty name means the folder itself. */
enum lookup look_up(pid_t pid, int folder, const char *name, bool follows_link, struct target *target);

#endif
