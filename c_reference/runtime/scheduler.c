/* scheduler.c: process.h and hooks.h on coroutines, in one thread. */
#include "runtime/scheduler.h"

#include <string.h>

#include "runtime/hooks.h"
#include "runtime/mechanism.h"
#include "runtime/process.h"
#include "runtime/updates.h"

#define MAX_FREE_STEPS 10000000

static int numProcesses;

static const Step *expectedStep;
static bool runningFree;
static uint64_t *freeRandom;

static int lastValues[MAX_STEP_VALUES];
static Step lastStep = {.values = lastValues};

void
StartRound(int count)
{
    numProcesses = count;
    runningFree = false;
    BeginRound();
    StartProcesses(count);
}

Outcome
Resume(int process, const Step *expected)
{
    expectedStep = expected;
    return Continue(process);
}

const Step *
LastStep(void)
{
    return &lastStep;
}

/* Give the first process from `first` on that can move one step. */
static Outcome
MoveAnyone(int first)
{
    Outcome worst = FINISHED;

    for (int i = 0; i < numProcesses; i++)
    {
        int process = (first + i) % numProcesses + 1;
        bool ended = LastOutcome(process) == FINISHED;
        Outcome outcome = Resume(process, NULL);

        /* A process may have released a waiter on its way out. */
        if (outcome == FINISHED && !ended)
            return STEPPED;
        if (outcome == STEPPED || outcome == DAMAGED)
            return outcome;
        if (outcome == BLOCKED)
            worst = BLOCKED;
    }
    return worst;
}

const char *
FinishRound(uint64_t *random)
{
    Outcome outcome = STEPPED;

    runningFree = true;
    freeRandom = random;
    for (int steps = 0, first = 0; outcome == STEPPED; steps++)
    {
        if (steps == MAX_FREE_STEPS)
            return "the round never ends";
        /* Bursts let one process fall far behind another. */
        if (random == NULL)
            first = steps % numProcesses;
        else if (RandomBetween(random, 0, 3) == 0)
            first = RandomBetween(random, 0, numProcesses - 1);
        outcome = MoveAnyone(first);
    }
    if (outcome == BLOCKED)
        return "deadlock: every process that has not finished is waiting";
    if (outcome == FINISHED)
    {
        StartProcess(0);
        outcome = Resume(0, NULL);
    }
    return outcome == DAMAGED ? LastDamage() : NULL;
}

int
Choose(int position, int low, int high)
{
    if (runningFree)
        return freeRandom != NULL ? RandomBetween(freeRandom, low, high) : low;
    if (expectedStep == NULL || position >= expectedStep->count ||
        expectedStep->values[position] < low || expectedStep->values[position] > high)
        Yield(CANNOT_CHOOSE);
    return expectedStep->values[position]; // NOLINT: that Yield does not return
}

void
WaitWhileEqual(atomic_uint *word, unsigned seen)
{
    if (atomic_load(word) == seen)
        SleepOn(word);
}

void
WakeAll(atomic_uint *word)
{
    WakeSleepers(word);
}

void
HaltOthers(void)
{
    IgnoreAccesses();
    for (int p = 1; p <= numProcesses; p++)
        if (p != MyProcess())
            HaltProcess(p);
}

void
RestartOthers(void)
{
    for (int p = 1; p <= numProcesses; p++)
        if (p != MyProcess())
            StartProcess(p);
}

void
ReportStep(const char *label, const int *values, int count)
{
    if (count > MAX_STEP_VALUES)
        Fatal("step %s reports more than %d values", label, MAX_STEP_VALUES);
    lastStep.label = label;
    lastStep.count = count;
    memcpy(lastValues, values, count * sizeof(int));
    Yield(STEPPED);
}

/* The scheduler knows the order of steps, so it needs no evidence of it. */
void
StampCall(void)
{
}

void
StampReturn(void)
{
}

/* An exclusive holder observes an odd tick: see lwlock.c. */
void
ObserveClock(int clock, unsigned tick)
{
    NoteLock(clock, tick % 2 == 1);
}

void
PublishClock(int clock, unsigned tick)
{
    (void)tick;
    NoteUnlock(clock);
}
