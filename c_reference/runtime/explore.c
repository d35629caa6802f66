/*
 * explore.c: the explore build's main.
 *
 * It runs rounds on weak memory until one is damaged. Standard output gets a recording of that
 * one, of the first few, and of a few for each way in which rounds were not sequentially
 * consistent. Standard error gets the totals, as a JSON line.
 */
#include <limits.h>

#include "runtime/interleave.h"
#include "runtime/journal.h"
#include "runtime/mechanism.h"
#include "runtime/ndjson.h"
#include "runtime/options.h"
#include "runtime/races.h"
#include "runtime/strategies.h"
#include "runtime/support.h"
#include "runtime/trail.h"

#define NUM_KINDS 1021

static Options options;
static int rounds, weakRounds, recorded;
static long eventsRecorded;
static Reorderings reorderings; /* of the last round */

static long long
Signed(const Store *store)
{
    int unused = 64 - 8 * store->size;

    return (int64_t)(store->value << unused) >> unused;
}

static void
WriteAccess(const char *name, const Event *event)
{
    char site[32];

    printf("\"%s\":{\"process\":%d,\"stores\":%s,\"value\":%lld,\"place\":", name, event->process,
           event->written != NULL ? "true" : "false",
           Signed(event->written != NULL ? event->written : event->read));
    WriteJsonString(stdout, FormatSite(event->site, site, sizeof(site)));
    printf(",\"word\":");
    WriteJsonString(stdout, event->site.word != NULL ? event->site.word : "");
    printf("}");
}

static void
WriteExplored(void)
{
    printf(",\"explored\":{\"round\":%d,\"seed\":", rounds);
    if (options.exhaustive)
        printf("null");
    else
        printf("%d", options.seed);
    printf(",\"reordered\":[");
    for (int i = 0; i < reorderings.count; i++)
    {
        printf(i > 0 ? ",{" : "{");
        WriteAccess("access", reorderings.items[i].access);
        printf(",");
        WriteAccess("passed", reorderings.items[i].passed);
        printf("}");
    }
    printf("]}");
}

static uint64_t
HashSite(uint64_t hash, Site site)
{
    char text[32];

    for (const char *c = FormatSite(site, text, sizeof(text)); *c != '\0'; c++)
        hash = hash * 31 + (unsigned char)*c;
    return hash;
}

/* A kind is a pair of lines, one of which has passed the other. */
static bool
IsOfRareKind(void)
{
    static int seen[NUM_KINDS];
    bool rare = false;

    for (const Reordering *r = reorderings.items; r < reorderings.items + reorderings.count; r++)
        rare |= seen[HashSite(HashSite(0, r->access->site), r->passed->site) % NUM_KINDS]++ <
                options.sample;
    return rare;
}

static void
Judge(const char *damage)
{
    bool wanted = ++rounds <= options.sample || damage != NULL;

    if (!wanted && !execution.reordered)
        return;
    reorderings = Interleave();
    weakRounds += reorderings.count > 0;
    if (IsOfRareKind() || wanted)
    {
        eventsRecorded += WriteJournal();
        WriteRoundEnd(++recorded, damage, WriteExplored);
    }
}

/* Exits with 1 after damage. The recording is whole either way. */
int
main(int argc, char **argv)
{
    const char *damage = NULL;
    bool complete = false;
    int count;

    options = ParseOptions(argc, argv);
    count = SetUp();
    RejectUnknownConstants();
    if (count > MAX_EXPLORED)
        Fatal("at most %d processes can be explored, not %d", MAX_EXPLORED, count);
    if (options.follow)
    {
        FollowPlan(count);
        return 0;
    }

    WriteHeader(options.seed);
    for (int left = options.rounds > 0 ? options.rounds : 1000;
         left > 0 && damage == NULL && !complete; left--)
    {
        Ending ending = options.exhaustive ? ExploreTrail(count)
                                           : ExploreSeeded(count, Mix(options.seed, rounds));

        damage = DamageOf(ending);
        if (ending != ROUND_ABANDONED)
            Judge(damage);
        complete = options.exhaustive && damage == NULL && !NextTrail(INT_MAX);
    }
    WriteEnd(recorded, eventsRecorded);
    if (damage != NULL)
        fprintf(stderr, MECHANISM ": round %d: %s\n", rounds, damage);
    fprintf(stderr, "{\"rounds\":%d,\"weak_rounds\":%d,\"complete\":%s}\n", rounds, weakRounds,
            complete ? "true" : "false");
    return damage != NULL;
}
