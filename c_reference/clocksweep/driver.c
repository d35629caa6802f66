/* driver.c: the processes of specs/ClockSweep.tla and its variant, and checks that need no spec. */
#include "clocksweep/buf_internals.h"

#include "runtime/hooks.h"
#include "runtime/mechanism.h"
#include "runtime/options.h"
#include "runtime/process.h"
#include "runtime/support.h"

#define MAX_WORK 10000000

typedef enum HandDesign
{
    MASTER,
    COUNT_LAPS,
    BATCHED,
    BATCHED_MENDED
} HandDesign;

static HandDesign Hand;
static bool HandOnly;
static int NBuffers, InitialHand, InitialUsage, NDirty, NBackends, NCalls, NHot, NCold, NUpdaters,
    NRecent, NSyncs, NDrops, BatchSize;

static BufferPool pool;

static void
ReadWorkload(void)
{
    HandOnly = BoolConstant("HandOnly", false);
    InitialHand = IntConstant("InitialHand", 0, 0, NBuffers);
    InitialUsage = IntConstant("InitialUsage", 0, 0, BM_MAX_USAGE_COUNT);
    NDirty = IntConstant("NDirty", 1, 0, NBuffers);
    NDrops = IntConstant("NDrops", 2, 0, MAX_WORK);
    NHot = IntConstant("NHot", NBuffers > 1, 0, NBuffers - (NDrops > 0));
    NCold = IntConstant("NCold", 2, NHot == 0, 1000000);
    NUpdaters = IntConstant("NUpdaters", (NBackends + 1) / 2, 0, NBackends);
    NRecent = IntConstant("NRecent", (NBackends + 1) / 2, 0, NBackends);
}

int
SetUp(void)
{
    static const char *const hands[] = {"master", "count-laps", "batched", "batched-mended", NULL};

    Hand = EnumConstant("Hand", MASTER, hands);
    NBuffers = IntConstant("NBuffers", 2, 1, 65536);
    NBackends = IntConstant("NBackends", 3, 1, 1024);
    NCalls = IntConstant("NCalls", 2, 1, MAX_WORK);
    NSyncs = IntConstant("NSyncs", 1, 0, MAX_WORK);
    if (Hand >= BATCHED)
        BatchSize = IntConstant("BatchSize", 1, 1, NBuffers);
    else
        ReadWorkload();

    pool.NBuffers = NBuffers;
    pool.countLaps = Hand == COUNT_LAPS || Hand == BATCHED_MENDED;
    pool.buffers = Allocate(NBuffers + 1, sizeof(BufferDesc));
    pool.pages = Allocate(NBuffers + NCold + 1, sizeof(Page));
    pool.ticks = Allocate(NBackends + 1, sizeof(long));
    return NBackends + (NSyncs > 0) + (NDrops > 0);
}

void
BeginRound(void)
{
    SpinLockInitialize(&pool.strategy.buffer_strategy_lock, 1);
    atomic_init(&pool.strategy.nextVictimBuffer, InitialHand);
    pool.strategy.completePasses = 0;
    for (int backend = 1; backend <= NBackends; backend++)
        pool.ticks[backend] = 0;
    for (int page = 1; page <= NBuffers + NCold; page++)
    {
        LWLockInitialize(&pool.pages[page].mappingLock, 1 + page);
        pool.pages[page].buf_id = page <= NBuffers ? page : InvalidBuffer;
        pool.pages[page].disk = 0;
        pool.pages[page].latest = page <= NDirty;
    }
    for (int id = 1; id <= NBuffers; id++)
    {
        BufferDesc *buf = &pool.buffers[id];

        buf->buf_id = buf->tag = id;
        buf->contents = id <= NDirty;
        atomic_init(&buf->state, InitialUsage * BUF_USAGECOUNT_ONE | BM_TAG_VALID | BM_VALID |
                                     (id <= NDirty ? BM_DIRTY : 0));
    }
}

static void
UsePage(int self)
{
    int choice = Choose(0, 1, NHot + NCold);
    int page = choice <= NHot ? choice : NBuffers + choice - NHot;
    BufferDesc *buf;

    STEP(Call, choice, page);
    if (self > NBackends - NRecent && page <= NHot && ReadRecentBuffer(&pool.buffers[page], page))
        buf = &pool.buffers[page];
    else
        buf = ReadBuffer(&pool, page);
    if (buf == NULL)
        return;
    if (self <= NUpdaters)
        ModifyBuffer(&pool, buf, page);
    ReleaseBuffer(buf, page, self <= NUpdaters);
}

static void
RunBackend(int self)
{
    if (HandOnly)
        STEP(Call, 0, InvalidPage);
    for (int call = 0; call < NCalls; call++)
    {
        StampCall();
        if (Hand >= BATCHED)
            ClaimBatch(&pool, BatchSize, Hand == BATCHED);
        else if (HandOnly)
            ClockSweepTick(&pool);
        else
            UsePage(self);
        StampReturn();
    }
}

/* Master's hand can lose a lap in any long run, so that is damage only if the hand is the subject.
 */
static bool
LapsMatter(void)
{
    return HandOnly || Hand != MASTER;
}

static void
RunBgwriter(void)
{
    long previous = 0;

    for (int sync = 0; sync < NSyncs; sync++)
    {
        long position;

        StampCall();
        position = StrategySyncStart(&pool);
        StampReturn();
        CHECK(position >= previous || !LapsMatter(), "the sweep has gone back from %ld to %ld",
              previous, position);
        previous = position;
    }
}

static void
RunDropper(void)
{
    bool gone = false;

    StampCall();
    for (int attempt = 0; attempt < NDrops && !gone; attempt++)
        gone = InvalidateBuffer(&pool, &pool.buffers[NBuffers], NBuffers);
    StampReturn();
}

void
RunProcess(int self)
{
    if (self <= NBackends)
        RunBackend(self);
    else if (self == NBackends + 1 && NSyncs > 0)
        RunBgwriter();
    else
        RunDropper();
}

static void
CheckHand(void)
{
    long hand = atomic_load(&pool.strategy.nextVictimBuffer);
    long counted = (long)pool.strategy.completePasses * NBuffers + hand;
    long ticks = InitialHand;

    for (int backend = 1; backend <= NBackends; backend++)
        ticks += pool.ticks[backend];
    CHECK(hand % NBuffers == ticks % NBuffers, "after %ld ticks the hand is at buffer %ld, not %ld",
          ticks, hand % NBuffers + 1, ticks % NBuffers + 1);
    CHECK(counted == ticks || !LapsMatter(),
          "the hand has made %ld laps, but they are counted as %ld", ticks / NBuffers,
          counted / NBuffers);
}

void
EndRound(void)
{
    CheckHand();
    for (int id = 1; id <= NBuffers; id++)
    {
        BufferDesc *buf = &pool.buffers[id];

        CHECK(REFCOUNT(ReadState(buf)) == 0, "buffer %d ends with %d pins", id,
              REFCOUNT(ReadState(buf)));
        CHECK(buf->tag == InvalidPage || pool.pages[buf->tag].buf_id == id,
              "page %d is in buffer %d, but the table does not say so", buf->tag, id);
    }
    for (int page = 1; page <= NBuffers + NCold; page++)
    {
        const Page *entry = &pool.pages[page];
        BufferDesc *buf = &pool.buffers[entry->buf_id];
        int kept = ReadState(buf) & BM_DIRTY ? buf->contents : entry->disk; /* by a checkpoint */

        CHECK(entry->buf_id == InvalidBuffer || buf->tag == page,
              "the table has page %d in buffer %d, which does not hold it", page, entry->buf_id);
        CHECK(kept == entry->latest || (NDrops > 0 && page == NBuffers),
              "page %d ends with %d of the %d changes made to it", page, kept, entry->latest);
    }
}

#define SHARE_BUFFERS(field, value)                                                                \
    for (BufferDesc *buf = &pool.buffers[1]; buf <= &pool.buffers[NBuffers]; buf++)                \
    share(field, value)
#define SHARE_PAGES(field, value)                                                                  \
    for (Page *entry = &pool.pages[1]; entry <= &pool.pages[NBuffers + NCold]; entry++)            \
    share(field, value)

void
DescribeShared(ShareFunction share)
{
    share("nextVictimBuffer", (int)atomic_load(&pool.strategy.nextVictimBuffer));
    share("completePasses", (int)pool.strategy.completePasses);
    share("strategyLock", LWLockHolder(&pool.strategy.buffer_strategy_lock));
    if (Hand >= BATCHED)
        return;
    SHARE_BUFFERS("refcount", REFCOUNT(ReadState(buf)));
    SHARE_BUFFERS("usage", USAGECOUNT(ReadState(buf)));
    SHARE_BUFFERS("flags", FLAGS(ReadState(buf)));
    SHARE_BUFFERS("tag", buf->tag);
    SHARE_BUFFERS("contents", buf->contents);
    SHARE_PAGES("table", entry->buf_id);
    SHARE_PAGES("mappingLock", LWLockHolder(&entry->mappingLock));
    SHARE_PAGES("mappingSharers", LWLockSharers(&entry->mappingLock));
    SHARE_PAGES("disk", entry->disk);
}
