/* Reads C++ exception objects from C, by the layouts of the Itanium C++ ABI, which libstdc++ and libc++abi share. */
#ifndef LANDINGPAD_EXCEPTION_H
#define LANDINGPAD_EXCEPTION_H

#include <stdbool.h>
#include <stddef.h>
#include <unwind.h>

#ifdef __ARM_EABI__
#error "32-bit ARM unwinds by another ABI, which the recorder does not know"
#endif

struct type_info {
  const void *const *vtable;
  const char *name;
};

struct std_exception;
typedef const char *lp_what(const struct std_exception *exception);

struct std_exception {
  const struct {
    void *complete_destructor, *deleting_destructor;
    lp_what *what;
  } * vtable;
};

/* False for a thread's cancellation and for the exceptions of other languages. */
bool lp_is_cxx_exception(const struct _Unwind_Exception *exception);

bool lp_is_libcxx_exception(const struct _Unwind_Exception *exception);

/* The type of an object that has been thrown or put in a std::exception_ptr. */
const struct type_info *lp_exception_type(const void *object);

/* Of a C++ exception whose search has just found a handler: the selector that the landing pad will get. */
int lp_handler_selector(const struct _Unwind_Exception *exception);

const char *lp_mangled_name(const struct type_info *type);
bool lp_is_enumeration(const struct type_info *type);

/*
 * Writes the mangled names of a type and of its public bases, with a zero byte between them. It leaves out the bases
 * that do not fit. Returns the size, which is 0 if not even the type's own name fits.
 */
size_t lp_list_lineage(const struct type_info *type, char *names, size_t capacity);

/* NULL if the type has no public std::exception base. */
const struct std_exception *lp_as_std_exception(const struct type_info *type, const void *object);

/* Whether its what() is one of the standard library's own, which only return a pointer. */
bool lp_has_standard_what(const struct std_exception *exception);

#endif
