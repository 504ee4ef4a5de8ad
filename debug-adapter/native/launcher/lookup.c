#include "lookup.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/magic.h>
#include <stdio.h>
#include <string.h>
#include <sys/statfs.h>
#include <unistd.h>

enum { MOST_LINKS = 40 }; /* As in the kernel. */

struct walk {
  pid_t pid;
  /* A descriptor of what has been reached so far. */
  int place;
  int link_count;
  char absent_name[NAME_MAX + 1];
  struct target *target;
};

static enum lookup walk_path(struct walk *walk, char *path, bool follows_link);

static bool move_to(struct walk *walk, const char *name, int flags) {
  int next = openat(walk->place, name, O_PATH | O_CLOEXEC | flags);
  if (next < 0) return false;
  if (walk->place >= 0) close(walk->place);
  walk->place = next;
  return true;
}

static bool move_to_process(struct walk *walk, const char *entry) {
  char path[64];
  snprintf(path, sizeof path, "/proc/%d/%s", (int)walk->pid, entry);
  return move_to(walk, path, 0);
}

static bool is_in_proc(int descriptor) {
  struct statfs system;
  return fstatfs(descriptor, &system) == 0 && system.f_type == PROC_SUPER_MAGIC;
}

/* The walk stands in a process's folder in /proc, or in the folder of its descriptors. */
static bool has_other_mounts(const struct walk *walk) {
  char path[64];
  sprintf(path, "/proc/%d/ns/mnt", (int)walk->pid);
  struct stat own, other;
  bool has_mounts = fstatat(walk->place, "ns/mnt", &other, 0) == 0 || fstatat(walk->place, "../ns/mnt", &other, 0) == 0;
  return has_mounts && (stat(path, &own) != 0 || own.st_ino != other.st_ino);
}

/* Only the kernel can follow a link to an open file, whose text need not be a path. */
static enum lookup follow_proc_link(struct walk *walk, const char *name) {
  if (strcmp(name, "self") == 0 || strcmp(name, "thread-self") == 0) return move_to_process(walk, "") ? FOUND : UNKNOWN;
  walk->target->is_outside |= has_other_mounts(walk);
  return move_to(walk, name, 0) ? FOUND : UNKNOWN;
}

static enum lookup follow_link(struct walk *walk, const char *name) {
  if (++walk->link_count > MOST_LINKS) return INVALID;
  if (is_in_proc(walk->place)) return follow_proc_link(walk, name);
  char text[PATH_MAX] = "";
  return readlinkat(walk->place, name, text, sizeof text - 1) > 0 ? walk_path(walk, text, true) : UNKNOWN;
}

static enum lookup step(struct walk *walk, const char *name, bool follows_link) {
  struct stat entry;
  if (strlen(name) > NAME_MAX) return INVALID;
  if (fstatat(walk->place, name, &entry, AT_SYMLINK_NOFOLLOW) == 0) {
    if (follows_link && S_ISLNK(entry.st_mode)) return follow_link(walk, name);
    return move_to(walk, name, O_NOFOLLOW) ? FOUND : UNKNOWN;
  }
  if (errno != ENOENT) return errno == ENOTDIR || errno == EACCES ? INVALID : UNKNOWN;
  strcpy(walk->absent_name, name);
  return ABSENT;
}

static enum lookup walk_path(struct walk *walk, char *path, bool follows_link) {
  if (*path == '/' && !move_to_process(walk, "root")) return UNKNOWN;
  enum lookup result = FOUND;
  for (char *name; (name = strsep(&path, "/"));) {
    if (!*name) continue;
    if (result != FOUND) return result == ABSENT ? INVALID : result;
    /* A link with a slash after it is always followed. */
    result = step(walk, name, follows_link || path);
  }
  return result;
}

static enum lookup begin_at(struct walk *walk, int folder) {
  if (folder == AT_FDCWD) return move_to_process(walk, "cwd") ? FOUND : UNKNOWN;
  if (!move_to_process(walk, "fd")) return UNKNOWN;
  char number[16];
  sprintf(number, "%d", folder);
  if (move_to(walk, number, 0)) return FOUND;
  return errno == ENOENT ? INVALID : UNKNOWN;
}

static bool describe_target(const struct walk *walk, bool is_absent) {
  struct target *target = walk->target;
  char link[32];
  sprintf(link, "/proc/self/fd/%d", walk->place);
  ssize_t length = readlink(link, target->path, PATH_MAX - 1);
  if (length <= 0 || fstat(walk->place, &target->status) != 0) return false;
  target->path[length] = 0;
  target->is_in_proc = is_in_proc(walk->place);
  /* Some file systems count no links at all, so the kernel's mark on the name must agree. */
  target->is_removed = target->status.st_nlink == 0 && strstr(target->path, " (deleted)");
  if (!is_absent) return true;
  size_t room = PATH_MAX - (size_t)length;
  return (size_t)snprintf(target->path + length, room, "%s%s", length > 1 ? "/" : "", walk->absent_name) < room;
}

enum lookup look_up(pid_t pid, int folder, const char *name, bool follows_link, struct target *target) {
  struct walk walk = {.pid = pid, .place = -1, .target = target};
  char path[PATH_MAX];
  snprintf(path, sizeof path, "%s", name);
  target->is_outside = false;
  enum lookup result = *name == '/' ? FOUND : begin_at(&walk, folder);
  if (result == FOUND) result = walk_path(&walk, path, follows_link);
  if ((result == FOUND || result == ABSENT) && !describe_target(&walk, result == ABSENT)) result = UNKNOWN;
  if (walk.place >= 0) close(walk.place);
  return result;
}
