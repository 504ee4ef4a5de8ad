// Older SDKs declare RDebug here.
#pragma once

#include <e32debug.h>
