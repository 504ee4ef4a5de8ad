// A named list of tracks. The library owns the tracks.
#ifndef PLAYLIST_H
#define PLAYLIST_H

#include <e32base.h>

class CTrack;

class CPlaylist : public CBase
    {
public:
    static CPlaylist* NewL(const TDesC& aName);
    ~CPlaylist();

    void AddL(const CTrack& aTrack);
    /** Prints the name, and then a numbered line for each track. */
    void PrintL() const;
    TInt Count() const;
    TInt Seconds() const;

private:
    CPlaylist();
    void ConstructL(const TDesC& aName);
    HBufC* LineLC(TInt aIndex, const TDesC& aCaption) const;

private:
    RBuf iName;
    RPointerArray<const CTrack> iTracks;
    };

#endif
