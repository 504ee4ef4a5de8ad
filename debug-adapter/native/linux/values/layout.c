#include "layout.h"

#include "../modules.h"
#include "../threads.h"
#include "pages.h"

#include <string.h>
#include <sys/auxv.h>

/* The kernel and the allocators map nothing this low, apart from a program with fixed addresses and its heap. */
static const uint64_t lowest_mapping = (uint64_t)1 << 40;

static struct lp_bounds environment;

/* The kernel puts the list, and then the auxiliary vector, just below its random bytes. */
void lp_note_environment(void) {
  struct lp_bounds bounds = {(uintptr_t)environ, getauxval(AT_RANDOM)};
  if (bounds.low >= lp_this_thread.stack.low && bounds.low < bounds.high) environment = bounds;
}

static struct lp_bounds bounds_of(const struct dl_phdr_info *module, const ElfW(Phdr) *segment) {
  uint64_t start = module->dlpi_addr + segment->p_vaddr;
  return (struct lp_bounds){start, start + segment->p_memsz};
}

static bool holds(struct lp_bounds bounds, uint64_t address) { return bounds.low <= address && address < bounds.high; }

static void add_segment(struct lp_layout *layout, struct lp_segment segment) {
  if (layout->segment_count == LP_MOST_SEGMENTS) return;
  struct lp_segment *place = layout->segments + layout->segment_count++;
  for (; place > layout->segments && place[-1].bounds.low > segment.bounds.low; place--) place[0] = place[-1];
  *place = segment;
}

static bool is_system_library(const char *name) {
  return strncmp(name, "/lib", strlen("/lib")) == 0 || strncmp(name, "/usr/lib", strlen("/usr/lib")) == 0;
}

static int add_module(struct dl_phdr_info *module, size_t size, void *context) {
  (void)size;
  struct lp_layout *layout = context;
  const ElfW(Phdr) *first = module->dlpi_phdr, *end = first + module->dlpi_phnum;
  bool is_program = layout->segment_count == 0, is_own = !is_system_library(module->dlpi_name);
  uint64_t end_of_constants = 0;
  for (const ElfW(Phdr) *segment = first; segment < end; segment++) {
    if (segment->p_type == PT_GNU_RELRO) end_of_constants = bounds_of(module, segment).high;
    if (!is_program && holds(bounds_of(module, segment), (uintptr_t)&lowest_mapping)) is_own = false;
  }
  for (const ElfW(Phdr) *segment = first; segment < end; segment++) {
    if (segment->p_type != PT_LOAD) continue;
    struct lp_bounds bounds = bounds_of(module, segment);
    bool is_wanted = is_own && segment->p_flags & PF_W;
    /* The loader keeps its records in the rest of its last page, and every module points to them. */
    if (!is_own) bounds.high += -bounds.high % LP_PAGE;
    add_segment(layout, (struct lp_segment){bounds, is_wanted});
    if (is_program) layout->heap.low = bounds.high;
    if (bounds.low < end_of_constants) bounds.low = end_of_constants;
    if (is_wanted && bounds.low < bounds.high && layout->globals_count < LP_MOST_GLOBALS)
      layout->globals[layout->globals_count++] = bounds;
  }
  return 0;
}

void lp_update_layout(struct lp_layout *layout, bool in_signal_handler) {
  layout->heap.high = (uintptr_t)sbrk(0);
  uint64_t listing = lp_listing_number(in_signal_handler);
  if (listing == layout->listing) return;
  layout->listing = listing;
  layout->segment_count = layout->globals_count = 0;
  lp_each_module(in_signal_handler, add_module, layout);
  if (environment.low) add_segment(layout, (struct lp_segment){environment, false});
}

uint64_t lp_room_for_data(const struct lp_layout *layout, uint64_t address) {
  if (address < lowest_mapping && (address < layout->segments[0].bounds.low || address >= layout->heap.high)) return 0;
  size_t next = 0, high = layout->segment_count;
  while (next < high) {
    size_t middle = next + (high - next) / 2;
    if (layout->segments[middle].bounds.low <= address) next = middle + 1;
    else high = middle;
  }
  const struct lp_segment *before = next ? &layout->segments[next - 1] : NULL;
  if (before && holds(before->bounds, address)) return before->is_wanted ? before->bounds.high - address : 0;
  if (address < lowest_mapping && !holds(layout->heap, address)) return 0;
  return (next < layout->segment_count ? layout->segments[next].bounds.low : UINT64_MAX) - address;
}
