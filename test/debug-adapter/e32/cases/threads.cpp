#include <sys/mman.h>

#include "case.h"

namespace {

RThread Created(TThreadFunction aFunction, TAny* aArgument = NULL) {
    RThread thread;
    CHECK(thread.Create(KNullDesC, aFunction, KDefaultStackSize, KMinHeapSize, 0x10000, aArgument) == KErrNone);
    return thread;
}

void CheckEnd(RThread aThread, TExitType aType, const char* aCategory, TInt aReason) {
    TRequestStatus ended;
    aThread.Logon(ended);
    aThread.Resume();
    User::WaitForRequest(ended);
    TBuf8<KMaxExitCategoryName> category;
    category.Copy(aThread.ExitCategory());
    CHECK(ended == aReason && aThread.ExitReason() == aReason && aThread.ExitType() == aType &&
          category == _L8(aCategory));
    aThread.Close();
}

void CheckReturns(RThread aThread, TInt aResult) { CheckEnd(aThread, EExitKill, "Kill", aResult); }

/** Not through null, which UBSan would report first. */
void Fault() { *static_cast<volatile char*>(mmap(NULL, 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)) = 1; }
void (*volatile opaqueFault)() = Fault;

TInt Recurse(TAny* aCaller) {
    static volatile bool always = true;
    volatile char frame[256] = {};
    return always ? Recurse(const_cast<char*>(frame)) + frame[0] : !aCaller;
}

void LeaveWithType(TExcType aType) { User::Leave(aType); }

} // namespace

CASE("a thread waits to be resumed, and ends with its result") {
    TInt argument = 0;
    RThread thread = Created([](TAny* aArgument) { return *static_cast<TInt*>(aArgument); }, &argument);
    User::After(5000);
    CHECK(thread.ExitType() == EExitPending && thread.Id() != RThread().Id());
    argument = 7;
    CheckReturns(thread, 7);
}

CASE("a thread has its own trap handler and heap") {
    __UHEAP_FAILNEXT(1);
    const TThreadFunction run = [](TAny*) {
        CHECK(!User::TrapHandler() && !CActiveScheduler::Current() && CTrapCleanup::New() && !User::Alloc(0x10000));
        TRAPD(reason, CNoted::NewLC('a'); User::Leave(4));
        return reason;
    };
    CheckReturns(Created(run), 4);
    CHECK_EVENTS("a");
    CHECK(!User::Alloc(1));
}

CASE("a thread may share its creator's heap, but not its name") {
    RThread thread, namesake;
    const TThreadFunction run = [](TAny* aHeap) -> TInt { return aHeap == &User::Heap(); };
    CHECK(thread.Create(_L("one"), run, KDefaultStackSize, NULL, &User::Heap()) == KErrNone);
    CHECK(namesake.Create(_L("one"), run, KDefaultStackSize, NULL, NULL) == KErrAlreadyExists);
    CHECK(namesake.Open(thread.Id()) == KErrNone && namesake.Name() == _L("one"));
    CheckReturns(thread, ETrue);
    CheckReturns(namesake, ETrue);
}

CASE("a panic ends only its thread, past every TRAP and destructor") {
    const TThreadFunction run = [](TAny*) {
        CTrapCleanup::New();
        TRAPD(reason, TNoted local; CNoted::NewLC('a'); User::Panic(_L("Mine"), 12));
        return reason;
    };
    CheckEnd(Created(run), EExitPanic, "Mine", 12);
    CheckEnd(Created([](TAny*) {
                 TRAPD(reason, throw 1);
                 return reason;
             }),
             EExitPanic, "USER", 0);
    CheckEnd(Created([](TAny*) { return User::Free(&events), 0; }), EExitPanic, "USER", 42);
    CHECK_EVENTS("");
}

CASE("a rendezvous completes with the thread's word, and a waiting thread can be killed") {
    RThread thread = Created([](TAny*) { return RThread::Rendezvous(5), User::WaitForAnyRequest(), 0; });
    TRequestStatus met, cancelled;
    thread.Rendezvous(met);
    thread.Logon(cancelled);
    CHECK(thread.LogonCancel(cancelled) == KErrNone && thread.LogonCancel(cancelled) == KErrGeneral);
    thread.Resume();
    User::WaitForRequest(met);
    User::WaitForRequest(cancelled);
    CHECK(met == 5 && cancelled == KErrCancel);
    thread.Terminate(9);
    CheckEnd(thread, EExitTerminate, "Terminate", 9);
}

CASE("one thread completes another's request") {
    static RThread owner;
    CHECK(owner.Duplicate(RThread()) == KErrNone);
    TRequestStatus status = KRequestPending;
    const TThreadFunction run = [](TAny* aStatus) -> TInt {
        TRequestStatus* request = static_cast<TRequestStatus*>(aStatus);
        owner.RequestComplete(request, 3);
        return request == NULL;
    };
    CheckReturns(Created(run, &status), ETrue);
    User::WaitForRequest(status);
    CHECK(status == 3);
}

CASE("a semaphore counts, and times out") {
    static RSemaphore semaphore;
    CHECK(semaphore.CreateLocal(1) == KErrNone && semaphore.Wait(100) == KErrNone &&
          semaphore.Wait(100) == KErrTimedOut);
    Created([](TAny*) { return semaphore.Signal(2), 0; }).Resume();
    semaphore.Wait();
    CHECK(semaphore.Wait(100) == KErrNone && semaphore.Wait(100) == KErrTimedOut);
}

template <class Lock> static void CheckExcludes() {
    static Lock lock;
    CHECK(lock.CreateLocal() == KErrNone);
    lock.Wait();
    RThread thread = Created([](TAny*) { return lock.Wait(), events.Append('2'), 0; });
    thread.Resume();
    User::After(10000);
    events = _L("1");
    lock.Signal();
    CheckReturns(thread, 0);
    CHECK_EVENTS("12");
    lock.Close();
}

CASE("a mutex and a critical section keep other threads out") {
    CheckExcludes<RMutex>();
    CheckExcludes<RCriticalSection>();
}

CASE("a mutex nests, and comes free when its holder dies") {
    static RMutex mutex;
    mutex.CreateLocal();
    CheckReturns(Created([](TAny*) { return mutex.Wait(), mutex.Wait(), mutex.Signal(), mutex.IsHeld(); }), ETrue);
    mutex.Wait();
    mutex.Signal();
    CHECK(!mutex.IsHeld());
}

CASE("a fault or a stack overflow ends its thread with KERN-EXEC 3") {
    CheckEnd(Created([](TAny*) {
                 TRAPD(reason, opaqueFault());
                 return reason;
             }),
             EExitPanic, "KERN-EXEC", 3);
    CheckEnd(Created(Recurse), EExitPanic, "KERN-EXEC", 3);
}

CASE("an exception handler may turn each fault into a leave") {
    User::SetExceptionHandler(LeaveWithType, KExceptionFault);
    CHECK_LEAVES(EExcAccessViolation, CNoted::NewLC('a'); opaqueFault());
    CHECK_LEAVES(EExcAccessViolation, CNoted::NewLC('b'); opaqueFault());
    CHECK_EVENTS("ab");
}

CASE("an exception handler takes the types in its mask, in its own thread") {
    User::SetExceptionHandler([](TExcType aType) { events.AppendNum(aType); }, KExceptionFault | KExceptionFpe);
    User::ModifyExceptionMask(KExceptionFault, KExceptionUserInterrupt);
    CHECK(User::IsExceptionHandled(EExcFloatOverflow) && !User::IsExceptionHandled(EExcPageFault));
    CHECK(User::RaiseException(EExcUserInterrupt) == KErrNone);
    CHECK_EVENTS("22");
    CheckEnd(Created([](TAny*) { return User::RaiseException(EExcUserInterrupt); }), EExitPanic, "USER-EXEC", 3);
}

PANICS("KERN-EXEC 3", "a fault has no handler") { opaqueFault(); }
PANICS("KERN-EXEC 3", "a fault lies outside the handler's mask") {
    User::SetExceptionHandler(LeaveWithType, KExceptionFpe);
    opaqueFault();
}
PANICS("KERN-EXEC 3", "an exception handler faults") {
    User::SetExceptionHandler([](TExcType) { opaqueFault(); }, KExceptionFault);
    opaqueFault();
}
PANICS("KERN-EXEC 0", "a handle is not open") { RSemaphore().Signal(); }
PANICS("KERN-EXEC 0", "a handle is closed twice") {
    RTimer timer;
    timer.CreateLocal();
    RTimer(timer).Close();
    timer.Close();
}
PANICS("KERN-EXEC 1", "a mutex is signalled but not held") {
    RMutex mutex;
    mutex.CreateLocal();
    mutex.Signal();
}
