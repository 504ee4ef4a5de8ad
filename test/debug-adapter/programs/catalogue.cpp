// A correct e32 program that does almost nothing but allocate. The argument is the number of entries.
#include <e32base.h>

#include <cstdlib>

class CEntry : public CBase {
public:
    ~CEntry() { delete iName; }
    HBufC* iName;
};

void DestroyEntries(TAny* aEntries) { static_cast<RPointerArray<CEntry>*>(aEntries)->ResetAndDestroy(); }

void FillL(TInt aCount) {
    RPointerArray<CEntry> entries;
    CleanupStack::PushL(TCleanupItem(DestroyEntries, &entries));
    for (TInt i = 0; i < aCount; i++) {
        CEntry* entry = new (ELeave) CEntry;
        CleanupStack::PushL(entry);
        entry->iName = _L("An entry").AllocL();
        entries.AppendL(entry);
        CleanupStack::Pop(entry);
    }
    CleanupStack::PopAndDestroy(&entries);
}

int main(int, char** argv) {
    CTrapCleanup* cleanup = CTrapCleanup::New();
    if (!cleanup) return 1;
    TRAPD(error, FillL(std::atoi(argv[1])));
    delete cleanup;
    return error != KErrNone;
}
