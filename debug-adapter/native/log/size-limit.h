#ifndef LANDINGPAD_SIZE_LIMIT_H
#define LANDINGPAD_SIZE_LIMIT_H

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

/* Reads a number of bytes, which K, M or G may follow. Anything else, or NULL, gives the default. */
static inline uint64_t lp_size_limit(const char *setting) {
  static const char units[] = "KMG";
  const uint64_t by_default = 1 << 30;
  if (!setting) return by_default;
  char *end;
  uint64_t size = strtoull(setting, &end, 10);
  const char *unit = *end ? strchr(units, *end & ~('a' - 'A')) : NULL;
  if (!size || (*end && !unit)) return by_default;
  return unit ? size << 10 * (unit - units + 1) : size;
}

#endif
