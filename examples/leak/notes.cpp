// Two classic Symbian mistakes: a leak, and a name that hides a leave.
//
//   landingpad check notes.cpp
//   g++ -g notes.cpp $(landingpad flags e32) -o notes
//   landingpad record -o notes.unwind -- ./notes
//   landingpad show notes.unwind
#include <e32base.h>
#include <e32debug.h>

const TInt KMaxTitleLength = 16;

class CNotebook : public CBase
    {
public:
    void AddL(const TDesC& aTitle);
    void AddWelcome();
private:
    void StoreL(const TDesC& aTitle);
    TInt iCount;
    };

void CNotebook::AddL(const TDesC& aTitle)
    {
    HBufC* name = aTitle.AllocL();
    name->Des().Trim();
    StoreL(*name);
    delete name;
    }

void CNotebook::AddWelcome()
    {
    AddL(_L("Welcome"));
    }

void CNotebook::StoreL(const TDesC& aTitle)
    {
    if (aTitle.Length() > KMaxTitleLength)
        {
        User::Leave(KErrTooBig);
        }
    RDebug::Print(_L("Note %d: %S"), ++iCount, &aTitle);
    }

LOCAL_C void WriteNotesL()
    {
    CNotebook* notebook = new (ELeave) CNotebook;
    CleanupStack::PushL(notebook);
    notebook->AddWelcome();
    notebook->AddL(_L("  Things to take on a long journey  "));
    CleanupStack::PopAndDestroy(notebook);
    }

GLDEF_C TInt E32Main()
    {
    CTrapCleanup* cleanup = CTrapCleanup::New();
    if (!cleanup)
        {
        return KErrNoMemory;
        }
    TRAPD(error, WriteNotesL());
    RDebug::Print(_L("Finished with %d"), error);
    delete cleanup;
    return KErrNone;
    }
