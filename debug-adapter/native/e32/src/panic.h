#pragma once

#include <e32panic.h>
#include <e32std.h>

namespace e32 {

[[noreturn]] void Panic(TCdtPanic aReason);
[[noreturn]] void Panic(TBasePanic aReason);

enum class KernelPanic { BadHandle = 0, MutexNotHeld = 1, UnhandledException = 3, TimerAlreadyActive = 15 };
[[noreturn]] void Panic(KernelPanic aReason);

template <class Reason> void Require(bool aCondition, Reason aReason) {
    if (!aCondition) Panic(aReason);
}

/** Takes the panic of the wide descriptors, and raises its twin if `U` is narrow. */
template <class U> void RequireOfText(bool aCondition, TCdtPanic aWideReason) {
    const TInt offset = sizeof(U) == 1 ? ETDes8Overflow - ETDes16Overflow : 0;
    Require(aCondition, static_cast<TCdtPanic>(aWideReason + offset));
}

} // namespace e32
