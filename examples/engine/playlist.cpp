#include "playlist.h"

#include <e32debug.h>

#include "track.h"

_LIT(KHeadingFormat, "%S: %d tracks, %d seconds");
_LIT(KLineFormat, "%3d. %S");
_LIT(KTextFormat, "%S");
const TInt KLineDecoration = 16;

CPlaylist* CPlaylist::NewL(const TDesC& aName)
    {
    CPlaylist* self = new (ELeave) CPlaylist;
    self->ConstructL(aName);
    return self;
    }

CPlaylist::CPlaylist()
    {
    }

void CPlaylist::ConstructL(const TDesC& aName)
    {
    iName.CreateL(aName);
    }

CPlaylist::~CPlaylist()
    {
    iName.Close();
    iTracks.Close();
    }

void CPlaylist::AddL(const CTrack& aTrack)
    {
    iTracks.AppendL(&aTrack);
    }

void CPlaylist::PrintL() const
    {
    RDebug::Print(KHeadingFormat, &iName, Count(), Seconds());
    for (TInt i = 0; i < iTracks.Count(); i++)
        {
        HBufC* caption = iTracks[i]->CaptionL();
        HBufC* line = LineLC(i, *caption);
        RDebug::Print(KTextFormat, line);
        CleanupStack::PopAndDestroy(line);
        delete caption;
        }
    }

HBufC* CPlaylist::LineLC(TInt aIndex, const TDesC& aCaption) const
    {
    HBufC* line = HBufC::NewLC(aCaption.Length() + KLineDecoration);
    line->Des().Format(KLineFormat, aIndex + 1, &aCaption);
    return line;
    }

TInt CPlaylist::Count() const
    {
    return iTracks.Count();
    }

TInt CPlaylist::Seconds() const
    {
    TInt seconds = 0;
    for (TInt i = 0; i < iTracks.Count(); i++)
        {
        seconds += iTracks[i]->Seconds();
        }
    return seconds;
    }
