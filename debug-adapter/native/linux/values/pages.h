/* Reads the process's pages. The kernel is asked about each first, so a bad address gives an error and never a fault. */
#ifndef LANDINGPAD_PAGES_H
#define LANDINGPAD_PAGES_H

#include "../memory.h"

#include <sys/types.h>

/* Memory is kept in grains, which are as large as malloc's alignment. */
enum { LP_GRAIN = 16, LP_GRAINS_IN_PAGE = LP_PAGE / LP_GRAIN, LP_MOST_PAGES = 896, LP_PAGE_ROOM = 1024 };

/* Addresses of user space have 47 bits, and a zone is the 64 GB that share their top bits. */
enum { LP_ADDRESS_BITS = 47, LP_ZONE_BITS = 36 };

struct lp_page {
  uint64_t address;
  uint16_t place;
  bool is_readable;
  uint64_t kept[LP_GRAINS_IN_PAGE / 64]; /* A bit for each grain that goes into the snapshot. */
  const uint64_t *words;
};

struct lp_pages {
  pid_t process;
  bool trusts_failures; /* A page that could not be read in an earlier snapshot is not tried again. */
  unsigned count, limit, failures;
  uint16_t places[2 * LP_PAGE_ROOM]; /* A hash table of places in `list`, plus one. */
  struct lp_page list[LP_PAGE_ROOM];
  /* These two last from one snapshot to the next. */
  bool zone_has_memory[1 << (LP_ADDRESS_BITS - LP_ZONE_BITS)];
  uint64_t unreadable[2 * LP_PAGE_ROOM];
  uint64_t copies[LP_PAGE_ROOM][LP_PAGE / sizeof(uint64_t)];
};

void lp_forget_pages(struct lp_pages *pages);

/* The page that holds an address. NULL if it cannot be read, or if it is new and `limit` has been reached. */
struct lp_page *lp_page_at(struct lp_pages *pages, uint64_t address);

#endif
