/*
 * seeded.c: random rounds.
 *
 * Most bugs need one process to stall at one place while others do whole operations, and
 * then one stale load. Uniform choices seldom give that, so each round draws its own habits.
 */
#include "runtime/strategies.h"
#include "runtime/support.h"

static uint64_t dice;

typedef struct Habits
{
    uint64_t stalls; /* which labels they are at */
    int switchOdds, staleOdds;
    bool switchesWithinSteps;
    int longestStall;
} Habits;

static Habits habits;
static int stalledUntil[MAX_EXPLORED + 1]; /* in events */

static bool
OneIn(int odds)
{
    return RandomBetween(&dice, 1, odds) == 1;
}

static bool
StallsAt(const char *label)
{
    uint64_t hash = 0;

    while (*label != '\0')
        hash = hash * 31 + (unsigned char)*label++;
    return Mix(habits.stalls, hash) % 6 == 0 && OneIn(2);
}

/* One that is not stalled, or else the one whose stall is nearest its end. */
static int
AnyOf(ProcessSet ready)
{
    int awake[MAX_EXPLORED], count = 0, soonest = 0;

    for (int p = 1; p <= execution.numProcesses; p++)
    {
        if (!HAS_PROCESS(ready, p))
            continue;
        if (stalledUntil[p] <= execution.numEvents)
            awake[count++] = p;
        if (soonest == 0 || stalledUntil[p] < stalledUntil[soonest])
            soonest = p;
    }
    return count > 0 ? awake[RandomBetween(&dice, 0, count - 1)] : soonest;
}

static int
PickProcess(ProcessSet ready, int last, const Step *step)
{
    if (!HAS_PROCESS(ready, last))
        return AnyOf(ready);
    if (step == NULL) /* Even otherwise, a loop that spins with no hook must let others run. */
        return OneIn(habits.switchesWithinSteps ? habits.switchOdds : 1000) ? AnyOf(ready) : last;
    if (StallsAt(step->label))
    {
        stalledUntil[last] = execution.numEvents + RandomBetween(&dice, 1, habits.longestStall);
        return AnyOf(ready);
    }
    return OneIn(habits.switchOdds) ? AnyOf(ready) : last;
}

static int
PickValue(int position, int low, int high)
{
    (void)position;
    return RandomBetween(&dice, low, high);
}

static int
PickRank(int count)
{
    return OneIn(2) ? 1 : RandomBetween(&dice, 1, count - 1);
}

static bool
Departs(void)
{
    return OneIn(habits.staleOdds);
}

Ending
ExploreSeeded(int numProcesses, uint64_t seed)
{
    static const Strategy strategy = {PickProcess, PickValue, PickRank, Departs, false};

    dice = seed;
    habits.stalls = NextRandom(&dice);
    habits.switchOdds = 1 << RandomBetween(&dice, 0, 5);
    habits.staleOdds = RandomBetween(&dice, 2, 4);
    habits.switchesWithinSteps = OneIn(4);
    habits.longestStall = 16 << RandomBetween(&dice, 0, 4);
    for (int p = 1; p <= numProcesses; p++)
        stalledUntil[p] = 0;
    return ExploreRound(numProcesses, &strategy);
}
