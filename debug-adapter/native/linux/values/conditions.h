/* The conditions under which every snapshot is kept, and not only the first and the last few of its route. */
#ifndef LANDINGPAD_CONDITIONS_H
#define LANDINGPAD_CONDITIONS_H

#include "../../abi/exception.h"

/* Each line of the setting is `type:NAME`, `message:TEXT` or `code:NUMBER`. Any other line is passed over. */
void lp_read_conditions(const char *setting);

bool lp_wants_throw(const struct type_info *type, const void *object);
bool lp_wants_leave(int code);

#endif
