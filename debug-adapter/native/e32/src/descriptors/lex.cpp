#include <charconv>

#include "format.h"
#include "../panic.h"

namespace e32 {
namespace {

template <class U> void RequireOfLexer(bool aCondition, TCdtPanic aWideReason) {
    const TInt offset = sizeof(U) == 1 ? ETLex8IncOutOfRange - ETLex16IncOutOfRange : 0;
    Require(aCondition, static_cast<TCdtPanic>(aWideReason + offset));
}

/** At least EHex for a character that is no digit. */
TUint DigitValue(TChar aChar) {
    if (aChar.IsDigit()) return aChar - '0';
    return aChar.IsHexDigit() ? aChar.GetLowerCase() - 'a' + 10 : TUint(EHex);
}

template <class U, class Real> TInt ReadReal(Lexer<U>& aLexer, Real& aValue, TChar aPoint) {
    char text[KMaxNumberLength];
    char* end = text;
    for (Lexer<U> ahead = aLexer; end < text + sizeof text;) {
        const TChar next = ahead.Get();
        if (next == aPoint) *end++ = '.';
        else if (next.IsDigit() || _L("+-eE").Locate(next) != KErrNotFound) *end++ = static_cast<char>(next);
        else break;
    }
    const bool skipsPlus = end - text > 1 && text[0] == '+' && text[1] != '-';
    const auto [stop, error] = std::from_chars(text + skipsPlus, end, aValue);
    if (error == std::errc::invalid_argument) return KErrGeneral;
    if (error == std::errc::result_out_of_range) {
        const TPtrC8 number(reinterpret_cast<TUint8*>(text), static_cast<TInt>(stop - text));
        return number.FindF(_L8("e-")) == KErrNotFound ? KErrOverflow : KErrUnderflow;
    }
    aLexer.Inc(static_cast<TInt>(stop - text));
    return KErrNone;
}

} // namespace

template <class U> void Lexer<U>::UnGet() {
    RequireOfLexer<U>(iNext > iStart, ETLex16UnGetUnderflow);
    iNext--;
}

template <class U> void Lexer<U>::Inc(TInt aCount) {
    RequireOfLexer<U>(aCount >= iStart - iNext && aCount <= iEnd - iNext, ETLex16IncOutOfRange);
    iNext += aCount;
}

template <class U> void Lexer<U>::SkipSpace() {
    while (Peek().IsSpace()) iNext++;
}

template <class U> void Lexer<U>::SkipCharacters() {
    while (!Eos() && !Peek().IsSpace()) iNext++;
}

template <class U> TPtrCOf<U> Lexer<U>::NextToken() {
    SkipSpaceAndMark();
    SkipCharacters();
    return MarkedToken();
}

template <class U> TInt Lexer<U>::MarkedOffset(LexerMark<U> aMark) const {
    RequireOfLexer<U>(aMark.iPosition >= iStart && aMark.iPosition <= iEnd, ETLex16MarkOutOfRange);
    return static_cast<TInt>(aMark.iPosition - iStart);
}

template <class U> TPtrCOf<U> Lexer<U>::RemainderFromMark(LexerMark<U> aMark) const {
    Lexer fromMark = *this;
    fromMark.UnGetToMark(aMark);
    return fromMark.Remainder();
}

template <class U> TInt Lexer<U>::ReadDigits(TUint64& aValue, TRadix aRadix, TUint64 aLimit) {
    const TUint radix = aRadix;
    Lexer ahead = *this;
    for (aValue = 0; DigitValue(ahead.Peek()) < radix;) {
        const TUint digit = DigitValue(ahead.Get());
        if (digit > aLimit || aValue > (aLimit - digit) / radix) return KErrOverflow;
        aValue = aValue * radix + digit;
    }
    if (ahead.iNext == iNext) return KErrGeneral;
    iNext = ahead.iNext;
    return KErrNone;
}

template <class U> TInt Lexer<U>::ReadSignAndDigits(TInt64& aValue, TInt64 aLimit) {
    Lexer ahead = *this;
    const bool negative = Peek() == '-';
    if (negative || Peek() == '+') ahead.Inc();
    TUint64 magnitude;
    const TInt error = ahead.ReadDigits(magnitude, EDecimal, static_cast<TUint64>(aLimit) + negative);
    if (error != KErrNone) return error;
    aValue = static_cast<TInt64>(negative ? 0 - magnitude : magnitude);
    iNext = ahead.iNext;
    return KErrNone;
}

template <class U> TInt Lexer<U>::Val(TReal32& aValue, TChar aPoint) { return ReadReal(*this, aValue, aPoint); }
template <class U> TInt Lexer<U>::Val(TReal64& aValue, TChar aPoint) { return ReadReal(*this, aValue, aPoint); }

template class Lexer<TUint8>;
template class Lexer<TUint16>;

} // namespace e32
