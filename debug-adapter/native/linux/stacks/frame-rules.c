/*
 * The system's unwinder interprets a frame's tables on every walk, which makes a second walk cost half a throw. It may
 * also take locks, cannot start from a fault's registers, and is absent from C programs. libunwind has a cache like
 * this one, but keeps a pipe open, which a program may notice.
 */
#include "frame-rules.h"

#include "../../abi/dwarf.h"
#include "../cache.h"
#include "../modules.h"

enum { RBP = 6, RSP = 7, RETURN_ADDRESS = 16, CACHE_BITS = 13, MOST_REMEMBERED_STATES = 8 };

/* DW_CFA_*. The last three hold an operand in their low six bits. */
enum instruction {
  NOP,
  SET_LOC,
  ADVANCE_LOC1,
  ADVANCE_LOC2,
  ADVANCE_LOC4,
  OFFSET_EXTENDED,
  RESTORE_EXTENDED,
  UNDEFINED,
  SAME_VALUE,
  REGISTER,
  REMEMBER_STATE,
  RESTORE_STATE,
  DEF_CFA,
  DEF_CFA_REGISTER,
  DEF_CFA_OFFSET,
  DEF_CFA_EXPRESSION,
  EXPRESSION,
  OFFSET_EXTENDED_SF,
  GNU_ARGS_SIZE = 0x2e,
  ADVANCE_LOC = 0x40,
  OFFSET = 0x80,
  RESTORE = 0xc0
};
enum { OP_DEREF = 0x06, OP_BREG_RBP = 0x70 + RBP, PC_RELATIVE = 0x10, TABLE_OF_SDATA4 = 0x3b };

/* Where a register of the caller is: one of these, or else an offset from the CFA, which is a multiple of 8. */
enum { UNCHANGED = 0, LOST = 1, ELSEWHERE = 2, AT_FP = 3 };

struct row {
  int32_t cfa_offset, fp, return_address;
  enum lp_rule_kind kind;
};

struct interpreter {
  uint64_t location, target, code_alignment;
  int64_t data_alignment;
  struct row row, initial, remembered[MOST_REMEMBERED_STATES];
  unsigned remembered_count;
};

static void set_register(struct row *row, uint64_t number, int64_t place) {
  if (number == RBP) row->fp = (int32_t)place;
  if (number == RETURN_ADDRESS) row->return_address = (int32_t)place;
}

static void restore_register(struct interpreter *state, uint64_t number) {
  set_register(&state->row, number, number == RBP ? state->initial.fp : state->initial.return_address);
}

static enum lp_rule_kind based_on(uint64_t number) {
  return number == RSP ? LP_CFA_FROM_SP : number == RBP ? LP_CFA_FROM_FP : LP_RULE_UNKNOWN;
}

/* Of expressions, only the two that g++ gives a realigned frame are understood. */
static void read_expression(struct row *row, const uint8_t **at, bool is_cfa) {
  uint64_t number = is_cfa ? 0 : lp_read_uleb(at), size = lp_read_uleb(at);
  const uint8_t *operation = *at;
  *at += size;
  bool from_fp = size >= 2 && *operation++ == OP_BREG_RBP;
  int64_t offset = from_fp ? lp_read_sleb(&operation) : 0;
  if (is_cfa) {
    row->kind = from_fp && operation + 1 == *at && *operation == OP_DEREF ? LP_CFA_IN_MEMORY : LP_RULE_UNKNOWN;
    row->cfa_offset = (int32_t)offset;
  } else {
    set_register(row, number, from_fp && operation == *at && offset == 0 ? AT_FP : ELSEWHERE);
  }
}

/* False at an instruction that it does not know. */
static bool interpret(struct interpreter *state, const uint8_t *at, const uint8_t *end) {
  struct row *row = &state->row;
  while (at < end && state->location <= state->target) {
    uint8_t byte = *at++;
    uint64_t operand = byte & 0x3f;
    switch (byte >= ADVANCE_LOC ? byte & 0xc0 : byte) {
    case NOP: break;
    case GNU_ARGS_SIZE: lp_read_uleb(&at); break;
    case ADVANCE_LOC: state->location += operand * state->code_alignment; break;
    case ADVANCE_LOC1: state->location += lp_read_fixed(&at, 1) * state->code_alignment; break;
    case ADVANCE_LOC2: state->location += lp_read_fixed(&at, 2) * state->code_alignment; break;
    case ADVANCE_LOC4: state->location += lp_read_fixed(&at, 4) * state->code_alignment; break;
    case OFFSET_EXTENDED: operand = lp_read_uleb(&at); __attribute__((fallthrough));
    case OFFSET: set_register(row, operand, (int64_t)lp_read_uleb(&at) * state->data_alignment); break;
    case OFFSET_EXTENDED_SF:
      operand = lp_read_uleb(&at);
      set_register(row, operand, lp_read_sleb(&at) * state->data_alignment);
      break;
    case RESTORE_EXTENDED: restore_register(state, lp_read_uleb(&at)); break;
    case RESTORE: restore_register(state, operand); break;
    case UNDEFINED: set_register(row, lp_read_uleb(&at), LOST); break;
    case SAME_VALUE: set_register(row, lp_read_uleb(&at), UNCHANGED); break;
    case REGISTER:
      set_register(row, lp_read_uleb(&at), ELSEWHERE);
      lp_read_uleb(&at);
      break;
    case REMEMBER_STATE:
      if (state->remembered_count == MOST_REMEMBERED_STATES) return false;
      state->remembered[state->remembered_count++] = *row;
      break;
    case RESTORE_STATE:
      if (!state->remembered_count) return false;
      *row = state->remembered[--state->remembered_count];
      break;
    case DEF_CFA: row->kind = based_on(lp_read_uleb(&at)); __attribute__((fallthrough));
    case DEF_CFA_OFFSET: row->cfa_offset = (int32_t)lp_read_uleb(&at); break;
    case DEF_CFA_REGISTER: row->kind = based_on(lp_read_uleb(&at)); break;
    case DEF_CFA_EXPRESSION:
    case EXPRESSION: read_expression(row, &at, byte == DEF_CFA_EXPRESSION); break;
    default: return false;
    }
  }
  return true;
}

static struct lp_frame_rule only(enum lp_rule_kind kind) { return (struct lp_frame_rule){.kind = kind}; }

static struct lp_frame_rule rule_of_row(struct row row) {
  if (row.return_address == LOST) return only(LP_RULE_OUTERMOST);
  bool fp_is_plain = row.kind == LP_CFA_IN_MEMORY ? row.fp == AT_FP : row.fp <= 0 && row.fp >= INT16_MIN;
  if (row.return_address != -8 || !fp_is_plain) return only(LP_RULE_UNKNOWN);
  return (struct lp_frame_rule){row.cfa_offset, (int16_t)row.fp, row.kind};
}

/* What the descriptions of many functions share: a CIE. */
struct common_part {
  const uint8_t *instructions, *end;
  uint8_t address_encoding;
  bool is_signal_frame;
};

static bool read_common_part(const uint8_t *at, struct common_part *common, struct interpreter *state) {
  uint64_t size = lp_read_fixed(&at, 4);
  common->end = at + size;
  const char *augmentation = (const char *)at + 5;
  if (*augmentation != 'z') return false;
  at = (const uint8_t *)augmentation + strlen(augmentation) + 1;
  state->code_alignment = lp_read_uleb(&at);
  state->data_alignment = lp_read_sleb(&at);
  if (lp_read_uleb(&at) != RETURN_ADDRESS) return false;
  size = lp_read_uleb(&at);
  common->instructions = at + size;
  while (*++augmentation) {
    uint8_t encoding = *augmentation == 'S' ? 0 : *at++;
    if (*augmentation == 'S') common->is_signal_frame = true;
    else if (*augmentation == 'R') common->address_encoding = encoding;
    else if (*augmentation == 'P') lp_read_encoded(&at, encoding);
    else if (*augmentation != 'L') return false;
  }
  return true;
}

/* `at` is the description, an FDE, of the last function that starts at or before the address. */
static struct lp_frame_rule read_rule(const uint8_t *at, uint64_t address) {
  uint64_t size = lp_read_fixed(&at, 4);
  const uint8_t *end = at + size, *link = at;
  struct common_part common = {0};
  struct interpreter state = {.target = address};
  if (!read_common_part(link - lp_read_fixed(&at, 4), &common, &state)) return only(LP_RULE_UNKNOWN);
  state.location = common.address_encoding & PC_RELATIVE ? (uintptr_t)at : 0;
  state.location += lp_read_encoded(&at, common.address_encoding);
  if (address - state.location >= lp_read_encoded(&at, common.address_encoding)) return only(LP_RULE_OUTERMOST);
  if (common.is_signal_frame) return only(LP_RULE_SIGNAL);
  size = lp_read_uleb(&at);
  if (!interpret(&state, common.instructions, common.end)) return only(LP_RULE_UNKNOWN);
  state.initial = state.row;
  return interpret(&state, at + size, end) ? rule_of_row(state.row) : only(LP_RULE_UNKNOWN);
}

/* .eh_frame_hdr ends in a sorted table of functions and their descriptions. */
static struct lp_frame_rule search_index(const uint8_t *index, uint64_t address) {
  const uint8_t *at = index + 4;
  if (index[0] != 1 || index[3] != TABLE_OF_SDATA4) return only(LP_RULE_UNKNOWN);
  lp_read_encoded(&at, index[1]);
  size_t low = 0, high = lp_read_encoded(&at, index[2]);
  const struct { int32_t function, description; } *table = (const void *)at;
  while (low < high) {
    size_t middle = low + (high - low) / 2;
    if ((uintptr_t)(index + table[middle].function) <= address) low = middle + 1;
    else high = middle;
  }
  return low ? read_rule(index + table[low - 1].description, address) : only(LP_RULE_OUTERMOST);
}

struct question {
  uint64_t address;
  struct lp_frame_rule answer;
};

static int ask_module(struct dl_phdr_info *module, size_t size, void *data) {
  (void)size;
  struct question *question = data;
  const uint8_t *index = NULL;
  bool holds_address = false;
  for (const ElfW(Phdr) *segment = module->dlpi_phdr; segment < module->dlpi_phdr + module->dlpi_phnum; segment++) {
    uintptr_t start = module->dlpi_addr + segment->p_vaddr;
    if (segment->p_type == PT_GNU_EH_FRAME) index = (const uint8_t *)start;
    if (segment->p_type == PT_LOAD && question->address - start < segment->p_memsz) holds_address = true;
  }
  if (holds_address && index) question->answer = search_index(index, question->address);
  return holds_address;
}

struct lp_frame_rule lp_frame_rule_at(uint64_t address, uint64_t listing, bool in_signal_handler) {
#ifndef __x86_64__
  return only(LP_RULE_UNKNOWN);
#endif
  static struct lp_cache_entry cache[1 << CACHE_BITS];
  const uint64_t key = lp_cache_key(address, listing);
  struct lp_cache_entry *entry = &cache[key >> (64 - CACHE_BITS)];
  union {
    uint64_t bits;
    struct lp_frame_rule rule;
  } found;
  if (lp_cache_read(entry, key, &found.bits)) return found.rule;

  struct question question = {address, only(LP_RULE_UNKNOWN)};
  lp_each_module(in_signal_handler, ask_module, &question);
  found.rule = question.answer;
  lp_cache_write(entry, key, found.bits);
  return found.rule;
}
