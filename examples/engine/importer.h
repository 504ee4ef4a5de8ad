// Reads a catalogue into the library, one line at each turn of the active scheduler.
#ifndef IMPORTER_H
#define IMPORTER_H

#include <e32base.h>

class CMusicLibrary;

class MImportObserver
    {
public:
    virtual void ImportFinished(TInt aError) = 0;
    };

class CImporter : public CActive
    {
public:
    static CImporter* NewLC(CMusicLibrary& aLibrary, MImportObserver& aObserver);
    ~CImporter();

    /** Each line is "title;artist;seconds". One that is corrupt, or that repeats a track, is skipped. */
    void StartL(const TDesC& aCatalogue);
    TInt Skipped() const;

private:
    CImporter(CMusicLibrary& aLibrary, MImportObserver& aObserver);
    void ScheduleNextLine();
    void ImportLineL(const TDesC& aLine);
    static TPtrC TakeUpTo(TPtrC& aText, TChar aSeparator);

    // From CActive
    void RunL();
    void DoCancel();
    TInt RunError(TInt aError);

private:
    CMusicLibrary& iLibrary;
    MImportObserver& iObserver;
    HBufC* iCatalogue;
    TPtrC iRemainder;
    TInt iSkipped;
    };

#endif
