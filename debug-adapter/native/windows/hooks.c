/* The functions that the recorder puts in front of the C++ runtime's. Each logs what it sees and calls the real one. */
#include "hooks.h"

#include "../abi/thrown-value.h"
#include "../abi/unwinds.h"
#include "../log/thread-local.h"
#include "messages.h"
#include "runtime.h"

/* The parameters of LP_GCC_THROW, once it has a handler. */
enum { EXCEPTION_PARAMETER = 0, PAD_PARAMETER = 2, SELECTOR_PARAMETER = 3 };

static LP_THREAD_LOCAL _Unwind_Personality_Fn frames_personality;
static LP_THREAD_LOCAL bool in_personality, throw_is_logged;

static void log_throw(enum lp_record_kind kind, const struct type_info *type, const void *object, const void *caller) {
  DWORD saved_error = GetLastError();
  lp_log_throw(kind, type, object, caller);
  LP_OWN(throw_is_logged) = true;
  SetLastError(saved_error);
}

void lp_notice_raise(void) {
  if (!LP_OWN(throw_is_logged)) lp_log_if_listening(LP_FOREIGN_RUNTIME, 0);
  LP_OWN(throw_is_logged) = false;
}

bool lp_can_read(const void *address) {
  MEMORY_BASIC_INFORMATION region;
  DWORD saved_error = GetLastError();
  bool is_mapped = VirtualQuery(address, &region, sizeof region) && region.State == MEM_COMMIT;
  SetLastError(saved_error);
  return is_mapped && !(region.Protect & (PAGE_NOACCESS | PAGE_GUARD | PAGE_EXECUTE));
}

HOOK(void *, __cxa_allocate_exception, (size_t size)) {
  void *object = real___cxa_allocate_exception(size);
  lp_note_exception_size(object, size);
  return object;
}

HOOK(void, __cxa_throw, (void *object, void *type, lp_destructor destructor)) {
  if (lp_is_listening()) destructor = lp_pin_while_alive(object, destructor);
  log_throw(LP_THROW, type, object, CALLER);
  real___cxa_throw(object, type, destructor);
}

HOOK(void, __cxa_rethrow, (void)) {
  log_throw(LP_RETHROW, NULL, NULL, CALLER);
  real___cxa_rethrow();
}

HOOK_SYMBOL(void, rethrow_exception, LP_LIBSTDCXX_RETHROW_EXCEPTION, (void **pointer)) {
  if (*pointer) log_throw(LP_RETHROW_POINTER, lp_exception_type(*pointer), *pointer, CALLER);
  real_rethrow_exception(pointer);
}

/* Only std::make_exception_ptr comes here: --wrap leaves alone the call from __cxa_throw, in the same object file. */
HOOK(void *, __cxa_init_primary_exception, (void *object, void *type, lp_destructor destructor)) {
  DWORD saved_error = GetLastError();
  destructor = lp_log_creation(object, destructor, CALLER);
  SetLastError(saved_error);
  return real___cxa_init_primary_exception(object, type, destructor);
}

static _Unwind_Reason_Code watch_personality(int version, _Unwind_Action actions, _Unwind_Exception_Class class,
                                             struct _Unwind_Exception *exception, struct _Unwind_Context *frame) {
  uint64_t address = _Unwind_GetIP(frame) - 1;
  LP_OWN(in_personality) = true;
  _Unwind_Reason_Code answer = LP_OWN(frames_personality)(version, actions, class, exception, frame);
  LP_OWN(in_personality) = false;
  /* The handler's frame is asked for its pad as soon as it is found, long before control goes there. */
  if (!lp_is_cxx_exception(exception) || actions & _UA_HANDLER_FRAME) return answer;
  struct lp_call_site site =
      lp_call_site_at(_Unwind_GetLanguageSpecificData(frame), _Unwind_GetRegionStart(frame), address);
  uint64_t landing_pad = answer == _URC_INSTALL_CONTEXT ? site.pad : 0;
  if (actions & _UA_SEARCH_PHASE) lp_log_search(exception, answer, address, site);
  else lp_log_visit(exception, (struct lp_visit){lp_cleanup_verdict(actions, answer), 0, address, landing_pad});
  return answer;
}

/* libgcc's adapter, which the system calls for each frame, and which asks the frame's personality what to do. */
HOOK(EXCEPTION_DISPOSITION, _GCC_specific_handler,
     (EXCEPTION_RECORD * record, void *frame, CONTEXT *registers, DISPATCHER_CONTEXT *dispatch,
      _Unwind_Personality_Fn personality)) {
  if (!lp_is_listening()) return real__GCC_specific_handler(record, frame, registers, dispatch, personality);
  if (record->ExceptionCode == LP_GCC_THROW && record->ExceptionFlags & EXCEPTION_TARGET_UNWIND) {
    const struct _Unwind_Exception *exception = (const void *)record->ExceptionInformation[EXCEPTION_PARAMETER];
    struct lp_visit landing = {LP_HANDLER_PAD, (int32_t)record->ExceptionInformation[SELECTOR_PARAMETER],
                               dispatch->ControlPc - 1, record->ExceptionInformation[PAD_PARAMETER]};
    if (lp_is_cxx_exception(exception)) lp_log_visit(exception, landing);
  }
  LP_OWN(frames_personality) = personality;
  return real__GCC_specific_handler(record, frame, registers, dispatch, watch_personality);
}

HOOK(void *, __cxa_begin_catch, (void *exception)) {
  /* At a noexcept border, the personality catches the exception itself and terminates past the hook. */
  bool at_border = LP_OWN(in_personality);
  LP_OWN(in_personality) = false;
  if (at_border) lp_log_visit(exception, (struct lp_visit){.verdict = LP_NOTHING_UNWOUND});
  lp_log_catch(exception, CALLER);
  if (at_border) lp_log_if_listening(LP_TERMINATE, true);
  if (at_border) lp_log_fatal_message();
  return real___cxa_begin_catch(exception);
}

HOOK(void, __cxa_end_catch, (void)) {
  lp_catch_ends();
  real___cxa_end_catch();
}

HOOK_SYMBOL(void, std_terminate, LP_STD_TERMINATE, (void)) {
  lp_log_if_listening(LP_TERMINATE, false);
  lp_log_fatal_message();
  real_std_terminate();
}
