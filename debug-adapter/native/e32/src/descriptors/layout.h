// Where the parts of a descriptor lie, for each `Layout`.
#pragma once

#include <e32std.h>

namespace e32 {

const TInt KMaxDescriptorLength = (1 << 28) - 1;

static_assert(sizeof(TDesC8) == 4 && sizeof(TDes8) == 8 && sizeof(TPtrC8) == 16 && sizeof(TPtr8) == 16);

inline const TAny* TextAfterLength(const TAny* aDescriptor) { return PtrAdd(aDescriptor, sizeof(TDesC8)); }
inline const TAny* TextAfterMaximum(const TAny* aDescriptor) { return PtrAdd(aDescriptor, sizeof(TDes8)); }

/** Alignment puts the pointer in the same place with or without a maximum before it. */
inline TAny* TargetOf(const TAny* aDescriptor) { return *static_cast<TAny* const*>(TextAfterMaximum(aDescriptor)); }

} // namespace e32
