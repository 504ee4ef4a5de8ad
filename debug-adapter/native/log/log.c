/* Each thread fills chunks of its own, so writing takes no lock, and a repeat never points outside its chunk. */
#include "log.h"
#include "chunks.h"
#include "storage.h"
#include "thread-local.h"

#include <stdbool.h>
#include <string.h>

enum { WORD_SIZE = sizeof(uint64_t), FACT_SLOTS = 256, FACT_PROBES = 4 };

static LP_THREAD_LOCAL struct writer_state {
  struct lp_claim claim;
  uint32_t stream, sequence;
  bool out_of_space;
  volatile bool busy;
  uint32_t offset;               /* Of the record being written. */
  enum lp_record_kind open_kind; /* Of that record, or 0 between records. */
  uint32_t open_size;
  uint64_t latest_time;
  uint32_t facts[FACT_SLOTS]; /* A hash table of the offsets of this chunk's facts. */
} writers;
#define writer LP_OWN(writers)

static uint32_t stream_count;

static size_t words_for(size_t size) { return (size + WORD_SIZE - 1) / WORD_SIZE; }

static uint64_t *record_at(uint32_t offset) { return (uint64_t *)writer.claim.chunk + offset / WORD_SIZE; }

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
    if (memcmp(record_at(*slot), record, words * WORD_SIZE) == 0) return *slot;
  }
  *slot = writer.offset;
  return 0;
}

static void move_past_record(size_t payload_size) {
  writer.offset += WORD_SIZE * (1 + words_for(payload_size));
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

static void set_busy(bool busy) {
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
  writer.busy = busy;
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
}

static void leave_chunk(void) {
  lp_chunks_leave(&writer.claim, writer.stream == LP_LASTING_STREAM);
  writer.open_kind = 0;
  writer.open_size = 0;
  memset(writer.facts, 0, sizeof writer.facts);
}

static bool start_chunk(void) {
  if (writer.out_of_space) return false;
  leave_chunk();
  writer.out_of_space = !lp_chunks_claim(&writer.claim);
  if (writer.out_of_space) return false;
  if (!writer.stream) writer.stream = __atomic_add_fetch(&stream_count, 1, __ATOMIC_RELAXED);
  writer.claim.chunk->sequence = writer.sequence++;
  __atomic_store_n(&writer.claim.chunk->stream, writer.stream, __ATOMIC_RELEASE);
  writer.offset = sizeof(struct lp_chunk);
  return true;
}

/* Gives the place for more bytes of a record, or NULL. */
static char *reserve(enum lp_record_kind kind, size_t size) {
  if (writer.open_kind != kind) close_fact();
  bool fits = writer.claim.chunk && writer.offset + WORD_SIZE + writer.open_size + size <= writer.claim.size;
  if (!fits && !start_chunk()) return NULL;

  /* Until the header counts them, the new bytes must not be taken for the next record. */
  writer.open_kind = kind;
  if (writer.open_size) commit_header(LP_LAST, writer.open_size);
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
  return (char *)(record_at(writer.offset) + 1) + writer.open_size;
}

static void commit(size_t size) {
  writer.open_size += size;
  commit_header(0, writer.open_size);
}

static void append(enum lp_record_kind kind, const void *bytes, size_t size) {
  char *place = reserve(kind, size);
  if (!place) return;
  memcpy(place, bytes, size);
  commit(size);
}

void lp_log_entry(enum lp_record_kind kind, const void *entry, size_t size) {
  set_busy(true);
  append(kind, entry, size);
  set_busy(false);
}

void lp_log_fact(enum lp_record_kind kind, const void *payload, size_t size) {
  set_busy(true);
  close_fact();
  append(kind, payload, size);
  close_fact();
  set_busy(false);
}

struct detailed_event {
  enum lp_record_kind kind;
  uint64_t subject;
  const void *details;
  size_t size;
};

static bool begins_unwind(enum lp_record_kind kind) {
  return kind == LP_THROW || kind == LP_RETHROW || kind == LP_RETHROW_POINTER || kind == LP_FAULT ||
         kind == LP_STRUCTURED || kind == LP_THREAD_EXIT || kind == LP_PANIC;
}

static void write_event(void *context) {
  const struct detailed_event *event = context;
  set_busy(true);
  struct lp_event head = {.time = writer.latest_time = lp_storage_time(), .subject = event->subject};
  char *place = reserve(event->kind, sizeof head + event->size);
  if (place) {
    memcpy(place, &head, sizeof head);
    if (event->size) memcpy(place + sizeof head, event->details, event->size);
    commit(sizeof head + event->size);
    move_past_record(writer.open_size);
    writer.claim.chunk->unwinds += begins_unwind(event->kind);
  }
  set_busy(false);
}

void lp_log_detailed_event(enum lp_record_kind kind, uint64_t subject, const void *details, size_t size) {
  lp_log_from_handler(write_event, &(struct detailed_event){kind, subject, details, size});
}

void lp_log_event(enum lp_record_kind kind, uint64_t subject) { lp_log_detailed_event(kind, subject, NULL, 0); }

uint64_t lp_log_latest_time(void) { return writer.latest_time; }

/* Not inlined, so that a small stack pays for the copy only when it is made. */
static __attribute__((noinline)) void write_aside(uint32_t stream, void (*write)(void *), void *context) {
  bool was_busy = writer.busy;
  set_busy(true);
  struct writer_state interrupted = writer;
  writer = (struct writer_state){.stream = stream, .busy = true};
  set_busy(false);
  write(context);
  set_busy(true);
  leave_chunk();
  writer = interrupted;
  set_busy(was_busy);
}

void lp_log_from_handler(void (*write)(void *), void *context) {
  /* A note that interrupts a lasting stream does not belong in it. */
  if (writer.busy || writer.stream == LP_LASTING_STREAM) write_aside(0, write, context);
  else write(context);
}

void lp_log_lasting(void (*write)(void *), void *context) { write_aside(LP_LASTING_STREAM, write, context); }

uint64_t lp_log_pin(void) {
  set_busy(true);
  uint64_t pin = writer.claim.chunk || start_chunk() ? lp_chunks_pin(&writer.claim) : 0;
  set_busy(false);
  return pin;
}

void lp_log_unpin(uint64_t pin) { lp_chunks_unpin(pin); }

void lp_log_thread_ends(void) {
  set_busy(true);
  leave_chunk();
  set_busy(false);
}

void lp_log_forked(void) {
  leave_chunk();
  writer = (struct writer_state){0};
  stream_count = 0;
  lp_chunks_forget();
}
