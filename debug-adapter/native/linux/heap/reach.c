#include "reach.h"

#include <link.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

enum { WORD = sizeof(uintptr_t) };

static void add_span(struct lp_statics *statics, struct lp_span span) {
  struct lp_span *spans = realloc(statics->spans, (statics->count + 1) * sizeof span);
  if (!spans) return;
  spans[statics->count++] = span;
  statics->spans = spans;
}

static int add_module(struct dl_phdr_info *module, size_t size, void *data) {
  (void)size;
  struct lp_statics *statics = data;
  /* The recorder's own tables are megabytes long, and own nothing of the program's. */
  if (strstr(module->dlpi_name, "liblandingpad.so")) return 0;
  for (const ElfW(Phdr) *segment = module->dlpi_phdr; segment < module->dlpi_phdr + module->dlpi_phnum; segment++) {
    uintptr_t start = module->dlpi_addr + segment->p_vaddr, own = (uintptr_t)module->dlpi_tls_data;
    if (segment->p_type == PT_TLS && own) add_span(statics, (struct lp_span){own, own + segment->p_memsz});
    if (segment->p_type != PT_LOAD || !(segment->p_flags & PF_W)) continue;
    struct lp_span variables = {start, start + segment->p_memsz};
    if (strstr(module->dlpi_name, "/libc.so")) statics->allocator = variables;
    else add_span(statics, variables);
  }
  return 0;
}

struct lp_statics lp_list_statics(void) {
  struct lp_statics statics = {0};
  dl_iterate_phdr(add_module, &statics);
  return statics;
}

struct lp_span lp_stack_above(const void *address) {
  static _Thread_local struct lp_span stack;
  pthread_attr_t attributes;
  if (!stack.end && pthread_getattr_np(pthread_self(), &attributes) == 0) {
    void *lowest;
    size_t size;
    pthread_attr_getstack(&attributes, &lowest, &size);
    pthread_attr_destroy(&attributes);
    stack = (struct lp_span){(uintptr_t)lowest, (uintptr_t)lowest + size};
  }
  uintptr_t start = (uintptr_t)address;
  return start >= stack.start && start < stack.end ? (struct lp_span){start, stack.end} : (struct lp_span){0};
}

bool lp_search_begin(struct lp_search *search, struct lp_cell **cells, size_t count) {
  *search = (struct lp_search){.cells = cells, .count = count, .mark = 1};
  search->pending = calloc(count, sizeof *search->pending + sizeof *search->marks);
  if (search->pending) search->marks = (uint8_t *)(search->pending + count);
  return search->pending;
}

void lp_search_end(struct lp_search *search) { free(search->pending); }

size_t lp_cell_at(const struct lp_search *search, uintptr_t address) {
  size_t low = 0;
  for (size_t high = search->count; low < high;) {
    size_t middle = (low + high) / 2;
    if (search->cells[middle]->address <= address) low = middle + 1;
    else high = middle;
  }
  const struct lp_cell *cell = low ? search->cells[low - 1] : NULL;
  bool inside = cell && !cell->handle && (address == cell->address || address - cell->address < cell->size);
  return inside ? low - 1 : search->count;
}

void lp_reach_cell(struct lp_search *search, size_t index) {
  if (index == search->count || search->marks[index]) return;
  search->marks[index] = search->mark;
  search->pending[search->pending_count++] = index;
}

static void read_words(struct lp_search *search, struct lp_span span, bool starts_only) {
  const struct lp_cell *last = search->cells[search->count - 1];
  uintptr_t lowest = search->cells[0]->address, range = last->address + last->size - lowest;
  for (uintptr_t at = (span.start + WORD - 1) / WORD * WORD; at + WORD <= span.end; at += WORD) {
    uintptr_t word = *(const uintptr_t *)at;
    if (word - lowest > range) continue;
    size_t index = lp_cell_at(search, word);
    if (index < search->count && (!starts_only || search->cells[index]->address == word)) lp_reach_cell(search, index);
  }
  search->words_read += (span.end - span.start) / WORD;
}

void lp_reach_span(struct lp_search *search, struct lp_span span) { read_words(search, span, false); }

void lp_reach_statics(struct lp_search *search, const struct lp_statics *statics) {
  for (size_t i = 0; i < statics->count; i++) lp_reach_span(search, statics->spans[i]);
  /* malloc points at the header of each free chunk, which overlaps the end of the cell before it. */
  read_words(search, statics->allocator, true);
}

size_t lp_spread(struct lp_search *search) {
  size_t size = 0;
  while (search->pending_count) {
    const struct lp_cell *cell = search->cells[search->pending[--search->pending_count]];
    lp_reach_span(search, (struct lp_span){cell->address, cell->address + cell->size});
    size += cell->size;
  }
  return size;
}
