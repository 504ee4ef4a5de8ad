/* DbgHelp needs a large stack, the heap and the loader's lock, so it gets a thread that can be given up on. */
#include "names.h"

#include "../log/log.h"
#include "runtime.h"
#include "stack.h"

#include <dbghelp.h>
#include <stdatomic.h>
#include <string.h>

enum { MOST_ADDRESSES = 256, LONGEST_TEXT = 1024, PATIENCE_IN_MS = 5000 };

HANDLE real_CreateThread(void *, SIZE_T, LPTHREAD_START_ROUTINE, void *, DWORD, DWORD *) __asm__("__real_CreateThread");

static uint64_t addresses[MOST_ADDRESSES];
static size_t address_count;
static DWORD naming_thread;

bool lp_is_naming_thread(void) { return GetCurrentThreadId() == naming_thread; }

static void note_address(const struct lp_frame *frame, void *unused) {
  (void)unused;
  for (size_t i = 0; i < address_count; i++)
    if (addresses[i] == frame->address) return;
  if (address_count < MOST_ADDRESSES) addresses[address_count++] = frame->address;
}

/* Where it has no symbol, DbgHelp offers the nearest export, which is some other function. */
static bool owns(const SYMBOL_INFOW *symbol, uint64_t address) {
  DWORD64 module;
  PRUNTIME_FUNCTION function = RtlLookupFunctionEntry(address, &module, NULL);
  return function && module + function->BeginAddress == symbol->Address;
}

static void log_name(HMODULE dbghelp, HANDLE process, uint64_t address) {
  struct {
    SYMBOL_INFOW info;
    wchar_t name[LONGEST_TEXT];
  } symbol = {.info = {.SizeOfStruct = sizeof symbol.info, .MaxNameLen = LONGEST_TEXT}};
  IMAGEHLP_LINEW64 line = {.SizeOfStruct = sizeof line};
  if (!FIND_FUNCTION(dbghelp, SymFromAddrW)(process, address, &(DWORD64){0}, &symbol.info)) return;
  bool has_line = FIND_FUNCTION(dbghelp, SymGetLineFromAddrW64)(process, address, &(DWORD){0}, &line);
  if (!has_line && !owns(&symbol.info, address)) return;

  struct {
    struct lp_name name;
    char text[2 * LONGEST_TEXT + 1];
  } record = {.name = {address, has_line ? line.LineNumber : 0}};
  size_t size = lp_to_utf8(symbol.info.Name, wcslen(symbol.info.Name), record.text, LONGEST_TEXT) + 1;
  if (has_line) size += lp_to_utf8(line.FileName, wcslen(line.FileName), record.text + size, LONGEST_TEXT);
  lp_log_fact(LP_NAME, &record, sizeof record.name + size);
}

static void log_all_names(void *dbghelp) {
  /* DbgHelp keeps its state by handle, and the program may be using the usual one. */
  HANDLE process = OpenProcess(PROCESS_QUERY_INFORMATION | PROCESS_VM_READ, FALSE, GetCurrentProcessId());
  FIND_FUNCTION(dbghelp, SymSetOptions)(SYMOPT_UNDNAME | SYMOPT_LOAD_LINES | SYMOPT_DEFERRED_LOADS | SYMOPT_NO_PROMPTS);
  if (!process || !FIND_FUNCTION(dbghelp, SymInitializeW)(process, NULL, TRUE)) return;
  for (size_t i = 0; i < address_count; i++) log_name(dbghelp, process, addresses[i]);
}

static DWORD WINAPI name_addresses(void *unused) {
  (void)unused;
  naming_thread = GetCurrentThreadId();
  HMODULE dbghelp = LoadLibraryExW(L"dbghelp.dll", NULL, LOAD_LIBRARY_SEARCH_SYSTEM32);
  if (dbghelp) lp_log_lasting(log_all_names, dbghelp);
  return 0;
}

void lp_log_names(const CONTEXT *registers) {
  static atomic_flag has_begun;
  if (atomic_flag_test_and_set(&has_begun)) return;
  lp_walk_from_exception(registers, note_address, NULL);
  HANDLE thread = real_CreateThread(NULL, 0, name_addresses, NULL, 0, NULL);
  if (!thread) return;
  WaitForSingleObject(thread, PATIENCE_IN_MS);
  CloseHandle(thread);
}
