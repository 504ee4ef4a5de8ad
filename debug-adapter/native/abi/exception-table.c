#include "exception-table.h"

#include "dwarf.h"

enum { RELATIVE_TO = 0x70, PC_RELATIVE = 0x10, INDIRECT = 0x80 };

struct lp_call_site lp_call_site_at(const void *table, uint64_t function, uint64_t address) {
  struct lp_call_site site = {0};
  const uint8_t *at = table;
  /* Pads have a base of their own only where a linker's optimiser has moved them. */
  if (!at || *at++ != LP_ENCODING_OMITTED) return site;
  site.type_encoding = *at++;
  if (site.type_encoding != LP_ENCODING_OMITTED) {
    uint64_t distance = lp_read_uleb(&at);
    site.types = at + distance;
  }
  uint8_t encoding = *at++;
  uint64_t table_size = lp_read_uleb(&at);
  for (const uint8_t *actions = at + table_size; at < actions;) {
    uint64_t start = function + lp_read_encoded(&at, encoding);
    uint64_t size = lp_read_encoded(&at, encoding);
    uint64_t pad = lp_read_encoded(&at, encoding);
    uint64_t action = lp_read_uleb(&at);
    if (address - start >= size) continue;
    if (pad) site.pad = function + pad;
    if (pad && action) site.action = actions + action - 1;
    break;
  }
  return site;
}

/* Each action is a selector, which is positive for a catch clause, and the distance to the next action. */
int64_t lp_next_clause(struct lp_call_site *site) {
  while (site->action) {
    int64_t selector = lp_read_sleb(&site->action);
    const uint8_t *link = site->action;
    int64_t distance = lp_read_sleb(&site->action);
    site->action = distance ? link + distance : NULL;
    if (selector > 0) return selector;
  }
  return 0;
}

const struct type_info *lp_clause_type(const struct lp_call_site *site, int64_t selector) {
  const uint8_t *entry = site->types - (size_t)selector * lp_encoded_size(site->type_encoding), *at = entry;
  uintptr_t type = lp_read_encoded(&at, site->type_encoding);
  if (type && (site->type_encoding & RELATIVE_TO) == PC_RELATIVE) type += (uintptr_t)entry;
  if (type && site->type_encoding & INDIRECT) type = *(const uintptr_t *)type;
  return (const struct type_info *)type;
}
