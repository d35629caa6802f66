/*
 * explorer.c: process.h and hooks.h on weak memory.
 *
 * Nothing here orders memory, or it could hide a missing barrier: not a hook, a stamp, a
 * switch to another process or a wake-up. Only a crash does, as it joins and starts threads.
 */
#include "runtime/explorer.h"

#include "runtime/hooks.h"
#include "runtime/journal.h"
#include "runtime/mechanism.h"
#include "runtime/memory.h"
#include "runtime/process.h"
#include "runtime/races.h"
#include "runtime/support.h"
#include "runtime/watchers.h"

#define UNDECIDED (-1)

static const Strategy *strategy;
static int next;      /* who is to run, if the process that yielded has asked the strategy */
static bool turnUsed; /* on an atomic operation */

static int survivor; /* of a crash that has yet to stop everyone else */
static bool restartDue;
static ProcessSet withinStep;

static ProcessSet
Ready(void)
{
    ProcessSet ready = 0;

    for (int p = 1; p <= execution.numProcesses; p++)
        ready |= (ProcessSet)CanMove(p) << p;
    /* The survivor waits for the others to stop. */
    return ready == 1U << survivor ? ready : ready & ~(1U << survivor);
}

static void
OfferTurn(const Step *step)
{
    int me = MyProcess(), chosen = strategy->process(Ready(), me, step);

    withinStep = step == NULL ? withinStep | 1U << me : withinStep & ~(1U << me);
    turnUsed = false;
    if (chosen != me)
    {
        next = chosen;
        Yield(STEPPED);
    }
}

Event *
AwaitTurn(void)
{
    EndStaleLoad();
    if (turnUsed)
        OfferTurn(NULL);
    turnUsed = true;
    return AddEvent(MyProcess());
}

bool
MayDepart(void)
{
    return strategy->departs == NULL || strategy->departs();
}

int
ChooseRank(int count)
{
    return count > 1 ? strategy->rank(count) : 0;
}

Ending
ExploreRound(int numProcesses, const Strategy *chosen)
{
    Outcome outcome;
    int process = 0;

    strategy = chosen;
    FreeDeferred();
    BeginRound();
    BeginExecution(numProcesses);
    ResetMemory();
    ResetRaces(strategy->toleratesRaces);
    ResetJournal();
    StartProcesses(numProcesses);
    survivor = 0;
    restartDue = false;
    withinStep = 0;

    for (next = UNDECIDED; Ready() != 0;)
    {
        process = next != UNDECIDED ? next : strategy->process(Ready(), process, NULL);
        if (process == 0)
            return ROUND_ABANDONED;
        next = UNDECIDED;
        turnUsed = false;
        outcome = Continue(process);
        EndStaleLoad();
        if (outcome == DAMAGED || outcome == CANNOT_CHOOSE)
            return outcome == DAMAGED ? ROUND_DAMAGED : ROUND_ABANDONED;
        if (outcome == FINISHED)
            AddEvent(process);
    }
    for (int p = 1; p <= numProcesses; p++)
        if (LastOutcome(p) == BLOCKED)
            return ROUND_DEADLOCKED;
    StartProcess(0);
    return Continue(0) == DAMAGED ? ROUND_DAMAGED : ROUND_PASSED;
}

const char *
DamageOf(Ending ending)
{
    if (ending == ROUND_DEADLOCKED)
        return "deadlock: every process that has not finished is waiting";
    return ending == ROUND_DAMAGED ? LastDamage() : NULL;
}

int
Choose(int position, int low, int high)
{
    int value;

    CHECK(low <= high, "there is nothing to choose from %d to %d", low, high);
    value = strategy->value(position, low, high);
    if (value < low || value > high)
        Yield(CANNOT_CHOOSE);
    Digest(AddEvent(MyProcess()), value);
    return value;
}

static void
StopIfCrashed(void)
{
    if (survivor != 0 && survivor != MyProcess())
        Yield(HALTED);
}

void
WaitWhileEqual(atomic_uint *word, unsigned seen)
{
    Target target = {word, sizeof(*word), {"WaitWhileEqual", NULL, NULL}};
    bool equal = LoadAnnounced(target) == seen;

    StopIfCrashed();
    if (equal)
        SleepOn(word);
    NoteStepBegins(MyProcess());
}

void
WakeAll(atomic_uint *word)
{
    if (MyProcess() == 0)
        return;
    Announce((Target){.address = word, .size = sizeof(*word)});
    WakeSleepers(word);
}

/* As on threads, a process that is within a step runs on to its next hook or wait. */
void
HaltOthers(void)
{
    int me = MyProcess();

    AwaitTurn();
    survivor = me;
    for (int p = 1; p <= execution.numProcesses; p++)
        if (p != me && (LastOutcome(p) != STEPPED || !HAS_PROCESS(withinStep, p)))
            HaltProcess(p);
    execution.digest = Mix(execution.digest, me);
    if (Ready() != 1U << me)
        OfferTurn(NULL);
    survivor = 0;

    AddEvent(me)->joinsAll = true;
    for (int p = 1; p <= execution.numProcesses; p++)
    {
        if (p == me)
            continue;
        Learn(&execution.knows[me], &execution.knows[p]);
        NoteOrder(p, me);
    }
}

void
RestartOthers(void)
{
    restartDue = true;
}

static void
Restart(int me)
{
    Knowledge *knows = execution.knows;

    restartDue = false;
    withinStep = 0;
    AddEvent(me)->joinsAll = true;
    for (int p = 1; p <= execution.numProcesses; p++)
    {
        if (p == me)
            continue;
        StartProcess(p);
        Learn(&knows[p], &knows[me]);
        knows[p].before.of[p]++;
        NoteOrder(me, p);
    }
    knows[me].before.of[me]++;
}

void
ReportStep(const char *label, const int *values, int count)
{
    Step step = {label, values, count};
    int me = MyProcess();

    EndStaleLoad();
    execution.lastLabel[me] = label;
    NoteStep(AddEvent(me), &step);
    StopIfCrashed();
    if (restartDue)
        Restart(me);
    OfferTurn(&step);
}

void
StampCall(void)
{
}

void
StampReturn(void)
{
}
