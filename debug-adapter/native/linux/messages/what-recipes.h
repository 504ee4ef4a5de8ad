/*
 * Most what() functions only return a member or a literal. To find out, one is tried on made-up objects of which
 * nothing else is readable. If it passes, its message can be read from then on without calling it.
 */
#ifndef LANDINGPAD_WHAT_RECIPES_H
#define LANDINGPAD_WHAT_RECIPES_H

#include "../../abi/exception.h"

#include <stdint.h>

enum lp_text_place { LP_OPAQUE, LP_LITERAL, LP_POINTER_MEMBER, LP_ARRAY_MEMBER, LP_LIBCXX_STRING_MEMBER };

/* Where a what() finds its text. */
struct lp_recipe {
  uint64_t place : 8;
  int64_t value : 56; /* The literal's address, or the member's offset from the std::exception. */
};

/* NULL if the recipe gives no text. */
const char *lp_follow_recipe(struct lp_recipe recipe, const void *exception);

/* For a scratch copy, which may not survive it. `message` is what what() returned. It sets `learnt` if it succeeds. */
void lp_learn_recipe(const struct std_exception *exception, const char *object, const char *message,
                     struct lp_recipe *learnt);

#endif
