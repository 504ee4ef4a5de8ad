// Sweeps each of `programs` on each input. Every run is reported, under a line `@ PROGRAM INPUT FAILING-ALLOCATION`.
#include <stdio.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

const TInt KInputs = 4;
const TInt KStackSlots = 32;
const TInt KTimeLimitInSeconds = 20;

/** The allocation that fails, or 0 for none. It is shared, so that the parent can go on from a run that crashed. */
TInt& failing = *static_cast<TInt*>(mmap(NULL, sizeof(TInt), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0));

void Trace(const char* aEvent, TInt aValue)
    {
    if (failing == 0) printf("%s %d\n", aEvent, aValue);
    }

/** A push that a fix adds must not allocate, or the later allocations would change their numbers. */
void GrowCleanupStackL()
    {
    for (TInt i = 0; i < KStackSlots; i++) CleanupStack::PushL(static_cast<TAny*>(NULL));
    CleanupStack::Pop(KStackSlots);
    }

/** Whether the run ended before it came to the allocation that was to fail. */
TBool FailureIsPending()
    {
    for (TInt i = 0; i < failing; i++)
        {
        TAny* cell = User::Alloc(1);
        if (!cell) return ETrue;
        User::Free(cell);
        }
    return EFalse;
    }

void Sweep(TInt aProgram, TInt aInput)
    {
    for (;; failing++)
        {
        printf("@ %d %d %d\n", aProgram, aInput, failing);
        const TInt cells = User::CountAllocCells();
        __UHEAP_FAILNEXT(failing);
        TRAPD(error, programs[aProgram](aInput & 1, aInput & 2));
        printf("ends with %d and loses %d\n", error, User::CountAllocCells() - cells);
        if (FailureIsPending()) return;
        }
    }

/** A process of its own keeps a crash, and a damaged heap, from the other programs. */
TBool SweepInChild(TInt aProgram, TInt aInput)
    {
    if (fork() == 0)
        {
        alarm(KTimeLimitInSeconds);
        Sweep(aProgram, aInput);
        _exit(0);
        }
    int status = 0;
    if (wait(&status) < 0) User::Invariant();
    if (status != 0) printf("crashes with signal %d\n", WTERMSIG(status));
    return status == 0;
    }

int main()
    {
    const rlimit noCore = {0, 0};
    setrlimit(RLIMIT_CORE, &noCore);
    setlinebuf(stdout);
    dup2(STDOUT_FILENO, STDERR_FILENO);
    CTrapCleanup* cleanup = CTrapCleanup::New();
    TRAP_IGNORE(GrowCleanupStackL());
    for (TUint program = 0; program < sizeof programs / sizeof *programs; program++)
        {
        for (TInt input = 0; input < KInputs; input++)
            {
            failing = 0;
            while (!SweepInChild(program, input) && failing > 0) failing++;
            }
        }
    delete cleanup;
    }
