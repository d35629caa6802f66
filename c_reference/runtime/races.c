#include "runtime/races.h"

#include <string.h>

#include "runtime/explorer.h"
#include "runtime/process.h"
#include "runtime/support.h"

#define NUM_BUCKETS 65536
#define CELL 8

/* An access to some bytes of an aligned cell. It is kept until a later one stands for it. */
typedef struct Access
{
    unsigned char *cell;
    unsigned bytes; /* a bit for each */
    bool writes;
    bool *overwritten; /* NULL if it is plain */
    int process;
    uint32_t time;
    Site site;
    const char *after; /* its process's last step */
    unsigned char old[CELL];
    struct Access *next; /* newest first */
} Access;

/* A bucket is emptied when it is first used in a round. */
typedef struct Bucket
{
    unsigned round;
    Access *first;
} Bucket;

static Bucket buckets[NUM_BUCKETS];
static unsigned thisRound;
static Access *spare;
static bool racesTolerated;
static Access stale; /* with what memory held before a stale value was put there */

void
ResetRaces(bool tolerated)
{
    thisRound++;
    spare = NULL;
    racesTolerated = tolerated;
}

const char *
FormatSite(Site site, char *text, size_t size)
{
    if (site.place != NULL)
        return site.place;
    /* It is a return address, so the call is just before it. */
    snprintf(text, size, "code%+lld", (long long)((intptr_t)site.code - 1 - (intptr_t)FormatSite));
    return text;
}

static const char *
Describe(const Access *access, char *text, size_t size)
{
    char site[32];

    snprintf(text, size, "process %d's %s %s at %s, %s%s", access->process,
             access->overwritten != NULL ? "atomic" : "plain", access->writes ? "store" : "load",
             FormatSite(access->site, site, sizeof(site)),
             access->after != NULL ? "after its step " : "in its first step",
             access->after != NULL ? access->after : "");
    return text;
}

static bool
Overlap(const Access *a, const Access *b)
{
    return a->cell == b->cell && (a->bytes & b->bytes) != 0;
}

static bool
HappensBefore(const Access *earlier, const Access *now)
{
    return earlier->time <= execution.knows[now->process].before.of[earlier->process];
}

/* Whether all that would race with `earlier` also races with `now`. */
static bool
StandsFor(const Access *now, const Access *earlier)
{
    return (earlier->bytes & ~now->bytes) == 0 && (now->writes || !earlier->writes) &&
           (now->overwritten == NULL || earlier->overwritten != NULL);
}

static void
CopyBytes(unsigned char *to, const unsigned char *from, unsigned bytes)
{
    for (int i = 0; i < CELL; i++)
        if (bytes >> i & 1)
            to[i] = from[i];
}

void
EndStaleLoad(void)
{
    if (stale.bytes != 0)
        CopyBytes(stale.cell, stale.old, stale.bytes);
    stale.bytes = 0;
}

/* Undo as many of the stores that race with this load as the strategy likes. */
static void
BeginStaleLoad(const Access *load, const Access *list)
{
    for (const Access *store = list; store != NULL; store = store->next)
    {
        if (!store->writes || !Overlap(store, load))
            continue;
        if (store->overwritten != NULL || HappensBefore(store, load) || ChooseRank(2) == 0)
            break;
        if (stale.bytes == 0)
        {
            stale = *load;
            CopyBytes(stale.old, load->cell, load->bytes);
        }
        CopyBytes(load->cell, store->old, store->bytes & load->bytes);
    }
}

static void
CheckCell(Access *now)
{
    Bucket *bucket = &buckets[(uintptr_t)now->cell / CELL % NUM_BUCKETS];
    Access **list = &bucket->first, *kept;

    if (bucket->round != thisRound)
        *bucket = (Bucket){.round = thisRound};
    for (Access **link = list, *earlier; (earlier = *link) != NULL;)
    {
        bool overlaps = Overlap(earlier, now), ordered = overlaps && HappensBefore(earlier, now);
        bool plain = now->overwritten == NULL || earlier->overwritten == NULL;
        char first[MESSAGE_SIZE / 2], second[MESSAGE_SIZE / 2];

        if (overlaps && !ordered && plain && (now->writes || earlier->writes) && !racesTolerated)
            Damage("data race: nothing orders %s, and %s", Describe(earlier, first, sizeof(first)),
                   Describe(now, second, sizeof(second)));
        if (overlaps && now->writes && now->overwritten == NULL && earlier->overwritten != NULL)
            *earlier->overwritten = true;
        if (ordered && StandsFor(now, earlier) && !(racesTolerated && earlier->writes))
        {
            *link = earlier->next;
            earlier->next = spare;
            spare = earlier;
        }
        else
            link = &earlier->next;
    }

    if (racesTolerated && now->writes)
        CopyBytes(now->old, now->cell, now->bytes);
    kept = spare != NULL ? spare : AllocateForRound(sizeof(Access));
    spare = kept->next;
    now->next = *list;
    *kept = *now;
    *list = kept;
}

static void
Check(const volatile void *address, size_t size, bool writes, Site site, bool *overwritten)
{
    int p = MyProcess();
    size_t offset = (uintptr_t)address % CELL, end = offset + size;
    Access now = {.cell = (unsigned char *)address - offset,
                  .writes = writes,
                  .overwritten = overwritten,
                  .process = p,
                  .time = execution.knows[p].before.of[p],
                  .site = site,
                  .after = execution.lastLabel[p]};
    bool oneCell = end <= CELL;

    EndStaleLoad();
    for (; end > CELL; end -= CELL, now.cell += CELL, offset = 0)
    {
        now.bytes = (1U << CELL) - (1U << offset);
        CheckCell(&now);
    }
    now.bytes = (1U << end) - (1U << offset);
    CheckCell(&now);
    if (racesTolerated && oneCell && !writes && overwritten == NULL)
        BeginStaleLoad(&now, now.next);
}

void
CheckPlainAccess(const volatile void *address, size_t size, bool writes, Site site)
{
    if (MyProcess() != 0 && size > 0)
        Check(address, size, writes, site, NULL);
}

void
CheckAtomicAccess(const volatile void *address, size_t size, bool writes, Site site,
                  bool *overwritten)
{
    Check(address, size, writes, site, overwritten);
}
