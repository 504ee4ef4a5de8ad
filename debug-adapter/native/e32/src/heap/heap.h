#pragma once

#include <e32std.h>

namespace e32 {

/** A heap for a thread. It lasts as long as the process, because its cells may outlive the thread. */
RHeap& NewHeap(TInt aMaxSize);
void UseHeap(RHeap& aHeap);

} // namespace e32
