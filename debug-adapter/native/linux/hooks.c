/*
 * The functions that the recorder puts in front of the C++ runtime's. Each logs what it sees and calls the real one.
 * What it all means (which rethrow belongs to which throw, how an unwind ended) is worked out from the log afterwards.
 */
#include "../log/log.h"
#include "catch-clauses.h"
#include "exception.h"
#include "leaks.h"
#include "lifetimes.h"
#include "recorder.h"
#include "runtime.h"
#include "stack.h"
#include "threads.h"

#include <errno.h>
#include <string.h>

#define STD_TERMINATE "_ZSt9terminatev"
#define LIBSTDCXX_RETHROW_EXCEPTION "_ZSt17rethrow_exceptionNSt15__exception_ptr13exception_ptrE"
#define LIBCXX_RETHROW_EXCEPTION "_ZSt17rethrow_exceptionSt13exception_ptr"

enum { LONGEST_CALL_INSTRUCTION = 6 };

/* Set while the recorder calls what(): anything thrown in there is not part of the program's own run. */
static _Thread_local bool muted;
static _Thread_local bool in_personality;
static _Thread_local const void *object_being_thrown, *object_being_rethrown;
static _Thread_local const void *latest_handler;
static _Thread_local uint64_t latest_subject;

static bool is_listening(void) { return !muted && lp_start_recording(); }

static void log_event(enum lp_record_kind kind, uint64_t subject) {
  if (is_listening()) lp_log_event(kind, subject);
}

/* Unwinds do not always nest: a destructor may switch to a coroutine that is itself in the middle of one. */
static void log_visit(const struct _Unwind_Exception *exception, struct lp_visit visit) {
  if (!is_listening()) return;
  if (latest_subject != (uintptr_t)exception) {
    latest_subject = (uintptr_t)exception;
    lp_log_fact(LP_SUBJECT, &latest_subject, sizeof latest_subject);
  }
  lp_log_entry(LP_VISITS, &visit, sizeof visit);
}

static void log_throw(enum lp_record_kind kind, const struct type_info *type, const void *object, const void *caller) {
  if (!is_listening()) return;
  int saved_errno = errno;
  muted = true;
  const char *message = object ? lp_exception_message(type, object) : NULL;
  muted = false;
  lp_log_stack(caller);
  if (object) lp_log_fact(LP_TYPE, lp_mangled_name(type), strnlen(lp_mangled_name(type), LP_LONGEST_PAYLOAD));
  if (message) lp_log_fact(LP_MESSAGE, message, strnlen(message, LP_LONGEST_PAYLOAD));
  lp_log_event(kind, (uintptr_t)object);
  latest_subject = 0;
  errno = saved_errno;
}

static void log_catch(const struct _Unwind_Exception *exception, const void *caller) {
  bool is_cxx = lp_is_cxx_exception(exception);
  latest_handler = caller;
  if (is_cxx) log_visit(exception, (struct lp_visit){LP_HANDLER_ENTERED, (uintptr_t)caller - 1, 0});
  log_event(LP_CATCH, is_cxx + 2 * (uint64_t)lp_this_thread.handlers++);
}

HOOK(void, __cxa_throw, (void *object, void *type, lp_destructor destructor)) {
  /* A leave began earlier, before it destroyed its cleanup items. */
  if (lp_watches_heap() && strcmp(lp_mangled_name(type), "15XLeaveException") != 0) lp_unwind_begins();
  if (is_listening()) destructor = lp_pin_while_alive(object, destructor);
  log_throw(LP_THROW, type, object, CALLER);
  object_being_thrown = object;
  REAL(__cxa_throw)(object, type, destructor);
}

HOOK(void, __cxa_rethrow, (void)) {
  lp_unwind_begins();
  log_throw(LP_RETHROW, NULL, NULL, CALLER);
  REAL(__cxa_rethrow)();
}

/* A std::exception_ptr holds the object's address, and is itself passed by address. */
HOOK_SYMBOL(void, libstdcxx_rethrow_exception, LIBSTDCXX_RETHROW_EXCEPTION, (void **pointer)) {
  if (*pointer) log_throw(LP_RETHROW_POINTER, lp_exception_type(*pointer), *pointer, CALLER);
  REAL_OPTIONAL(libstdcxx_rethrow_exception, LIBSTDCXX_RETHROW_EXCEPTION)(pointer);
}

HOOK_SYMBOL(void, libcxx_rethrow_exception, LIBCXX_RETHROW_EXCEPTION, (void **pointer)) {
  if (*pointer) log_throw(LP_RETHROW_POINTER, lp_exception_type(*pointer), *pointer, CALLER);
  object_being_rethrown = *pointer;
  REAL_OPTIONAL(libcxx_rethrow_exception, LIBCXX_RETHROW_EXCEPTION)(pointer);
}

/* That function calls this one, and so does libc++'s own code, as in rethrow_nested, past the hook above. */
HOOK(void, __cxa_rethrow_primary_exception, (void *object)) {
  if (object && object != object_being_rethrown)
    log_throw(LP_RETHROW_POINTER, lp_exception_type(object), object, CALLER);
  object_being_rethrown = NULL;
  REAL_OPTIONAL(__cxa_rethrow_primary_exception, "__cxa_rethrow_primary_exception")(object);
}

/* std::make_exception_ptr throws nothing, and its object may get the address of an earlier exception. */
HOOK(void *, __cxa_init_primary_exception, (void *object, void *type, lp_destructor destructor)) {
  if (object != object_being_thrown) log_event(LP_CREATE, (uintptr_t)object);
  object_being_thrown = NULL;
  return REAL_OPTIONAL(__cxa_init_primary_exception, "__cxa_init_primary_exception")(object, type, destructor);
}

static struct lp_visit describe_visit(_Unwind_Action actions, _Unwind_Reason_Code answer, uint64_t address,
                                      struct _Unwind_Context *frame) {
  if (answer == _URC_HANDLER_FOUND) return (struct lp_visit){LP_SEARCH_FOUND, address, 0};
  if (actions & _UA_SEARCH_PHASE) {
    uint64_t pad = lp_pad_with_catch_clauses(frame, address);
    return (struct lp_visit){pad ? LP_SEARCH_MISMATCH : LP_SEARCH_DECLINED, address, pad};
  }
  if (answer != _URC_INSTALL_CONTEXT) return (struct lp_visit){LP_CLEANUP_DECLINED, address, 0};
  enum lp_verdict verdict = actions & _UA_HANDLER_FRAME ? LP_HANDLER_PAD : LP_CLEANUP_PAD;
  return (struct lp_visit){verdict, address, UNWINDER(_Unwind_GetIP)(frame)};
}

/* The unwinder asks this about each frame that has handlers or cleanups, once in each phase. */
HOOK(_Unwind_Reason_Code, __gxx_personality_v0,
     (int version, _Unwind_Action actions, uint64_t exception_class, struct _Unwind_Exception *exception,
      struct _Unwind_Context *frame)) {
  bool ends_thread = actions & _UA_FORCE_UNWIND && lp_notice_forced_unwind(exception, CALLER);
  uint64_t address = lp_frame_address(frame);
  in_personality = true;
  _Unwind_Reason_Code answer = REAL(__gxx_personality_v0)(version, actions, exception_class, exception, frame);
  in_personality = false;
  if (ends_thread || lp_is_cxx_exception(exception))
    log_visit(exception, describe_visit(actions, answer, address, frame));
  return answer;
}

/* When the search finds no handler, the runtime catches the exception and terminates. libc++abi does so unseen. */
HOOK(_Unwind_Reason_Code, _Unwind_RaiseException, (struct _Unwind_Exception * exception)) {
  /* A tail call, which leaves the unwinder no extra frame to cross. */
  if (!lp_is_libcxx_exception(exception)) return REAL(_Unwind_RaiseException)(exception);
  _Unwind_Reason_Code failure = REAL(_Unwind_RaiseException)(exception);
  log_catch(exception, CALLER);
  log_event(LP_TERMINATE, true);
  return failure;
}

HOOK(void *, __cxa_begin_catch, (void *exception)) {
  lp_handler_begins(__builtin_dwarf_cfa(), (struct _Unwind_Exception *)exception + 1);
  log_catch(exception, CALLER);
  /* At a noexcept border from g++, the personality catches the exception itself and terminates past the hook. */
  if (in_personality) log_event(LP_TERMINATE, true);
  in_personality = false;
  return REAL(__cxa_begin_catch)(exception);
}

HOOK(void, __cxa_end_catch, (void)) {
  if (lp_this_thread.handlers) lp_this_thread.handlers--;
  REAL(__cxa_end_catch)();
}

/* Clang compiles a noexcept border as a handler whose very next instruction calls std::terminate. */
HOOK_SYMBOL(void, std_terminate, STD_TERMINATE, (void)) {
  log_event(LP_TERMINATE, (uintptr_t)CALLER - (uintptr_t)latest_handler <= LONGEST_CALL_INSTRUCTION);
  REAL_SYMBOL(std_terminate, STD_TERMINATE)();
}
