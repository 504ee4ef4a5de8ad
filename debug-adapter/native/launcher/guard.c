#include "guard.h"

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
#include <stdlib.h>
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

enum effect {
  OPENS,        /* The flags follow the path. */
  OPENS_BY_HOW, /* A pointer to the flags follows the path. */
  WRITES,
  ALTERS,
  CREATES,
  REPLACES,
  REMOVES,
  BINDS,
  CONNECTS
};

/* The system calls that change files, with the places of their arguments. One that takes two paths has two rows. */
static const struct call {
  int number, folder, path;
  enum effect effect;
} calls[] = {
    {SYS_openat, 0, 1, OPENS},        {SYS_openat2, 0, 1, OPENS_BY_HOW}, {SYS_truncate, NONE, 0, ALTERS},
    {SYS_mkdirat, 0, 1, CREATES},     {SYS_mknodat, 0, 1, CREATES},      {SYS_symlinkat, 1, 2, CREATES},
    {SYS_linkat, 2, 3, CREATES},      {SYS_unlinkat, 0, 1, REMOVES},     {SYS_renameat, 0, 1, REMOVES},
    {SYS_renameat, 2, 3, REPLACES},   {SYS_renameat2, 0, 1, REMOVES},    {SYS_renameat2, 2, 3, REPLACES},
    {SYS_fchmod, 0, NONE, ALTERS},    {SYS_fchmodat, 0, 1, ALTERS},      {SYS_fchown, 0, NONE, ALTERS},
    {SYS_fchownat, 0, 1, ALTERS},     {SYS_utimensat, 0, 1, ALTERS},     {SYS_setxattr, NONE, 0, ALTERS},
    {SYS_lsetxattr, NONE, 0, ALTERS}, {SYS_fsetxattr, 0, NONE, ALTERS},  {SYS_removexattr, NONE, 0, ALTERS},
    {SYS_bind, NONE, 1, BINDS},       {SYS_connect, NONE, 1, CONNECTS},
#ifdef __x86_64__
    {SYS_open, NONE, 0, OPENS},       {SYS_creat, NONE, 0, WRITES},      {SYS_mkdir, NONE, 0, CREATES},
    {SYS_mknod, NONE, 0, CREATES},    {SYS_symlink, NONE, 1, CREATES},   {SYS_link, NONE, 1, CREATES},
    {SYS_unlink, NONE, 0, REMOVES},   {SYS_rmdir, NONE, 0, REMOVES},     {SYS_rename, NONE, 0, REMOVES},
    {SYS_rename, NONE, 1, REPLACES},  {SYS_chmod, NONE, 0, ALTERS},      {SYS_chown, NONE, 0, ALTERS},
    {SYS_lchown, NONE, 0, ALTERS},    {SYS_utime, NONE, 0, ALTERS},      {SYS_utimes, NONE, 0, ALTERS},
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
  if (call->effect != OPENS && call->effect != OPENS_BY_HOW) return call->effect;
  uint64_t flags = request->data.args[call->path + 1];
  if (call->effect == OPENS_BY_HOW && !read_memory((pid_t)request->pid, flags, &flags, sizeof flags)) return WRITES;
  if (!(flags & WRITING)) return CONNECTS;
  return flags & O_CREAT ? WRITES : ALTERS;
}

/* As realpath, for a file that need not exist. False if its folder does not. */
static bool resolve(char *name, bool follows_link, char path[static PATH_MAX]) {
  if (follows_link && realpath(name, path)) return true;
  for (char *end = name + strlen(name) - 1; end > name && *end == '/'; end--) *end = 0;
  char *slash = strrchr(name, '/'), folder[PATH_MAX];
  *slash = 0;
  if (!realpath(*name ? name : "/", folder)) return false;
  return snprintf(path, PATH_MAX, "%s/%s", folder[1] ? folder : "", slash + 1) < PATH_MAX;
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

static bool is_no_file(const char *name) {
  return begins_with(name, "/proc/") || (begins_with(name, "/dev/") && !begins_with(name, "/dev/shm/"));
}

/* Whether the call would change a file. One that is going to fail would not. */
static bool examine(const struct seccomp_notif *request, const struct call *call) {
  char name[PATH_MAX] = "", full[2 * PATH_MAX], path[PATH_MAX];
  if (!read_name(request, call, name)) return true;
  if ((!*name && call->folder == NONE) || begins_with(name, guard.log_folder) || is_no_file(name)) return false;
  int folder = call->folder == NONE ? AT_FDCWD : (int)request->data.args[call->folder];
  if (*name == '/') strcpy(full, name);
  else if (folder == AT_FDCWD) sprintf(full, "/proc/%u/cwd/%s", request->pid, name);
  else sprintf(full, "/proc/%u/fd/%d%s%s", request->pid, folder, *name ? "/" : "", name);

  enum effect effect = effect_of(request, call);
  bool uses_content = effect == WRITES || effect == ALTERS || effect == CONNECTS;
  if (!resolve(full, uses_content, path) || is_no_file(path)) return false;
  struct stat file;
  if (lstat(path, &file) != 0) {
    if (effect == ALTERS || effect == REMOVES || effect == CONNECTS || is_folder_forbidden(path)) return false;
  } else if (uses_content && (S_ISSOCK(file.st_mode) || S_ISFIFO(file.st_mode))) {
    report("reaches", path);
    return false;
  } else if (effect == CREATES || effect == BINDS || effect == CONNECTS) {
    return false;
  } else if (uses_content ? file.st_uid != getuid() && is_forbidden(path) : is_folder_forbidden(path)) {
    return false;
  }
  report("changes", path);
  return true;
}

static bool must_refuse(const struct seccomp_notif *request) {
  if ((pid_t)request->pid == getpid()) return false;
  bool changes = false;
  for (const struct call *call = calls; call < calls + CALL_COUNT; call++)
    if (call->number == request->data.nr) changes |= examine(request, call);
  return changes && guard.refuses;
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
