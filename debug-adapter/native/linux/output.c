/*
 * Copies what the program writes to its standard output and error. A pipe in their place would change how the program
 * buffers, and would lose the order between output and throws, so the streams stay as they are.
 */
#include "output.h"

#include "../log/log.h"
#include "../log/storage.h"
#include "memory.h"
#include "runtime.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/uio.h>

static bool is_watching;

/* What a child sends down a pipeline, or into a file, is not the output of the run. */
static struct identity { unsigned long long device, inode; } streams[2];

static struct identity identity_of(int descriptor) {
  struct stat file;
  return fstat(descriptor, &file) == 0 ? (struct identity){file.st_dev, file.st_ino} : (struct identity){0};
}

static bool is_stream(struct identity file, int stream) {
  return file.inode && file.device == streams[stream - 1].device && file.inode == streams[stream - 1].inode;
}

static int stream_of(int descriptor) {
  if (!is_watching || (descriptor != STDOUT_FILENO && descriptor != STDERR_FILENO) || !lp_storage_is_own()) return 0;
  int saved_errno = errno, other = STDOUT_FILENO + STDERR_FILENO - descriptor;
  struct identity file = identity_of(descriptor);
  errno = saved_errno;
  return is_stream(file, descriptor) ? descriptor : is_stream(file, other) ? other : 0;
}

/* Text in any encoding but UTF-16 has no zero byte, and few control characters that a terminal would not know. */
static bool is_binary(const struct iovec *pieces, size_t size) {
  enum { SAMPLE_SIZE = 1024, FEW_CONTROLS = 4, BYTES_PER_CONTROL = 32, ESCAPE = 0x1b };
  size_t sampled = 0, controls = 0;
  for (size_t left = size, length; left; pieces++, left -= length) {
    const unsigned char *bytes = pieces->iov_base;
    length = pieces->iov_len < left ? pieces->iov_len : left;
    if (length && memchr(bytes, 0, length)) return true;
    for (size_t i = 0; i < length && sampled < SAMPLE_SIZE; i++, sampled++)
      controls += bytes[i] < ' ' && (bytes[i] < '\a' || bytes[i] > '\r') && bytes[i] != ESCAPE;
  }
  return controls > FEW_CONTROLS && controls * BYTES_PER_CONTROL > sampled;
}

static void log_text(int stream, const struct iovec *pieces, size_t left) {
  for (; left; pieces++) {
    for (size_t done = 0, size; done < pieces->iov_len && left; done += size, left -= size) {
      size = pieces->iov_len - done < left ? pieces->iov_len - done : left;
      if (size > LP_LONGEST_PAYLOAD) size = LP_LONGEST_PAYLOAD;
      lp_log_detailed_event(LP_OUTPUT, (uint64_t)stream, (const char *)pieces->iov_base + done, size);
    }
  }
}

static ssize_t log_written(int descriptor, const struct iovec *pieces, ssize_t written) {
  int stream = written > 0 ? stream_of(descriptor) : 0;
  if (!stream) return written;
  uint64_t size = (uint64_t)written;
  if (is_binary(pieces, size)) lp_log_detailed_event(LP_BINARY_OUTPUT, (uint64_t)stream, &size, sizeof size);
  else log_text(stream, pieces, size);
  return written;
}

SIGNAL_SAFE_HOOK(ssize_t, write, (int descriptor, const void *bytes, size_t size)) {
  return log_written(descriptor, &(struct iovec){(void *)bytes, size}, real_write()(descriptor, bytes, size));
}

SIGNAL_SAFE_HOOK(ssize_t, writev, (int descriptor, const struct iovec *pieces, int count)) {
  return log_written(descriptor, pieces, real_writev()(descriptor, pieces, count));
}

/* glibc's stdio writes past those hooks, but through these tables of functions, which it exports. */
typedef ssize_t stdio_writer(FILE *file, const void *bytes, ssize_t size);
extern EXPORTED stdio_writer _IO_file_write __attribute__((weak));
extern EXPORTED stdio_writer *_IO_file_jumps[] __attribute__((weak)), *_IO_wfile_jumps[] __attribute__((weak));
enum { WRITER_SLOT = 15 };

OWN_FRAME static ssize_t write_for_stdio(FILE *file, const void *bytes, ssize_t size) {
  struct iovec piece = {(void *)bytes, (size_t)size};
  return log_written(fileno_unlocked(file), &piece, _IO_file_write(file, bytes, size));
}

static void hook_stdio(stdio_writer **table) {
  if (!table || table[WRITER_SLOT] != _IO_file_write) return;
  uintptr_t slot = (uintptr_t)&table[WRITER_SLOT], page_size = (uintptr_t)getpagesize();
  void *page = (void *)(slot - slot % page_size);
  bool is_protected = !lp_is_writable(slot);
  if (is_protected && mprotect(page, page_size, PROT_READ | PROT_WRITE) != 0) return;
  table[WRITER_SLOT] = write_for_stdio;
  if (is_protected) mprotect(page, page_size, PROT_READ);
}

void lp_watch_output(void) {
  const char *setting = secure_getenv("LANDINGPAD_OUTPUT");
  if (setting && strcmp(setting, "none") == 0) return;
  streams[0] = identity_of(STDOUT_FILENO);
  streams[1] = identity_of(STDERR_FILENO);
  if (setting)
    sscanf(setting, "%llu:%llu,%llu:%llu", &streams[0].device, &streams[0].inode, &streams[1].device,
           &streams[1].inode);
  hook_stdio(_IO_file_jumps);
  hook_stdio(_IO_wfile_jumps);
  is_watching = true;
}
