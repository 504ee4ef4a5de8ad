/* Has the kernel ask this process before any run changes a file, and prints "changes PATH" for each. */
#ifndef LANDINGPAD_GUARD_H
#define LANDINGPAD_GUARD_H

#include <stdbool.h>

/*
 * With `refuses`, the change fails as on a read-only disk. Those in `log_folder` pass unreported. It also prints
 * "reaches PATH" for a socket or a named pipe that a run uses, and "stopped PATH" for a change that it refuses since
 * no overlay could take it. False if the kernel cannot do this.
 */
bool guard_files(const char *log_folder, bool refuses);

#endif
