#pragma once

#include <e32std.h>

namespace e32 {

/** Enough for 64 binary digits, or for a real number of any sensible precision. */
const TInt KMaxNumberLength = 0x200;
using Number = TBuf8<KMaxNumberLength>;

Number Digits(TUint64 aValue, TRadix aRadix);
Number SignedDigits(TInt64 aValue);

inline TInt PaddingBefore(TInt aPadding, TAlign aAlign) {
    if (aAlign == ECenter) return aPadding / 2;
    return aAlign == ERight ? aPadding : 0;
}

/** Appends as much as fits, and tells whether that was all. */
template <class U> bool AppendFormatted(TDesOf<U>& aTarget, const TDesCOf<U>& aFormat, va_list aArguments);

} // namespace e32
