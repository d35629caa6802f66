#include "runtime/journal.h"

#include "runtime/hooks.h"
#include "runtime/ndjson.h"
#include "runtime/process.h"
#include "runtime/support.h"

#define STAMP_CLOCK 0
#define MAX_ENTRIES (1 << 20)

typedef struct Log
{
    Entry
        *entries; /* until they are written, a step has the numbers of its first and last events */
    int length;
    const Event *beforeStep;
    Clock known, told; /* what happened before the step under way, and before the last one */
} Log;

static Log logs[MAX_EXPLORED + 1];
static int stamps;

void
ResetJournal(void)
{
    for (int p = 1; p <= execution.numProcesses; p++)
        logs[p] = (Log){.entries = logs[p].entries != NULL ? logs[p].entries
                                                           : Allocate(MAX_ENTRIES, sizeof(Entry))};
    stamps = 0;
}

static void
Append(int process, Entry entry)
{
    Log *log = &logs[process];

    if (log->length == MAX_ENTRIES)
        Undecided("a round is too long to record");
    log->entries[log->length++] = entry;
}

void
NoteStepBegins(int process)
{
    logs[process].beforeStep = execution.last[process];
    if (execution.last[process] != NULL)
        execution.last[process]->endsRun = true;
}

/*
 * In place of stamps, which would be fences: a step follows those whose accesses happen before it.
 * Process p's clock is -p. Without these a search of the round's orders would seldom end.
 */
static void
NoteHappensBefore(const Event *first, const Event *hook)
{
    int p = hook->process;
    uint32_t epoch = hook->epoch;

    for (; first != hook; first = first->next)
        if (first->word != NULL)
            epoch = first->epoch;
    Append(p, (Entry){ENTRY_PUBLISH, NULL, -p, epoch});
    for (int q = 1; q <= execution.numProcesses; q++)
        if (q != p && logs[p].known.of[q] > logs[p].told.of[q])
            Append(p, (Entry){ENTRY_OBSERVE, NULL, -q, logs[p].known.of[q]});
    logs[p].told = logs[p].known;
    logs[p].known = execution.knows[p].before;
}

void
NoteStep(const Event *hook, const Step *step)
{
    int p = hook->process;
    const Event *first = logs[p].beforeStep != NULL ? logs[p].beforeStep->next : execution.first[p];

    /* A step takes effect at an access, and not at a choice before it. */
    while (first != hook && first->read == NULL && first->written == NULL && !first->joinsAll)
        first = first->next;
    NoteHappensBefore(first, hook);
    for (int i = 0; i < step->count; i++)
        Append(p, (Entry){ENTRY_VALUE, NULL, step->values[i], 0});
    Append(p, (Entry){ENTRY_STEP, step->label, first - execution.events, hook - execution.events});
    NoteStepBegins(p);
}

void
NoteOrder(int earlier, int later)
{
    Append(earlier, (Entry){ENTRY_RETURN, NULL, STAMP_CLOCK, stamps++});
    Append(later, (Entry){ENTRY_OBSERVE, NULL, STAMP_CLOCK, stamps++});
    if (later != MyProcess())
        NoteStepBegins(later);
}

void
ObserveClock(int clock, unsigned tick)
{
    if (MyProcess() != 0)
        Append(MyProcess(), (Entry){ENTRY_OBSERVE, NULL, clock, tick});
}

void
PublishClock(int clock, unsigned tick)
{
    if (MyProcess() != 0)
        Append(MyProcess(), (Entry){ENTRY_PUBLISH, NULL, clock, tick});
}

int
WriteJournal(void)
{
    int events = 0;

    for (int p = 1; p <= execution.numProcesses; p++)
    {
        for (Entry *entry = logs[p].entries; entry < logs[p].entries + logs[p].length; entry++)
        {
            if (entry->kind != ENTRY_STEP)
                continue;
            entry->first = execution.events[entry->first].time;
            entry->second = execution.events[entry->second].time;
        }
        events += WriteEvents(p, logs[p].entries, logs[p].length);
    }
    return events;
}
