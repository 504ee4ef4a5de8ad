#include "track.h"

_LIT(KUnknownArtist, "Unknown artist");
_LIT(KCaptionFormat, "%S - %S (%d:%02d)");
const TInt KCaptionDecoration = 24;
const TInt KSecondsPerMinute = 60;

CTrack* CTrack::NewL(const TDesC& aTitle, TInt aSeconds)
    {
    CTrack* self = CTrack::NewLC(aTitle, aSeconds);
    CleanupStack::Pop(self);
    return self;
    }

CTrack* CTrack::NewLC(const TDesC& aTitle, TInt aSeconds)
    {
    CTrack* self = new (ELeave) CTrack(aSeconds);
    CleanupStack::PushL(self);
    self->ConstructL(aTitle);
    return self;
    }

CTrack::CTrack(TInt aSeconds) : iSeconds(aSeconds)
    {
    }

void CTrack::ConstructL(const TDesC& aTitle)
    {
    iTitle = aTitle.AllocL();
    }

CTrack::~CTrack()
    {
    delete iTitle;
    delete iArtist;
    }

void CTrack::SetArtistL(const TDesC& aArtist)
    {
    HBufC* artist = aArtist.AllocL();
    delete iArtist;
    iArtist = artist;
    }

HBufC* CTrack::CaptionL() const
    {
    const TPtrC artist = Artist();
    HBufC* caption = HBufC::NewL(artist.Length() + iTitle->Length() + KCaptionDecoration);
    caption->Des().Format(KCaptionFormat, &artist, iTitle, iSeconds / KSecondsPerMinute, iSeconds % KSecondsPerMinute);
    return caption;
    }

TBool CTrack::Matches(const TDesC& aText) const
    {
    return iTitle->FindF(aText) != KErrNotFound || Artist().FindF(aText) != KErrNotFound;
    }

TPtrC CTrack::Title() const
    {
    return *iTitle;
    }

TPtrC CTrack::Artist() const
    {
    return iArtist ? TPtrC(*iArtist) : TPtrC(KUnknownArtist);
    }

TInt CTrack::Seconds() const
    {
    return iSeconds;
    }
