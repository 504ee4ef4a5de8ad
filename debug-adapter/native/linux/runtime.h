/* Puts hooks in front of the program's own C library, C++ runtime and unwinder, and finds the functions behind them. */
#ifndef LANDINGPAD_RUNTIME_H
#define LANDINGPAD_RUNTIME_H

#define EXPORTED __attribute__((visibility("default")))
#define CALLER __builtin_return_address(0)

/* Marks a function that may lie on the program's stack. The stacks in the log leave such frames out. */
#define OWN_FRAME __attribute__((section("landingpad_hooks")))

/* Begins the definition of a function that stands in front of `symbol`. */
#define HOOK_SYMBOL(result, name, symbol, parameters)                                                                  \
  EXPORTED result hook_##name parameters __asm__(HOOK_PREFIX symbol);                                                  \
  OWN_FRAME result hook_##name parameters

#define HOOK(result, name, parameters) HOOK_SYMBOL(result, name, #name, parameters)

/* The function that a hook stands in front of. Only some runtimes have an optional one. */
#define REAL_SYMBOL(name, symbol) RUNTIME_FUNCTION(hook_##name, "__real_", symbol)
#define REAL_OPTIONAL(name, symbol) (MAKE_WEAK("__real_" symbol), REAL_SYMBOL(name, symbol))
#define REAL(name) REAL_SYMBOL(name, #name)

/* A function that has no hook. */
#define UNHOOKED(function, symbol) RUNTIME_FUNCTION(function, "", symbol)
#define UNWINDER(function) UNHOOKED(function, #function)

#ifdef LANDINGPAD_LINKED

/* The linker's --wrap sends calls to the hooks. */
#define HOOK_PREFIX "__wrap_"
#define MAKE_WEAK(symbol) __extension__({ __asm__(".weak " symbol); })
#define RUNTIME_FUNCTION(like, prefix, symbol)                                                                         \
  __extension__({                                                                                                      \
    extern __typeof__(like) real_##like __asm__(prefix symbol);                                                        \
    &real_##like;                                                                                                      \
  })

#else

/* A function that the program would use without the recorder. The linker gathers these into one table. */
struct lp_runtime_function {
  const char *name;
  void *address;
};

/* Looks it up, and keeps its address. Never NULL. */
void *lp_find_runtime_function(struct lp_runtime_function *function);

#define HOOK_PREFIX ""
#define MAKE_WEAK(symbol) (void)0
#define RUNTIME_FUNCTION(like, prefix, symbol)                                                                         \
  __extension__({                                                                                                      \
    static struct lp_runtime_function entry __attribute__((section("landingpad_functions"))) = {.name = symbol};       \
    void *known = __atomic_load_n(&entry.address, __ATOMIC_ACQUIRE);                                                   \
    (__typeof__(&like))(known ? known : lp_find_runtime_function(&entry));                                             \
  })

#endif

/* A look-up is not async-signal-safe, so a hook that a signal handler may call has its real function found early. */
#define EARLY_REAL(name)                                                                                               \
  static __attribute__((noinline)) __typeof__(&hook_##name) real_##name(void) { return REAL(name); }                   \
  __attribute__((constructor)) static void find_##name(void) { real_##name(); }

/* Declares a hook whose real function is `real_NAME()`, and begins its definition. */
#define SIGNAL_SAFE_HOOK(result, name, parameters)                                                                     \
  EXPORTED result hook_##name parameters __asm__(HOOK_PREFIX #name);                                                   \
  EARLY_REAL(name)                                                                                                     \
  OWN_FRAME result hook_##name parameters

#endif
