/* Reads the numbers of .eh_frame and of exception tables. Each function moves its cursor on. */
#ifndef LANDINGPAD_DWARF_H
#define LANDINGPAD_DWARF_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

enum { LP_ENCODING_OMITTED = 0xff };

static inline uint64_t lp_read_fixed(const uint8_t **at, size_t size) {
  uint64_t value = 0;
  memcpy(&value, *at, size);
  *at += size;
  return value;
}

static inline uint64_t lp_read_uleb(const uint8_t **at) {
  uint64_t value = 0;
  for (unsigned shift = 0;; shift += 7) {
    uint8_t byte = *(*at)++;
    if (shift < 64) value |= (uint64_t)(byte & 0x7f) << shift;
    if (!(byte & 0x80)) return value;
  }
}

static inline int64_t lp_read_sleb(const uint8_t **at) {
  const uint8_t *start = *at;
  uint64_t value = lp_read_uleb(at);
  size_t bits = 7 * (size_t)(*at - start);
  return (int64_t)(bits < 64 && value >> (bits - 1) ? value | UINT64_MAX << bits : value);
}

/* Of a DW_EH_PE encoding whose size is fixed. */
static inline size_t lp_encoded_size(uint8_t encoding) {
  enum { DATA2 = 2, DATA4 };
  return (encoding & 7) == DATA2 ? 2 : (encoding & 7) == DATA4 ? 4 : 8;
}

/* Reads by the format that a DW_EH_PE encoding gives, and leaves out what the value is relative to. */
static inline uint64_t lp_read_encoded(const uint8_t **at, uint8_t encoding) {
  enum { ULEB = 1, UDATA2, UDATA4, SLEB = 9, SDATA2, SDATA4 };
  switch (encoding & 0xf) {
  case ULEB: return lp_read_uleb(at);
  case SLEB: return (uint64_t)lp_read_sleb(at);
  case UDATA2: return lp_read_fixed(at, 2);
  case SDATA2: return (uint64_t)(int16_t)lp_read_fixed(at, 2);
  case UDATA4: return lp_read_fixed(at, 4);
  case SDATA4: return (uint64_t)(int32_t)lp_read_fixed(at, 4);
  default: return lp_read_fixed(at, 8);
  }
}

#endif
