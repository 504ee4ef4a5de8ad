/*
 * The functions that the recorder puts in front of the C++ runtime's. Each logs what it sees and calls the real one.
 * What it all means (which rethrow belongs to which throw, how an unwind ended) is worked out from the log afterwards.
 */
#include "../abi/exception.h"
#include "../abi/thrown-value.h"
#include "../abi/unwinds.h"
#include "heap/leaks.h"
#include "memory.h"
#include "recorder.h"
#include "runtime.h"
#include "stacks/pad-frames.h"
#include "stacks/stack.h"
#include "threads.h"
#include "values/values.h"

#include <string.h>

#define LIBCXX_RETHROW_EXCEPTION "_ZSt17rethrow_exceptionSt13exception_ptr"

enum { LONGEST_CALL_INSTRUCTION = 6 };

/* What the personality is being asked about, while it runs. */
static _Thread_local struct {
  const struct _Unwind_Exception *exception;
  uint64_t address;
} question;
static _Thread_local const void *object_being_thrown, *object_being_rethrown;
static _Thread_local const void *latest_handler;

static void log_catch(const struct _Unwind_Exception *exception, const void *caller) {
  latest_handler = caller;
  lp_log_catch(exception, caller);
}

static void log_throw(enum lp_record_kind kind, const struct type_info *type, const void *object, const void *caller) {
  lp_log_throw(kind, type, object, caller);
  lp_snapshot_throw(type, object);
}

bool lp_can_read(const void *address) { return lp_is_readable((uintptr_t)address); }

/* Only this call tells how large an exception is. */
HOOK(void *, __cxa_allocate_exception, (size_t size)) {
  void *object = REAL(__cxa_allocate_exception)(size);
  lp_note_exception_size(object, size);
  lp_exception_allocated(object, size);
  return object;
}

HOOK(void, __cxa_throw, (void *object, void *type, lp_destructor destructor)) {
  /* A leave began earlier, before it destroyed its cleanup items. */
  bool is_leave = strcmp(lp_mangled_name(type), "15XLeaveException") == 0;
  if (!is_leave) lp_unwind_begins();
  if (lp_is_listening()) destructor = lp_pin_while_alive(object, destructor);
  lp_log_throw(LP_THROW, type, object, CALLER);
  if (!is_leave) lp_snapshot_throw(type, object);
  object_being_thrown = object;
  REAL(__cxa_throw)(object, type, destructor);
}

HOOK(void, __cxa_rethrow, (void)) {
  lp_unwind_begins();
  log_throw(LP_RETHROW, NULL, NULL, CALLER);
  REAL(__cxa_rethrow)();
}

/* A std::exception_ptr holds the object's address, and is itself passed by address. */
HOOK_SYMBOL(void, libstdcxx_rethrow_exception, LP_LIBSTDCXX_RETHROW_EXCEPTION, (void **pointer)) {
  if (*pointer) log_throw(LP_RETHROW_POINTER, lp_exception_type(*pointer), *pointer, CALLER);
  REAL_OPTIONAL(libstdcxx_rethrow_exception, LP_LIBSTDCXX_RETHROW_EXCEPTION)(pointer);
}

HOOK_SYMBOL(void, libcxx_rethrow_exception, LIBCXX_RETHROW_EXCEPTION, (void **pointer)) {
  if (*pointer) log_throw(LP_RETHROW_POINTER, lp_exception_type(*pointer), *pointer, CALLER);
  object_being_rethrown = *pointer;
  REAL_OPTIONAL(libcxx_rethrow_exception, LIBCXX_RETHROW_EXCEPTION)(pointer);
}

/* libc++'s rethrow_exception calls this. So does its own code, as in rethrow_nested, which bypasses the hook above. */
HOOK(void, __cxa_rethrow_primary_exception, (void *object)) {
  if (object && object != object_being_rethrown)
    log_throw(LP_RETHROW_POINTER, lp_exception_type(object), object, CALLER);
  object_being_rethrown = NULL;
  REAL_OPTIONAL(__cxa_rethrow_primary_exception, "__cxa_rethrow_primary_exception")(object);
}

/* std::make_exception_ptr throws nothing, and its object may get the address of an earlier exception. */
HOOK(void *, __cxa_init_primary_exception, (void *object, void *type, lp_destructor destructor)) {
  if (object != object_being_thrown) destructor = lp_log_creation(object, destructor, CALLER);
  object_being_thrown = NULL;
  return REAL_OPTIONAL(__cxa_init_primary_exception, "__cxa_init_primary_exception")(object, type, destructor);
}

static struct lp_call_site call_site_in(struct _Unwind_Context *frame, uint64_t address) {
  const void *table = (const void *)UNWINDER(_Unwind_GetLanguageSpecificData)(frame);
  return lp_call_site_at(table, UNWINDER(_Unwind_GetRegionStart)(frame), address);
}

static void log_cleanup(const struct _Unwind_Exception *exception, enum lp_verdict verdict, uint64_t address,
                        struct _Unwind_Context *frame) {
  struct lp_visit visit = {.verdict = verdict, .address = address};
  if (verdict != LP_CLEANUP_DECLINED) {
    visit.selector = (int32_t)UNWINDER(_Unwind_GetGR)(frame, __builtin_eh_return_data_regno(1));
    visit.landing_pad = UNWINDER(_Unwind_GetIP)(frame);
  }
  lp_log_visit(exception, visit);
  /* The end of a thread has no search, and enters a catch clause as if that were a cleanup. */
  if (verdict == LP_CLEANUP_PAD && visit.selector > 0) lp_log_clauses(call_site_in(frame, address), visit.selector);
  if (visit.landing_pad) lp_log_pad_frame(frame, address, visit.landing_pad);
}

/* It is inlined so that CALLER is the unwinder, and so that the stacks in the log leave it out with its hook. */
static inline __attribute__((always_inline)) _Unwind_Reason_Code
watch_personality(_Unwind_Personality_Fn personality, int version, _Unwind_Action actions,
                  _Unwind_Exception_Class exception_class, struct _Unwind_Exception *exception,
                  struct _Unwind_Context *frame) {
  bool ends_thread = actions & _UA_FORCE_UNWIND && lp_notice_forced_unwind(exception, CALLER);
  uint64_t address = lp_frame_address(frame);
  question.exception = exception;
  question.address = address;
  _Unwind_Reason_Code answer = personality(version, actions, exception_class, exception, frame);
  question.exception = NULL;
  if (!ends_thread && !lp_is_cxx_exception(exception)) return answer;
  if (actions & _UA_SEARCH_PHASE) lp_log_search(exception, answer, address, call_site_in(frame, address));
  else log_cleanup(exception, lp_cleanup_verdict(actions, answer), address, frame);
  return answer;
}

/* The unwinder asks this about each frame that has handlers or cleanups, once in each phase. */
HOOK(_Unwind_Reason_Code, __gxx_personality_v0,
     (int version, _Unwind_Action actions, _Unwind_Exception_Class exception_class,
      struct _Unwind_Exception *exception, struct _Unwind_Context *frame)) {
  return watch_personality(REAL(__gxx_personality_v0), version, actions, exception_class, exception, frame);
}

/* This is the personality of C. With link-time optimisation, g++ gives it to C++ functions that only clean up. */
HOOK(_Unwind_Reason_Code, __gcc_personality_v0,
     (int version, _Unwind_Action actions, _Unwind_Exception_Class exception_class,
      struct _Unwind_Exception *exception, struct _Unwind_Context *frame)) {
  return watch_personality(REAL(__gcc_personality_v0), version, actions, exception_class, exception, frame);
}

/* When the search finds no handler, the runtime catches the exception and terminates. libc++abi does so unseen. */
HOOK(_Unwind_Reason_Code, _Unwind_RaiseException, (struct _Unwind_Exception * exception)) {
  /* A tail call, which leaves the unwinder no extra frame to cross. */
  if (!lp_is_libcxx_exception(exception)) return REAL(_Unwind_RaiseException)(exception);
  _Unwind_Reason_Code failure = REAL(_Unwind_RaiseException)(exception);
  log_catch(exception, CALLER);
  lp_log_if_listening(LP_TERMINATE, true);
  return failure;
}

HOOK(void *, __cxa_begin_catch, (void *exception)) {
  lp_handler_begins(__builtin_dwarf_cfa(), (struct _Unwind_Exception *)exception + 1);
  log_catch(exception, CALLER);
  /* At a noexcept border from g++, the personality catches the exception itself and terminates past the hook. */
  if (question.exception) lp_log_if_listening(LP_TERMINATE, true);
  question.exception = NULL;
  return REAL(__cxa_begin_catch)(exception);
}

HOOK(void, __cxa_end_catch, (void)) {
  lp_catch_ends();
  REAL(__cxa_end_catch)();
}

/* Clang compiles a noexcept border as a handler whose very next instruction calls std::terminate. */
HOOK_SYMBOL(void, std_terminate, LP_STD_TERMINATE, (void)) {
  /* The personality never answers about a border that the end of a thread runs into. */
  if (question.exception)
    lp_log_visit(question.exception, (struct lp_visit){LP_CLEANUP_DECLINED, 0, question.address, 0});
  question.exception = NULL;
  bool begins_handler = (uintptr_t)CALLER - (uintptr_t)latest_handler <= LONGEST_CALL_INSTRUCTION;
  /* If a destructor makes this call, the stack tells how far its landing pad has got. */
  if (!begins_handler && lp_is_listening()) lp_log_stack(CALLER);
  lp_log_if_listening(LP_TERMINATE, begins_handler);
  REAL_SYMBOL(std_terminate, LP_STD_TERMINATE)();
}
