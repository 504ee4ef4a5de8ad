/*
 * Gets the message of an exception whose what() is not the standard library's. That function may take a lock, or build
 * its text once and keep it, so it is called only in a scratch copy of the process. A copy costs as much as dozens of
 * throws, so the first also looks for a recipe that later throws can follow.
 */
#include "../../abi/unwinds.h"
#include "../../log/log.h"
#include "../../log/storage.h"
#include "../cache.h"
#include "../memory.h"
#include "../modules.h"
#include "scratch-copy.h"
#include "what-recipes.h"

#include <string.h>
#include <sys/mman.h>

enum { CACHE_BITS = 10 };

/* The copies' budget: so many microseconds of processor time, plus a share of the time since the first copy. */
enum { FREE_TIME = 2000000, SHARE_OF_TIME = 8 };

static uint64_t time_of_first_copy, time_in_copies;

/* The copy writes this to memory that it shares with the process. */
struct answer {
  struct lp_recipe recipe;
  bool has_message;
  size_t length;
  char message[LP_LONGEST_PAYLOAD];
};

struct question {
  const struct std_exception *exception;
  const char *object;
  bool wants_recipe;
  struct answer *answer;
};

static void ask(void *data) {
  const struct question *question = data;
  struct answer *answer = question->answer;
  const char *message = lp_call_what(question->exception);
  if (!message) return;
  answer->length = strnlen(message, sizeof answer->message);
  memcpy(answer->message, message, answer->length);
  __atomic_store_n(&answer->has_message, true, __ATOMIC_RELEASE);
  if (question->wants_recipe) lp_learn_recipe(question->exception, question->object, message, &answer->recipe);
}

static bool can_afford_copy(void) {
  uint64_t elapsed = (lp_storage_time() - __atomic_load_n(&time_of_first_copy, __ATOMIC_RELAXED)) / 1000;
  return __atomic_load_n(&time_in_copies, __ATOMIC_RELAXED) < FREE_TIME + elapsed / SHARE_OF_TIME;
}

static void note_skipped_message(void) {
  static pid_t noted_in;
  if (__atomic_exchange_n(&noted_in, getpid(), __ATOMIC_RELAXED) != getpid()) lp_log_event(LP_MESSAGES_SKIPPED, 0);
}

static struct lp_recipe log_from_copy(struct question question) {
  uint64_t now = lp_storage_time(), never = 0;
  __atomic_compare_exchange_n(&time_of_first_copy, &never, now, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED);
  struct lp_recipe recipe = {LP_OPAQUE, 0};
  struct answer *answer = mmap(NULL, sizeof *answer, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  question.answer = answer;
  if (answer == MAP_FAILED || !lp_in_scratch_copy(ask, &question, &time_in_copies)) note_skipped_message();
  if (answer == MAP_FAILED) return recipe;
  if (answer->has_message) lp_log_fact(LP_MESSAGE, answer->message, answer->length);
  recipe = answer->recipe;
  munmap(answer, sizeof *answer);
  return recipe;
}

/* A member may dangle, unnoticed by a program that never asks for the message. */
static void log_if_readable(const char *message) {
  for (size_t length = 0; lp_is_readable((uintptr_t)message + length);) {
    size_t room = LP_PAGE - ((uintptr_t)message + length) % LP_PAGE, found = strnlen(message + length, room);
    length += found;
    if (found == room && length < LP_LONGEST_PAYLOAD) continue;
    lp_log_fact(LP_MESSAGE, message, length < LP_LONGEST_PAYLOAD ? length : LP_LONGEST_PAYLOAD);
    return;
  }
}

void lp_log_overridden_message(const struct std_exception *exception, const void *object) {
  static struct lp_cache_entry recipes[1 << CACHE_BITS];
  uint64_t key = lp_cache_key((uintptr_t)exception->vtable->what, lp_listing_number(false));
  struct lp_cache_entry *entry = &recipes[key >> (64 - CACHE_BITS)];
  union {
    uint64_t bits;
    struct lp_recipe recipe;
  } known = {0};
  bool is_new = !lp_cache_read(entry, key, &known.bits);
  const char *message = is_new ? NULL : lp_follow_recipe(known.recipe, exception);
  if (message) {
    log_if_readable(message);
  } else if (is_new || can_afford_copy()) {
    known.recipe = log_from_copy((struct question){exception, object, is_new, NULL});
    if (is_new) lp_cache_write(entry, key, known.bits);
  } else {
    note_skipped_message();
  }
}
