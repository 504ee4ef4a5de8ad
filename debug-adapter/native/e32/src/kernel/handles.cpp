#include <utility>

#include "kernel.h"
#include "../recorder.h"

using namespace e32;

namespace {

using Handles = Map<TInt, std::shared_ptr<Object>>;

} // namespace

/** Numbers are not reused, so a stale handle always panics. */
void e32::OpenHandle(TInt& aHandle, std::shared_ptr<Object> aObject) {
    static TInt lastHandle;
    Global<Handles>()[++lastHandle] = std::move(aObject);
    aHandle = lastHandle;
    if (Recorder()) Recorder()->opened(&aHandle);
}

std::shared_ptr<Object> e32::ObjectOf(TInt aHandle) {
    if (aHandle == KCurrentThreadHandle) return CurrentThread().shared_from_this();
    const auto found = Global<Handles>().find(aHandle);
    Require(found != Global<Handles>().end(), KernelPanic::BadHandle);
    return found->second;
}

TInt RHandleBase::Duplicate(const RThread&, TOwnerType) {
    SystemLock lock;
    OpenHandle(iHandle, ObjectOf(iHandle));
    return KErrNone;
}

void RHandleBase::Close() {
    if (iHandle == KNullHandle || iHandle == KCurrentThreadHandle) return;
    SystemLock lock;
    if (Recorder()) Recorder()->closed(iHandle);
    Require(Global<Handles>().erase(std::exchange(iHandle, KNullHandle)) == 1, KernelPanic::BadHandle);
}
