/* Logs a thrown object that needs no debug information to be understood: a number, an enumerator or a string. */
#ifndef LANDINGPAD_THROWN_VALUE_H
#define LANDINGPAD_THROWN_VALUE_H

#include "exception.h"

/* For the hook on __cxa_allocate_exception, since a type's description does not give its size. */
void lp_note_exception_size(const void *object, size_t size);

/* 0 unless this thread has just allocated the object. */
size_t lp_size_of_thrown(const void *object);

void lp_log_thrown_value(const struct type_info *type, const void *object);

/* Each system defines this. */
bool lp_can_read(const void *address);

#endif
