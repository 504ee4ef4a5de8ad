// The runtime's own storage. It avoids operator new, which would count it among the program's cells and could fail it.
#pragma once

#include <cstdlib>
#include <list>
#include <map>
#include <memory>

namespace e32 {

template <class T> struct MallocAllocator {
    using value_type = T;

    MallocAllocator() = default;
    template <class Other> MallocAllocator(const MallocAllocator<Other>&) {}
    template <class Other> bool operator==(const MallocAllocator<Other>&) const { return true; }
    template <class Other> bool operator!=(const MallocAllocator<Other>&) const { return false; }

    T* allocate(size_t aCount) {
        void* memory = std::malloc(aCount * sizeof(T));
        if (!memory) std::abort();
        return static_cast<T*>(memory);
    }
    void deallocate(T* aMemory, size_t) { std::free(aMemory); }
};

template <class T> using List = std::list<T, MallocAllocator<T>>;
template <class K, class V> using Map = std::map<K, V, std::less<K>, MallocAllocator<std::pair<const K, V>>>;

template <class T, class... Arguments> std::shared_ptr<T> MakeShared(Arguments&&... aArguments) {
    return std::allocate_shared<T>(MallocAllocator<T>(), std::forward<Arguments>(aArguments)...);
}

/** The one `T` of the process. It is never destroyed: static destructors and other threads use it during exit. */
template <class T> T& Global() {
    static T* const instance = new (MallocAllocator<T>().allocate(1)) T();
    return *instance;
}

} // namespace e32
