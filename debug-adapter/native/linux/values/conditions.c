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

/* The types whose mangled names do not spell them out. */
static const struct alias {
  const char *name, *mangled;
} aliases[] = {{"bool", "b"}, {"char", "c"},  {"short", "s"},  {"int", "i"},
               {"long", "l"}, {"float", "f"}, {"double", "d"}, {"unsigned", "j"},
               {"string", "12basic_string"}};

static const char *after(const char *prefix, const char *line) {
  return strncmp(line, prefix, strlen(prefix)) == 0 ? line + strlen(prefix) : NULL;
}

/* A mangled name holds each of its parts after that part's length, so the last part is what can be looked for. */
static void set_type(struct condition *condition, const char *name, const char *end) {
  const char *colon = memrchr(name, ':', (size_t)(end - name));
  if (colon) name = colon + 1;
  condition->key = TYPE;
  for (const struct alias *alias = aliases; alias < aliases + sizeof aliases / sizeof *aliases; alias++) {
    if (strlen(alias->name) != (size_t)(end - name) || strncmp(alias->name, name, (size_t)(end - name)) != 0) continue;
    strcpy(condition->text, alias->mangled);
    return;
  }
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
  if (!part[1]) return strcmp(lp_mangled_name(type), part) == 0;
  size_t size = lp_list_lineage(type, lineage, sizeof lineage);
  for (const char *name = lineage; name < lineage + size; name += strlen(name) + 1)
    if (strcasestr(name, part)) return true;
  return false;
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
