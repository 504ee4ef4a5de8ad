#pragma once

#include <e32std.h>

/** Writes to standard error, in UTF-8. As on a device, a formatted message is one line of at most 256 characters. */
class RDebug {
public:
    static TInt Print(TRefByValue<const TDesC> aFormat, ...);
    static void Printf(const char* aFormat, ...);
    static void RawPrint(const TDesC8& aText);
    static void RawPrint(const TDesC16& aText);
};
