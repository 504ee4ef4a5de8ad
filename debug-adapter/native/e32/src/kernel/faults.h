#pragma once

namespace e32 {

/** While it lives, the thread's hardware faults, a stack overflow among them, go to its exception handler or panic. */
class FaultCatcher {
public:
    FaultCatcher();
    ~FaultCatcher();
    FaultCatcher(const FaultCatcher&) = delete;

private:
    /** Null if the thread had a signal stack already, from a sanitizer or a recorder. */
    void* iSignalStack = nullptr;
};

} // namespace e32
