/* Puts hooks in front of the C++ runtime and of imported functions, through the linker's --wrap. */
#ifndef LANDINGPAD_RUNTIME_H
#define LANDINGPAD_RUNTIME_H

#include <stdint.h>
#include <windows.h>

#ifndef __x86_64__
#error "the recorder knows only x86-64 Windows"
#endif

#define CALLER __builtin_return_address(0)

/* Begins the definition of a function that stands in front of `symbol`, which it calls as real_NAME. */
#define HOOK_SYMBOL(result, name, symbol, parameters)                                                                  \
  result real_##name parameters __asm__("__real_" symbol);                                                             \
  result hook_##name parameters __asm__("__wrap_" symbol);                                                             \
  result hook_##name parameters

#define HOOK(result, name, parameters) HOOK_SYMBOL(result, name, #name, parameters)

/* Code that knows a function to be in a DLL calls it through a pointer, which has a symbol of its own. */
#define HOOK_IMPORT(result, name, parameters)                                                                          \
  result hook_##name parameters __asm__("__wrap_" #name);                                                              \
  __typeof__(&hook_##name) imported_##name __asm__("__wrap___imp_" #name) = hook_##name;                               \
  HOOK(result, name, parameters)

/* For a function that the program need not be linked against. NULL if the module or the function is absent. */
#define FIND_FUNCTION(module, function) ((__typeof__(&function))(void (*)(void))GetProcAddress(module, #function))

static inline HMODULE lp_ntdll(void) { return GetModuleHandleW(L"ntdll.dll"); }

/* Returns the size, and adds no zero byte. Text that may not fit is cut. `length` counts UTF-16 units. */
static inline size_t lp_to_utf8(const wchar_t *text, size_t length, char *bytes, size_t capacity) {
  if (length > capacity) length = capacity;
  for (; length > 0; length--) {
    int size = WideCharToMultiByte(CP_UTF8, 0, text, (int)length, bytes, (int)capacity, NULL, NULL);
    if (size > 0) return (size_t)size;
  }
  return 0;
}

#endif
