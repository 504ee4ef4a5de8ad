#include "spare-stack.h"

#include <windows.h>

static _Alignas(16) char spare[128 << 10];
static SRWLOCK lock = SRWLOCK_INIT;

/* A callee may use the 32 bytes above its return address. */
void lp_switch_and_call(void *argument, void (*function)(void *), void *top);
__asm__(".text\n"
        ".seh_proc lp_switch_and_call\n"
        "lp_switch_and_call:\n"
        "  push %rbp\n"
        "  .seh_pushreg %rbp\n"
        "  mov %rsp, %rbp\n"
        "  .seh_setframe %rbp, 0\n"
        "  .seh_endprologue\n"
        "  lea -32(%r8), %rsp\n"
        "  call *%rdx\n"
        "  lea 0(%rbp), %rsp\n"
        "  pop %rbp\n"
        "  ret\n"
        ".seh_endproc\n");

void lp_call_on_spare_stack(void (*function)(void *), void *argument) {
  AcquireSRWLockExclusive(&lock);
  lp_switch_and_call(argument, function, spare + sizeof spare);
  ReleaseSRWLockExclusive(&lock);
}
