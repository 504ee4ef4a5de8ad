#include "guard.h"
#include "lookup.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/audit.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <pthread.h>
#include <semaphore.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <sys/un.h>
#include <unistd.h>

#ifdef __x86_64__
#define OWN_ARCHITECTURE AUDIT_ARCH_X86_64
#else
#define OWN_ARCHITECTURE AUDIT_ARCH_AARCH64
#endif

enum { NONE = -1, PAGE = 4096, WRITING = O_WRONLY | O_RDWR | O_CREAT | O_TRUNC };

/* Linux 6.6 and later added these, and older headers lack them. */
enum { FCHMODAT2_CALL = 452, SETXATTRAT_CALL = 463, REMOVEXATTRAT_CALL = 466, FILE_SETATTR_CALL = 469 };

enum effect {
  OPENS,        /* The flags follow the path. */
  OPENS_BY_HOW, /* A pointer to the flags follows the path. */
  WRITES,
  ALTERS,
  ALTERS_LINK, /* If the path names a symbolic link, the link itself changes. */
  CREATES,
  REPLACES,
  REMOVES,
  BINDS,
  CONNECTS
};

/* The system calls that change files, with the places of their arguments. One that takes two paths has two rows. */
static const struct call {
  int number, folder, path, link_flags;
  enum effect effect;
} calls[] = {
    {SYS_openat, 0, 1, NONE, OPENS},
    {SYS_openat2, 0, 1, NONE, OPENS_BY_HOW},
    {SYS_truncate, NONE, 0, NONE, ALTERS},
    {SYS_mkdirat, 0, 1, NONE, CREATES},
    {SYS_mknodat, 0, 1, NONE, CREATES},
    {SYS_symlinkat, 1, 2, NONE, CREATES},
    {SYS_linkat, 2, 3, NONE, CREATES},
    {SYS_unlinkat, 0, 1, NONE, REMOVES},
    {SYS_renameat, 0, 1, NONE, REMOVES},
    {SYS_renameat, 2, 3, NONE, REPLACES},
    {SYS_renameat2, 0, 1, NONE, REMOVES},
    {SYS_renameat2, 2, 3, NONE, REPLACES},
    {SYS_fchmod, 0, NONE, NONE, ALTERS},
    {SYS_fchmodat, 0, 1, NONE, ALTERS},
    {FCHMODAT2_CALL, 0, 1, 3, ALTERS},
    {SYS_fchown, 0, NONE, NONE, ALTERS},
    {SYS_fchownat, 0, 1, 4, ALTERS},
    {SYS_utimensat, 0, 1, 3, ALTERS},
    {SYS_setxattr, NONE, 0, NONE, ALTERS},
    {SYS_lsetxattr, NONE, 0, NONE, ALTERS_LINK},
    {SYS_fsetxattr, 0, NONE, NONE, ALTERS},
    {SETXATTRAT_CALL, 0, 1, 2, ALTERS},
    {SYS_removexattr, NONE, 0, NONE, ALTERS},
    {SYS_lremovexattr, NONE, 0, NONE, ALTERS_LINK},
    {SYS_fremovexattr, 0, NONE, NONE, ALTERS},
    {REMOVEXATTRAT_CALL, 0, 1, 2, ALTERS},
    {FILE_SETATTR_CALL, 0, 1, 4, ALTERS},
    {SYS_bind, NONE, 1, NONE, BINDS},
    {SYS_connect, NONE, 1, NONE, CONNECTS},
#ifdef __x86_64__
    {SYS_open, NONE, 0, NONE, OPENS},
    {SYS_creat, NONE, 0, NONE, WRITES},
    {SYS_mkdir, NONE, 0, NONE, CREATES},
    {SYS_mknod, NONE, 0, NONE, CREATES},
    {SYS_symlink, NONE, 1, NONE, CREATES},
    {SYS_link, NONE, 1, NONE, CREATES},
    {SYS_unlink, NONE, 0, NONE, REMOVES},
    {SYS_rmdir, NONE, 0, NONE, REMOVES},
    {SYS_rename, NONE, 0, NONE, REMOVES},
    {SYS_rename, NONE, 1, NONE, REPLACES},
    {SYS_chmod, NONE, 0, NONE, ALTERS},
    {SYS_chown, NONE, 0, NONE, ALTERS},
    {SYS_lchown, NONE, 0, NONE, ALTERS_LINK},
    {SYS_utime, NONE, 0, NONE, ALTERS},
    {SYS_utimes, NONE, 0, NONE, ALTERS},
    {SYS_futimesat, 0, 1, NONE, ALTERS},
#endif
};

enum { CALL_COUNT = sizeof calls / sizeof *calls };

static struct {
  const char *log_folder;
  bool refuses;
  int listener;
  sem_t is_installed;
} guard;

static bool begins_with(const char *text, const char *start) { return strncmp(text, start, strlen(start)) == 0; }

/* The second piece may lie in a page that does not exist. */
static bool read_memory(pid_t pid, uint64_t address, void *bytes, size_t size) {
  size_t first = PAGE - address % PAGE < size ? PAGE - address % PAGE : size;
  struct iovec pieces[] = {{(void *)address, first}, {(void *)(address + first), size - first}};
  return process_vm_readv(pid, &(struct iovec){bytes, size}, 1, pieces, 2, 0) > 0;
}

/* Gives an empty name for a socket that is no file. */
static bool read_name(const struct seccomp_notif *request, const struct call *call, char name[static PATH_MAX]) {
  uint64_t address = call->path == NONE ? 0 : request->data.args[call->path];
  if (call->effect != BINDS && call->effect != CONNECTS)
    return !address || read_memory((pid_t)request->pid, address, name, PATH_MAX - 1);
  struct sockaddr_un socket = {0};
  size_t size = (uint32_t)request->data.args[call->path + 1];
  if (!read_memory((pid_t)request->pid, address, &socket, size < sizeof socket ? size : sizeof socket)) return false;
  if (socket.sun_family == AF_UNIX) memcpy(name, socket.sun_path, sizeof socket.sun_path);
  return true;
}

static enum effect effect_of(const struct seccomp_notif *request, const struct call *call) {
  if (call->link_flags != NONE && request->data.args[call->link_flags] & AT_SYMLINK_NOFOLLOW) return ALTERS_LINK;
  if (call->effect != OPENS && call->effect != OPENS_BY_HOW) return call->effect;
  uint64_t flags = request->data.args[call->path + 1];
  if (call->effect == OPENS_BY_HOW && !read_memory((pid_t)request->pid, flags, &flags, sizeof flags)) return WRITES;
  if (!(flags & WRITING)) return CONNECTS;
  return flags & O_CREAT ? WRITES : ALTERS;
}

static bool is_forbidden(const char *path) { return access(path, W_OK) != 0 && errno == EACCES; }

static bool is_folder_forbidden(char *path) {
  char *slash = strrchr(path, '/');
  *slash = 0;
  bool forbidden = is_forbidden(*path ? path : "/");
  *slash = '/';
  return forbidden;
}

static void report(const char *word, char *path) {
  for (char *end; (end = strchr(path, '\n'));) *end = '?';
  printf("%s %s\n", word, path);
}

static bool is_log(const char *path) {
  return begins_with(path, guard.log_folder) && path[strlen(guard.log_folder)] == '/' && !strstr(path, "/..");
}

/* No folder holds a pipe, a file in memory, or one that has been removed. */
static bool is_on_disk(const struct target *target) {
  const char *path = target->path;
  bool is_device = begins_with(path, "/dev/") && !begins_with(path, "/dev/shm/");
  return *path == '/' && !target->is_removed && !target->is_in_proc && !is_device;
}

/* A call that is going to fail changes nothing. */
static bool would_change(enum effect effect, struct target *target, bool exists) {
  bool alters = effect == ALTERS || effect == ALTERS_LINK;
  if (effect == CONNECTS) return false;
  if (!exists) return !alters && effect != REMOVES && !is_folder_forbidden(target->path);
  if (effect == CREATES || effect == BINDS) return false;
  if (alters || effect == WRITES) return target->status.st_uid == getuid() || !is_forbidden(target->path);
  return !is_folder_forbidden(target->path);
}

/* An overlay would not help, so the call is refused even in isolation. */
static bool stop(char *path) {
  report("stopped", path);
  return true;
}

/* Nothing can be looked up for a caller that has been killed, and it is not to be blamed for that. */
static bool is_still_waiting(const struct seccomp_notif *request) {
  return ioctl(guard.listener, SECCOMP_IOCTL_NOTIF_ID_VALID, &request->id) == 0;
}

static bool must_refuse_call(const struct seccomp_notif *request, const struct call *call) {
  char name[PATH_MAX] = "";
  if (!read_name(request, call, name)) return guard.refuses;
  if ((!*name && call->folder == NONE) || is_log(name)) return false;
  int folder = call->folder == NONE ? AT_FDCWD : (int)request->data.args[call->folder];
  enum effect effect = effect_of(request, call);
  bool uses_content = effect == WRITES || effect == ALTERS || effect == CONNECTS;

  struct target target;
  enum lookup lookup = look_up((pid_t)request->pid, folder, name, uses_content, &target);
  if (lookup == UNKNOWN) {
    if (effect == CONNECTS || !guard.refuses) return false;
    if (!*name) strcpy(name, "an open file");
    return !is_still_waiting(request) || stop(name);
  }
  if (lookup == INVALID || !is_on_disk(&target) || is_log(target.path)) return false;
  if (uses_content && (S_ISSOCK(target.status.st_mode) || S_ISFIFO(target.status.st_mode))) {
    report("reaches", target.path);
    return false;
  }
  if (!would_change(effect, &target, lookup == FOUND)) return false;
  if (target.is_outside) return stop(target.path);
  report("changes", target.path);
  return guard.refuses;
}

static bool must_refuse(const struct seccomp_notif *request) {
  if ((pid_t)request->pid == getpid()) return false;
  bool refuses = false;
  for (const struct call *call = calls; call < calls + CALL_COUNT; call++)
    if (call->number == request->data.nr) refuses |= must_refuse_call(request, call);
  return refuses;
}

static void *answer_requests(void *unused) {
  sem_wait(&guard.is_installed);
  while (guard.listener >= 0) {
    struct seccomp_notif request = {0};
    /* This fails if the caller has just been killed. */
    if (ioctl(guard.listener, SECCOMP_IOCTL_NOTIF_RECV, &request) != 0) continue;
    struct seccomp_notif_resp response = {.id = request.id};
    if (must_refuse(&request)) response.error = -EROFS;
    else response.flags = SECCOMP_USER_NOTIF_FLAG_CONTINUE;
    ioctl(guard.listener, SECCOMP_IOCTL_NOTIF_SEND, &response);
  }
  return unused;
}

#define LOAD(field) (struct sock_filter) BPF_STMT(BPF_LD | BPF_W | BPF_ABS, field)
#define JUMP(test, value, yes, no) (struct sock_filter) BPF_JUMP(BPF_JMP | test | BPF_K, value, yes, no)
#define ANSWER(verdict) (struct sock_filter) BPF_STMT(BPF_RET | BPF_K, verdict)

static int install_filter(void) {
  struct sock_filter rules[5 * CALL_COUNT + 5], *rule = rules;
  *rule++ = LOAD(offsetof(struct seccomp_data, arch));
  *rule++ = JUMP(BPF_JEQ, OWN_ARCHITECTURE, 1, 0);
  *rule++ = ANSWER(SECCOMP_RET_ALLOW);
  *rule++ = LOAD(offsetof(struct seccomp_data, nr));
  for (const struct call *call = calls; call < calls + CALL_COUNT; call++) {
    *rule++ = JUMP(BPF_JEQ, call->number, 0, call->effect == OPENS ? 4 : 1);
    if (call->effect == OPENS) {
      *rule++ = LOAD(offsetof(struct seccomp_data, args) + (call->path + 1) * sizeof(uint64_t));
      *rule++ = JUMP(BPF_JSET, WRITING, 1, 0);
      *rule++ = ANSWER(SECCOMP_RET_ALLOW);
    }
    *rule++ = ANSWER(SECCOMP_RET_USER_NOTIF);
  }
  *rule++ = ANSWER(SECCOMP_RET_ALLOW);
  struct sock_fprog filter = {(unsigned short)(rule - rules), rules};
  const unsigned flags = SECCOMP_FILTER_FLAG_NEW_LISTENER | SECCOMP_FILTER_FLAG_SPEC_ALLOW;
  long listener = syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, flags, &filter);
  if (listener < 0 && errno == EACCES && prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0)
    listener = syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, flags, &filter);
  return (int)listener;
}

/* Before Linux 5.5 a call cannot be let through. The next release brought openat2, so that shows a newer one. */
static bool can_let_calls_through(void) { return syscall(SYS_openat2, AT_FDCWD, NULL, NULL, 0) < 0 && errno == EINVAL; }

bool guard_files(const char *log_folder, bool refuses) {
  if (!can_let_calls_through()) return false;
  guard.log_folder = log_folder;
  guard.refuses = refuses;
  sem_init(&guard.is_installed, 0, 0);
  /* The filter binds the calling thread and its later children, so the thread that answers comes first. */
  pthread_t thread;
  if (pthread_create(&thread, NULL, answer_requests, NULL) != 0) return false;
  guard.listener = install_filter();
  sem_post(&guard.is_installed);
  return guard.listener >= 0;
}
