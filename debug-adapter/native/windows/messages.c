/* Windows has no fork, so a what() of the program's own is called only once the program is done with the exception. */
#include "messages.h"

#include "../abi/unwinds.h"
#include "../log/log.h"
#include "../log/thread-local.h"

#include <errno.h>
#include <string.h>

static LP_THREAD_LOCAL void *latest_object;
static LP_THREAD_LOCAL uint64_t latest_serial;

static void log_late_message(void *object) {
  DWORD saved_error = GetLastError();
  int saved_errno = errno;
  const char *message = lp_call_what(lp_as_std_exception(lp_exception_type(object), object));
  if (message)
    lp_log_detailed_event(LP_LATE_MESSAGE, lp_serial_of(object), message, strnlen(message, LP_LONGEST_PAYLOAD));
  errno = saved_errno;
  SetLastError(saved_error);
}

void lp_log_overridden_message(const struct std_exception *exception, const void *object) {
  (void)exception;
  lp_look_before_destruction(object, log_late_message);
  LP_OWN(latest_object) = (void *)object;
  LP_OWN(latest_serial) = lp_serial_of(object);
}

void lp_log_fatal_message(void) {
  uint64_t serial = LP_OWN(latest_serial);
  LP_OWN(latest_serial) = 0;
  if (serial && serial == lp_serial_of(LP_OWN(latest_object))) log_late_message(LP_OWN(latest_object));
}
