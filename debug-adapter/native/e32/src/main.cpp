// A member of the archive by itself, so that the linker leaves it out of a program with a `main` of its own.
#include <e32std.h>

#include "kernel/faults.h"
#include "kernel/kernel.h"

int main() {
    const e32::FaultCatcher faultCatcher;
    return e32::ExitStatus(E32Main());
}
