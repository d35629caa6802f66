/*
 * follow.c: a behaviour of a spec on weak memory.
 *
 * The path fixes who moves and what each step reports. The search is for stores that C11 lets
 * the loads read, and that give those values and then damage. It tries few stale loads first.
 */
#include "runtime/plan.h"
#include "runtime/strategies.h"
#include "runtime/trail.h"

#define MAX_TRIES 200000

static int numProcesses;
static Plan plan;
static List path;
static int followed; /* steps of the path, in this round */

/* What the C did at the furthest step that it could not follow. */
static int furthest = -1;
static char mismatch[MESSAGE_SIZE];

/* The spec's steps that drain its buffers are by a process that the C lacks, and are skipped. */
static const Edge *
Expected(void)
{
    while (followed < path.length && plan.edges[path.items[followed]].process > numProcesses)
        followed++;
    return followed < path.length ? &plan.edges[path.items[followed]] : NULL;
}

static void
NoteMismatch(const char *does, const Step *step)
{
    char expected[MESSAGE_SIZE / 4], taken[MESSAGE_SIZE / 4];

    if (followed <= furthest)
        return;
    furthest = followed;
    snprintf(mismatch, sizeof(mismatch),
             "process %d: the spec takes %s, but the C %s%s, and no stale load helps",
             Expected()->process, FormatStep(&Expected()->step, expected, sizeof(expected)), does,
             step != NULL ? FormatStep(step, taken, sizeof(taken)) : "");
}

static int
PickProcess(ProcessSet ready, int last, const Step *step)
{
    if (Expected() != NULL && step != NULL)
    {
        if (!SameStep(step, &Expected()->step))
        {
            NoteMismatch("takes ", step);
            return 0;
        }
        followed++;
    }
    if (Expected() != NULL)
        return HAS_PROCESS(ready, Expected()->process) ? Expected()->process : 0;

    /* Past the path they take turns. */
    if (step == NULL && HAS_PROCESS(ready, last))
        return last;
    do
        last = last % numProcesses + 1;
    while (!HAS_PROCESS(ready, last));
    return last;
}

static int
PickValue(int position, int low, int high)
{
    (void)high;
    if (Expected() == NULL)
        return low;
    return position < Expected()->step.count ? Expected()->step.values[position] : low - 1;
}

static void
Report(int steps, const char *kind, const char *message)
{
    printf("{\"path\":0,\"step\":%d,\"%s\":", steps, kind);
    WriteJsonString(stdout, message);
    printf("}\n");
}

/* Returns whether the search is over. */
static bool
Try(void)
{
    static const Strategy strategy = {PickProcess, PickValue, Branch, NULL, true};
    Ending ending;

    followed = 0;
    ending = ExploreRound(numProcesses, &strategy);
    if (plan.finishRounds && DamageOf(ending) != NULL &&
        (Expected() == NULL || ending == ROUND_DAMAGED))
    {
        furthest = followed;
        Report(followed + 1, "damage", DamageOf(ending));
        return true;
    }
    if (Expected() == NULL)
    {
        furthest = followed;
        return !plan.finishRounds;
    }
    NoteMismatch(ending == ROUND_DAMAGED                             ? "fails its own check"
                 : LastOutcome(Expected()->process) == CANNOT_CHOOSE ? "faces another choice"
                 : LastOutcome(Expected()->process) == BLOCKED       ? "is blocked"
                                                                     : "has finished",
                 NULL);
    return false;
}

void
FollowPlan(int count)
{
    bool over = false;
    int tries = 0, departures = 0;

    numProcesses = count;
    plan = ReadPlan();
    path = ReadList();
    do
    {
        do
        {
            if (++tries > MAX_TRIES)
                Undecided("there are too many ways for the loads to be stale to try them all");
            over = Try();
        } while (!over && NextTrail(departures));
        departures++;
    } while (!over && TrailsWereCut());

    if (!over && furthest < path.length)
        Report(furthest + 1, "mismatch", mismatch);
    printf("{\"edges_replayed\":%d}\n", furthest);
}
