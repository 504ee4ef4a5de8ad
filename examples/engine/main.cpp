// A music library: imports a catalogue, searches it, and prints what it finds.
#include <e32base.h>
#include <e32debug.h>

#include "importer.h"
#include "library.h"
#include "playlist.h"

_LIT(KCatalogue,
    "Sinnerman;Nina  Simone;622\n"
    "Blue in Green; Miles Davis;337\n"
    "Feeling Good;Nina Simone;173\n"
    "Untitled;;soon\n"
    "So What;Miles Davis;562\n"
    "Blue Train;John Coltrane;643\n");
_LIT(KFirstSearch, "nina");
_LIT(KSecondSearch, "blue");
_LIT(KSummaryFormat, "Imported %d tracks, and skipped %d");

class TImportWaiter : public MImportObserver
    {
public:
    TImportWaiter();
    void WaitL();

private:
    // From MImportObserver
    void ImportFinished(TInt aError);

private:
    TInt iError;
    };

TImportWaiter::TImportWaiter() : iError(KErrNone)
    {
    }

void TImportWaiter::WaitL()
    {
    CActiveScheduler::Start();
    User::LeaveIfError(iError);
    }

void TImportWaiter::ImportFinished(TInt aError)
    {
    iError = aError;
    CActiveScheduler::Stop();
    }

LOCAL_C void ImportL(CMusicLibrary& aLibrary)
    {
    TImportWaiter waiter;
    CImporter* importer = CImporter::NewLC(aLibrary, waiter);
    importer->StartL(KCatalogue);
    waiter.WaitL();
    RDebug::Print(KSummaryFormat, aLibrary.Count(), importer->Skipped());
    CleanupStack::PopAndDestroy(importer);
    }

LOCAL_C void MainL()
    {
    CActiveScheduler* scheduler = new (ELeave) CActiveScheduler;
    CleanupStack::PushL(scheduler);
    CActiveScheduler::Install(scheduler);

    CMusicLibrary* library = CMusicLibrary::NewLC();
    ImportL(*library);
    library->SearchL(KFirstSearch).PrintL();
    library->SearchL(KSecondSearch).PrintL();
    CleanupStack::PopAndDestroy(2, scheduler);
    }

GLDEF_C TInt E32Main()
    {
    __UHEAP_MARK;
    CTrapCleanup* cleanup = CTrapCleanup::New();
    if (!cleanup)
        {
        return KErrNoMemory;
        }
    TRAPD(error, MainL());
    delete cleanup;
    __UHEAP_MARKEND;
    return error;
    }
