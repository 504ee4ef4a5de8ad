// All the tracks on the phone, and the result of the latest search among them.
#ifndef LIBRARY_H
#define LIBRARY_H

#include <e32base.h>

class CPlaylist;
class CTrack;

class CMusicLibrary : public CBase
    {
public:
    static CMusicLibrary* NewLC();
    ~CMusicLibrary();

    /** Leaves with KErrAlreadyExists if the artist has a track of that title. */
    void AddTrackL(const TDesC& aTitle, const TDesC& aArtist, TInt aSeconds);
    /** The result lasts until the next search. */
    const CPlaylist& SearchL(const TDesC& aText);
    TInt Count() const;

private:
    CMusicLibrary();
    TBool Contains(const TDesC& aTitle, const TDesC& aArtist) const;
    void CollectL(const TDesC& aText, CPlaylist& aPlaylist) const;

private:
    RPointerArray<CTrack> iTracks;
    CPlaylist* iResults;
    };

#endif
