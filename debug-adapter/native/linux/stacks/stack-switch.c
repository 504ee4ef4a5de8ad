#include "stack-switch.h"

#include "../machine.h"

#include <string.h>

#ifdef __x86_64__

__asm__(".pushsection .text\n"
        ".globl lp_call_on_stack\n"
        ".hidden lp_call_on_stack\n"
        "lp_call_on_stack:\n"
        "  push %rbp\n"
        "  mov %rsp, %rbp\n"
        "  mov %rdx, %rsp\n"
        "  xchg %rdi, %rsi\n"
        "  call *%rsi\n"
        "  leave\n"
        "  ret\n"
        ".popsection");

void lp_deliver_on_interrupted_stack(lp_signal_handler handler, int number, siginfo_t *signal, ucontext_t *context) {
  /* The saved vector registers need this alignment. */
  enum { FRAME_ALIGNMENT = 64 };
  /* The frame begins with the handler's return address, which leads to sigreturn. */
  char *start = (char *)context - sizeof(void *), *end = (char *)context->uc_stack.ss_sp + context->uc_stack.ss_size;
  intptr_t shift = (intptr_t)(lp_registers_of(context).sp - LP_RED_ZONE - (uintptr_t)end) & -FRAME_ALIGNMENT;
  memcpy(start + shift, start, (size_t)(end - start));
  ucontext_t *moved = (void *)((char *)context + shift);
  if (moved->uc_mcontext.fpregs) moved->uc_mcontext.fpregs = (void *)((char *)moved->uc_mcontext.fpregs + shift);
  __asm__ volatile("mov %0, %%rsp\n"
                   "jmp *%1"
                   :
                   : "r"(start + shift), "r"(handler), "D"(number), "S"((char *)signal + shift), "d"(moved)
                   : "memory");
  __builtin_unreachable();
}

#else

void lp_call_on_stack(void (*function)(void *), void *argument, void *top) {
  (void)top;
  function(argument);
}

void lp_deliver_on_interrupted_stack(lp_signal_handler handler, int number, siginfo_t *signal, ucontext_t *context) {
  (void)handler, (void)number, (void)signal, (void)context;
}

#endif
