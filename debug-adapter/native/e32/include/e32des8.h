// Both widths of descriptor are declared together.
#pragma once

#include <e32cmn.h>
