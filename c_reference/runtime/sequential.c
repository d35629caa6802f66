#include "runtime/sequential.h"

#include <string.h>

Precedents
PrecedentsOf(int process, memory_order order)
{
    const Knowledge *knows = &execution.knows[process];
    Precedents precedents = {.fenced = knows->fenced};

    /* Another process's release is not itself strongly before, though all that led up to it is. */
    if (order == memory_order_seq_cst)
        for (int p = 1; p <= execution.numProcesses; p++)
            precedents.ordered.of[p] =
                knows->before.of[p] - (p != process && knows->before.of[p] > 0);
    return precedents;
}

void
JoinPrecedents(Precedents *precedents, const Precedents *other)
{
    JoinClock(&precedents->fenced, &other->fenced);
    JoinClock(&precedents->ordered, &other->ordered);
}

bool
HaveSeen(const Precedents *precedents, const Store *store)
{
    return Reaches(&precedents->fenced, &store->seen) ||
           Reaches(&precedents->ordered, &store->seenInOrder);
}

void
ClosePrecedents(Precedents *precedents)
{
    Precedents before = {0};

    while (memcmp(&before, precedents, sizeof(before)) != 0)
    {
        before = *precedents;
        for (const Word *word = execution.words; word != NULL; word = word->nextOfAll)
        {
            const Store *store = word->latest;

            while (store != NULL && !HaveSeen(precedents, store))
                store = store->earlier;
            if (store != NULL)
                JoinPrecedents(precedents, &store->precedents);
        }
    }
}
