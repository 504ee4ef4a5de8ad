#include <e32base.h>

#include "../panic.h"

using e32::Require;

CBufBase::CBufBase(TInt aExpandSize) : iExpandSize(Max(aExpandSize, 1)) {
    Require(aExpandSize >= 0, EBufExpandSizeNegative);
}

CBufBase::~CBufBase() { User::Free(iData); }

void CBufBase::CheckPos(TInt aPos) const { Require(aPos >= 0 && aPos <= iSize, EBufFlatPosOutOfRange); }

void CBufBase::Read(TInt aPos, TDes8& aData, TInt aLength) const {
    aData.SetLength(aLength);
    Read(aPos, const_cast<TUint8*>(aData.Ptr()), aLength);
}

void CBufBase::Read(TInt aPos, TAny* aData, TInt aLength) const {
    Require(aLength >= 0, EBufReadLengthNegative);
    CheckPos(aPos);
    Require(aLength <= iSize - aPos, EBufReadBeyondEnd);
    Mem::Copy(aData, iData + aPos, aLength);
}

void CBufBase::Write(TInt aPos, const TAny* aData, TInt aLength) {
    Require(aLength >= 0, EBufWriteLengthNegative);
    CheckPos(aPos);
    Require(aLength <= iSize - aPos, EBufWriteBeyondEnd);
    Mem::Copy(iData + aPos, aData, aLength);
}

void CBufBase::InsertL(TInt aPos, const TAny* aData, TInt aLength) {
    ExpandL(aPos, aLength);
    Write(aPos, aData, aLength);
}

void CBufBase::ExpandL(TInt aPos, TInt aLength) {
    Require(aLength >= 0, EBufInsertLengthNegative);
    CheckPos(aPos);
    const TInt64 shortfall = TInt64(iSize) + aLength - iCapacity;
    if (shortfall > 0) {
        const TInt64 steps = (shortfall + iExpandSize - 1) / iExpandSize;
        SetReserveL(static_cast<TInt>(Min(iCapacity + steps * iExpandSize, TInt64(KMaxTInt))));
    }
    Mem::Copy(iData + aPos + aLength, iData + aPos, iSize - aPos);
    iSize += aLength;
}

void CBufBase::ResizeL(TInt aSize) {
    if (aSize > iSize) ExpandL(iSize, aSize - iSize);
    else Delete(aSize, iSize - Max(aSize, 0));
}

void CBufBase::Delete(TInt aPos, TInt aLength) {
    CheckPos(aPos);
    Require(aLength >= 0 && aLength <= iSize - aPos, EBufFlatDeleteBeyondEnd);
    iSize -= aLength;
    Mem::Copy(iData + aPos, iData + aPos + aLength, iSize - aPos);
}

void CBufBase::SetReserveL(TInt aCapacity) {
    Require(aCapacity >= 0, EBufFlatReserveNegative);
    Require(aCapacity >= iSize, EBufFlatReserveSetTooSmall);
    if (aCapacity == 0) User::Free(iData);
    iData = aCapacity == 0 ? NULL : static_cast<TUint8*>(User::ReAllocL(iData, aCapacity));
    iCapacity = aCapacity;
}

/** Shrinking cannot leave. */
void CBufBase::Compress() { SetReserveL(iSize); }

void CBufBase::Reset() {
    iSize = 0;
    Compress();
}

TPtr8 CBufBase::Ptr(TInt aPos) {
    CheckPos(aPos);
    return TPtr8(iData + aPos, iSize - aPos, iSize - aPos);
}

TPtr8 CBufBase::BackPtr(TInt aPos) {
    CheckPos(aPos);
    return TPtr8(iData, aPos, aPos);
}

namespace {

using Comparison = TInt (*)(const TAny*, const TAny*);

template <class T> TInt CompareNumbers(const TAny* aLeft, const TAny* aRight) {
    return e32::KeyOrder<T>{0}(aLeft, aRight);
}

template <class Text> TInt CompareText(const TAny* aLeft, const TAny* aRight) {
    return static_cast<const Text*>(aLeft)->Compare(*static_cast<const Text*>(aRight));
}

template <class Text> TInt CompareFolded(const TAny* aLeft, const TAny* aRight) {
    return static_cast<const Text*>(aLeft)->CompareF(*static_cast<const Text*>(aRight));
}

// In the order of TKeyCmpText and of TKeyCmpNumeric.
const Comparison KTextComparisons[] = {
    CompareText<TDesC>,   CompareText<TDesC8>,   CompareText<TDesC16>,
    CompareFolded<TDesC>, CompareFolded<TDesC8>, CompareFolded<TDesC16>,
};
const Comparison KNumberComparisons[] = {
    CompareNumbers<TInt8>,   CompareNumbers<TInt16>, CompareNumbers<TInt32>,
    CompareNumbers<TInt>,    CompareNumbers<TUint8>, CompareNumbers<TUint16>,
    CompareNumbers<TUint32>, CompareNumbers<TUint>,  CompareNumbers<TInt64>,
};

} // namespace

TKeyArrayFix::TKeyArrayFix(TInt aOffset, TKeyCmpText aType) : iOffset(aOffset), iCompare(KTextComparisons[aType]) {}
TKeyArrayFix::TKeyArrayFix(TInt aOffset, TKeyCmpNumeric aType)
    : iOffset(aOffset), iCompare(KNumberComparisons[aType]) {}

CArrayFixBase::CArrayFixBase(TInt aEntrySize, TInt aGranularity) : iEntrySize(aEntrySize), iGranularity(aGranularity) {
    Require(aGranularity > 0, EArrayFixInvalidGranularity);
}

CArrayFixBase::~CArrayFixBase() { delete iBuffer; }

CBufFlat& CArrayFixBase::BufferL() {
    if (!iBuffer) iBuffer = CBufFlat::NewL(iEntrySize * iGranularity);
    return *iBuffer;
}

TAny* CArrayFixBase::Entry(TInt aIndex) const {
    Require(aIndex >= 0 && aIndex < Count(), EArrayIndexOutOfRange);
    return const_cast<TUint8*>(iBuffer->Ptr(aIndex * iEntrySize).Ptr());
}

void CArrayFixBase::InsertEntriesL(TInt aIndex, const TAny* aEntries, TInt aCount) {
    Require(aCount >= 0, EArrayCountNegative2);
    Require(aIndex >= 0 && aIndex <= Count(), EArrayIndexOutOfRange);
    if (aCount > 0) BufferL().InsertL(aIndex * iEntrySize, aEntries, aCount * iEntrySize);
}

void CArrayFixBase::Delete(TInt aIndex, TInt aCount) {
    if (aCount == 0) return;
    Require(aCount > 0, EArrayCountNegative);
    Require(aIndex >= 0 && aIndex < Count(), EArrayIndexOutOfRange);
    Require(aCount <= Count() - aIndex, EArrayCountTooBig);
    iBuffer->Delete(aIndex * iEntrySize, aCount * iEntrySize);
}

void CArrayFixBase::ResizeWithL(TInt aCount, const TAny* aFiller) {
    Require(aCount >= 0, EArrayCountNegative3);
    const TInt oldCount = Count();
    BufferL().ResizeL(aCount * iEntrySize);
    for (TInt i = oldCount; i < aCount; i++) Mem::Copy(Entry(i), aFiller, iEntrySize);
}

void CArrayFixBase::SetReserveL(TInt aCount) {
    Require(aCount >= Count(), EArrayReserveTooSmall);
    BufferL().SetReserveL(aCount * iEntrySize);
}

void CArrayFixBase::Compress() {
    if (iBuffer) iBuffer->Compress();
}

void CArrayFixBase::Reset() {
    if (iBuffer) iBuffer->Reset();
}

TInt CArrayFixBase::Sort(TKeyArrayFix& aKey) {
    e32::SortBytes(Entries(), Count(), iEntrySize, aKey);
    return KErrNone;
}

TInt CArrayFixBase::FindEntry(const TAny* aEntry, TKeyArrayFix& aKey, TInt& aIndex) const {
    for (aIndex = 0; aIndex < Count(); aIndex++)
        if (aKey(aEntry, Entry(aIndex)) == 0) return KErrNone;
    return KErrNotFound;
}

TInt CArrayFixBase::FindSorted(const TAny* aEntry, TKeyArrayFix& aKey, TInt& aIndex) const {
    aIndex = e32::Bisect(Entries(), Count(), iEntrySize, aEntry, aKey, EFalse);
    return aIndex < Count() && aKey(aEntry, Entry(aIndex)) == 0 ? KErrNone : KErrNotFound;
}

TInt CArrayFixBase::InsertSortedL(const TAny* aEntry, TKeyArrayFix& aKey, TBool aAllowRepeats) {
    const TInt index = e32::Bisect(Entries(), Count(), iEntrySize, aEntry, aKey, ETrue);
    if (!aAllowRepeats && index > 0 && aKey(aEntry, Entry(index - 1)) == 0) User::Leave(KErrAlreadyExists);
    InsertEntriesL(index, aEntry, 1);
    return index;
}
