#include "pages.h"

#include "../threads.h"

#include <sys/uio.h>

/* glibc has had it since 2.32. */
extern char __libc_single_threaded __attribute__((weak));

/* Arrays of numbers are full of words that look like addresses. After this many, only known zones are tried. */
enum { MOST_BLIND_TRIES = 8 };

void lp_forget_pages(struct lp_pages *pages) {
  pages->process = getpid();
  while (pages->count) pages->places[pages->list[--pages->count].place] = 0;
  pages->failures = 0;
}

/* Another thread could unmap a page just after it has been found readable, unless it is this thread's stack. */
static bool stays_mapped(uint64_t address) {
  struct lp_bounds stack = lp_this_thread.stack;
  return (&__libc_single_threaded && __libc_single_threaded) || (stack.low <= address && address < stack.high);
}

/* Reading in place is several times cheaper than having the kernel make a copy. */
static bool read_page(struct lp_pages *pages, struct lp_page *page) {
  if (stays_mapped(page->address)) {
    page->words = (const uint64_t *)page->address;
    return lp_is_readable(page->address);
  }
  uint64_t *copy = pages->copies[page - pages->list];
  page->words = copy;
  struct iovec to = {copy, LP_PAGE}, from = {(void *)page->address, LP_PAGE};
  /* A sanitizer stands in front of the C library's function of this name. */
  return syscall(SYS_process_vm_readv, pages->process, &to, 1, &from, 1, 0) == LP_PAGE;
}

struct lp_page *lp_page_at(struct lp_pages *pages, uint64_t address) {
  enum { PLACES = sizeof pages->places / sizeof *pages->places };
  address -= address % LP_PAGE;
  if (address >> LP_ADDRESS_BITS) return NULL;
  size_t place = (address * 0x9e3779b97f4a7c15u >> 40) % PLACES;
  uint64_t *unreadable = &pages->unreadable[place];
  if (pages->trusts_failures && *unreadable == address) return NULL;
  for (; pages->places[place]; place = (place + 1) % PLACES) {
    struct lp_page *known = &pages->list[pages->places[place] - 1];
    if (known->address == address) return known->is_readable ? known : NULL;
  }

  bool *zone_has_memory = &pages->zone_has_memory[address >> LP_ZONE_BITS];
  if (pages->count >= pages->limit || (pages->failures >= MOST_BLIND_TRIES && !*zone_has_memory)) return NULL;
  struct lp_page *page = &pages->list[pages->count];
  *page = (struct lp_page){.address = address, .place = (uint16_t)place};
  pages->places[place] = (uint16_t)++pages->count;
  page->is_readable = read_page(pages, page);
  *zone_has_memory |= page->is_readable;
  pages->failures += !page->is_readable;
  if (!page->is_readable) *unreadable = address;
  return page->is_readable ? page : NULL;
}
