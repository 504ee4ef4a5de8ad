/* The recorder's side of the table that the e32 runtime calls. */
#include "../../log/observer.h"

#include "../../abi/exception.h"
#include "../../log/log.h"
#include "cells.h"
#include "leaks.h"
#include "../runtime.h"
#include "../stacks/stack.h"
#include "../values/values.h"

#include <string.h>

static void leave(int code, const void *caller) {
  lp_unwind_begins();
  lp_log_stack(caller);
  lp_log_event(LP_LEAVE, (uint32_t)code);
  lp_snapshot_leave(code);
}

static void panic(const char *category, int reason, const void *caller) {
  lp_log_fact(LP_MESSAGE, category, strlen(category));
  lp_log_stack(caller);
  lp_log_event(LP_PANIC, (uint32_t)reason);
  lp_snapshot_failure();
}

static void change(enum lp_record_kind kind, uint64_t subject, const void *caller) {
  if (lp_is_probe()) return;
  lp_log_stack(caller);
  lp_log_event(kind, subject);
}

static void log_dynamic_type(const void *object) {
  const struct type_info *const *vtable = *(const struct type_info *const *const *)object;
  /* Code that was compiled without RTTI leaves the slot empty. */
  if (!vtable || !vtable[-1]) return;
  const char *name = lp_mangled_name(vtable[-1]);
  lp_log_fact(LP_TYPE, name, strlen(name));
}

static void push(const void *address, void (*operation)(void *), bool has_vtable, const void *caller) {
  if (lp_is_probe()) return;
  struct lp_cell cell = lp_describe_cell(address);
  struct lp_item item = {(uintptr_t)address, (uintptr_t)operation, cell.allocation, cell.size};
  lp_log_fact(LP_ITEM, &item, sizeof item);
  /* Anything but a live cell may be a stale pointer, which the program itself would not read yet. */
  if (has_vtable && cell.size >= sizeof(void *)) log_dynamic_type(address);
  change(LP_PUSH, 0, caller);
}

static void note(enum lp_record_kind kind, uint64_t subject) {
  if (!lp_is_probe()) lp_log_event(kind, subject);
}

EXPORTED const struct lp_observer observer __asm__(LP_OBSERVER_SYMBOL) = {
    .leave = leave,
    .panic = panic,
    .push = push,
    .change = change,
    .note = note,
    .begin_allocation = lp_begin_allocation,
    .allocated = lp_allocated,
    .replaces = lp_replaces,
    .freed = lp_freed,
    .orphaned = lp_orphaned,
    .opened = lp_opened,
    .closed = lp_closed,
    .process_dies = lp_process_dies,
};
