/* A variable that is declared LP_THREAD_LOCAL starts as zeros in each thread, which reaches its copy through LP_OWN. */
#ifndef LANDINGPAD_THREAD_LOCAL_H
#define LANDINGPAD_THREAD_LOCAL_H

#ifdef _WIN32

#include <stdint.h>
#include <windows.h>

/* MinGW emulates _Thread_local with malloc, and frees it before a thread has ended. The loader's own does neither. */
#define LP_THREAD_LOCAL __attribute__((section(".tls$")))
#define LP_OWN(variable) (*(__typeof__(&variable))lp_own_copy(&variable))

extern ULONG _tls_index;
extern const IMAGE_TLS_DIRECTORY _tls_used;

static inline void *lp_own_copy(void *variable) {
  const uintptr_t *blocks;
  __asm__("movq %%gs:0x58, %0" : "=r"(blocks));
  return (void *)(blocks[_tls_index] + ((uintptr_t)variable - _tls_used.StartAddressOfRawData));
}

#else

#define LP_THREAD_LOCAL _Thread_local
#define LP_OWN(variable) (variable)

#endif

#endif
