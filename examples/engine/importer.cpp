#include "importer.h"

#include "library.h"

CImporter* CImporter::NewLC(CMusicLibrary& aLibrary, MImportObserver& aObserver)
    {
    CImporter* self = new (ELeave) CImporter(aLibrary, aObserver);
    CleanupStack::PushL(self);
    return self;
    }

CImporter::CImporter(CMusicLibrary& aLibrary, MImportObserver& aObserver)
    : CActive(EPriorityIdle), iLibrary(aLibrary), iObserver(aObserver)
    {
    CActiveScheduler::Add(this);
    }

CImporter::~CImporter()
    {
    Cancel();
    delete iCatalogue;
    }

void CImporter::StartL(const TDesC& aCatalogue)
    {
    Cancel();
    delete iCatalogue;
    iCatalogue = NULL;
    iCatalogue = aCatalogue.AllocL();
    iRemainder.Set(*iCatalogue);
    ScheduleNextLine();
    }

TInt CImporter::Skipped() const
    {
    return iSkipped;
    }

void CImporter::ScheduleNextLine()
    {
    TRequestStatus* status = &iStatus;
    iStatus = KRequestPending;
    SetActive();
    User::RequestComplete(status, KErrNone);
    }

void CImporter::ImportLineL(const TDesC& aLine)
    {
    TPtrC fields(aLine);
    const TPtrC title = TakeUpTo(fields, ';');
    const TPtrC artist = TakeUpTo(fields, ';');
    TLex lex(fields);
    TInt seconds = 0;
    if (title.Length() == 0 || lex.Val(seconds) != KErrNone)
        {
        User::Leave(KErrCorrupt);
        }

    RBuf tidyArtist;
    tidyArtist.CreateL(artist);
    tidyArtist.TrimAll();
    iLibrary.AddTrackL(title, tidyArtist, seconds);
    tidyArtist.Close();
    }

TPtrC CImporter::TakeUpTo(TPtrC& aText, TChar aSeparator)
    {
    const TInt position = aText.Locate(aSeparator);
    const TInt length = position == KErrNotFound ? aText.Length() : position;
    const TPtrC taken = aText.Left(length);
    aText.Set(aText.Mid(Min(length + 1, aText.Length())));
    return taken;
    }

void CImporter::RunL()
    {
    if (iRemainder.Length() == 0)
        {
        iObserver.ImportFinished(KErrNone);
        return;
        }
    ImportLineL(TakeUpTo(iRemainder, '\n'));
    ScheduleNextLine();
    }

void CImporter::DoCancel()
    {
    // The request was completed as it was made.
    }

TInt CImporter::RunError(TInt aError)
    {
    if (aError == KErrCorrupt || aError == KErrAlreadyExists)
        {
        iSkipped++;
        ScheduleNextLine();
        }
    else
        {
        iObserver.ImportFinished(aError);
        }
    return KErrNone;
    }
