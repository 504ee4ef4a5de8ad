#include "modules.h"

#include "../log/log.h"
#include "runtime.h"

#include <stdbool.h>
#include <string.h>
#include <winternl.h>

enum { LONGEST_PATH = 1024, DLL_LOADED = 1, GUID_SIZE = 16 };

/* LDR_DLL_NOTIFICATION_DATA and its function, which no header declares. */
struct notification {
  ULONG flags;
  const UNICODE_STRING *path, *name;
  const char *base;
};
NTSTATUS NTAPI LdrRegisterDllNotification(ULONG flags, void(NTAPI *notify)(ULONG, const struct notification *, void *),
                                          void *context, void **cookie);

static _Atomic uint64_t listing;
static bool any_was_unloaded;

uint64_t lp_current_listing(void) { return listing; }

/* The GUID of the CodeView record, which --build-id writes, or else the time stamp. symbols/pe.ts does the same. */
static void read_build_id(const char *base, const IMAGE_NT_HEADERS *headers, struct lp_module *module) {
  const void *id = &headers->FileHeader.TimeDateStamp;
  module->build_id_size = sizeof headers->FileHeader.TimeDateStamp;
  IMAGE_DATA_DIRECTORY directory = headers->OptionalHeader.DataDirectory[IMAGE_DIRECTORY_ENTRY_DEBUG];
  const IMAGE_DEBUG_DIRECTORY *entries = (const IMAGE_DEBUG_DIRECTORY *)(base + directory.VirtualAddress);
  for (size_t i = 0; i < directory.Size / sizeof *entries; i++) {
    if (entries[i].Type != IMAGE_DEBUG_TYPE_CODEVIEW || !entries[i].AddressOfRawData) continue;
    id = base + entries[i].AddressOfRawData + strlen("RSDS");
    module->build_id_size = GUID_SIZE;
  }
  memcpy(module->build_id, id, module->build_id_size);
}

static void log_module(const char *base, const UNICODE_STRING *path, uint64_t number) {
  const IMAGE_NT_HEADERS *headers = (const IMAGE_NT_HEADERS *)(base + ((const IMAGE_DOS_HEADER *)base)->e_lfanew);
  if (headers->OptionalHeader.Magic != IMAGE_NT_OPTIONAL_HDR64_MAGIC) return;
  uint64_t start = (uintptr_t)base;
  struct {
    struct lp_module module;
    char path[LONGEST_PATH];
  } record = {
      .module = {.listing = number, .start = start, .end = start + headers->OptionalHeader.SizeOfImage, .bias = start}};
  read_build_id(base, headers, &record.module);
  size_t size = lp_to_utf8(path->Buffer, path->Length / sizeof *path->Buffer, record.path, sizeof record.path);
  lp_log_fact(LP_MODULE, &record, sizeof record.module + size);
}

/* GCC 12 takes the read of gs:0x30 in NtCurrentTeb for one through a null pointer. */
#pragma GCC diagnostic ignored "-Warray-bounds"

static void log_new_listing(void *unused) {
  (void)unused;
  const LIST_ENTRY *head = &NtCurrentTeb()->ProcessEnvironmentBlock->Ldr->InMemoryOrderModuleList;
  for (const LIST_ENTRY *link = head->Flink; link != head; link = link->Flink) {
    const LDR_DATA_TABLE_ENTRY *loaded = CONTAINING_RECORD(link, LDR_DATA_TABLE_ENTRY, InMemoryOrderLinks);
    log_module(loaded->DllBase, &loaded->FullDllName, listing + 1);
  }
  listing++;
}

static void add_to_listing(void *data) {
  const struct notification *loaded = data;
  log_module(loaded->base, loaded->path, listing);
}

/* A listing only grows, until a DLL may have taken the addresses of one that has gone. */
static void NTAPI on_dll(ULONG reason, const struct notification *dll, void *unused) {
  (void)unused;
  if (reason == DLL_LOADED) lp_log_lasting(any_was_unloaded ? log_new_listing : add_to_listing, (void *)dll);
  any_was_unloaded = reason != DLL_LOADED;
}

void lp_watch_modules(void) {
  void *cookie;
  lp_log_lasting(log_new_listing, NULL);
  FIND_FUNCTION(lp_ntdll(), LdrRegisterDllNotification)(0, on_dll, NULL, &cookie);
}
