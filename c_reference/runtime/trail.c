#include "runtime/trail.h"

#include "runtime/support.h"

#define MAX_FORKS 20000

typedef struct Fork
{
    int taken, count;
    int departuresBefore;
} Fork;

static Fork forks[MAX_FORKS];
static int length, position;
static bool cut;

int
Branch(int count)
{
    if (count == 1)
        return 0;
    if (position == MAX_FORKS)
        Undecided("a round has too many choices to try them all: a loop may spin for ever");
    if (position == length)
    {
        int before =
            length > 0 ? forks[length - 1].departuresBefore + (forks[length - 1].taken > 0) : 0;

        forks[length++] = (Fork){0, count, before};
    }
    if (forks[position].count != count)
        Undecided("a round does not repeat: BeginRound must reset all that the processes change");
    return forks[position++].taken;
}

bool
Retracing(void)
{
    return position < length;
}

bool
NextTrail(int departures)
{
    for (position = 0; length > 0; length--)
    {
        Fork *last = &forks[length - 1];

        if (last->departuresBefore >= departures)
            cut = true;
        else if (++last->taken < last->count)
            return true;
    }
    return false;
}

bool
TrailsWereCut(void)
{
    bool was = cut;

    cut = false;
    return was;
}
