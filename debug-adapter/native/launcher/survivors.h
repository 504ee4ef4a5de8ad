/* Sees a run's processes to their ends, including those that outlive their parents. */
#ifndef LANDINGPAD_SURVIVORS_H
#define LANDINGPAD_SURVIVORS_H

#include <sys/types.h>

/* From now on orphans become this process's children. Each that a signal ends prints "orphan PID SIGNAL". */
void adopt_orphans(void);

/* Returns the wait status of the run's first process. */
int await_leader(pid_t leader);

/* Waits up to `patience` milliseconds for the rest. Then it kills them, and prints "killed PID" for each. */
void end_survivors(pid_t leader, int patience);

#endif
