#include "library.h"

#include "playlist.h"
#include "track.h"

CMusicLibrary* CMusicLibrary::NewLC()
    {
    CMusicLibrary* self = new (ELeave) CMusicLibrary;
    CleanupStack::PushL(self);
    return self;
    }

CMusicLibrary::CMusicLibrary()
    {
    }

CMusicLibrary::~CMusicLibrary()
    {
    delete iResults;
    iTracks.ResetAndDestroy();
    }

void CMusicLibrary::AddTrackL(const TDesC& aTitle, const TDesC& aArtist, TInt aSeconds)
    {
    if (Contains(aTitle, aArtist))
        {
        User::Leave(KErrAlreadyExists);
        }
    CTrack* track = CTrack::NewL(aTitle, aSeconds);
    track->SetArtistL(aArtist);
    iTracks.AppendL(track);
    }

const CPlaylist& CMusicLibrary::SearchL(const TDesC& aText)
    {
    CPlaylist* results = CPlaylist::NewL(aText);
    CollectL(aText, *results);
    delete iResults;
    iResults = results;
    return *iResults;
    }

TInt CMusicLibrary::Count() const
    {
    return iTracks.Count();
    }

TBool CMusicLibrary::Contains(const TDesC& aTitle, const TDesC& aArtist) const
    {
    for (TInt i = 0; i < iTracks.Count(); i++)
        {
        if (iTracks[i]->Title().CompareF(aTitle) == 0 && iTracks[i]->Artist().CompareF(aArtist) == 0)
            {
            return ETrue;
            }
        }
    return EFalse;
    }

void CMusicLibrary::CollectL(const TDesC& aText, CPlaylist& aPlaylist) const
    {
    for (TInt i = 0; i < iTracks.Count(); i++)
        {
        if (iTracks[i]->Matches(aText))
            {
            aPlaylist.AddL(*iTracks[i]);
            }
        }
    }
