#include "runtime/interleave.h"

static Event *pending[MAX_EXPLORED + 1]; /* each process's first event that has no time */
static int now;

static bool
IsPlaced(const Store *store)
{
    return store->event == NULL || store->event->time != 0;
}

/* A store comes after the one before it, and after every load of that one. */
static bool
CanPlace(const Event *event)
{
    const Store *store = event->written;

    if (store != NULL)
        return IsPlaced(store->earlier) && store->earlier->readers == store->isUpdate;
    return event->read == NULL || IsPlaced(event->read);
}

static Event *
Obstacle(const Event *event)
{
    const Store *source = event->written != NULL ? event->written->earlier : event->read;
    Event *other = execution.events;

    if (!IsPlaced(source))
        return &execution.events[source->event - execution.events];
    while (other->read != source || other == event || other->time != 0)
        other++;
    return other;
}

static void
Place(Event *event)
{
    event->time = ++now;
    if (event->read != NULL)
        event->read->readers--;
    pending[event->process] = event->next;
}

/*
 * Every process waits for another, so some wait in a circle. In it is a store that waits for
 * an access that ran after it. That wait is given up.
 */
static void
BreakCircle(Event *event, Reorderings *found)
{
    Event *obstacle;

    for (int i = 0; i < execution.numProcesses; i++)
        event = pending[Obstacle(event)->process];
    while ((obstacle = Obstacle(event)) < event)
        event = pending[obstacle->process];

    /* A load may as well have read the store that it missed, if that has the same value. */
    if (obstacle->written == NULL && obstacle->read->value == event->written->value)
    {
        obstacle->read->readers--;
        obstacle->read = event->written;
        obstacle->read->readers++;
        return;
    }
    if (found->count < MAX_REORDERINGS)
        found->items[found->count++] = (Reordering){obstacle, event};
    Place(event);
}

/* Place the events from `first` to the end of their run, or else none of them. */
static bool
PlaceRun(Event *first, const Event *end)
{
    Event *event = first;

    for (; CanPlace(event); event = event->next)
    {
        Place(event);
        if (event->endsRun || event->next == NULL || event->next >= end)
            return true;
    }
    for (pending[first->process] = first; first != event; first = first->next)
    {
        first->time = 0;
        now--;
        if (first->read != NULL)
            first->read->readers++;
    }
    return false;
}

/* Each process's next event before `end`, in the order in which they ran. Returns how many. */
static int
ListPending(Event **list, const Event *end)
{
    int count = 0;

    for (int p = 1; p <= execution.numProcesses; p++)
    {
        int at = count;

        if (pending[p] == NULL || pending[p] >= end)
            continue;
        for (count++; at > 0 && list[at - 1] > pending[p]; at--)
            list[at] = list[at - 1];
        list[at] = pending[p];
    }
    return count;
}

/* Whole steps where that is possible, as validation then needs no search. */
static void
PlaceUpTo(const Event *end, Reorderings *found)
{
    Event *list[MAX_EXPLORED];
    int count;

    while ((count = ListPending(list, end)) > 0)
    {
        bool placed = false;

        for (int i = 0; i < count && !placed; i++)
            placed = PlaceRun(list[i], end);
        for (int i = 0; i < count && !placed; i++)
            if ((placed = CanPlace(list[i])))
                Place(list[i]);
        if (!placed)
            BreakCircle(list[0], found);
    }
}

/* A wait, or a look at a word just before waiting on it or updating it, has no effect of its own.
 */
static void
ForgetRetriedLoads(void)
{
    for (int i = execution.numEvents - 1; i >= 0; i--)
    {
        Event *event = &execution.events[i];
        const Event *next = event->next;

        if (event->read == NULL || event->written != NULL)
            continue;
        if (event->waits || (next != NULL && next->word == event->word &&
                             (next->read == NULL) == (next->written == NULL)))
        {
            event->read->readers--;
            event->read = NULL;
        }
    }
}

Reorderings
Interleave(void)
{
    Event *end = execution.events + execution.numEvents;
    Reorderings found = {0};

    ForgetRetriedLoads();
    now = 0;
    for (int p = 1; p <= execution.numProcesses; p++)
        pending[p] = execution.first[p];
    for (Event *event = execution.events; event < end; event++)
    {
        if (event->joinsAll)
        {
            PlaceUpTo(event, &found);
            Place(event);
        }
    }
    PlaceUpTo(end, &found);
    return found;
}
