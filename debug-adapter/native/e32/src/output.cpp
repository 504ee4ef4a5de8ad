#include "output.h"

namespace {

const TUint KReplacementCharacter = 0xfffd;

bool IsSurrogate(TUint aUnit) { return (aUnit & 0xf800) == 0xd800; }
bool IsLowSurrogate(TUint aUnit) { return (aUnit & 0xfc00) == 0xdc00; }

TUint NextCodePoint(TLex16& aText) {
    const TUint unit = aText.Get();
    if (!IsSurrogate(unit)) return unit;
    if (IsLowSurrogate(unit) || !IsLowSurrogate(aText.Peek())) return KReplacementCharacter;
    return 0x10000 + ((unit & 0x3ff) << 10) + (aText.Get() & 0x3ff);
}

void AppendCodePoint(TDes8& aTarget, TUint aCode) {
    static const TUint KLeadBytes[] = {0, 0xc0, 0xe0, 0xf0};
    TInt trailing = (aCode >= 0x80) + (aCode >= 0x800) + (aCode >= 0x10000);
    aTarget.Append(KLeadBytes[trailing] | aCode >> 6 * trailing);
    while (trailing-- > 0) aTarget.Append(0x80 | (aCode >> 6 * trailing & 0x3f));
}

} // namespace

void e32::AppendUtf8(TDes8& aTarget, const TDesC16& aText) {
    for (TLex16 text(aText); !text.Eos();) AppendCodePoint(aTarget, NextCodePoint(text));
}

void e32::Write(std::FILE* aStream, const TDesC8& aText) {
    if (aText.Length() > 0) std::fwrite(aText.Ptr(), 1, aText.Length(), aStream);
    std::fflush(aStream);
}

void e32::Write(std::FILE* aStream, const TDesC16& aText) {
    const TInt KLongestCodePoint = 4;
    flockfile(aStream);
    for (TLex16 text(aText); !text.Eos();) {
        TBuf8<0x400> chunk;
        while (!text.Eos() && chunk.Length() + KLongestCodePoint <= chunk.MaxLength())
            AppendCodePoint(chunk, NextCodePoint(text));
        Write(aStream, chunk);
    }
    funlockfile(aStream);
}
