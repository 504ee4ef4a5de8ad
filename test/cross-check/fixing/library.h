// What every generated program works with.
#pragma once
#include <e32base.h>

void Trace(const char* aEvent, TInt aValue = 0);

inline void WorkL()
    {
    delete HBufC::NewL(4);
    Trace("work");
    }

inline TInt NumberL()
    {
    WorkL();
    return 2;
    }
