/* Asks DbgHelp about the stack of a fatal exception. It knows the system's DLLs and PDB files, which an import cannot.
 */
#ifndef LANDINGPAD_NAMES_H
#define LANDINGPAD_NAMES_H

#include <stdbool.h>
#include <windows.h>

/* Only the first call does anything. It waits for a few seconds at most. */
void lp_log_names(const CONTEXT *registers);

/* What goes wrong in that thread is not the program's doing. */
bool lp_is_naming_thread(void);

#endif
