#include "isolation.h"

#include <fcntl.h>
#include <limits.h>
#include <sched.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mount.h>
#include <sys/stat.h>
#include <sys/statfs.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

/* Linux 5.12 added these, and older headers lack them. */
enum { MOUNT_SETATTR_CALL = 442, RECURSIVELY = 0x8000, READ_ONLY = 1 };

static struct layer {
  const char *path;
  bool is_overlay, is_mounted;
  int original;
} * layers;
static size_t layer_count;

static enum isolation isolation;
static char working_folder[PATH_MAX];

/* A file system in memory, which takes what is written to the overlays. */
static struct {
  char path[PATH_MAX];
  int descriptor;
  struct statfs when_fresh;
} stage = {.descriptor = -1};

static bool set_read_only(const char *path, bool read_only, int flags) {
  struct {
    uint64_t set, clear, propagation, user_namespace;
  } change = {.set = read_only ? READ_ONLY : 0, .clear = read_only ? 0 : READ_ONLY};
  return syscall(MOUNT_SETATTR_CALL, AT_FDCWD, path, flags, &change, sizeof change) == 0;
}

static bool write_setting(const char *file, const char *format, unsigned id) {
  int descriptor = open(file, O_WRONLY | O_CLOEXEC);
  bool written = descriptor >= 0 && dprintf(descriptor, format, id, id) > 0;
  if (descriptor >= 0) close(descriptor);
  return written;
}

/* The root of a container may have the right to mount, and yet be in a user namespace. */
static bool knows_every_user(void) {
  unsigned count = 0;
  FILE *map = fopen("/proc/self/uid_map", "re");
  if (!map) return true;
  bool knows = fscanf(map, " 0 0 %u", &count) == 1 && count == UINT_MAX;
  fclose(map);
  return knows;
}

static enum isolation enter_namespace(void) {
  if (unshare(CLONE_NEWNS) == 0) return knows_every_user() ? PRIVILEGED : IN_USER_NAMESPACE;
  unsigned user = geteuid(), group = getegid();
  bool entered = unshare(CLONE_NEWUSER | CLONE_NEWNS) == 0 && write_setting("/proc/self/setgroups", "deny", 0) &&
                 write_setting("/proc/self/uid_map", "%u %u 1", user) &&
                 write_setting("/proc/self/gid_map", "%u %u 1", group);
  return entered ? IN_USER_NAMESPACE : NOT_ISOLATED;
}

static bool enter_read_only_view(const char *log_folder) {
  isolation = enter_namespace();
  return isolation != NOT_ISOLATED && mount(NULL, "/", NULL, MS_REC | MS_PRIVATE, NULL) == 0 &&
         mount(log_folder, log_folder, NULL, MS_BIND, NULL) == 0 && set_read_only("/", true, RECURSIVELY) &&
         set_read_only(log_folder, false, 0);
}

/* A system may grant a user namespace and then no rights in it, and there is no way back out. So a child tries. */
static bool can_isolate(const char *log_folder) {
  int status = 1;
  pid_t child = fork();
  if (child == 0) _exit(!enter_read_only_view(log_folder));
  return child > 0 && waitpid(child, &status, 0) == child && status == 0;
}

enum isolation isolate(const char *log_folder, char **names) {
  if (!can_isolate(log_folder)) return NOT_ISOLATED;
  if (!enter_read_only_view(log_folder) || !getcwd(working_folder, sizeof working_folder)) exit(EXIT_FAILURE);
  set_read_only("/proc", false, 0);
  snprintf(stage.path, sizeof stage.path, "%s/stage", log_folder);
  mkdir(stage.path, 0700);
  while (names[layer_count]) layer_count++;
  layers = calloc(layer_count + 1, sizeof *layers);
  if (!layers) exit(EXIT_FAILURE);
  for (size_t i = 0; i < layer_count; i++)
    layers[i] = (struct layer){names[i] + 1, names[i][0] == '+', false, open(names[i] + 1, O_PATH | O_CLOEXEC)};
  return isolation;
}

/* Paths go by descriptor, since an earlier overlay may hide them, and a comma in one would end the option. */
static bool mount_overlay(const struct layer *layer) {
  char upper[32], work[32], options[256];
  sprintf(upper, "upper-%d", layer->original);
  sprintf(work, "work-%d", layer->original);
  sprintf(options, "lowerdir=/proc/self/fd/%d,upperdir=/proc/self/fd/%d/%s,workdir=/proc/self/fd/%d/%s,%s",
          layer->original, stage.descriptor, upper, stage.descriptor, work,
          isolation == PRIVILEGED ? "redirect_dir=on" : "userxattr");
  /* The overlay's root takes its owner and its mode from the upper folder. */
  struct stat root;
  return fstat(layer->original, &root) == 0 && mkdirat(stage.descriptor, upper, 0700) == 0 &&
         mkdirat(stage.descriptor, work, 0700) == 0 &&
         (isolation != PRIVILEGED || fchownat(stage.descriptor, upper, root.st_uid, root.st_gid, 0) == 0) &&
         fchmodat(stage.descriptor, upper, root.st_mode & ALLPERMS, 0) == 0 &&
         mount("overlay", layer->path, "overlay", 0, options) == 0;
}

static bool mount_original(const struct layer *layer) {
  char original[32];
  sprintf(original, "/proc/self/fd/%d", layer->original);
  return mount(original, layer->path, NULL, MS_BIND | MS_REC, NULL) == 0;
}

/* Whatever is created, changed or removed takes an inode of the stage. */
static bool is_stage_fresh(void) {
  struct statfs now;
  return stage.descriptor >= 0 && fstatfs(stage.descriptor, &now) == 0 && now.f_ffree == stage.when_fresh.f_ffree;
}

static void unmount_all(void) {
  for (size_t i = layer_count; i-- > 0;)
    if (layers[i].is_mounted) umount2(layers[i].path, MNT_DETACH);
  close(stage.descriptor);
  umount2(stage.path, MNT_DETACH);
}

void renew_overlays(void) {
  if (!layer_count || is_stage_fresh()) return;
  if (stage.descriptor >= 0) unmount_all();
  bool has_stage = mount("stage", stage.path, "tmpfs", 0, "mode=700") == 0;
  stage.descriptor = has_stage ? open(stage.path, O_PATH | O_CLOEXEC) : -1;
  for (struct layer *layer = layers; layer < layers + layer_count; layer++) {
    layer->is_mounted = has_stage && (layer->is_overlay ? mount_overlay(layer) : mount_original(layer));
    if (!layer->is_mounted) printf("unmounted %s\n", layer->path);
  }
  fstatfs(stage.descriptor, &stage.when_fresh);
  /* The old working folder lies beneath the new mounts. */
  if (chdir(working_folder) != 0) exit(EXIT_FAILURE);
}
