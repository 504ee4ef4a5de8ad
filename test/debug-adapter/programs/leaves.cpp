// Leaves, panics and leaks on the e32 runtime. The argument names the scenario.
#include <e32base.h>
#include <f32file.h>

#include <cstring>

class CItem : public CBase {
public:
    static CItem* NewL() { return new (ELeave) CItem; }
    ~CItem() { delete iName; }
    HBufC* iName;
    CItem* iPeer;
};

static volatile TInt failure = KErrNotFound;
CItem* volatile global;
static CItem* freedLater;

void FailL() { User::LeaveIfError(failure); }
void Rollback(TAny*) {}

void InnerL() {
    RBuf text;
    text.CleanupClosePushL();
    CleanupStack::PushL(TCleanupItem(Rollback));
    HBufC::NewLC(4); // descriptor
    FailL();
    CleanupStack::PopAndDestroy(3);
}

void StoryL() {
    CItem* item = CItem::NewL();
    CleanupStack::PushL(item); // outer push
    TRAP_IGNORE(InnerL());
    CleanupStack::PopAndDestroy(item);
}

void DropUnnoticedL() {
    HBufC* volatile dropped = HBufC::NewL(1); // dropped
    if (dropped) dropped = NULL;
}

/** Overwrites what earlier calls left on the stack. */
__attribute__((noinline)) void Scrub() {
    volatile char area[16384];
    for (auto& byte : area) byte = 0;
}

void LoseL() {
    global = CItem::NewL();
    freedLater = CItem::NewL();
    CItem* lost = CItem::NewL(); // lost object
    lost->iName = HBufC::NewL(2);
    lost->iPeer = CItem::NewL();
    lost->iPeer->iPeer = lost;
    CleanupStack::PushL(lost);
    CleanupStack::Pop(lost);
    RFs session;
    session.Connect(); // lost handle
    FailL();
    session.Close();
    delete lost;
}

void LeaksL() {
    DropUnnoticedL();
    Scrub();
    TRAP_IGNORE(FailL());
    TRAP_IGNORE(LoseL());
    delete freedLater;
    freedLater = NULL;
    TRAP_IGNORE(FailL());
}

void WrongOrderL() {
    CItem* first = CItem::NewL();
    CleanupStack::PushL(first); // first push
    HBufC8::NewLC(1);           // second push
    CleanupStack::Pop(first);
}

void UnbalancedL() {
    CleanupStack::PushL(CItem::NewL()); // never popped
    global = NULL; // A tail call would leave no frame of this function.
}

void DoubleDeleteL() {
    CItem* item = CItem::NewL();
    CleanupStack::PushL(item);
    item->iName = HBufC::NewLC(1); // pushed member
    FailL();
}

class CCareless : public CActive {
public:
    CCareless() : CActive(EPriorityStandard) {
        CActiveScheduler::Add(this);
        TRequestStatus* status = &iStatus;
        SetActive();
        User::RequestComplete(status, KErrNone);
    }
    void RunL() {
        HBufC::NewLC(1);
        FailL();
    }
    void DoCancel() {}
};

void SchedulerL() {
    CActiveScheduler::Install(new (ELeave) CActiveScheduler);
    new (ELeave) CCareless;
    CActiveScheduler::Start();
}

TInt Work(TAny*) {
    CTrapCleanup::New();
    FailL();
    return KErrNone;
}

void ThreadL() {
    RThread thread;
    User::LeaveIfError(thread.Create(_L("Worker"), Work, KDefaultStackSize, NULL, NULL));
    TRequestStatus status;
    thread.Logon(status);
    thread.Resume();
    User::WaitForRequest(status);
    thread.Close();
}

/** Correct for as long as no allocation fails. */
void FragileL() {
    RPointerArray<CItem> items;
    items.Append(CItem::NewL()); // unchecked append
    items.ResetAndDestroy();

    CItem* unchecked = new CItem;
    unchecked->iName = NULL; // null pointer
    delete unchecked;

    TRAPD(error, HBufC::NewLC(1); CleanupStack::PopAndDestroy());
    if (error != KErrNone) CleanupStack::Pop(); // pop after the leave
}

int main(int, char** argv) {
    static const struct {
        const char* name;
        void (*runL)();
    } scenarios[] = {{"story", StoryL},          {"leaks", LeaksL},
                     {"wrong-order", WrongOrderL}, {"unbalanced", UnbalancedL},
                     {"double-delete", DoubleDeleteL}, {"scheduler", SchedulerL},
                     {"thread", ThreadL},        {"fragile", FragileL}};
    CTrapCleanup* cleanup = CTrapCleanup::New();
    if (!cleanup) return 1;
    for (const auto& scenario : scenarios) {
        if (std::strcmp(scenario.name, argv[1]) == 0) TRAP_IGNORE(scenario.runL());
    }
    delete cleanup;
}
