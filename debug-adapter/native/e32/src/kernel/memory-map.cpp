// Where the stack and the code lie.
#include <e32std.h>
#include <link.h>
#include <pthread.h>

namespace {

/** The loader lists the executable first. */
int FindCode(dl_phdr_info* aModule, size_t, void* aInfo) {
    for (TInt i = 0; i < aModule->dlpi_phnum; i++) {
        const auto& segment = aModule->dlpi_phdr[i];
        if (segment.p_type != PT_LOAD || !(segment.p_flags & PF_X)) continue;
        *static_cast<TModuleMemoryInfo*>(aInfo) = {aModule->dlpi_addr + segment.p_vaddr, TUint32(segment.p_memsz)};
    }
    return 1;
}

} // namespace

TInt RProcess::GetMemoryInfo(TModuleMemoryInfo& aInfo) const {
    dl_iterate_phdr(FindCode, &aInfo);
    return KErrNone;
}

TInt RThread::StackInfo(TThreadStackInfo& aInfo) const {
    if (Id().Id() != RThread().Id().Id()) return KErrNotSupported;
    pthread_attr_t attributes;
    if (pthread_getattr_np(pthread_self(), &attributes) != 0) return KErrGeneral;
    void* lowest;
    size_t size;
    pthread_attr_getstack(&attributes, &lowest, &size);
    pthread_attr_destroy(&attributes);
    aInfo = {reinterpret_cast<TLinAddr>(lowest) + size, reinterpret_cast<TLinAddr>(lowest)};
    return KErrNone;
}
