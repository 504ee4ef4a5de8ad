// Symbian's format strings: %[alignment][fill][width][.precision][l]type.
#include "format.h"

#include <charconv>
#include <initializer_list>

#include "../panic.h"

namespace e32 {
namespace {

template <class... Arguments> Number ToNumber(Arguments... aArguments) {
    char text[KMaxNumberLength];
    const auto [end, error] = std::to_chars(text, text + sizeof text, aArguments...);
    Require(error == std::errc(), ETDes8Overflow);
    return TPtrC8(reinterpret_cast<TUint8*>(text), static_cast<TInt>(end - text));
}

Number InUpperCase(Number aNumber) {
    aNumber.UpperCase();
    return aNumber;
}

Number WithThousandsSeparators(Number aNumber) {
    const TInt firstDigit = aNumber[0] == '-';
    const TInt point = aNumber.Locate('.');
    for (TInt pos = (point == KErrNotFound ? aNumber.Length() : point) - 3; pos > firstDigit; pos -= 3)
        aNumber.Insert(pos, _L8(","));
    return aNumber;
}

const TInt KNotGiven = -1;

struct Field {
    TAlign align = ERight;
    TChar fill = ' ';
    TInt width = KNotGiven;
    TInt precision = KNotGiven;
    bool isLong = false;
};

template <class U> class Formatter {
public:
    Formatter(TDesOf<U>& aTarget, const TDesCOf<U>& aFormat, va_list aArguments) : iTarget(aTarget), iFormat(aFormat) {
        va_copy(iArguments, aArguments);
    }
    ~Formatter() { va_end(iArguments); }

    bool Run() {
        while (iFits && !iFormat.Eos()) {
            const TChar next = iFormat.Get();
            if (next != '%' || Accept('%')) Put(next);
            else Convert(ReadField());
        }
        return iFits;
    }

private:
    template <class T> T Next() { return va_arg(iArguments, T); }

    bool Accept(TChar aChar) {
        if (iFormat.Peek() != aChar) return false;
        iFormat.Inc();
        return true;
    }

    TInt ReadCount() {
        if (Accept('*')) return Next<TInt>();
        TInt count = KNotGiven;
        if (iFormat.Peek().IsDigit()) RequireOfText<U>(iFormat.Val(count) == KErrNone, ETDes16BadFormatDescriptor);
        return count;
    }

    /** Any character but 1 to 9 is a fill, so long as a width or an `l` follows it. */
    bool FillIsNext() const {
        const TPtrCOf<U> rest = iFormat.Remainder();
        if (rest.Length() < 2 || rest[0] == '.' || (rest[0] >= '1' && rest[0] <= '9')) return false;
        return rest[1] == '*' || rest[1] == 'l' || TChar(rest[1]).IsDigit();
    }

    Field ReadField() {
        Field field;
        const bool aligned = iFormat.Peek() == '-' || iFormat.Peek() == '=' || iFormat.Peek() == '+';
        if (Accept('-')) field.align = ELeft;
        else if (Accept('=')) field.align = ECenter;
        else Accept('+');

        if (iFormat.Peek() == '0' || iFormat.Peek() == ' ') field.fill = iFormat.Get();
        else if ((aligned || iFormat.Peek() == '*') && FillIsNext())
            field.fill = Accept('*') ? TChar(Next<TUint>()) : iFormat.Get();

        field.width = ReadCount();
        if (Accept('.')) field.precision = Max(ReadCount(), 0);
        field.isLong = Accept('l') || Accept('L');
        return field;
    }

    void Convert(const Field& aField) {
        switch (iFormat.Get()) {
        case 'd':
        case 'D':
        case 'I':
        case 'i': return PutNumber(SignedDigits(aField.isLong ? Next<TInt64>() : Next<TInt>()), aField);
        case 'U':
        case 'u': return PutNumber(NextUnsigned(aField, EDecimal), aField);
        case 'B':
        case 'b': return PutNumber(NextUnsigned(aField, EBinary), aField);
        case 'O':
        case 'o': return PutNumber(NextUnsigned(aField, EOctal), aField);
        case 'x': return PutNumber(NextUnsigned(aField, EHex), aField);
        case 'X': return PutNumber(InUpperCase(NextUnsigned(aField, EHex)), aField);
        case 'e':
        case 'E': return PutNumber(InUpperCase(NextReal(aField, std::chars_format::scientific)), aField);
        case 'f': return PutNumber(WithThousandsSeparators(NextReal(aField, std::chars_format::fixed)), aField);
        case 'g':
        case 'G': return PutNumber(InUpperCase(NextReal(aField, std::chars_format::general)), aField);
        case 's': return PutText(TPtrCOf<U>(Next<const U*>()), aField);
        case 'S': return PutText(*Next<const TDesCOf<U>*>(), aField);
        case 'p': return PutText(TPtrCOf<U>(), aField);
        case 'w': return PutBytes(Next<TUint>(), {0, 8});
        case 'W': return PutBytes(Next<TUint>(), {0, 8, 16, 24});
        case 'm': return PutBytes(Next<TUint>(), {8, 0});
        case 'M': return PutBytes(Next<TUint>(), {24, 16, 8, 0});
        case 'c': {
            const U unit = static_cast<U>(Next<TUint>());
            return PutText(TPtrCOf<U>(&unit, 1), aField);
        }
        default: RequireOfText<U>(false, ETDes16BadFormatDescriptor);
        }
    }

    Number NextUnsigned(const Field& aField, TRadix aRadix) {
        return Digits(aField.isLong ? Next<TUint64>() : Next<TUint>(), aRadix);
    }

    Number NextReal(const Field& aField, std::chars_format aStyle) {
        const TReal value = Next<TReal>();
        if (aField.precision != KNotGiven) return ToNumber(value, aStyle, aField.precision);
        return aStyle == std::chars_format::general ? ToNumber(value, aStyle) : ToNumber(value, aStyle, 6);
    }

    /** Part of a number would mislead, so one that does not fit is left out. */
    void PutNumber(const Number& aNumber, Field aField) {
        iFits = Max(aField.width, aNumber.Length()) <= Room();
        if (!iFits) return;
        const bool signBeforeZeroes = aNumber[0] == '-' && aField.fill == '0' && aField.align == ERight;
        if (!signBeforeZeroes) return PutPadded(aNumber, aField);
        Put('-');
        aField.width--;
        PutPadded(aNumber.Mid(1), aField);
    }

    /** Raw bytes, two to a unit in wide text. */
    void PutBytes(TUint aValue, std::initializer_list<TInt> aShifts) {
        U units[sizeof aValue] = {};
        TUint8* byte = reinterpret_cast<TUint8*>(units);
        for (const TInt shift : aShifts) *byte++ = static_cast<TUint8>(aValue >> shift);
        for (size_t i = 0; i < aShifts.size() / sizeof(U); i++) Put(units[i]);
    }

    /** Unlike a number, text is cut to the width. */
    void PutText(const TDesCOf<U>& aText, const Field& aField) {
        TInt length = aText.Length();
        if (aField.precision >= 0) length = Min(length, aField.precision);
        if (aField.width >= 0) length = Min(length, aField.width);
        PutPadded(aText.Left(length), aField);
    }

    template <class Text> void PutPadded(const Text& aText, const Field& aField) {
        const TInt padding = Max(aField.width, aText.Length()) - aText.Length();
        const TInt before = PaddingBefore(padding, aField.align);
        Put(aField.fill, before);
        for (TInt i = 0; i < aText.Length(); i++) Put(aText[i]);
        Put(aField.fill, padding - before);
    }

    TInt Room() const { return iTarget.MaxLength() - iTarget.Length(); }

    void Put(TChar aChar, TInt aCount = 1) {
        const TInt room = Room();
        iTarget.AppendFill(aChar, Min(aCount, room));
        if (aCount > room) iFits = false;
    }

    TDesOf<U>& iTarget;
    Lexer<U> iFormat;
    va_list iArguments;
    bool iFits = true;
};

} // namespace

Number Digits(TUint64 aValue, TRadix aRadix) {
    Require(aRadix >= EBinary && aRadix <= EHex, EInvalidRadix);
    return ToNumber(aValue, static_cast<int>(aRadix));
}

Number SignedDigits(TInt64 aValue) { return ToNumber(aValue); }

template <class U> bool AppendFormatted(TDesOf<U>& aTarget, const TDesCOf<U>& aFormat, va_list aArguments) {
    return Formatter<U>(aTarget, aFormat, aArguments).Run();
}

template bool AppendFormatted<TUint8>(TDes8&, const TDesC8&, va_list);
template bool AppendFormatted<TUint16>(TDes16&, const TDesC16&, va_list);

} // namespace e32
