#ifndef LANDINGPAD_DECIMAL_H
#define LANDINGPAD_DECIMAL_H

#include <stdint.h>

/* For signal handlers, which may not call snprintf. Returns the end of the digits, and adds no zero byte. */
static inline char *lp_append_decimal(char *text, uint64_t number) {
  if (number >= 10) text = lp_append_decimal(text, number / 10);
  *text = (char)('0' + number % 10);
  return text + 1;
}

#endif
