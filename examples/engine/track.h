// One piece of music, as the library knows it.
#ifndef TRACK_H
#define TRACK_H

#include <e32base.h>

class CTrack : public CBase
    {
public:
    static CTrack* NewL(const TDesC& aTitle, TInt aSeconds);
    static CTrack* NewLC(const TDesC& aTitle, TInt aSeconds);
    ~CTrack();

    void SetArtistL(const TDesC& aArtist);
    /** For example, "Nina Simone - Sinnerman (10:22)". The caller owns the result. */
    HBufC* CaptionL() const;
    TBool Matches(const TDesC& aText) const;
    TPtrC Title() const;
    TPtrC Artist() const;
    TInt Seconds() const;

private:
    CTrack(TInt aSeconds);
    void ConstructL(const TDesC& aTitle);

private:
    HBufC* iTitle;
    HBufC* iArtist;
    TInt iSeconds;
    };

#endif
