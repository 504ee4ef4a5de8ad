// Hardware faults and a thread's exception handler.
#include "faults.h"

#include <csignal>
#include <cstdlib>
#include <initializer_list>

#include "../panic.h"
#include "../recorder.h"

namespace {

const size_t KSignalStackSize = 256 * 1024;
const TInt KRaisedExceptionPanic = 3;

thread_local TExceptionHandler exceptionHandler;
thread_local TUint32 exceptionMask;
/** A fault inside the handler is fatal. */
thread_local bool handlerIsRunning;

TUint32 MaskOf(TExcType aType) {
    if (aType >= EExcFloatDenormal && aType <= EExcFloatUnderflow) return KExceptionFpe;
    switch (aType) {
    case EExcAbort: return KExceptionAbort;
    case EExcKill: return KExceptionKill;
    case EExcUserInterrupt: return KExceptionUserInterrupt;
    case EExcIntegerDivideByZero:
    case EExcIntegerOverflow: return KExceptionInteger;
    case EExcSingleStep:
    case EExcBreakPoint: return KExceptionDebug;
    default: return KExceptionFault;
    }
}

TExcType TypeOfArithmeticFault(int aCode) {
    switch (aCode) {
    case FPE_INTDIV: return EExcIntegerDivideByZero;
    case FPE_INTOVF: return EExcIntegerOverflow;
    case FPE_FLTDIV: return EExcFloatDivideByZero;
    case FPE_FLTOVF: return EExcFloatOverflow;
    case FPE_FLTUND: return EExcFloatUnderflow;
    case FPE_FLTRES: return EExcFloatInexactResult;
    default: return EExcFloatInvalidOperation;
    }
}

TExcType TypeOf(const siginfo_t& aFault) {
    switch (aFault.si_signo) {
    case SIGFPE: return TypeOfArithmeticFault(aFault.si_code);
    case SIGILL: return aFault.si_code == ILL_PRVOPC ? EExcPrivInstruction : EExcInvalidOpCode;
    case SIGBUS: return aFault.si_code == BUS_ADRALN ? EExcAlignment : EExcPageFault;
    default: return EExcAccessViolation;
    }
}

/** False if no handler takes the exception. A leave from the handler goes on from the place of the exception. */
bool RunHandlerL(TExcType aType) {
    if (handlerIsRunning || !User::IsExceptionHandled(aType)) return false;
    handlerIsRunning = true;
    e32::HideNext();
    TRAPD(reason, exceptionHandler(aType));
    handlerIsRunning = false;
    if (reason != KErrNone) e32::PassOnLeave(reason);
    return true;
}

void OnFault(int, siginfo_t* aFault, void*) {
    e32::Require(RunHandlerL(TypeOf(*aFault)), e32::KernelPanic::UnhandledException);
}

void InstallSignalHandlers() {
    struct sigaction action = {};
    action.sa_sigaction = OnFault;
    // A leave or a panic never returns from the handler, so the signal must not be left blocked.
    action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER;
    for (const int signal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL}) sigaction(signal, &action, NULL);
}

void InstallSignalHandlersOnce() { [[maybe_unused]] static const bool installed = (InstallSignalHandlers(), true); }

} // namespace

e32::FaultCatcher::FaultCatcher() {
    InstallSignalHandlersOnce();
    stack_t stack;
    sigaltstack(NULL, &stack);
    if (!(stack.ss_flags & SS_DISABLE)) return;
    iSignalStack = std::malloc(KSignalStackSize);
    stack = {iSignalStack, 0, KSignalStackSize};
    if (iSignalStack) sigaltstack(&stack, NULL);
}

e32::FaultCatcher::~FaultCatcher() {
    if (!iSignalStack) return;
    const stack_t none = {NULL, SS_DISABLE, 0};
    sigaltstack(&none, NULL);
    std::free(iSignalStack);
}

TExceptionHandler User::ExceptionHandler() { return exceptionHandler; }

TInt User::SetExceptionHandler(TExceptionHandler aHandler, TUint32 aMask) {
    InstallSignalHandlersOnce();
    exceptionHandler = aHandler;
    exceptionMask = aMask;
    return KErrNone;
}

void User::ModifyExceptionMask(TUint32 aClear, TUint32 aSet) { exceptionMask = (exceptionMask & ~aClear) | aSet; }

TBool User::IsExceptionHandled(TExcType aType) { return exceptionHandler && (exceptionMask & MaskOf(aType)); }

TInt User::RaiseException(TExcType aType) {
    if (!RunHandlerL(aType)) Panic(_L("USER-EXEC"), KRaisedExceptionPanic);
    return KErrNone;
}
