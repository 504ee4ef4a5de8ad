// The cases of all files make one program, which runs the case that E32_CASE names. suite.ts reads their names, and
// the panics that they must end in, from these sources.
#pragma once

#include <e32base.h>
#include <e32debug.h>

struct Case {
    Case(const char* aName, void (*aRun)(), bool aBare);

    const char* name;
    void (*run)();
    bool bare;
    Case* next;
};

#define JOIN_TOKENS(left, right) left##right
#define UNIQUE(stem, line) JOIN_TOKENS(stem, line)
#define DEFINE_CASE(name, bare, line)                              \
    static void UNIQUE(Run, line)();                               \
    static Case UNIQUE(case, line)(name, UNIQUE(Run, line), bare); \
    static void UNIQUE(Run, line)()

/** Runs inside a TRAP, with a cleanup stack and a scheduler. It must neither leave nor leak. */
#define CASE(name) DEFINE_CASE(name, false, __LINE__)
#define PANICS(panic, name) DEFINE_CASE(name, false, __LINE__)
/** Runs with nothing set up. */
#define BARE_CASE(name) DEFINE_CASE(name, true, __LINE__)
#define BARE_PANICS(panic, name) DEFINE_CASE(name, true, __LINE__)

void Check(bool aHolds, const char* aCondition, const char* aFile, int aLine);
#define CHECK(...) Check((__VA_ARGS__), #__VA_ARGS__, __FILE__, __LINE__)
#define CHECK_LEAVES(reason, ...)     \
    {                                 \
        TRAPD(leftWith, __VA_ARGS__); \
        CHECK(leftWith == reason);    \
    }

/** What has happened so far, a letter an event. */
extern TBuf<64> events;
#define CHECK_EVENTS(expected) CHECK(events == _L(expected))

class CNoted : public CBase {
public:
    explicit CNoted(TChar aLetter) : iLetter(aLetter) {}
    ~CNoted() { events.Append(iLetter); }
    static CNoted* NewLC(TChar aLetter) {
        CNoted* self = new (ELeave) CNoted(aLetter);
        CleanupStack::PushL(self);
        return self;
    }

private:
    TChar iLetter;
};

struct TNoted {
    ~TNoted() { events.Append('~'); }
    void Close() { events.Append('c'); }
    void Release() { events.Append('r'); }
};
