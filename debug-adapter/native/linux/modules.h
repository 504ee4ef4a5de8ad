#ifndef LANDINGPAD_MODULES_H
#define LANDINGPAD_MODULES_H

#include <link.h>
#include <stdbool.h>
#include <stdint.h>

typedef int (*lp_module_visitor)(struct dl_phdr_info *module, size_t size, void *context);

void lp_watch_modules(void);

/* As dl_iterate_phdr. */
void lp_each_module(bool in_signal_handler, lp_module_visitor visit, void *context);

/* It changes when a module is loaded or unloaded. */
uint64_t lp_listing_number(bool in_signal_handler);

/* Logs the loaded modules, unless the log already lists the very same. Returns the number of that listing. */
uint64_t lp_log_modules(bool in_signal_handler);

#endif
