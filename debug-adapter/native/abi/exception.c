#include "exception.h"

#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* __cxa_exception, which lies just before the object. */
struct exception_header {
  const struct type_info *type;
  void *destructor, *unexpected_handler, *terminate_handler, *next;
  int handler_count, handler_switch_value;
  void *action_record, *language_specific_data, *catch_temp, *adjusted_pointer;
  struct _Unwind_Exception unwind;
};

/* __si_class_type_info: a class with one public base, at offset zero. */
struct single_base_type {
  struct type_info type;
  const struct type_info *base;
};

/* __vmi_class_type_info: a class with any other bases. */
struct many_bases_type {
  struct type_info type;
  unsigned flags, base_count;
  struct base {
    const struct type_info *type;
    ptrdiff_t offset_and_flags;
  } bases[];
};

enum { BASE_IS_VIRTUAL = 1, BASE_IS_PUBLIC = 2, BASE_OFFSET_SHIFT = 8 };

bool lp_is_cxx_exception(const struct _Unwind_Exception *exception) {
  /* Four bytes name the vendor, three the language, and the last marks a rethrown std::exception_ptr. */
  return (exception->exception_class >> 8 & 0xffffff) == ('C' << 16 | '+' << 8 | '+');
}

bool lp_is_libcxx_exception(const struct _Unwind_Exception *exception) {
  return lp_is_cxx_exception(exception) && exception->exception_class >> 32 == ('C' << 24 | 'L' << 16 | 'N' << 8 | 'G');
}

const struct type_info *lp_exception_type(const void *object) {
  return ((const struct exception_header *)object - 1)->type;
}

int lp_handler_selector(const struct _Unwind_Exception *exception) {
  return ((const struct exception_header *)(exception + 1) - 1)->handler_switch_value;
}

/* g++ puts a star before the names of types that are local to a file. */
const char *lp_mangled_name(const struct type_info *type) { return type->name + (type->name[0] == '*'); }

/* A type_info is polymorphic itself, so the slot before its vtable tells which kind it is. */
static bool is_described_by(const struct type_info *type, const char *mangled_class) {
  const struct type_info *kind = type->vtable[-1];
  return kind && strcmp(kind->name, mangled_class) == 0;
}

bool lp_is_enumeration(const struct type_info *type) { return is_described_by(type, "N10__cxxabiv116__enum_type_infoE"); }

static const struct type_info *single_base_of(const struct type_info *type) {
  /* libstdc++ derives a kind of its own for what its streams throw, so that handlers of both its ABIs match. */
  bool has_single_base = is_described_by(type, "N10__cxxabiv120__si_class_type_infoE") ||
                         is_described_by(type, "St19__iosfail_type_info");
  return has_single_base ? ((const struct single_base_type *)type)->base : NULL;
}

static const struct many_bases_type *with_many_bases(const struct type_info *type) {
  return is_described_by(type, "N10__cxxabiv121__vmi_class_type_infoE") ? (const struct many_bases_type *)type : NULL;
}

/* Each name ends in a zero byte. Returns where the next would begin. */
static char *append_lineage(const struct type_info *type, char *next, const char *end) {
  size_t size = strlen(lp_mangled_name(type)) + 1;
  if (size > (size_t)(end - next)) return next;
  next = (char *)memcpy(next, lp_mangled_name(type), size) + size;

  const struct type_info *single_base = single_base_of(type);
  if (single_base) return append_lineage(single_base, next, end);
  const struct many_bases_type *derived = with_many_bases(type);
  for (unsigned index = 0; derived && index < derived->base_count; index++) {
    const struct base *base = &derived->bases[index];
    if (base->offset_and_flags & BASE_IS_PUBLIC) next = append_lineage(base->type, next, end);
  }
  return next;
}

size_t lp_list_lineage(const struct type_info *type, char *names, size_t capacity) {
  const char *end = append_lineage(type, names, names + capacity);
  return end == names ? 0 : (size_t)(end - names) - 1;
}

static const char *base_object(const char *object, const struct base *base) {
  ptrdiff_t offset = base->offset_and_flags >> BASE_OFFSET_SHIFT;
  if (!(base->offset_and_flags & BASE_IS_VIRTUAL)) return object + offset;
  const char *vtable = *(const char *const *)object;
  return object + *(const ptrdiff_t *)(vtable + offset);
}

const struct std_exception *lp_as_std_exception(const struct type_info *type, const void *object) {
  if (strcmp(type->name, "St9exception") == 0) return object;
  const struct type_info *single_base = single_base_of(type);
  if (single_base) return lp_as_std_exception(single_base, object);
  const struct many_bases_type *derived = with_many_bases(type);
  if (!derived) return NULL;

  for (const struct base *base = derived->bases; base < derived->bases + derived->base_count; base++) {
    if (!(base->offset_and_flags & BASE_IS_PUBLIC)) continue;
    const struct std_exception *found = lp_as_std_exception(base->type, base_object(object, base));
    if (found) return found;
  }
  return NULL;
}

#ifdef _WIN32
#define IF_LINKED
#else
#define IF_LINKED __attribute__((weak))
#endif

extern IF_LINKED lp_what exception_what __asm__("_ZNKSt9exception4whatEv");
extern IF_LINKED lp_what runtime_error_what __asm__("_ZNKSt13runtime_error4whatEv");
extern IF_LINKED lp_what logic_error_what __asm__("_ZNKSt11logic_error4whatEv");
extern IF_LINKED lp_what bad_alloc_what __asm__("_ZNKSt9bad_alloc4whatEv");

bool lp_has_standard_what(const struct std_exception *exception) {
  lp_what *what = exception->vtable->what;
  return what == runtime_error_what || what == logic_error_what || what == bad_alloc_what || what == exception_what;
}
