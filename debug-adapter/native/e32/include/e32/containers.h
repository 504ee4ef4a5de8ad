// The flat dynamic buffer, and the CArray classes that are built on it.
#pragma once

#include <e32/arrays.h>
#include <e32/cleanup.h>

class CBufBase : public CBase {
public:
    TInt Size() const { return iSize; }
    void Read(TInt aPos, TDes8& aData) const { Read(aPos, aData, aData.MaxLength()); }
    void Read(TInt aPos, TDes8& aData, TInt aLength) const;
    void Read(TInt aPos, TAny* aData, TInt aLength) const;
    void Write(TInt aPos, const TDesC8& aData) { Write(aPos, aData, aData.Length()); }
    void Write(TInt aPos, const TDesC8& aData, TInt aLength) { Write(aPos, aData.Ptr(), aLength); }
    void Write(TInt aPos, const TAny* aData, TInt aLength);
    void InsertL(TInt aPos, const TDesC8& aData) { InsertL(aPos, aData, aData.Length()); }
    void InsertL(TInt aPos, const TDesC8& aData, TInt aLength) { InsertL(aPos, aData.Ptr(), aLength); }
    void InsertL(TInt aPos, const TAny* aData, TInt aLength);
    void ExpandL(TInt aPos, TInt aLength);
    void ResizeL(TInt aSize);
    void Delete(TInt aPos, TInt aLength);
    void Compress();
    void Reset();
    TPtr8 Ptr(TInt aPos);
    TPtr8 BackPtr(TInt aPos);
    ~CBufBase();

protected:
    CBufBase(TInt aExpandSize);
    TInt Capacity() const { return iCapacity; }
    void SetReserveL(TInt aCapacity);

private:
    void CheckPos(TInt aPos) const;

    TInt iExpandSize;
    TInt iSize = 0;
    TInt iCapacity = 0;
    TUint8* iData = NULL;
};

class CBufFlat : public CBufBase {
public:
    static CBufFlat* NewL(TInt aExpandSize) { return new (ELeave) CBufFlat(aExpandSize); }
    using CBufBase::Capacity;
    using CBufBase::SetReserveL;

protected:
    CBufFlat(TInt aExpandSize) : CBufBase(aExpandSize) {}
};

enum TKeyCmpText { ECmpNormal, ECmpNormal8, ECmpNormal16, ECmpFolded, ECmpFolded8, ECmpFolded16 };
enum TKeyCmpNumeric {
    ECmpTInt8,
    ECmpTInt16,
    ECmpTInt32,
    ECmpTInt,
    ECmpTUint8,
    ECmpTUint16,
    ECmpTUint32,
    ECmpTUint,
    ECmpTInt64
};

/** Orders the entries of a CArrayFix by the number or the descriptor at an offset in each. */
class TKeyArrayFix {
public:
    TKeyArrayFix(TInt aOffset, TKeyCmpText aType);
    TKeyArrayFix(TInt aOffset, TKeyCmpNumeric aType);
    TInt operator()(const TAny* aLeft, const TAny* aRight) const {
        return iCompare(PtrAdd(aLeft, iOffset), PtrAdd(aRight, iOffset));
    }

private:
    TInt iOffset;
    TInt (*iCompare)(const TAny*, const TAny*);
};

class CArrayFixBase : public CBase {
public:
    ~CArrayFixBase();
    TInt Count() const { return iBuffer ? iBuffer->Size() / iEntrySize : 0; }
    TInt Length() const { return iEntrySize; }
    void Delete(TInt aIndex, TInt aCount = 1);
    void Compress();
    void Reset();
    TInt Sort(TKeyArrayFix& aKey);

protected:
    CArrayFixBase(TInt aEntrySize, TInt aGranularity);
    TAny* Entry(TInt aIndex) const;
    void InsertEntriesL(TInt aIndex, const TAny* aEntries, TInt aCount);
    TInt InsertSortedL(const TAny* aEntry, TKeyArrayFix& aKey, TBool aAllowRepeats);
    TInt FindEntry(const TAny* aEntry, TKeyArrayFix& aKey, TInt& aIndex) const;
    TInt FindSorted(const TAny* aEntry, TKeyArrayFix& aKey, TInt& aIndex) const;
    void ResizeWithL(TInt aCount, const TAny* aFiller);
    void SetReserveL(TInt aCount);

private:
    TAny* Entries() const { return Count() ? Entry(0) : NULL; }
    CBufFlat& BufferL();

    TInt iEntrySize;
    TInt iGranularity;
    CBufFlat* iBuffer = NULL;
};

template <class T> class CArrayFix : public CArrayFixBase {
public:
    T& At(TInt aIndex) { return *static_cast<T*>(Entry(aIndex)); }
    const T& At(TInt aIndex) const { return *static_cast<const T*>(Entry(aIndex)); }
    T& operator[](TInt aIndex) { return At(aIndex); }
    const T& operator[](TInt aIndex) const { return At(aIndex); }
    void AppendL(const T& aEntry) { InsertL(Count(), aEntry); }
    void AppendL(const T* aEntries, TInt aCount) { InsertL(Count(), aEntries, aCount); }
    void InsertL(TInt aIndex, const T& aEntry) { InsertL(aIndex, &aEntry, 1); }
    void InsertL(TInt aIndex, const T* aEntries, TInt aCount) { InsertEntriesL(aIndex, aEntries, aCount); }
    T& ExpandL(TInt aIndex) { return InsertL(aIndex, T()), At(aIndex); }
    T& ExtendL() { return ExpandL(Count()); }
    void ResizeL(TInt aCount, const T& aFiller = T()) { ResizeWithL(aCount, &aFiller); }
    TInt InsertIsqL(const T& aEntry, TKeyArrayFix& aKey) { return InsertSortedL(&aEntry, aKey, EFalse); }
    TInt InsertIsqAllowDuplicatesL(const T& aEntry, TKeyArrayFix& aKey) { return InsertSortedL(&aEntry, aKey, ETrue); }
    /** Zero if found. */
    TInt Find(const T& aEntry, TKeyArrayFix& aKey, TInt& aIndex) const { return FindEntry(&aEntry, aKey, aIndex); }
    TInt FindIsq(const T& aEntry, TKeyArrayFix& aKey, TInt& aIndex) const { return FindSorted(&aEntry, aKey, aIndex); }

protected:
    explicit CArrayFix(TInt aGranularity) : CArrayFixBase(sizeof(T), aGranularity) {}
};

template <class T> class CArrayFixFlat : public CArrayFix<T> {
public:
    explicit CArrayFixFlat(TInt aGranularity) : CArrayFix<T>(aGranularity) {}
    using CArrayFix<T>::SetReserveL;
};

template <class T> class CArrayPtr : public CArrayFix<T*> {
public:
    void ResetAndDestroy() {
        for (TInt i = 0; i < this->Count(); i++) delete this->At(i);
        this->Reset();
    }

protected:
    explicit CArrayPtr(TInt aGranularity) : CArrayFix<T*>(aGranularity) {}
};

template <class T> class CArrayPtrFlat : public CArrayPtr<T> {
public:
    explicit CArrayPtrFlat(TInt aGranularity) : CArrayPtr<T>(aGranularity) {}
    using CArrayPtr<T>::SetReserveL;
};
