/* explorer.h: one round on weak memory, in which a strategy makes every choice. */
#ifndef EXPLORER_H
#define EXPLORER_H

#include "runtime/coroutines.h"
#include "runtime/execution.h"

typedef unsigned ProcessSet;
#define HAS_PROCESS(set, process) (((set) >> (process)&1) != 0)

typedef struct Strategy
{
    /*
     * Who of `ready` runs up to its next hook or atomic access, or 0 to abandon the round.
     * `last` ran before, and has just reported `step`, unless that is NULL.
     */
    int (*process)(ProcessSet ready, int last, const Step *step);

    /* For Choose. A value out of the range abandons the round. */
    int (*value)(int position, int low, int high);

    /* From 0 to count - 1, where 0 is what sequential consistency would give. */
    int (*rank)(int count);

    /* If it is given and says no, the rank is 0. That saves counting. */
    bool (*departs)(void);

    bool toleratesRaces;
} Strategy;

typedef enum Ending
{
    ROUND_PASSED,
    ROUND_DAMAGED,
    ROUND_DEADLOCKED,
    ROUND_ABANDONED
} Ending;

Ending ExploreRound(int numProcesses, const Strategy *chosen);

/* NULL unless the round was damaged or deadlocked. */
const char *DamageOf(Ending ending);

/* For the memory: let others run if the strategy wishes, and then begin an event. */
Event *AwaitTurn(void);
bool MayDepart(void);
int ChooseRank(int count);

#endif
