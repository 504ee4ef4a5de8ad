/* Keeps the log in a file of its own for each process, in the folder that LANDINGPAD_LOG_DIR names. */
#include "../log/storage.h"

#include "../log/size-limit.h"
#include "runtime.h"

#include <stdio.h>
#include <winternl.h>

/* A view begins at a multiple of the second, both in the file and in memory. */
enum { PAGE = 4 << 10, VIEW_ALIGNMENT = 64 << 10, LONGEST_FOLDER = 1024 };

static HANDLE file;
static uint64_t file_size, size_limit, ticks_per_second;
static struct lp_log_header *header;
/* Recursive, so that a stack overflow in here can still be logged. */
static CRITICAL_SECTION growing;

struct lp_log_header *lp_storage_header(void) {
  return header;
}

uint64_t lp_storage_limit(void) { return size_limit; }

size_t lp_storage_round(size_t size) { return (size + PAGE - 1) / PAGE * PAGE; }

uint64_t lp_storage_time(void) {
  LARGE_INTEGER now;
  QueryPerformanceCounter(&now);
  uint64_t ticks = (uint64_t)now.QuadPart;
  return ticks / ticks_per_second * 1000000000 + ticks % ticks_per_second * 1000000000 / ticks_per_second;
}

static uint64_t unix_time(void) {
  const uint64_t ticks_before_1970 = 116444736000000000;
  FILETIME now;
  GetSystemTimeAsFileTime(&now);
  return (((uint64_t)now.dwHighDateTime << 32 | now.dwLowDateTime) - ticks_before_1970) * 100;
}

/* Writes the space before it is mapped: on a full disk, a store to a hole would be a fault in the program. */
static bool grow_to(uint64_t size) {
  static char zeros[VIEW_ALIGNMENT];
  EnterCriticalSection(&growing);
  for (DWORD written = 1; file_size < size && written; file_size += written) {
    uint64_t wanted = size - file_size;
    if (!WriteFile(file, zeros, wanted < sizeof zeros ? (DWORD)wanted : sizeof zeros, &written, NULL)) written = 0;
  }
  bool has_grown = file_size >= size;
  LeaveCriticalSection(&growing);
  return has_grown;
}

void *lp_storage_map(uint64_t offset, size_t size) {
  DWORD saved_error = GetLastError();
  uint64_t before = offset % VIEW_ALIGNMENT, start = offset - before, end = offset + size;
  HANDLE mapping =
      grow_to(end) ? CreateFileMappingW(file, NULL, PAGE_READWRITE, (DWORD)(end >> 32), (DWORD)end, NULL) : NULL;
  char *view =
      mapping ? MapViewOfFile(mapping, FILE_MAP_WRITE, (DWORD)(start >> 32), (DWORD)start, before + size) : NULL;
  if (mapping) CloseHandle(mapping);
  SetLastError(saved_error);
  return view ? view + before : NULL;
}

void lp_storage_unmap(void *space, size_t size) {
  (void)size;
  UnmapViewOfFile((char *)space - (uintptr_t)space % VIEW_ALIGNMENT);
}

static uint32_t parent_pid(void) {
  PROCESS_BASIC_INFORMATION basics = {0};
  FIND_FUNCTION(lp_ntdll(), NtQueryInformationProcess)
  (GetCurrentProcess(), ProcessBasicInformation, &basics, sizeof basics, NULL);
  return (uint32_t)basics.InheritedFromUniqueProcessId;
}

static void describe_process(void) {
  header->pid = GetCurrentProcessId();
  header->parent_pid = parent_pid();
  header->time = lp_storage_time();
  header->unix_time = unix_time();
  wchar_t path[sizeof header->executable];
  lp_to_utf8(path, GetModuleFileNameW(NULL, path, ARRAYSIZE(path)), header->executable, sizeof header->executable - 1);
  const wchar_t *command = GetCommandLineW();
  header->command_size = (uint32_t)lp_to_utf8(command, wcslen(command), header->command, sizeof header->command);
  header->version = LP_LOG_VERSION;
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
  memcpy(header->magic, LP_LOG_MAGIC, sizeof header->magic);
}

static bool create_file(void) {
  wchar_t folder[LONGEST_FOLDER], path[LONGEST_FOLDER + 64];
  DWORD length = GetEnvironmentVariableW(L"LANDINGPAD_LOG_DIR", folder, ARRAYSIZE(folder));
  if (!length || length >= ARRAYSIZE(folder)) return false;
  CreateDirectoryW(folder, NULL);
  /* The time tells apart the restarts that get the same pid. */
  _snwprintf(path, ARRAYSIZE(path), L"%ls\\%lu-%I64u.rawlog", folder, GetCurrentProcessId(), unix_time());
  file = CreateFileW(path, GENERIC_READ | GENERIC_WRITE, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, NULL,
                     CREATE_NEW, FILE_ATTRIBUTE_NORMAL, NULL);
  return file != INVALID_HANDLE_VALUE;
}

bool lp_storage_open(void) {
  if (!create_file()) return false;
  char limit[32] = "";
  GetEnvironmentVariableA("LANDINGPAD_MAX_SIZE", limit, sizeof limit);
  size_limit = lp_size_limit(limit);
  LARGE_INTEGER frequency;
  QueryPerformanceFrequency(&frequency);
  ticks_per_second = (uint64_t)frequency.QuadPart;
  InitializeCriticalSection(&growing);
  header = lp_storage_map(0, sizeof *header);
  if (header) describe_process();
  return header;
}
