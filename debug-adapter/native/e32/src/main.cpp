// A member of the archive by itself, so that the linker leaves it out of a program with a `main` of its own.
#include <e32std.h>

#include "faults.h"

int main() {
    const e32::FaultCatcher faultCatcher;
    User::Exit(E32Main());
}
