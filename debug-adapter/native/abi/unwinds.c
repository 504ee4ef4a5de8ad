#include "unwinds.h"

#include "../log/log.h"
#include "../log/thread-local.h"
#include "thrown-value.h"

#include <errno.h>
#include <string.h>

enum { REMEMBERED_DEPTHS = 16, LONGEST_LINEAGE = 1024 };

static LP_THREAD_LOCAL bool muted;
static LP_THREAD_LOCAL uint64_t latest_subject;
static LP_THREAD_LOCAL uint32_t open_handlers, catch_count, catch_numbers[REMEMBERED_DEPTHS];

uint32_t lp_open_handlers(void) { return LP_OWN(open_handlers); }

static uint32_t *catch_number_at(uint32_t depth) { return &LP_OWN(catch_numbers)[depth % REMEMBERED_DEPTHS]; }

bool lp_is_listening(void) { return !LP_OWN(muted) && lp_start_recording(); }

void lp_log_if_listening(enum lp_record_kind kind, uint64_t subject) {
  if (lp_is_listening()) lp_log_event(kind, subject);
}

const char *lp_call_what(const struct std_exception *exception) {
  LP_OWN(muted) = true;
  const char *message = exception->vtable->what(exception);
  LP_OWN(muted) = false;
  return message;
}

static void log_message(const struct type_info *type, const void *object) {
  const struct std_exception *exception = lp_as_std_exception(type, object);
  if (!exception) {
    lp_log_thrown_value(type, object);
  } else if (lp_has_standard_what(exception)) {
    const char *message = exception->vtable->what(exception);
    lp_log_fact(LP_MESSAGE, message, strnlen(message, LP_LONGEST_PAYLOAD));
  } else {
    lp_log_overridden_message(exception, object);
  }
}

/* Its buffer must not stay on the stack during the walk, because a coroutine's stack may be small. */
__attribute__((noinline)) static void log_type(const struct type_info *type) {
  char lineage[LONGEST_LINEAGE];
  size_t size = lp_list_lineage(type, lineage, sizeof lineage);
  if (size) lp_log_fact(LP_TYPE, lineage, size);
  else lp_log_fact(LP_TYPE, lp_mangled_name(type), strnlen(lp_mangled_name(type), LP_LONGEST_PAYLOAD));
}

void lp_log_throw(enum lp_record_kind kind, const struct type_info *type, const void *object, const void *caller) {
  if (!lp_is_listening()) return;
  int saved_errno = errno;
  lp_log_stack(caller);
  if (object) log_type(type);
  if (object) log_message(type, object);
  uint32_t handlers = lp_open_handlers();
  struct lp_throw details = {object ? lp_serial_of(object) : 0, handlers ? *catch_number_at(handlers - 1) : 0};
  lp_log_detailed_event(kind, (uintptr_t)object, &details, sizeof details);
  LP_OWN(latest_subject) = 0;
  errno = saved_errno;
}

/* Unwinds do not always nest: a destructor may switch to a coroutine that is itself in the middle of one. */
void lp_log_visit(const struct _Unwind_Exception *exception, struct lp_visit visit) {
  if (!lp_is_listening()) return;
  uint64_t subject = (uintptr_t)exception;
  if (LP_OWN(latest_subject) != subject) lp_log_fact(LP_SUBJECT, &subject, sizeof subject);
  LP_OWN(latest_subject) = subject;
  lp_log_entry(LP_VISITS, &visit, sizeof visit);
}

void lp_log_clauses(struct lp_call_site site, int selector) {
  if (selector <= 0 || !lp_is_listening()) return;
  for (int64_t tried = 0; tried != selector && (tried = lp_next_clause(&site));) {
    const struct type_info *type = lp_clause_type(&site, tried);
    const char *name = type ? lp_mangled_name(type) : "";
    size_t length = strnlen(name, LP_LONGEST_PAYLOAD);
    lp_log_entry(LP_CLAUSES, name, length + (length < LP_LONGEST_PAYLOAD));
    if (length == LP_LONGEST_PAYLOAD) lp_log_entry(LP_CLAUSES, "", 1);
  }
}

/* The personality gives one answer for "no try here" and for "the types differ". The exception table tells which. */
void lp_log_search(const struct _Unwind_Exception *exception, _Unwind_Reason_Code answer, uint64_t address,
                   struct lp_call_site site) {
  struct lp_visit visit = {LP_SEARCH_FOUND, 0, address, site.pad};
  if (answer == _URC_HANDLER_FOUND) visit.selector = lp_handler_selector(exception);
  else visit.verdict = lp_next_clause(&site) ? LP_SEARCH_MISMATCH : LP_SEARCH_DECLINED;
  lp_log_visit(exception, visit);
  lp_log_clauses(site, visit.selector);
}

enum lp_verdict lp_cleanup_verdict(_Unwind_Action actions, _Unwind_Reason_Code answer) {
  if (answer != _URC_INSTALL_CONTEXT) return LP_CLEANUP_DECLINED;
  return actions & _UA_HANDLER_FRAME ? LP_HANDLER_PAD : LP_CLEANUP_PAD;
}

void lp_log_catch(const struct _Unwind_Exception *exception, const void *caller) {
  bool is_cxx = lp_is_cxx_exception(exception);
  if (is_cxx) lp_log_visit(exception, (struct lp_visit){LP_HANDLER_ENTERED, 0, (uintptr_t)caller - 1, 0});
  struct lp_catch details = {LP_OWN(open_handlers)++, ++LP_OWN(catch_count)};
  *catch_number_at(details.depth) = details.number;
  if (lp_is_listening()) lp_log_detailed_event(LP_CATCH, is_cxx, &details, sizeof details);
}

void lp_catch_ends(void) {
  if (LP_OWN(open_handlers)) LP_OWN(open_handlers)--;
}

lp_destructor lp_log_creation(void *object, lp_destructor destructor, const void *caller) {
  if (!lp_is_listening()) return destructor;
  destructor = lp_pin_while_alive(object, destructor);
  lp_log_stack(caller);
  struct lp_throw details = {.serial = lp_serial_of(object)};
  lp_log_detailed_event(LP_CREATE, (uintptr_t)object, &details, sizeof details);
  return destructor;
}
