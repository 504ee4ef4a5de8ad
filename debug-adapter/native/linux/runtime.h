/* Finds the functions of the program's own C++ runtime and unwinder. The recorder links to neither. */
#ifndef LANDINGPAD_RUNTIME_H
#define LANDINGPAD_RUNTIME_H

/* The definition that the program would use without the recorder, looked up once into `cache`. Never NULL. */
void *lp_runtime_function(void **cache, const char *symbol);

#define REAL_SYMBOL(function, symbol)                                                                                  \
  __extension__({                                                                                                      \
    static void *cache;                                                                                                \
    (__typeof__(&function))lp_runtime_function(&cache, symbol);                                                        \
  })

#define REAL(function) REAL_SYMBOL(function, #function)

#define HOOK __attribute__((visibility("default")))
#define CALLER __builtin_return_address(0)

#endif
