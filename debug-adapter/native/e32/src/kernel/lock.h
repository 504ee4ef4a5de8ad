#pragma once

#include <ctime>

namespace e32 {

/** Guards all that threads share: the heaps and the kernel's objects. It nests, so its holder may panic. */
class SystemLock {
public:
    SystemLock();
    ~SystemLock();
    SystemLock(const SystemLock&) = delete;

    /** Lets go of the lock until `WakeAll`, or until a time on the monotonic clock. */
    void Sleep(const timespec& aUntil);
    static void WakeAll();
    /** For a thread that ends without running its destructors. */
    static void Abandon();
};

} // namespace e32
