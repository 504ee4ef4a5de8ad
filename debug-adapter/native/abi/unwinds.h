/* Logs throws, visits and catches, for the hooks of any system. */
#ifndef LANDINGPAD_UNWINDS_H
#define LANDINGPAD_UNWINDS_H

#include "../log/format.h"
#include "exception-table.h"
#include "exception.h"
#include "lifetimes.h"

#define LP_STD_TERMINATE "_ZSt9terminatev"
#define LP_LIBSTDCXX_RETHROW_EXCEPTION "_ZSt17rethrow_exceptionNSt15__exception_ptr13exception_ptrE"

/* Anything that is thrown inside is not part of the program's own run. */
const char *lp_call_what(const struct std_exception *exception);

/* False while lp_call_what runs, and when the process is not recorded. */
bool lp_is_listening(void);
void lp_log_if_listening(enum lp_record_kind kind, uint64_t subject);

/* `caller` is a return address. `throw;` has no type and no object. */
void lp_log_throw(enum lp_record_kind kind, const struct type_info *type, const void *object, const void *caller);
void lp_log_visit(const struct _Unwind_Exception *exception, struct lp_visit visit);
void lp_log_catch(const struct _Unwind_Exception *exception, const void *caller);
void lp_catch_ends(void);

/* Logs the personality's answer about a call in the search phase. */
void lp_log_search(const struct _Unwind_Exception *exception, _Unwind_Reason_Code answer, uint64_t address,
                   struct lp_call_site site);

/* Logs the catch clauses of a call, up to the one that a selector names. */
void lp_log_clauses(struct lp_call_site site, int selector);

/* The personality's answer in the cleanup phase, in the log's terms. */
enum lp_verdict lp_cleanup_verdict(_Unwind_Action actions, _Unwind_Reason_Code answer);

/* How many catch clauses the calling thread is inside. */
uint32_t lp_open_handlers(void);

/* For an exception that is made without a throw. Returns the destructor to make it with. */
lp_destructor lp_log_creation(void *object, lp_destructor destructor, const void *caller);

/* Each system defines these three. */

/* Logs the message of an exception that is being thrown, now or later. It must not call what() here. */
void lp_log_overridden_message(const struct std_exception *exception, const void *object);

/* Whether the process is recorded. A library's constructor may throw before the recorder's own has run. */
bool lp_start_recording(void);

/* Logs the calling thread, the modules, and the stack from the frame that `return_address` lies in outwards. */
void lp_log_stack(const void *return_address);

#endif
