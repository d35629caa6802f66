/*
 * exhaustive.c: every execution.
 *
 * Interleavings that have the same events, reading the same stores, leave the same state. So a
 * round ends where it meets an earlier one. As in TLC, states are told apart by 64 bits.
 */
#include <stdlib.h>

#include "runtime/strategies.h"
#include "runtime/support.h"
#include "runtime/trail.h"

static uint64_t *visited; /* an open hash table */
static size_t capacity, numVisited;

static uint64_t *
Slot(uint64_t state)
{
    size_t at = state % capacity;

    while (visited[at] != 0 && visited[at] != state)
        at = (at + 1) % capacity;
    return &visited[at];
}

static void
Grow(void)
{
    uint64_t *old = visited;
    size_t oldCapacity = capacity;

    capacity = capacity > 0 ? 2 * capacity : 1024;
    visited = Allocate(capacity, sizeof(uint64_t));
    for (size_t i = 0; i < oldCapacity; i++)
        if (old[i] != 0)
            *Slot(old[i]) = old[i];
    free(old);
}

static bool
IsNew(uint64_t state)
{
    uint64_t *slot;

    if (2 * numVisited >= capacity)
        Grow();
    slot = Slot(state);
    if (*slot != 0)
        return false;
    *slot = state;
    numVisited++;
    return true;
}

static int
PickProcess(ProcessSet ready, int last, const Step *step)
{
    int order[MAX_EXPLORED], count = 0;

    (void)step;
    if (!Retracing() && !IsNew(Mix(execution.digest, ready)))
        return 0;
    /* The first rounds switch least, so a failure is easy to read. */
    if (HAS_PROCESS(ready, last))
        order[count++] = last;
    for (int p = 1; p <= execution.numProcesses; p++)
        if (p != last && HAS_PROCESS(ready, p))
            order[count++] = p;
    return order[Branch(count)]; // NOLINT: someone is ready
}

static int
PickValue(int position, int low, int high)
{
    (void)position;
    return low + Branch(high - low + 1);
}

Ending
ExploreTrail(int numProcesses)
{
    static const Strategy strategy = {PickProcess, PickValue, Branch, NULL, false};

    return ExploreRound(numProcesses, &strategy);
}
