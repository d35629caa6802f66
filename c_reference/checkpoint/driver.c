/* driver.c: the processes of specs/PartitionedCheckpoint.tla, and checks that need no spec. */
#include "checkpoint/checkpointer.h"
#include "checkpoint/control.h"
#include "checkpoint/heap.h"
#include "checkpoint/recovery.h"
#include "checkpoint/tear.h"
#include "runtime/hooks.h"
#include "runtime/mechanism.h"
#include "runtime/options.h"
#include "runtime/process.h"
#include "runtime/support.h"

#define NO_MORE_WORK (1U << 30)

static int NPartitions, NPages, NSectors, NBuffers, NBackends, NUpdates, NCycles, NCrashes;
static bool Evictions, Forced;

/* A client outlives a crash, and repeats the transaction that was cut off. */
typedef struct Client
{
    int updates; /* yet to end */
    int pageno;  /* of the one in progress */
    Backend backend;
} Client;

static Client *clients;

/*
 * How many changes each page must have: those acknowledged, and those cut off by
 * a crash whose record survived it. The engine has no say in this.
 */
static atomic_int *changesDue;

static int crashes;
static int walRecords; /* that survived the last crash */

/* The power fails after a chosen number of operations, or when there are no more. */
static atomic_uint operations;
static atomic_int working;
static atomic_bool powerFailing;

int
SetUp(void)
{
    static const char *const keys[] = {"buffer", "page", NULL};
    Settings settings;

    settings.numPartitions = NPartitions = IntConstant("NPartitions", 2, 1, MAX_PARTITIONS);
    settings.partitionBy = EnumConstant("PartitionBy", PARTITION_BY_PAGE, keys);
    settings.checksums = BoolConstant("Checksums", true);
    settings.numPages = NPages = IntConstant("NPages", 3, 1, 65536);
    NSectors = IntConstant("NSectors", 2, 2, SECTORS_PER_PAGE);
    settings.numBuffers = NBuffers = IntConstant("NBuffers", 2, 1, 65536);
    NBackends = IntConstant("NBackends", 3, 1, 1024);
    NUpdates = IntConstant("NUpdates", 3 * NBackends, NBackends, 400000);
    Evictions = BoolConstant("Evictions", true);
    NCycles = IntConstant("NCycles", 2, 1, 1000000);
    Forced = BoolConstant("Forced", true);
    NCrashes = IntConstant("NCrashes", 2, 1, 1000000);
    if (SECTORS_PER_PAGE % NSectors != 0)
        Fatal("NSectors must be 2, 4, 8 or 16, not %d", NSectors);

    OpenCluster(settings);
    clients = Allocate(NBackends + 1, sizeof(Client));
    changesDue = Allocate(NPages + 1, sizeof(atomic_int));
    return NBackends + 3;
}

static void
ResetOperations(void)
{
    atomic_store(&operations, 0);
    atomic_store(&working, NBackends + 1);
    atomic_store(&powerFailing, false);
}

void
BeginRound(void)
{
    BootstrapCluster();
    for (int b = 1; b <= NBackends; b++)
        clients[b] = (Client){.updates = (NUpdates + NBackends - b) / NBackends};
    for (int pageno = 1; pageno <= NPages; pageno++)
        atomic_init(&changesDue[pageno], 0);
    crashes = 0;
    ResetOperations();
}

/* Between two operations. Returns false in a crash, as the plain build has no hooks to stop at. */
static bool
NextOperation(void)
{
    StampReturn();
    atomic_fetch_add(&operations, 1);
    WakeAll(&operations);
    StampCall();
    return !atomic_load_explicit(&powerFailing, memory_order_relaxed);
}

static void
StopWorking(void)
{
    if (atomic_fetch_sub(&working, 1) == 1)
    {
        atomic_fetch_add(&operations, NO_MORE_WORK);
        WakeAll(&operations);
    }
}

static void
RunTransaction(Client *client)
{
    XLogRecPtr recptr;

    client->pageno = Choose(0, 1, NPages);
    if (!heap_insert(&client->backend, client->pageno))
    {
        client->updates--;
        STEP(Abort);
        return;
    }
    recptr = client->backend.XactLastRecEnd;
    XLogFlush(recptr);
    atomic_fetch_add_explicit(&changesDue[client->pageno], 1, memory_order_relaxed);
    client->backend.XactLastRecEnd = 0;
    client->updates--;
    STEP(Commit, LSN_RECORDS(recptr));
}

static void
RunBackend(Client *client)
{
    if (client->updates > 0)
        WaitForPhase(PHASE_UP, PHASE_UP);
    while (client->updates > 0 && NextOperation())
    {
        RunTransaction(client);
        /* Half of these ids are no buffer's, and end the evictions. */
        while (Evictions && EvictUnpinnedBuffer(Choose(0, 1 - NBuffers, NBuffers)))
            continue;
    }
    StopWorking();
}

static void
RunCheckpointer(void)
{
    int partition = 0;

    if (crashes == NCrashes)
        return;
    if (WaitForPhase(PHASE_UP, PHASE_RECOVERED) == PHASE_RECOVERED)
        CreateCheckPoint(ALL_PARTITIONS);
    for (int cycles = 0; cycles < NCycles && NextOperation(); cycles += partition == 0)
    {
        /* Seldom enough that most cycles run their course. */
        bool forced = Choose(0, 0, Forced ? 4 * NPartitions : 0) == 1;

        partition = CreateCheckPoint(forced ? ALL_PARTITIONS : partition);
    }
    StopWorking();
}

static void
CheckPage(int pageno)
{
    int due = atomic_load(&changesDue[pageno]);
    Page page;

    PeekPage(pageno, &page);
    for (int s = 0; s < SECTORS_PER_PAGE; s++)
    {
        int changes = SectorGetChanges(&page.sectors[s]);

        if (changes == due)
            continue;
        /* As the next checkpoint would, so that the file shows it. */
        WriteAllBuffers();
        Damage("page %d of file \"%s\" is corrupt after recovery: sector %d, at byte %lld, has %u "
               "changes%s, and the WAL had %d",
               pageno, cluster.data.name, s + 1,
               (long long)PageOffset(pageno) + (long long)s * SECTOR_SIZE, page.sectors[s].nitems,
               changes == GARBAGE ? ", not in sequence" : "", due);
    }
}

static void
RunStartup(void)
{
    Recovery recovery;

    WaitForPhase(PHASE_RECOVERY, PHASE_RECOVERY);
    recovery = InitWalRecovery();
    while (ApplyNextWalRecord(&recovery))
        if (!NextOperation())
            return;

    CHECK(LSN_RECORDS(recovery.lsn) == walRecords,
          "recovery stopped after record %d of file \"%s\", which has %d",
          LSN_RECORDS(recovery.lsn), cluster.wal.name, walRecords);
    for (int pageno = 1; pageno <= NPages; pageno++)
        CheckPage(pageno);
    FinishWalRecovery(&recovery);
}

static void
AwaitCrash(void)
{
    unsigned due = Choose(0, 0, 3 * NUpdates / NCrashes + 2), seen;

    while ((seen = atomic_load(&operations)) < due)
        WaitWhileEqual(&operations, seen);
}

static void
Crash(void)
{
    int inserted, flushed;
    Phase phase;

    atomic_store(&powerFailing, true);
    HaltOthers();
    crashes++;

    /* The fault layer says what is safe, whatever the engine believes. */
    phase = atomic_load(&cluster.phase);
    inserted = phase == PHASE_RECOVERY ? walRecords : LSN_RECORDS(XLogCtl.insertPtr);
    CHECK(phase == PHASE_RECOVERY ||
              FileLength(&cluster.wal) == SECTOR_SIZE + (off_t)LSN_BYTES(XLogCtl.insertPtr),
          "an earlier crash has left bytes beyond the end of the WAL");
    flushed = inserted - cluster.wal.numUnsynced;
    walRecords = Choose(1, flushed, inserted);
    TearWal(walRecords - flushed, XLogCtl.insertPtr);

    for (Client *client = &clients[1]; client <= &clients[NBackends]; client++)
    {
        int record = LSN_RECORDS(client->backend.XactLastRecEnd);

        if (record != 0 && record <= walRecords)
            atomic_fetch_add(&changesDue[client->pageno], 1);
        *client = (Client){.updates = crashes < NCrashes ? client->updates : 0};
    }
    LoseSharedMemory();
    STEP(Crash, 0, walRecords);
}

static void
RunPower(void)
{
    for (int i = 0; i < NCrashes; i++)
    {
        AwaitCrash();
        Crash();
        for (int pageno = 1; pageno <= NPages; pageno++)
            if (CountUnsyncedWrites(pageno) > 0)
                TearPage(pageno, NSectors);
        ResetOperations();
        SetPhase(PHASE_RECOVERY);
        RestartOthers();
        STEP(PowerOn);
    }
}

void
RunProcess(int self)
{
    if (self <= NBackends)
        RunBackend(&clients[self]);
    else if (self == NBackends + 1)
        RunCheckpointer();
    else if (self == NBackends + 2)
        RunStartup();
    else
        RunPower();
}

void
EndRound(void)
{
    CHECK(crashes == NCrashes && atomic_load(&cluster.phase) == PHASE_RECOVERED,
          "the round ended without a recovery from its last crash");
}

static void
SharePage(ShareFunction share, const char *field, const Page *page)
{
    share(field, LSN_RECORDS(PageGetLSN(page)));
    for (int s = 0; s < SECTORS_PER_PAGE; s += SECTORS_PER_PAGE / NSectors)
        share(field, SectorGetChanges(&page->sectors[s]));
}

static void
ShareRedoPoints(ShareFunction share, const char *field, RedoPoints redo)
{
    for (int partition = 0; partition < NPartitions; partition++)
        share(field, LSN_RECORDS(redo.of[partition]));
}

#define FOR_EACH_BUFFER                                                                            \
    for (BufferDesc *buf = &pool.buffers[1]; buf <= &pool.buffers[NBuffers]; buf++)
#define SHARE_BUFFERS(field, value) FOR_EACH_BUFFER share(field, value)

void
DescribeShared(ShareFunction share)
{
    Page page;

    share("phase", (int)atomic_load(&cluster.phase));
    SHARE_BUFFERS("tag", buf->pageno);
    FOR_EACH_BUFFER SharePage(share, "cached", &buf->page);
    SHARE_BUFFERS("pins", buf->refcount);
    SHARE_BUFFERS("contentLock", LWLockHolder(&buf->contentLock));
    SHARE_BUFFERS("dirty", buf->dirty);
    SHARE_BUFFERS("needed", buf->checkpointNeeded);
    share("wal", LSN_RECORDS(XLogCtl.insertPtr));
    share("wal", LSN_RECORDS(XLogCtl.insertPtr) - cluster.wal.numUnsynced);
    share("wal", LSN_RECORDS(XLogCtl.removedPtr));
    ShareRedoPoints(share, "redo", XLogCtl.RedoRecPtr);
    for (int pageno = 1; pageno <= NPages; pageno++)
    {
        FileRead(&cluster.data, &page, BLCKSZ, PageOffset(pageno));
        SharePage(share, "disk", &page);
    }
    for (int pageno = 1; pageno <= NPages; pageno++)
        share("unsynced", CountUnsyncedWrites(pageno));
    ShareRedoPoints(share, "control", ReadControlFile());
}
