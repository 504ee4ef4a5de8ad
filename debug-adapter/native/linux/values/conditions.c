#include "conditions.h"

#include "../../log/decimal.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_CONDITIONS = 16, LONGEST_TEXT = 256, LONGEST_LINEAGE = 1024 };

static struct condition {
  enum { TYPE, MESSAGE, CODE } key;
  int code;
  char text[LONGEST_TEXT + sizeof "256"];
} conditions[MOST_CONDITIONS];
static size_t condition_count;

static const char *after(const char *prefix, const char *line) {
  return strncmp(line, prefix, strlen(prefix)) == 0 ? line + strlen(prefix) : NULL;
}

/* A mangled name holds each of its parts after that part's length, so the last part is what can be looked for. */
static void set_type(struct condition *condition, const char *name, const char *end) {
  const char *colon = memrchr(name, ':', (size_t)(end - name));
  if (colon) name = colon + 1;
  condition->key = TYPE;
  memcpy(lp_append_decimal(condition->text, (uint64_t)(end - name)), name, (size_t)(end - name));
}

static bool read_condition(struct condition *condition, const char *line, const char *end) {
  const char *text;
  if ((text = after("type:", line))) set_type(condition, text, end);
  else if ((text = after("code:", line))) *condition = (struct condition){CODE, .code = atoi(text)};
  else if ((text = after("message:", line))) {
    condition->key = MESSAGE;
    memcpy(condition->text, text, (size_t)(end - text));
  }
  return text;
}

void lp_read_conditions(const char *setting) {
  for (const char *line = setting, *end; *line && condition_count < MOST_CONDITIONS; line = end + (*end == '\n')) {
    end = strchrnul(line, '\n');
    if (end - line <= LONGEST_TEXT && read_condition(&conditions[condition_count], line, end)) condition_count++;
  }
}

/* Its buffer must not stay on the stack, because a coroutine's stack may be small. */
__attribute__((noinline)) static bool is_or_derives_from(const struct type_info *type, const char *part) {
  char lineage[LONGEST_LINEAGE];
  return memmem(lineage, lp_list_lineage(type, lineage, sizeof lineage), part, strlen(part));
}

static bool message_holds(const struct type_info *type, const void *object, const char *text) {
  const struct std_exception *exception = lp_as_std_exception(type, object);
  return exception && lp_has_standard_what(exception) && strcasestr(exception->vtable->what(exception), text);
}

bool lp_wants_throw(const struct type_info *type, const void *object) {
  for (const struct condition *each = conditions; each < conditions + condition_count; each++) {
    if (each->key == TYPE && is_or_derives_from(type, each->text)) return true;
    if (each->key == MESSAGE && message_holds(type, object, each->text)) return true;
  }
  return false;
}

bool lp_wants_leave(int code) {
  for (const struct condition *each = conditions; each < conditions + condition_count; each++)
    if (each->key == CODE && each->code == code) return true;
  return false;
}
