#pragma once

#include <e32std.h>

#include <cstdio>

namespace e32 {

/** The most bytes of UTF-8 that one unit of UTF-16 becomes. */
const TInt KMaxUtf8PerUnit = 3;

void AppendUtf8(TDes8& aTarget, const TDesC16& aText);

/** Writes at once and in one piece, so that a panic loses nothing and threads do not mix their lines. */
void Write(std::FILE* aStream, const TDesC8& aText);
void Write(std::FILE* aStream, const TDesC16& aText);

} // namespace e32
