/* Each thread fills chunks of its own, so writing takes no lock, and a repeat never points outside its chunk. */
#include "log.h"
#include "storage.h"

#include <stdbool.h>
#include <string.h>

enum {
  WORD = sizeof(uint64_t),
  FIRST_CHUNK_SIZE = 8 << 10,
  LARGEST_CHUNK_SIZE = 1 << 20,
  FACT_SLOTS = 256,
  FACT_PROBES = 4
};

static _Thread_local struct writer {
  struct lp_chunk *chunk;
  uint32_t thread;
  bool out_of_space;
  uint32_t offset;               /* Of the record being written. */
  enum lp_record_kind open_kind; /* Of that record, or 0 between records. */
  uint32_t open_size;
  uint32_t facts[FACT_SLOTS]; /* A hash table of the offsets of this chunk's facts. */
} writer;

static uint32_t thread_count;

static size_t words_for(size_t size) { return (size + WORD - 1) / WORD; }

static uint64_t *record_at(uint32_t offset) { return (uint64_t *)writer.chunk + offset / WORD; }

static void commit_header(uint64_t flags, uint64_t size_or_offset) {
  __atomic_store_n(record_at(writer.offset), writer.open_kind | flags << 16 | size_or_offset << 32, __ATOMIC_RELEASE);
}

/* Returns the offset of an earlier record that equals the open one, or remembers the open one and returns 0. */
static uint32_t intern_open_record(void) {
  const uint64_t *record = record_at(writer.offset);
  size_t words = 1 + words_for(writer.open_size);
  uint64_t hash = 0;
  for (size_t i = 0; i < words; i++) hash = (hash ^ hash >> 29 ^ record[i]) * 0x9e3779b97f4a7c15u;

  uint32_t *slot = NULL;
  for (unsigned probe = 0; probe < FACT_PROBES; probe++) {
    slot = &writer.facts[((hash >> 40) + probe) % FACT_SLOTS];
    if (!*slot) break;
    if (memcmp(record_at(*slot), record, words * WORD) == 0) return *slot;
  }
  *slot = writer.offset;
  return 0;
}

static void move_past_record(size_t payload_size) {
  writer.offset += WORD * (1 + words_for(payload_size));
  writer.open_kind = 0;
  writer.open_size = 0;
}

static void close_fact(void) {
  if (!writer.open_kind) return;
  uint32_t earlier = intern_open_record();
  if (earlier) {
    /* The process may be killed between any two of these stores, and the log must read the same. */
    commit_header(LP_REPEAT | LP_LAST, earlier);
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    memset(record_at(writer.offset) + 1, 0, writer.open_size);
    commit_header(LP_REPEAT, earlier);
  }
  move_past_record(earlier ? 0 : writer.open_size);
}

static void release_chunk(void) {
  if (writer.chunk) lp_storage_release(writer.chunk);
  writer = (struct writer){.thread = writer.thread, .out_of_space = writer.out_of_space};
}

/* Chunks start small, since most threads write little, and double up to a bound. */
static bool start_chunk(size_t payload_size) {
  if (writer.out_of_space) return false;
  size_t size = writer.chunk ? 2 * (size_t)writer.chunk->size : FIRST_CHUNK_SIZE;
  size_t needed = sizeof(struct lp_chunk) + WORD + payload_size;
  if (size > LARGEST_CHUNK_SIZE) size = LARGEST_CHUNK_SIZE;
  release_chunk();

  writer.chunk = lp_storage_claim(size < needed ? needed : size);
  writer.out_of_space = !writer.chunk;
  if (writer.out_of_space) return false;
  if (!writer.thread) writer.thread = __atomic_add_fetch(&thread_count, 1, __ATOMIC_RELAXED);
  writer.chunk->thread = writer.thread;
  writer.offset = sizeof(struct lp_chunk);
  return true;
}

void lp_log_entry(enum lp_record_kind kind, const void *entry, size_t size) {
  if (writer.open_kind != kind) close_fact();
  bool fits = writer.chunk && writer.offset + WORD + writer.open_size + size <= writer.chunk->size;
  if (!fits && !start_chunk(size)) return;

  /* Until the header counts them, the new bytes must not be taken for the next record. */
  writer.open_kind = kind;
  if (writer.open_size) commit_header(LP_LAST, writer.open_size);
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
  memcpy((char *)(record_at(writer.offset) + 1) + writer.open_size, entry, size);
  writer.open_size += size;
  commit_header(0, writer.open_size);
}

void lp_log_fact(enum lp_record_kind kind, const void *payload, size_t size) {
  close_fact();
  lp_log_entry(kind, payload, size);
  close_fact();
}

void lp_log_event(enum lp_record_kind kind, uint64_t subject) {
  struct lp_event event = {.time = lp_storage_time(), .subject = subject};
  lp_log_entry(kind, &event, sizeof event);
  move_past_record(sizeof event);
}

void lp_log_thread_ends(void) { release_chunk(); }

void lp_log_forked(void) {
  release_chunk();
  writer = (struct writer){0};
  thread_count = 0;
}
