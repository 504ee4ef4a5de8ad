/* Reads a function's exception table, which tells more than the personality's answer does. */
#ifndef LANDINGPAD_EXCEPTION_TABLE_H
#define LANDINGPAD_EXCEPTION_TABLE_H

#include "exception.h"

#include <stdint.h>

/* What the table says of one call. */
struct lp_call_site {
  uint64_t pad;          /* 0 if it has none. */
  const uint8_t *action; /* The next one that the personality tries, or NULL. */
  const uint8_t *types;  /* The end of the table of types, which is indexed backwards. */
  uint8_t type_encoding;
};

struct lp_call_site lp_call_site_at(const void *table, uint64_t function, uint64_t address);

/* Moves past the next catch clause, from the innermost `try` outwards. Returns its selector, or 0 after the last. */
int64_t lp_next_clause(struct lp_call_site *site);

/* NULL for `catch (...)`. */
const struct type_info *lp_clause_type(const struct lp_call_site *site, int64_t selector);

#endif
