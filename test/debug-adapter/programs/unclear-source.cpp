// Clauses and borders that the text of the source does not settle. Each handler prints its own line.
#include <cstdio>
#include <cstring>

#define OUT_OF_LINE __attribute__((noinline))
#define INLINED inline __attribute__((always_inline))
#define HERE std::printf("%d\n", __LINE__)
#define ON_JAM catch (Jam &) { HERE; }
#define BEGIN_GUARD try {
#define END_GUARD } catch (Jam &) { HERE; }

struct Jam {};
using Blockage = Jam;
volatile int turns;

OUT_OF_LINE void feed() {
  if (turns >= 0) throw Jam();
}

OUT_OF_LINE void inBranch() {
  try {
    feed();
  }
#if defined(CHATTY)
  catch (Jam &jam) { HERE; }
#else
  catch (Jam &) { HERE; }
#endif
}

OUT_OF_LINE void switchedOff() {
  try {
    try { feed(); }
    catch (int) { HERE; }
#if 0
    catch (Jam &) { HERE; }
#endif
  } catch (Jam &) { HERE; }
}

OUT_OF_LINE void behindAlias() {
  try {
    try { feed(); } catch (Blockage &) { HERE; }
  } catch (Jam &) { HERE; }
}

template <class Fault> OUT_OF_LINE void behindParameter() {
  try { feed(); }
  catch (Fault &) { HERE; }
  catch (Jam &) { HERE; }
}

OUT_OF_LINE void clauseFromMacro() {
  try {
    try {
      feed();
    } catch (int) { HERE; }
    ON_JAM
  } catch (Jam &) { HERE; }
}

OUT_OF_LINE void blockFromMacros() {
  try {
    BEGIN_GUARD
    feed();
    END_GUARD
  } catch (Jam &) { HERE; }
}

OUT_OF_LINE void blocksOnOneLine() {
  try { turns = 1; } catch (Jam &) { HERE; } try { feed(); }
  catch (Jam &) { HERE; }
}

struct Roller {
  INLINED ~Roller() noexcept(false) { feed(); turns = 2; }
};
struct Tray { Roller roller; };
struct Drum : Roller {
  INLINED ~Drum() { turns = 3; }
};

INLINED void perhapsPromised()
#ifdef STRICT_FEED
    noexcept
#endif
{ feed(); turns = 4; }

INLINED void turn(char) noexcept { turns = 5; } INLINED void turn(double) { feed(); turns = 6; }

OUT_OF_LINE void member() noexcept { Tray tray; turns = 7; }
OUT_OF_LINE void base() noexcept { Drum drum; turns = 8; }
OUT_OF_LINE void branch() noexcept { perhapsPromised(); turns = 9; }
OUT_OF_LINE void overloads() noexcept { turn(0.5); turns = 10; }
OUT_OF_LINE void lambdas() noexcept {
  auto safe = []() noexcept { turns = 11; }; auto risky = [] { feed(); turns = 12; };
  safe();
  risky();
}
OUT_OF_LINE void twice() { Roller roller; feed(); }

int main(int count, char **words) {
  const struct { const char *name; void (*run)(); } borders[] = {
      {"member", member}, {"base", base}, {"branch", branch}, {"overloads", overloads}, {"lambdas", lambdas}, {"twice", twice}};
  for (auto &border : borders)
    if (count > 1 && std::strcmp(words[1], border.name) == 0) try { border.run(); } catch (...) {}
  inBranch();
  switchedOff();
  behindAlias();
  behindParameter<Jam>();
  clauseFromMacro();
  blocksOnOneLine();
  blockFromMacros();
}
