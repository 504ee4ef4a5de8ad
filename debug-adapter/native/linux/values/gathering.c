#include "gathering.h"

#include "../../abi/thrown-value.h"
#include "../machine.h"
#include "layout.h"
#include "pages.h"

#include <sys/mman.h>

/* docs/values.md states these bounds. */
enum {
  MOST_FRAMES = 256,
  MOST_STACK = 128 << 10,
  EACH_END_OF_A_FRAME = 8 << 10,
  MOST_GLOBALS = 32 << 10,
  MOST_POINTED_TO = 256 << 10,
  LARGEST_OBJECT = 16 << 10,
  USUAL_OBJECT = 256,
  PAGES_WHEN_ROUTINE = 24,
  MOST_SPANS = 6000
};
enum { WORD = sizeof(uint64_t), MOST_BYTES = MOST_STACK + MOST_GLOBALS + MOST_POINTED_TO, POOL_SIZE = 16 };

/* Some kept grains of one page. */
struct span {
  const struct lp_page *page;
  unsigned first, end;
};

struct allowance {
  size_t bytes;
  unsigned pages;
};

struct lp_gathering {
  unsigned frame_count, span_count;
  size_t room; /* How many more bytes the present stage may keep. */
  uint64_t stack_pointers[MOST_FRAMES + 1];
  uint16_t span_ends[MOST_FRAMES + 1]; /* Of each frame's spans, and then of those of the globals. */
  struct span spans[MOST_SPANS]; /* In the order in which they were kept, which makes the search breadth first. */
  struct lp_layout layout;
  struct lp_pages pages;
  struct lp_snapshot snapshot;
  char pieces[MOST_BYTES + MOST_SPANS * sizeof(struct lp_piece)];
};

_Static_assert(sizeof(struct lp_gathering) - offsetof(struct lp_gathering, snapshot) <= LP_LARGEST_SNAPSHOT,
               "a snapshot must fit in a slot");

static struct lp_gathering *pool[POOL_SIZE];

struct lp_gathering *lp_begin_gathering(void) {
  struct lp_gathering *gathering = NULL;
  for (int i = 0; i < POOL_SIZE && !gathering; i++) gathering = __atomic_exchange_n(&pool[i], NULL, __ATOMIC_ACQUIRE);
  if (!gathering) gathering = mmap(NULL, sizeof *gathering, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (gathering == MAP_FAILED) return NULL;
  gathering->frame_count = gathering->span_count = 0;
  lp_forget_pages(&gathering->pages);
  return gathering;
}

void lp_end_gathering(struct lp_gathering *gathering) {
  for (int i = 0; i < POOL_SIZE; i++) {
    struct lp_gathering *none = NULL;
    if (__atomic_compare_exchange_n(&pool[i], &none, gathering, 0, __ATOMIC_RELEASE, __ATOMIC_RELAXED)) return;
  }
  munmap(gathering, sizeof *gathering);
}

struct lp_snapshot *lp_snapshot_of(struct lp_gathering *gathering) { return &gathering->snapshot; }

void lp_note_frame(struct lp_gathering *gathering, uint64_t stack_pointer) {
  if (gathering->frame_count <= MOST_FRAMES) gathering->stack_pointers[gathering->frame_count++] = stack_pointer;
}

static uint64_t smaller(uint64_t a, uint64_t b) { return a < b ? a : b; }

static uint64_t larger(uint64_t a, uint64_t b) { return a > b ? a : b; }

/* The first grain from `grain` on that is kept, or that is not. It is `end` if there is none before that. */
static unsigned next_grain(const struct lp_page *page, unsigned grain, unsigned end, bool is_kept) {
  for (; grain < end; grain += 64 - grain % 64) {
    uint64_t candidates = (is_kept ? page->kept[grain / 64] : ~page->kept[grain / 64]) >> grain % 64;
    if (candidates) return smaller(grain + __builtin_ctzll(candidates), end);
  }
  return end;
}

static void keep_grains(struct lp_gathering *gathering, struct lp_page *page, unsigned first, unsigned end) {
  while ((first = next_grain(page, first, end, false)) < end && gathering->room && gathering->span_count < MOST_SPANS) {
    unsigned last = next_grain(page, first, smaller(end, first + gathering->room / LP_GRAIN), true);
    gathering->spans[gathering->span_count++] = (struct span){page, first, last};
    gathering->room -= (last - first) * LP_GRAIN;
    for (; first < last; first++) page->kept[first / 64] |= (uint64_t)1 << first % 64;
  }
}

static void keep(struct lp_gathering *gathering, uint64_t low, uint64_t high) {
  for (uint64_t at = low; at < high && gathering->room; at += LP_PAGE - at % LP_PAGE) {
    struct lp_page *page = lp_page_at(&gathering->pages, at);
    uint64_t end = smaller(high - (at - at % LP_PAGE), LP_PAGE);
    if (page) keep_grains(gathering, page, at % LP_PAGE / LP_GRAIN, (end + LP_GRAIN - 1) / LP_GRAIN);
  }
}

/* A large frame is mostly one buffer, with the other variables at its ends. A change of stacks looks the same. */
static void keep_frame(struct lp_gathering *gathering, unsigned frame) {
  uint64_t low = gathering->stack_pointers[frame] - (frame == 0 ? LP_RED_ZONE : 0);
  uint64_t high = frame + 1 < gathering->frame_count ? gathering->stack_pointers[frame + 1] : low + USUAL_OBJECT;
  if (high - low <= 2 * EACH_END_OF_A_FRAME) {
    keep(gathering, low, high);
  } else {
    keep(gathering, high - EACH_END_OF_A_FRAME, high);
    keep(gathering, low, low + EACH_END_OF_A_FRAME);
  }
}

/* glibc's malloc puts a block's size just before it. Any other word there costs only some room. */
static uint64_t size_of_block(const struct lp_page *page, uint64_t address) {
  enum { FLAGS = 7, SMALLEST_BLOCK = 32, LARGEST_BLOCK = 1 << 30 };
  uint64_t size = address % LP_GRAIN || !(address % LP_PAGE) ? 0 : page->words[address % LP_PAGE / WORD - 1] & ~FLAGS;
  return size >= SMALLEST_BLOCK && size < LARGEST_BLOCK && size % LP_GRAIN == 0 ? size - WORD : USUAL_OBJECT;
}

/* A string keeps its length beside its pointer, and a vector its end. */
static uint64_t size_beside(uint64_t pointer, uint64_t before, uint64_t after) {
  uint64_t length = larger(before < LARGEST_OBJECT ? before : 0, after < LARGEST_OBJECT ? after : 0);
  return larger(length + 1, after - pointer <= LARGEST_OBJECT ? after - pointer : 0);
}

static void follow(struct lp_gathering *gathering, uint64_t pointer, uint64_t before, uint64_t after) {
  bool is_own = pointer - (uintptr_t)gathering < sizeof *gathering;
  uint64_t room = is_own ? 0 : smaller(lp_room_for_data(&gathering->layout, pointer), LARGEST_OBJECT);
  const struct lp_page *page = room ? lp_page_at(&gathering->pages, pointer) : NULL;
  if (!page) return;
  uint64_t size = larger(size_of_block(page, pointer), size_beside(pointer, before, after));
  keep(gathering, pointer, pointer + smaller(size, room));
}

static void search(struct lp_gathering *gathering, struct span span) {
  enum { WORDS_IN_GRAIN = LP_GRAIN / WORD, LAST_WORD = LP_PAGE / WORD - 1 };
  const uint64_t *words = span.page->words;
  for (unsigned i = span.first * WORDS_IN_GRAIN; i < span.end * WORDS_IN_GRAIN && gathering->room; i++)
    if (words[i] >= LP_PAGE && !(words[i] >> LP_ADDRESS_BITS))
      follow(gathering, words[i], i ? words[i - 1] : 0, i < LAST_WORD ? words[i + 1] : 0);
}

static void follow_registers(struct lp_gathering *gathering) {
  const struct lp_snapshot *snapshot = &gathering->snapshot;
  for (unsigned i = LP_RBP; i < smaller(snapshot->register_words, LP_XMM0); i++)
    follow(gathering, snapshot->registers[i], 0, 0);
}

static void write_pieces(struct lp_gathering *gathering) {
  char *next = gathering->pieces;
  for (const struct lp_page *page = gathering->pages.list; page < gathering->pages.list + gathering->pages.count; page++)
    for (unsigned first = 0, end; (first = next_grain(page, first, LP_GRAINS_IN_PAGE, true)) < LP_GRAINS_IN_PAGE;) {
      end = next_grain(page, first, LP_GRAINS_IN_PAGE, false);
      struct lp_piece *piece = (struct lp_piece *)next;
      *piece = (struct lp_piece){page->address + first * LP_GRAIN, (end - first) * LP_GRAIN};
      next = lp_copy(piece + 1, (const char *)page->words + first * LP_GRAIN, piece->size);
      first = end;
    }
  gathering->snapshot.size = (uint32_t)(next - (char *)&gathering->snapshot);
}

static size_t size_of_thrown(const struct lp_snapshot *snapshot) {
  size_t size = lp_size_of_thrown((const void *)snapshot->object);
  return size ? smaller(size, LARGEST_OBJECT) : USUAL_OBJECT;
}

static void begin_stage(struct lp_gathering *gathering, struct allowance allowance) {
  gathering->room = allowance.bytes - allowance.bytes % LP_GRAIN;
  gathering->pages.limit = (unsigned)smaller(gathering->pages.count + allowance.pages, LP_PAGE_ROOM);
}

/*
 * Searches some spans, and all that they lead to, with a part of what is left. Returns whether that was enough. So one
 * large container cannot take all the room before a long list in another frame has been followed.
 */
static bool search_from(struct lp_gathering *gathering, unsigned first, unsigned end, struct allowance *left,
                        unsigned parts) {
  begin_stage(gathering, (struct allowance){left->bytes / parts, left->pages / parts});
  size_t room = gathering->room;
  unsigned found = gathering->span_count, page_count = gathering->pages.count;
  for (unsigned span = first; span < end; span++) search(gathering, gathering->spans[span]);
  for (unsigned span = found; span < gathering->span_count; span++) search(gathering, gathering->spans[span]);
  left->bytes -= room - gathering->room;
  left->pages -= gathering->pages.count - page_count;
  return gathering->room && gathering->pages.count < gathering->pages.limit;
}

void lp_gather(struct lp_gathering *gathering, bool is_routine, bool in_signal_handler) {
  const struct lp_snapshot *snapshot = &gathering->snapshot;
  struct lp_layout *layout = &gathering->layout;
  struct allowance left = {MOST_POINTED_TO, is_routine ? PAGES_WHEN_ROUTINE : LP_MOST_PAGES};
  gathering->pages.trusts_failures = is_routine;
  lp_update_layout(layout, in_signal_handler);

  /* The thrown object, and what the registers point to, count as part of the innermost frame. */
  uint16_t *ends = gathering->span_ends;
  unsigned frame_count = (unsigned)smaller(gathering->frame_count, MOST_FRAMES);
  begin_stage(gathering, (struct allowance){MOST_STACK, LP_PAGE_ROOM - LP_MOST_PAGES});
  if (snapshot->object) keep(gathering, snapshot->object, snapshot->object + size_of_thrown(snapshot));
  for (unsigned frame = 0; frame < frame_count; frame++) {
    keep_frame(gathering, frame);
    if (frame == 0) follow_registers(gathering);
    ends[frame] = gathering->span_count;
  }
  begin_stage(gathering, (struct allowance){MOST_GLOBALS, left.pages / 8});
  for (const struct lp_bounds *globals = layout->globals; globals < layout->globals + layout->globals_count; globals++)
    keep(gathering, globals->low, smaller(globals->high, globals->low + MOST_GLOBALS / 2));
  ends[frame_count] = gathering->span_count;

  bool is_whole = true;
  for (unsigned root = 0; root <= frame_count; root++)
    is_whole &= search_from(gathering, root ? ends[root - 1] : 0, ends[root], &left, 2);
  if (!is_whole) search_from(gathering, 0, gathering->span_count, &left, 1);
  write_pieces(gathering);
}
