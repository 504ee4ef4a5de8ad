/*
 * The functions that the recorder puts in front of the C++ runtime's. Each logs what it sees and calls the real one.
 * What it all means (which rethrow belongs to which throw, how an unwind ended) is worked out from the log afterwards.
 */
#define _GNU_SOURCE
#include "../log/log.h"
#include "exception.h"
#include "leaks.h"
#include "runtime.h"
#include "stack.h"

#include <errno.h>
#include <string.h>

#define STD_TERMINATE "_ZSt9terminatev"
#define LIBSTDCXX_RETHROW_EXCEPTION "_ZSt17rethrow_exceptionNSt15__exception_ptr13exception_ptrE"
#define LIBCXX_RETHROW_EXCEPTION "_ZSt17rethrow_exceptionSt13exception_ptr"

enum { LONGEST_MESSAGE = 4096, LONGEST_CALL_INSTRUCTION = 6 };

/* Set while the recorder calls what(): anything thrown in there is not part of the program's own run. */
static _Thread_local bool muted;
static _Thread_local bool in_personality;
static _Thread_local const void *object_being_thrown;
static _Thread_local const void *latest_handler;

static void log_event(enum lp_record_kind kind, uint64_t subject) {
  if (!muted) lp_log_event(kind, subject);
}

static void log_visit(enum lp_verdict verdict, uint64_t address, uint64_t landing_pad) {
  struct lp_visit visit = {.verdict = verdict, .address = address, .landing_pad = landing_pad};
  if (!muted) lp_log_entry(LP_VISITS, &visit, sizeof visit);
}

static void log_exception(const struct type_info *type, const void *object) {
  muted = true;
  const char *message = lp_exception_message(type, object);
  muted = false;
  const char *name = lp_mangled_name(type);
  lp_log_fact(LP_TYPE, name, strlen(name));
  if (message) lp_log_fact(LP_MESSAGE, message, strnlen(message, LONGEST_MESSAGE));
}

static void log_throw(enum lp_record_kind kind, const struct type_info *type, const void *object, const void *caller) {
  if (muted) return;
  int saved_errno = errno;
  if (object) log_exception(type, object);
  lp_log_stack(caller);
  lp_log_event(kind, (uintptr_t)object);
  errno = saved_errno;
}

static void log_catch(const struct _Unwind_Exception *exception, const void *caller) {
  bool is_cxx = lp_is_cxx_exception(exception);
  latest_handler = caller;
  if (is_cxx) log_visit(LP_HANDLER_ENTERED, (uintptr_t)caller - 1, 0);
  log_event(LP_CATCH, is_cxx);
}

HOOK void __cxa_throw(void *object, void *type, void (*destructor)(void *)) {
  /* A leave began earlier, before it destroyed its cleanup items. */
  if (lp_watches_heap() && strcmp(lp_mangled_name(type), "15XLeaveException") != 0) lp_unwind_begins();
  log_throw(LP_THROW, type, object, CALLER);
  object_being_thrown = object;
  REAL(__cxa_throw)(object, type, destructor);
  __builtin_unreachable();
}

HOOK void __cxa_rethrow(void) {
  lp_unwind_begins();
  log_throw(LP_RETHROW, NULL, NULL, CALLER);
  REAL(__cxa_rethrow)();
}

/* A std::exception_ptr holds the object's address, and is itself passed by address. */
HOOK void libstdcxx_rethrow_exception(void **pointer) __asm__(LIBSTDCXX_RETHROW_EXCEPTION);
HOOK void libstdcxx_rethrow_exception(void **pointer) {
  if (*pointer) log_throw(LP_RETHROW_POINTER, lp_exception_type(*pointer), *pointer, CALLER);
  REAL_SYMBOL(libstdcxx_rethrow_exception, LIBSTDCXX_RETHROW_EXCEPTION)(pointer);
}

HOOK void libcxx_rethrow_exception(void **pointer) __asm__(LIBCXX_RETHROW_EXCEPTION);
HOOK void libcxx_rethrow_exception(void **pointer) {
  if (*pointer) log_throw(LP_RETHROW_POINTER, lp_exception_type(*pointer), *pointer, CALLER);
  REAL_SYMBOL(libcxx_rethrow_exception, LIBCXX_RETHROW_EXCEPTION)(pointer);
}

/* std::make_exception_ptr throws nothing, and its object may get the address of an earlier exception. */
HOOK void *__cxa_init_primary_exception(void *object, void *type, void (*destructor)(void *)) {
  if (object != object_being_thrown) log_event(LP_CREATE, (uintptr_t)object);
  object_being_thrown = NULL;
  return REAL(__cxa_init_primary_exception)(object, type, destructor);
}

/* The unwinder asks this about each frame that has handlers or cleanups, once in each phase. */
HOOK _Unwind_Reason_Code __gxx_personality_v0(int version, _Unwind_Action actions, uint64_t exception_class,
                                              struct _Unwind_Exception *exception, struct _Unwind_Context *frame) {
  uint64_t address = lp_frame_address(frame);
  in_personality = true;
  _Unwind_Reason_Code answer = REAL(__gxx_personality_v0)(version, actions, exception_class, exception, frame);
  in_personality = false;
  if (!lp_is_cxx_exception(exception)) return answer;

  if (actions & _UA_SEARCH_PHASE)
    log_visit(answer == _URC_HANDLER_FOUND ? LP_SEARCH_FOUND : LP_SEARCH_DECLINED, address, 0);
  else if (answer == _URC_INSTALL_CONTEXT)
    log_visit(actions & _UA_HANDLER_FRAME ? LP_HANDLER_PAD : LP_CLEANUP_PAD, address, REAL(_Unwind_GetIP)(frame));
  else
    log_visit(LP_CLEANUP_DECLINED, address, 0);
  return answer;
}

/* When the search finds no handler, the runtime catches the exception and terminates. libc++abi does so unseen. */
HOOK _Unwind_Reason_Code _Unwind_RaiseException(struct _Unwind_Exception *exception) {
  /* A tail call, which leaves the unwinder no extra frame to cross. */
  if (!lp_is_libcxx_exception(exception)) return REAL(_Unwind_RaiseException)(exception);
  _Unwind_Reason_Code failure = REAL(_Unwind_RaiseException)(exception);
  log_catch(exception, CALLER);
  log_event(LP_TERMINATE, true);
  return failure;
}

HOOK void *__cxa_begin_catch(void *exception) {
  lp_handler_begins(__builtin_dwarf_cfa(), (struct _Unwind_Exception *)exception + 1);
  log_catch(exception, CALLER);
  /* At a noexcept border from g++, the personality catches the exception itself and terminates past the hook. */
  if (in_personality) log_event(LP_TERMINATE, true);
  in_personality = false;
  return REAL(__cxa_begin_catch)(exception);
}

HOOK void __cxa_end_catch(void) {
  lp_handler_ends();
  log_event(LP_END_CATCH, 0);
  REAL(__cxa_end_catch)();
}

/* Clang compiles a noexcept border as a handler whose very next instruction calls std::terminate. */
HOOK void std_terminate(void) __asm__(STD_TERMINATE);
HOOK void std_terminate(void) {
  log_event(LP_TERMINATE, (uintptr_t)CALLER - (uintptr_t)latest_handler <= LONGEST_CALL_INSTRUCTION);
  REAL_SYMBOL(std_terminate, STD_TERMINATE)();
}
