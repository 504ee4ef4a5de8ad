// What the runtime tells `landingpad record` and `landingpad sweep`.
#pragma once

#include <dlfcn.h>

#include "../../log/observer.h"
#include "panic.h"

#define E32_CALLER __builtin_return_address(0)

namespace e32 {

/** Null unless the program is being recorded. */
inline const lp_observer* Recorder() {
    static const auto* const recorder = static_cast<const lp_observer*>(dlsym(RTLD_DEFAULT, LP_OBSERVER_SYMBOL));
    return recorder;
}

/** Keeps the next TRAP or push out of a replay, which shows only those that the program wrote. */
inline void HideNext() {
    if (Recorder()) Recorder()->note(LP_HIDE, 0);
}

/** Sends on a leave that a hidden TRAP stopped. */
[[noreturn]] inline void PassOnLeave(TInt aReason) {
    HideNext();
    User::Leave(aReason);
}

/** As `Require`, and lets a replay name the cell or the cleanup item that the panic is about. */
template <class Reason> void RequireOfCell(bool aCondition, Reason aReason, const TAny* aCell) {
    if (!aCondition && Recorder()) Recorder()->note(LP_SUSPECT, reinterpret_cast<uintptr_t>(aCell));
    Require(aCondition, aReason);
}

} // namespace e32
