/* The personality gives one answer for "no try here" and for "the types differ". The exception table tells which. */
#include "catch-clauses.h"

#include "dwarf.h"

#include <stdbool.h>

/* Each action is a filter, which is positive for a catch clause, and the distance to the next action. */
static bool has_catch_clause(const uint8_t *action) {
  while (lp_read_sleb(&action) <= 0) {
    const uint8_t *link = action;
    int64_t distance = lp_read_sleb(&action);
    if (!distance) return false;
    action = link + distance;
  }
  return true;
}

uint64_t lp_pad_with_catch_clauses(const void *table, uint64_t function, uint64_t address) {
  const uint8_t *at = table;
  /* Pads have a base of their own only where a linker's optimiser has moved them. No table of types means no catch. */
  if (!at || *at++ != LP_ENCODING_OMITTED || *at++ == LP_ENCODING_OMITTED) return 0;
  lp_read_uleb(&at);
  uint8_t encoding = *at++;
  uint64_t table_size = lp_read_uleb(&at);
  for (const uint8_t *actions = at + table_size; at < actions;) {
    uint64_t start = function + lp_read_encoded(&at, encoding);
    uint64_t size = lp_read_encoded(&at, encoding);
    uint64_t pad = lp_read_encoded(&at, encoding);
    uint64_t action = lp_read_uleb(&at);
    if (address - start < size) return pad && action && has_catch_clause(actions + action - 1) ? function + pad : 0;
  }
  return 0;
}
