#include "thrown-value.h"

#include "../log/log.h"
#include "../log/thread-local.h"

#include <string.h>

enum { REMEMBERED_SIZES = 4, LONGEST_VALUE = 512, PAGE = 4096 };

/* The constructor of one exception may throw and catch others. */
static LP_THREAD_LOCAL struct allocations {
  unsigned count;
  struct allocation {
    const void *object;
    size_t size;
  } latest[REMEMBERED_SIZES];
} allocations;

void lp_note_exception_size(const void *object, size_t size) {
  struct allocations *own = &LP_OWN(allocations);
  own->latest[own->count++ % REMEMBERED_SIZES] = (struct allocation){object, size};
}

size_t lp_size_of_thrown(const void *object) {
  const struct allocations *own = &LP_OWN(allocations);
  for (unsigned age = 1; age <= REMEMBERED_SIZES; age++) {
    const struct allocation *allocation = &own->latest[(own->count - age) % REMEMBERED_SIZES];
    if (allocation->object == object) return allocation->size;
  }
  return 0;
}

/* The ABI gives each built-in type one letter. */
static size_t size_of_number(const char *name) {
  if (!name[0] || name[1]) return 0;
  if (strchr("bcah", *name)) return 1;
  if (strchr("st", *name)) return sizeof(short);
  if (strchr("ijf", *name)) return sizeof(int);
  if (strchr("lm", *name)) return sizeof(long);
  if (strchr("xyd", *name)) return sizeof(long long);
  return strchr("noe", *name) ? 16 : *name == 'w' ? sizeof(wchar_t) : 0;
}

struct text {
  const char *start;
  size_t size; /* SIZE_MAX if it ends at a zero byte. */
};

static struct text text_in(const char *name, const void *object) {
  const uintptr_t *words = object;
  const unsigned char *bytes = object;
  if (strcmp(name, "PKc") == 0 || strcmp(name, "Pc") == 0 || strcmp(name, "Ss") == 0)
    return (struct text){(const char *)words[0], SIZE_MAX};
  if (strcmp(name, "NSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEEE") == 0 ||
      strcmp(name, "NSt3__117basic_string_viewIcNS_11char_traitsIcEEEE") == 0)
    return (struct text){(const char *)words[0], words[1]};
  if (strcmp(name, "St17basic_string_viewIcSt11char_traitsIcEE") == 0)
    return (struct text){(const char *)words[1], words[0]};
  if (strcmp(name, "NSt3__112basic_stringIcNS_11char_traitsIcEENS_9allocatorIcEEEE") != 0) return (struct text){0};
  /* The lowest bit of libc++'s string says whether the text is on the heap. */
  return bytes[0] & 1 ? (struct text){(const char *)words[2], words[1]}
                      : (struct text){(const char *)bytes + 1, bytes[0] >> 1};
}

/* The pointer may dangle. The copy is made by hand, because a sanitizer would report a memcpy from freed memory. */
__attribute__((noinline)) static void log_value(enum lp_value_kind kind, struct text text) {
  char record[1 + LONGEST_VALUE];
  size_t size = 0;
  for (const volatile char *at = text.start; size < text.size; at++) {
    bool may_fault = kind == LP_TEXT_VALUE && (size == 0 || (uintptr_t)at % PAGE == 0);
    if (may_fault && !lp_can_read((const char *)at)) return;
    if (text.size == SIZE_MAX && !*at) break;
    if (size == LONGEST_VALUE) {
      kind = LP_CUT_TEXT_VALUE;
      break;
    }
    record[++size] = *at;
  }
  record[0] = (char)kind;
  lp_log_fact(LP_THROWN_VALUE, record, 1 + size);
}

void lp_log_thrown_value(const struct type_info *type, const void *object) {
  const char *name = lp_mangled_name(type);
  size_t size = size_of_number(name);
  struct text text = text_in(name, object);
  if (size) log_value(LP_NUMBER_VALUE, (struct text){object, size});
  else if (text.start) log_value(LP_TEXT_VALUE, text);
  else if (lp_is_enumeration(type) && (size = lp_size_of_thrown(object)) && size <= sizeof(uint64_t))
    log_value(LP_ENUMERATOR_VALUE, (struct text){object, size});
}
