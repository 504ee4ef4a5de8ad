/* Logs a structured exception as it is raised, and again if no frame handles it. Neither changes what becomes of it. */
#include "faults.h"

#include "../log/log.h"
#include "../log/thread-local.h"
#include "hooks.h"
#include "names.h"
#include "recorder.h"
#include "runtime.h"
#include "spare-stack.h"
#include "stack.h"

#include <stdatomic.h>

enum { DEBUG_TEXT = 0x40010006, WIDE_DEBUG_TEXT = 0x4001000a, THREAD_NAMING = 0x406d1388 };
enum { LINUX_SIGABRT = 6, ABORT_STATUS = 3 };

/* MinGW's own filter, which turns some exceptions into calls of the handlers that `signal` set. */
LONG CALLBACK _gnu_exception_handler(EXCEPTION_POINTERS *exception);

static _Atomic LPTOP_LEVEL_EXCEPTION_FILTER programs_filter;
static uint64_t ntdll, dispatcher;
static LP_THREAD_LOCAL bool is_handling, dispatch_has_failed;

bool lp_is_handling_fault(void) { return LP_OWN(is_handling); }

static bool is_gcc_code(DWORD code) { return code == LP_GCC_THROW || code == LP_GCC_UNWIND || code == LP_GCC_FORCED; }

static bool is_for_debugger(DWORD code) {
  return code == DEBUG_TEXT || code == WIDE_DEBUG_TEXT || code == THREAD_NAMING;
}

struct fault {
  const EXCEPTION_POINTERS *exception;
  uint64_t handler;
};

static void write_fault(void *data) {
  const struct fault *fault = data;
  const EXCEPTION_RECORD *record = fault->exception->ExceptionRecord;
  struct lp_structured details = {.instruction = (uintptr_t)record->ExceptionAddress, .flags = record->ExceptionFlags};
  if (record->NumberParameters >= 2) {
    details.access = (uint32_t)record->ExceptionInformation[0];
    details.address = record->ExceptionInformation[1];
  }
  lp_log_detailed_event(LP_STRUCTURED, record->ExceptionCode, &details, sizeof details);
  lp_log_fault_stack(fault->exception->ContextRecord, NULL);
  lp_log_event(LP_FAULT_STACK, fault->handler);
}

static void look_for_dispatcher(const struct lp_frame *frame, void *has_left_ntdll) {
  *(bool *)has_left_ntdll |= frame->module != ntdll;
  LP_OWN(dispatch_has_failed) |= !*(bool *)has_left_ntdll && frame->function == dispatcher;
}

/* On a corrupt stack the system's own search for a handler faults, again and again. Only the first fault tells. */
static bool is_aftermath(const CONTEXT *registers) {
  DWORD64 module = 0;
  RtlLookupFunctionEntry(registers->Rip, &module, NULL);
  if (module == ntdll && !LP_OWN(dispatch_has_failed))
    lp_walk_from_exception(registers, look_for_dispatcher, &(bool){false});
  return LP_OWN(dispatch_has_failed);
}

static void log_unless_aftermath(void *data) {
  const struct fault *fault = data;
  DWORD code = fault->exception->ExceptionRecord->ExceptionCode;
  if (is_aftermath(fault->exception->ContextRecord)) return;
  if (!is_gcc_code(code)) lp_log_from_handler(write_fault, data);
  if (fault->handler) return;
  lp_note_process_end(LP_EXITED_IN_FAULT_HANDLER, code);
  lp_log_names(fault->exception->ContextRecord);
}

/* `handler` is 0 if the process is about to end. */
static void log_fault(const EXCEPTION_POINTERS *exception, uint64_t handler) {
  struct fault fault = {exception, handler};
  if (exception->ExceptionRecord->ExceptionCode == EXCEPTION_STACK_OVERFLOW)
    lp_call_on_spare_stack(log_unless_aftermath, &fault);
  else log_unless_aftermath(&fault);
}

static LONG CALLBACK on_first_chance(EXCEPTION_POINTERS *exception) {
  if (lp_rescue_walk(exception)) return EXCEPTION_CONTINUE_EXECUTION;
  DWORD code = exception->ExceptionRecord->ExceptionCode;
  if (code == LP_GCC_THROW) lp_notice_raise();
  if (!is_gcc_code(code) && !is_for_debugger(code) && !lp_is_naming_thread()) log_fault(exception, LP_FIRST_CHANCE);
  return EXCEPTION_CONTINUE_SEARCH;
}

static LONG CALLBACK on_unhandled(EXCEPTION_POINTERS *exception) {
  LPTOP_LEVEL_EXCEPTION_FILTER filter = programs_filter;
  DWORD code = exception->ExceptionRecord->ExceptionCode;
  /* The process is already ending, for the fault that was being named. */
  if (lp_is_naming_thread()) ExitThread(code);
  /* An uncaught throw comes here too. MinGW's filter resumes it, and the runtime then terminates. */
  bool is_fault = !is_gcc_code(code), was_handling = LP_OWN(is_handling);
  if (is_fault && filter && filter != _gnu_exception_handler) log_fault(exception, (uintptr_t)filter);
  LP_OWN(is_handling) = true;
  LONG answer = filter ? filter(exception) : EXCEPTION_CONTINUE_SEARCH;
  LP_OWN(is_handling) = was_handling;
  if (answer != EXCEPTION_CONTINUE_EXECUTION) log_fault(exception, 0);
  else if (is_fault) lp_log_event(LP_FAULT_RESUMED, 0);
  return answer;
}

HOOK_IMPORT(LPTOP_LEVEL_EXCEPTION_FILTER, SetUnhandledExceptionFilter, (LPTOP_LEVEL_EXCEPTION_FILTER filter)) {
  return lp_is_recording() ? atomic_exchange(&programs_filter, filter) : real_SetUnhandledExceptionFilter(filter);
}

void lp_watch_faults(void) {
  ntdll = (uintptr_t)lp_ntdll();
  dispatcher = (uintptr_t)GetProcAddress(lp_ntdll(), "KiUserExceptionDispatcher");
  AddVectoredExceptionHandler(TRUE, on_first_chance);
  programs_filter = real_SetUnhandledExceptionFilter(on_unhandled);
}

/* The C runtime aborts with no exception. The log tells it as on Linux. */
static void log_abort(const void *caller) {
  if (!lp_is_recording()) return;
  struct lp_fault details = {.instruction = (uintptr_t)caller - 1};
  lp_log_detailed_event(LP_FAULT, LINUX_SIGABRT, &details, sizeof details);
  lp_log_fault_stack(NULL, caller);
  lp_log_event(LP_FAULT_STACK, 0);
  lp_note_process_end(LP_EXITED_IN_FAULT_HANDLER, ABORT_STATUS);
  LP_OWN(is_handling) = true;
}

HOOK_IMPORT(void, abort, (void)) {
  log_abort(CALLER);
  real_abort();
}

/* A failed assertion aborts inside the C runtime's DLL, past the hook above. */
#define HOOK_ASSERTION(name)                                                                                           \
  HOOK_IMPORT(void, name, (const void *condition, const void *file, unsigned line)) {                                  \
    log_abort(CALLER);                                                                                                 \
    real_##name(condition, file, line);                                                                                \
  }

HOOK_ASSERTION(_assert)
HOOK_ASSERTION(_wassert)
