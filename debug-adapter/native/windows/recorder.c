/* Starts the recorder, and notes how the process ends. Without a log to write, every hook only calls through. */
#include "recorder.h"

#include "../abi/unwinds.h"
#include "../log/storage.h"
#include "faults.h"
#include "modules.h"
#include "runtime.h"
#include "threads.h"

static bool recording;

/* By this section `landingpad record` knows a program that it can record, even a stripped one. */
__attribute__((section(".lpad"), used)) static const char mark[] = LP_LOG_MAGIC;

bool lp_is_recording(void) { return recording; }

/* The loader has started it before any code of the program runs. */
bool lp_start_recording(void) { return recording; }

static void start(void) {
  if (!lp_storage_open()) return;
  lp_watch_modules();
  lp_watch_threads();
  lp_watch_faults();
  recording = true;
}

/* It runs with the loader's lock held, in every thread, whoever made that. */
static void NTAPI on_loader_event(void *module, DWORD reason, void *unused) {
  (void)unused;
  DWORD saved_error = GetLastError();
  /* A copy in a DLL stays off: a process has one log, and one handler for its exceptions. */
  if (reason == DLL_PROCESS_ATTACH && module == GetModuleHandleW(NULL)) start();
  if (recording && reason == DLL_THREAD_DETACH) lp_thread_ends(CALLER);
  SetLastError(saved_error);
}

/* The last of the loader's callbacks, so that the destructors of thread_local objects have run at a thread's end. */
__attribute__((section(".CRT$XLY"), used)) static const PIMAGE_TLS_CALLBACK callback = on_loader_event;

void lp_note_process_end(enum lp_exit_kind end, uint32_t status) {
  struct lp_log_header *header = lp_storage_header();
  if (!header) return;
  header->status = status;
  __atomic_store_n(&header->end, end, __ATOMIC_RELEASE);
}

static void note_exit(uint32_t status) {
  lp_note_process_end(lp_is_handling_fault() ? LP_EXITED_IN_FAULT_HANDLER : LP_EXITED, status);
}

#define HOOK_EXIT(name, type)                                                                                          \
  HOOK_IMPORT(void, name, (type status)) {                                                                             \
    note_exit((uint32_t)status);                                                                                       \
    real_##name(status);                                                                                               \
  }

HOOK_EXIT(exit, int)
HOOK_EXIT(_exit, int)
HOOK_EXIT(ExitProcess, UINT)

HOOK_IMPORT(BOOL, TerminateProcess, (HANDLE process, UINT status)) {
  if (recording && GetProcessId(process) == GetCurrentProcessId()) note_exit(status);
  return real_TerminateProcess(process, status);
}
