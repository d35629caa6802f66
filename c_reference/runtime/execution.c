#include "runtime/execution.h"

#include <string.h>

#include "runtime/support.h"

#define ARENA_SIZE ((size_t)256 << 20)
#define TOO_LONG "a round is too long to explore: it never ends, or the workload is too large"

Execution execution;

static char *arena; /* only the pages that are used take memory */
static size_t arenaUsed;

void
BeginExecution(int numProcesses)
{
    static Event *events;

    if (events == NULL)
    {
        events = Allocate(MAX_EVENTS, sizeof(Event));
        arena = Allocate(ARENA_SIZE, 1);
    }
    memset(arena, 0, arenaUsed);
    arenaUsed = 0;
    execution = (Execution){.numProcesses = numProcesses, .events = events};
    for (int p = 1; p <= numProcesses; p++)
        execution.knows[p].before.of[p] = 1;
}

Event *
AddEvent(int process)
{
    Event *previous = execution.last[process], *event;

    if (execution.numEvents == MAX_EVENTS)
        Undecided(TOO_LONG);
    event = &execution.events[execution.numEvents++];
    *event = (Event){.process = process,
                     .epoch = execution.knows[process].before.of[process],
                     .id = previous != NULL ? previous->id + 1 : (uint64_t)process << 56};
    *(previous != NULL ? &previous->next : &execution.first[process]) = event;
    Digest(event, 0);
    return execution.last[process] = event;
}

void
Digest(const Event *event, uint64_t fact)
{
    execution.digest += Mix(event->id, fact);
}

void *
AllocateForRound(size_t size)
{
    void *memory = arena + arenaUsed;

    arenaUsed += (size + 7) / 8 * 8;
    if (arenaUsed > ARENA_SIZE)
        Undecided(TOO_LONG);
    return memory;
}
