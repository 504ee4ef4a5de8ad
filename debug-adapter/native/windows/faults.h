#ifndef LANDINGPAD_FAULTS_H
#define LANDINGPAD_FAULTS_H

#include <stdbool.h>

void lp_watch_faults(void);

/* Whether the calling thread is inside the program's filter for unhandled exceptions, or inside `abort`. */
bool lp_is_handling_fault(void);

#endif
