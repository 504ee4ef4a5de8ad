#ifndef LANDINGPAD_MODULES_H
#define LANDINGPAD_MODULES_H

#include <stdint.h>

/* Call it with the loader's lock held. From then on each DLL is logged as it loads, so that a throw takes no lock. */
void lp_watch_modules(void);

/* The number of the listing that holds the modules which are loaded now. */
uint64_t lp_current_listing(void);

#endif
