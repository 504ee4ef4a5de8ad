#include <stdexcept>

#include "case.h"

static void PushNullsL(TInt aCount) {
    while (aCount-- > 0) CleanupStack::PushL(static_cast<TAny*>(NULL));
}

CASE("a leave destroys its items, last first, before any automatic object") {
    CHECK_LEAVES(KErrCorrupt, TNoted local; CNoted::NewLC('a'); CNoted::NewLC('b'); User::Leave(KErrCorrupt));
    CHECK_EVENTS("ba~");
}

CASE("a leave stops at the nearest TRAP, and spares the levels below") {
    CNoted* outer = CNoted::NewLC('a');
    CHECK_LEAVES(2, CHECK_LEAVES(1, CNoted::NewLC('b'); User::Leave(1)); CNoted::NewLC('c'); User::Leave(2));
    CHECK_EVENTS("bc");
    CleanupStack::PopAndDestroy(outer);
}

CASE("the kin of Leave leave only on failure") {
    TInt value = 7;
    CHECK(User::LeaveIfError(3) == 3 && User::LeaveIfError(0) == 0 && *User::LeaveIfNull(&value) == 7);
    CHECK_LEAVES(KErrNotFound, User::LeaveIfError(-1));
    CHECK_LEAVES(KErrNoMemory, User::LeaveIfNull(NULL));
    CHECK_LEAVES(KErrNoMemory, User::LeaveNoMemory());
    CHECK_LEAVES(KErrNone, User::Leave(KErrNone); CHECK(false));
}

CASE("TRAP clears its result, keeps one that the body sets, and needs no semicolon") {
    TInt result = 5;
    TRAP(result, (void)0)
    CHECK(result == KErrNone);
    TRAP(result, result = 9)
    CHECK(result == 9);
    TRAP_IGNORE(CNoted::NewLC('a'); User::Leave(1))
    CHECK_EVENTS("a");
}

CASE("Pop destroys nothing, and PopAndDestroy goes last first") {
    CNoted* a = CNoted::NewLC('a');
    CNoted::NewLC('b');
    CNoted* c = CNoted::NewLC('c');
    PushNullsL(2);
    CleanupStack::Pop(3, c);
    CleanupStack::PopAndDestroy(2, a);
    CHECK_EVENTS("ba");
    delete c;
}

CASE("an untyped item is freed without its destructor") {
    CleanupStack::PushL(new (ELeave) TNoted);
    CleanupStack::PopAndDestroy();
    CHECK_EVENTS("");
}

CASE("each Cleanup...PushL helper runs its own operation") {
    TAutoClose<TNoted> handle;
    handle.PushL();
    CleanupReleasePushL(handle.iObj);
    CleanupDeletePushL(new (ELeave) TNoted);
    CleanupClosePushL(handle.iObj);
    CleanupArrayDeletePushL(new (ELeave) TNoted[2]);
    CleanupStack::PopAndDestroy(5, &handle.iObj);
    CHECK_EVENTS("~~c~rc");
}

CASE("the sixth push grows the stack, and its item is safe if that fails") {
    CTrapCleanup* fresh = CTrapCleanup::New();
    CNoted* item = new CNoted('a');
    __UHEAP_FAILNEXT(1);
    CHECK_LEAVES(KErrNoMemory, PushNullsL(5); events.Append('5'); CleanupStack::PushL(item));
    CHECK_EVENTS("5a");
    CHECK_LEAVES(KErrNone, PushNullsL(1000); CleanupStack::Pop(1000));
    delete fresh;
}

CASE("a cleanup operation may use the stack inside a TRAP of its own") {
    const TCleanupItem item([](TAny*) { TRAP_IGNORE(CNoted::NewLC('b'); PushNullsL(20); User::Leave(1)); });
    CHECK_LEAVES(2, CNoted::NewLC('a'); CleanupStack::PushL(item); User::Leave(2));
    CHECK_EVENTS("ba");
}

CASE("deleting a CTrapCleanup puts back the one before") {
    TTrapHandler* outer = User::TrapHandler();
    CTrapCleanup* inner = CTrapCleanup::New();
    CHECK(User::TrapHandler() != outer);
    delete inner;
    for (TInt failing = 1; failing <= 3; failing++) {
        __UHEAP_FAILNEXT(failing);
        CHECK(CTrapCleanup::New() == NULL);
    }
    CHECK(User::TrapHandler() == outer);
}

CASE("a CCleanup works by itself, and destroys what it holds when deleted") {
    CCleanup* stack = CCleanup::NewL();
    CNoted* kept = new CNoted('k');
    stack->NextLevel();
    stack->PushL(new CNoted('a'));
    stack->NextLevel();
    stack->PushL(kept);
    stack->PopAll();
    delete stack;
    delete kept;
    CHECK_EVENTS("ak");
}

BARE_CASE("a trap handler of one's own hears of each TRAP and leave") {
    struct : TTrapHandler {
        void Trap() override { events.Append('T'); }
        void UnTrap() override { events.Append('U'); }
        void Leave(TInt aReason) override { events.AppendNum(aReason); }
    } handler;
    CHECK(User::SetTrapHandler(&handler) == NULL);
    TRAP_IGNORE(TRAP_IGNORE(User::Leave(-4)));
    CHECK_EVENTS("TT-4U");
}

BARE_CASE("a TRAP works without a cleanup stack") { CHECK_LEAVES(-3, User::Leave(-3)); }

PANICS("E32USER-CBase 63", "a pop meets a TRAP's mark") {
    PushNullsL(1);
    TRAP_IGNORE(CleanupStack::Pop());
}
PANICS("E32USER-CBase 64", "a pop's count exceeds all slots") {
    PushNullsL(1);
    CleanupStack::Pop(3);
}
BARE_PANICS("E32USER-CBase 65", "a leave has a cleanup stack but no TRAP") {
    CTrapCleanup::New();
    User::Leave(1);
}
BARE_PANICS("E32USER-CBase 66", "a push has no TRAP") {
    CTrapCleanup::New();
    PushNullsL(1);
}
PANICS("E32USER-CBase 67", "an item has no operation") { CleanupStack::PushL(TCleanupItem(NULL)); }
BARE_PANICS("E32USER-CBase 69", "a push has no CTrapCleanup") { TRAP_IGNORE(PushNullsL(1)); }
PANICS("E32USER-CBase 70", "a pop's count is negative") { CleanupStack::Pop(-1); }
PANICS("E32USER-CBase 71", "a TRAP ends with an item pushed") { PushNullsL(1); }
PANICS("E32USER-CBase 90", "Check finds another item") {
    PushNullsL(1);
    CleanupStack::Check(&events);
}
PANICS("E32USER-CBase 90", "Pop names another item") {
    PushNullsL(1);
    CleanupStack::Pop(&events);
}
PANICS("E32USER-CBase 90", "PopAndDestroy names another last item") {
    PushNullsL(2);
    CleanupStack::PopAndDestroy(2, &events);
}
PANICS("E32USER-CBase 105", "a cleanup operation changes the depth") {
    CleanupStack::PushL(TCleanupItem([](TAny*) { PushNullsL(1); }));
    CleanupStack::PopAndDestroy();
}
BARE_PANICS("USER 175", "a leave comes after the last TRAP has ended") {
    TRAP_IGNORE(TRAP_IGNORE(User::Leave(1)));
    User::Leave(1);
}
PANICS("USER 0", "a foreign exception reaches a TRAP") { throw std::runtime_error("foreign"); }
PANICS("A category that  3", "a category is cut to 16 characters") {
    User::Panic(_L("A category that is too long"), 3);
}

#undef TRAP_INSTRUMENTATION_START
#undef TRAP_INSTRUMENTATION_NOLEAVE
#undef TRAP_INSTRUMENTATION_LEAVE
#undef TRAP_INSTRUMENTATION_END
#define TRAP_INSTRUMENTATION_START events.Append('(')
#define TRAP_INSTRUMENTATION_NOLEAVE events.Append('.')
#define TRAP_INSTRUMENTATION_LEAVE(reason) events.AppendNum(reason)
#define TRAP_INSTRUMENTATION_END events.Append(')')

CASE("TRAP calls the instrumentation hooks") {
    TRAP_IGNORE(events.Append('x'));
    TRAP_IGNORE(CNoted::NewLC('a'); User::Leave(7));
    CHECK_EVENTS("(x.)(a7)");
}
