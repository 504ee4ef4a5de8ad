#include <stdlib.h>
#include <string.h>

#include "case.h"

TBuf<64> events;
static Case* cases;

Case::Case(const char* aName, void (*aRun)(), bool aBare) : name(aName), run(aRun), bare(aBare), next(cases) {
    cases = this;
}

void Check(bool aHolds, const char* aCondition, const char* aFile, int aLine) {
    if (aHolds) return;
    RDebug::Printf("%s:%d: %s", aFile, aLine, aCondition);
    RDebug::Print(_L("events: %S"), &events);
    _Exit(1);
}

TInt E32Main() {
    const Case* chosen = cases;
    while (strcmp(chosen->name, getenv("E32_CASE")) != 0) chosen = chosen->next;
    if (chosen->bare) return chosen->run(), KErrNone;

    __UHEAP_MARK;
    CTrapCleanup* cleanup = CTrapCleanup::New();
    CActiveScheduler* scheduler = new CActiveScheduler;
    CActiveScheduler::Install(scheduler);
    TRAPD(reason, chosen->run());
    delete scheduler;
    delete cleanup;
    __UHEAP_MARKEND;
    return reason;
}
