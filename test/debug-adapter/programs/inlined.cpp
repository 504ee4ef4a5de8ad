volatile bool failing = true;

__attribute__((always_inline)) static inline void innermost() {
  if (failing) throw 1;
}

__attribute__((always_inline)) static inline void catcher() {
  try {
    innermost();
  } catch (int) {
    failing = false;
  }
}

__attribute__((noinline)) static void hidden() { catcher(); }

int main() {
  hidden();
  return failing;
}
