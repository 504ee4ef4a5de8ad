#include "what-recipes.h"

#include "../memory.h"
#include "scratch-copy.h"

#include <link.h>
#include <string.h>
#include <sys/mman.h>

enum { WORD = sizeof(void *), FARTHEST_MEMBER = 1024 };

struct libcxx_string {
  uintptr_t capacity_and_is_long, size;
  const char *long_text;
};

const char *lp_follow_recipe(struct lp_recipe recipe, const void *exception) {
  const char *member = (const char *)exception + recipe.value;
  const struct libcxx_string *string = (const void *)member;
  switch (recipe.place) {
  case LP_LITERAL: return (const char *)(intptr_t)recipe.value;
  case LP_POINTER_MEMBER: return *(const char *const *)member;
  case LP_ARRAY_MEMBER: return member;
  case LP_LIBCXX_STRING_MEMBER: return string->capacity_and_is_long & 1 ? string->long_text : member + 1;
  default: return NULL;
  }
}

struct trial {
  lp_what *what;
  const void *exception;
  const char *result;
};

static void call_what(void *data) {
  struct trial *trial = data;
  trial->result = trial->what(trial->exception);
}

/* `page` lies between two that cannot be read. The member goes at each of its ends in turn. */
static bool holds_for(struct lp_recipe recipe, lp_what *what, char *page, const void *member, size_t size) {
  char *places[] = {page, page + getpagesize() - size};
  for (size_t i = 0; i < sizeof places / sizeof *places; i++) {
    struct trial trial = {what, (char *)memcpy(places[i], member, size) - recipe.value, NULL};
    if (!lp_survives(call_what, &trial) || trial.result != lp_follow_recipe(recipe, trial.exception)) return false;
  }
  return true;
}

static bool reads_only_member(struct lp_recipe recipe, lp_what *what, char *page) {
  const char *unreadable = page - WORD;
  if (recipe.place == LP_ARRAY_MEMBER) return holds_for(recipe, what, page, "", 0);
  if (recipe.place == LP_POINTER_MEMBER) return holds_for(recipe, what, page, &unreadable, WORD);
  const struct libcxx_string empty = {0}, long_one = {65, 40, unreadable};
  return holds_for(recipe, what, page, &empty, sizeof empty) && holds_for(recipe, what, page, &long_one, sizeof empty);
}

struct module_of {
  lp_what *what;
  struct dl_phdr_info module;
};

static int find_module(struct dl_phdr_info *module, size_t size, void *data) {
  (void)size;
  struct module_of *wanted = data;
  wanted->module = *module;
  for (const ElfW(Phdr) *segment = module->dlpi_phdr; segment < module->dlpi_phdr + module->dlpi_phnum; segment++) {
    uintptr_t start = module->dlpi_addr + segment->p_vaddr;
    if (segment->p_type == PT_LOAD && (uintptr_t)wanted->what - start < segment->p_memsz) return 1;
  }
  return 0;
}

/* The last trial, since it hides the variables of what()'s module, and those may include the recorder's. */
static void try_as_literal(lp_what *what, const char *message, const void *unreadable, struct lp_recipe *learnt) {
  struct module_of found = {.what = what};
  if (lp_is_writable((uintptr_t)message) || !dl_iterate_phdr(find_module, &found)) return;
  int (*volatile protect)(void *, size_t, int) = mprotect;
  const uintptr_t page_size = (uintptr_t)getpagesize();
  for (int i = 0; i < found.module.dlpi_phnum; i++) {
    const ElfW(Phdr) *segment = &found.module.dlpi_phdr[i];
    uintptr_t start = found.module.dlpi_addr + segment->p_vaddr, slack = start % page_size;
    bool holds_variables = segment->p_type == PT_LOAD && segment->p_flags & PF_W;
    if (holds_variables && protect((void *)(start - slack), segment->p_memsz + slack, PROT_NONE) != 0) return;
  }
  if (what(unreadable) == message) *learnt = (struct lp_recipe){LP_LITERAL, (intptr_t)message};
}

void lp_learn_recipe(const struct std_exception *exception, const char *object, const char *message,
                     struct lp_recipe *learnt) {
  const size_t page_size = (size_t)getpagesize();
  char *guard = mmap(NULL, 3 * page_size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0), *page = guard + page_size;
  if (guard == MAP_FAILED || mprotect(page, page_size, PROT_READ | PROT_WRITE) != 0) return;
  lp_what *what = exception->vtable->what;
  const char *base = (const char *)exception, *end = object + FARTHEST_MEMBER;

  struct lp_recipe array = {LP_ARRAY_MEMBER, message - base};
  if (message > object && message < end && reads_only_member(array, what, page)) {
    *learnt = array;
    return;
  }
  for (const char *member = object; member < end && lp_is_readable((uintptr_t)member + 2 * WORD); member += WORD) {
    const struct lp_recipe guesses[] = {{LP_POINTER_MEMBER, member - base}, {LP_LIBCXX_STRING_MEMBER, member - base}};
    for (const struct lp_recipe *guess = guesses; guess < guesses + sizeof guesses / sizeof *guesses; guess++) {
      if (lp_follow_recipe(*guess, base) != message || !reads_only_member(*guess, what, page)) continue;
      *learnt = *guess;
      return;
    }
  }
  try_as_literal(what, message, guard + page_size / 2, learnt);
}
