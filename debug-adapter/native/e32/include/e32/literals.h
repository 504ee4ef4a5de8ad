// Wide literals are char16_t strings, so wchar_t keeps the size that the C library expects.
#pragma once

#include <e32/buffers.h>

namespace e32 {

/** Initialised at compile time, so it is safe to use from any static constructor. `S` counts the terminator. */
template <class U, TInt S> class Literal : public TDesCOf<U> {
public:
    constexpr explicit Literal(const TAny* aText) : TDesCOf<U>(Layout::PtrC, S - 1), iText(aText) {}
    const TDesCOf<U>& operator()() const { return *this; }
    const TDesCOf<U>* operator&() const { return this; }

    enum { iTypeLength = S - 1 };

private:
    const TAny* iText;
};

} // namespace e32

template <TInt S> using TLitC8 = e32::Literal<TUint8, S>;
template <TInt S> using TLitC16 = e32::Literal<TUint16, S>;
template <TInt S> using TLitC = TLitC16<S>;

#define _S8(text) ((const TText8*)(text))
#define _S16(text) ((const TText16*)(u"" text))
#define _S(text) _S16(text)
#define _L8(text) (TPtrC8(_S8(text)))
#define _L16(text) (TPtrC16(_S16(text)))
#define _L(text) _L16(text)
#define _LIT8(name, text) static const TLitC8<sizeof(text)> name __attribute__((unused)) (text)
#define _LIT16(name, text) static const TLitC16<sizeof(u"" text) / 2> name __attribute__((unused)) (u"" text)
#define _LIT(name, text) _LIT16(name, text)

_LIT(KNullDesC, "");
_LIT8(KNullDesC8, "");
_LIT16(KNullDesC16, "");
