#pragma once

#include <e32/heap.h>
#include <e32/literals.h>

class TTrapHandler;

typedef void (*TExceptionHandler)(TExcType);

/** Services of the current thread. */
class User {
public:
    [[noreturn]] static void Leave(TInt aReason);
    [[noreturn]] static void LeaveNoMemory();
    static TInt LeaveIfError(TInt aReason);
    static TAny* LeaveIfNull(TAny* aPointer);
    template <class T> static T* LeaveIfNull(T* aPointer) { return (T*)LeaveIfNull((TAny*)aPointer); }
    static TTrapHandler* TrapHandler();
    static TTrapHandler* SetTrapHandler(TTrapHandler* aHandler);
    static TTrapHandler* MarkCleanupStack();
    static void UnMarkCleanupStack(TTrapHandler* aHandler);

    [[noreturn]] static void Panic(const TDesC& aCategory, TInt aReason);
    [[noreturn]] static void Invariant();
    [[noreturn]] static void Exit(TInt aReason);

    static TExceptionHandler ExceptionHandler();
    static TInt SetExceptionHandler(TExceptionHandler aHandler, TUint32 aMask);
    static void ModifyExceptionMask(TUint32 aClear, TUint32 aSet);
    static TBool IsExceptionHandled(TExcType aType);
    static TInt RaiseException(TExcType aType);

    static RHeap& Heap();
    static RHeap& Allocator() { return Heap(); }
    static TAny* Alloc(TInt aSize);
    static TAny* AllocL(TInt aSize);
    static TAny* AllocLC(TInt aSize);
    static TAny* AllocZ(TInt aSize);
    static TAny* AllocZL(TInt aSize);
    static TAny* ReAlloc(TAny* aCell, TInt aSize);
    static TAny* ReAllocL(TAny* aCell, TInt aSize);
    static void Free(TAny* aCell);
    static void FreeZ(TAny*& aCell);
    static TInt AllocLen(const TAny* aCell) { return Heap().AllocLen(aCell); }
    static TInt AllocSize(TInt& aTotalSize) { return Heap().AllocSize(aTotalSize); }
    static TInt CountAllocCells() { return Heap().Count(); }

    static void WaitForAnyRequest();
    static void WaitForRequest(TRequestStatus& aStatus);
    static void WaitForRequest(TRequestStatus& aFirst, TRequestStatus& aSecond);
    static void RequestComplete(TRequestStatus*& aStatus, TInt aReason);
    static void After(TTimeIntervalMicroSeconds32 aInterval);
    /** In 64ths of a second. */
    static TUint TickCount();
    /** In milliseconds. */
    static TUint32 NTickCount();

    static TInt LockedInc(TInt& aValue) { return __atomic_fetch_add(&aValue, 1, __ATOMIC_SEQ_CST); }
    static TInt LockedDec(TInt& aValue) { return __atomic_fetch_sub(&aValue, 1, __ATOMIC_SEQ_CST); }
    static TInt StringLength(const TUint8* aString) { return TPtrC8(aString).Length(); }
    static TInt StringLength(const TUint16* aString) { return TPtrC16(aString).Length(); }
    static TUint LowerCase(TUint aChar) { return TChar(aChar).GetLowerCase(); }
    static TUint UpperCase(TUint aChar) { return TChar(aChar).GetUpperCase(); }
    static TUint Fold(TUint aChar) { return LowerCase(aChar); }
};
