#ifndef LANDINGPAD_MODULES_H
#define LANDINGPAD_MODULES_H

/* Logs the loaded modules, unless this thread's log already lists the very same. */
void lp_log_modules(void);

#endif
