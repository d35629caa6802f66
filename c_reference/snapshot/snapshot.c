/*
 * snapshot.c: three ways to get a snapshot, and the vacuum horizon.
 *
 * The static functions need ProcArrayLock shared. While it is held no xid ends,
 * but new ones appear.
 */
#include "snapshot/procarray.h"

#include <stddef.h>

#include "runtime/hooks.h"

static TransactionId
TransactionIdOlder(TransactionId valid, TransactionId other)
{
    return other != InvalidTransactionId && other < valid ? other : valid;
}

/* Add the running xids of every entry but the caller's. */
static void
ScanProcArray(ProcArray *array, const PGPROC *proc, SnapshotData *snapshot)
{
    const int *pgprocnos = array->pgprocnos;
    PGXACT *allPgXact = array->allPgXact;
    int numProcs = array->numProcs, myProcno = proc->procno;
    SnapshotData result = *snapshot; /* so that it can stay in registers */

    for (int index = 0; index < numProcs; index++)
    {
        int procno = pgprocnos[index];
        TransactionId xid;
        int nxids;

        if (procno == myProcno)
            continue;

        /* Just once, as the owner may change it. */
        xid = atomic_load(&allPgXact[procno].xid);
        STEP(ScanXid, procno, xid);
        if (xid == InvalidTransactionId || xid >= result.xmax)
            continue;
        result.xmin = TransactionIdOlder(result.xmin, xid);
        result.xip[result.xcnt++] = xid;

        /* A subxid that is added after this load is not below xmax. */
        nxids = atomic_load_explicit(&allPgXact[procno].nxids, Has("subxid-read-barrier")
                                                                   ? memory_order_seq_cst
                                                                   : memory_order_relaxed);
        STEP(ScanCount, nxids);
        for (int i = 0; i < nxids; i++)
        {
            TransactionId subxid =
                atomic_load_explicit(&array->allProcs[procno].subxids[i], memory_order_relaxed);

            STEP(ScanSubxid, subxid);
            result.xip[result.xcnt++] = subxid;
        }
    }
    *snapshot = result;
}

static void
KnownAssignedXidsGetAndSetXmin(ProcArray *array, SnapshotData *snapshot)
{
    int head = atomic_load_explicit(&array->headKnownAssignedXids, Has("known-read-barrier")
                                                                       ? memory_order_acquire
                                                                       : memory_order_relaxed);

    for (int i = array->tailKnownAssignedXids; i < head; i++)
    {
        TransactionId xid = KnownAssignedXid(array, i);

        if (array->knownAssignedXidsRemoved[i])
            continue;
        if (xid >= snapshot->xmax)
            break;
        if (snapshot->xcnt == 0)
            snapshot->xmin = xid;
        snapshot->xip[snapshot->xcnt++] = xid;
    }
    STEP_ARRAY(ScanKnown, snapshot->xip, snapshot->xcnt);
}

/* Build *snapshot from nothing but its xip buffer. */
static void
ComputeSnapshot(ProcArray *array, const PGPROC *proc, SnapshotData *snapshot)
{
    snapshot->xmax = array->latestCompletedXid + 1;
    snapshot->xmin =
        TransactionIdOlder(snapshot->xmax, atomic_load_explicit(&array->allPgXact[proc->procno].xid,
                                                                memory_order_relaxed));
    snapshot->xcnt = 0;
    snapshot->snapXactCompletionCount = array->xactCompletionCount;
    STEP(ReadXmax, snapshot->xmax);

    if (array->config.inRecovery)
        KnownAssignedXidsGetAndSetXmin(array, snapshot);
    else
        ScanProcArray(array, proc, snapshot);
}

/* Whether a new scan would give *snapshot again. */
static bool
GetSnapshotDataReuse(const ProcArray *array, const SnapshotData *snapshot)
{
    bool reusable = snapshot->snapXactCompletionCount == array->xactCompletionCount;

    STEP(TestCount, (int)array->xactCompletionCount, reusable);
    return reusable;
}

/* Copy the shared cache to *snapshot if it is valid. This takes no lock of its own. */
static bool
GetCachedSnapshot(ProcArray *array, SnapshotData *snapshot)
{
    const SnapshotData *cache = &array->cachedSnapshot;
    TransactionId *restrict xip = snapshot->xip;
    bool valid =
        atomic_load_explicit(&array->cachedSnapshotValid,
                             Has("read-barrier") ? memory_order_seq_cst : memory_order_relaxed);

    STEP(TestValid, valid);
    if (!valid)
        return false;

    snapshot->xmin = cache->xmin;
    STEP(CopyXmin, snapshot->xmin);
    snapshot->xmax = cache->xmax;
    STEP(CopyXmax, snapshot->xmax);
    snapshot->xcnt = cache->xcnt;
    STEP(CopyCount, snapshot->xcnt);
    for (int i = 0, count = snapshot->xcnt; i < count; i++)
    {
        xip[i] = cache->xip[i];
        STEP(CopyXip, xip[i]);
    }
    return true;
}

/* Write every field of the cache. cachedSnapshotLock is held too. */
static void
FillCache(ProcArray *array, PGPROC *proc, const SnapshotData *previous,
          const SnapshotData *snapshot)
{
    SnapshotData *cache = &array->cachedSnapshot;
    const TransactionId *restrict scanned = snapshot->xip;
    PGXACT *pgxact = &array->allPgXact[proc->procno];
    TransactionId myXid = atomic_load_explicit(&pgxact->xid, memory_order_relaxed);
    int count = snapshot->xcnt;

    /* The patch copies in the caller's struct before it has been brought up to date. */
    if (array->config.staleHeader)
    {
        cache->xmin = previous->xmin;
        STEP(StaleXmin);
        cache->xmax = previous->xmax;
        STEP(StaleXmax);
        cache->xcnt = previous->xcnt;
        STEP(StaleCount);
    }
    cache->xmin = snapshot->xmin;
    STEP(FillXmin);
    cache->xmax = snapshot->xmax;
    STEP(FillXmax);
    for (int i = 0; i < count; i++)
    {
        cache->xip[i] = scanned[i];
        STEP(FillXip, scanned[i]);
    }

    /* The scan skipped our own entry, but the cache is for everyone. */
    if (Has("own-xid") && myXid != InvalidTransactionId && myXid < snapshot->xmax)
    {
        int nxids = atomic_load_explicit(&pgxact->nxids, memory_order_relaxed);

        for (int i = -1; i < nxids; i++)
        {
            TransactionId xid =
                i < 0 ? myXid : atomic_load_explicit(&proc->subxids[i], memory_order_relaxed);

            cache->xip[count++] = xid;
            STEP(FillXip, xid);
        }
    }
    cache->xcnt = count;
    STEP(FillCount);
}

static void
SetCacheValid(ProcArray *array)
{
    /* Readers do not take cachedSnapshotLock, so its release orders nothing for them. */
    atomic_store_explicit(&array->cachedSnapshotValid, true,
                          Has("write-barrier") ? memory_order_release : memory_order_relaxed);
    STEP(SetValid);
}

/* Offer a snapshot that was just computed to the cache, unless another backend is first. */
static void
CacheSnapshot(ProcArray *array, PGPROC *proc, const SnapshotData *previous,
              const SnapshotData *snapshot)
{
    bool valid = atomic_load(&array->cachedSnapshotValid);
    bool acquired;

    STEP(TestInvalid, valid);
    if (valid)
        return;
    acquired = LWLockConditionalAcquire(&array->cachedSnapshotLock, LW_EXCLUSIVE);
    STEP(TryCacheLock, acquired);
    if (!acquired)
        return;

    /* Another backend may have done a whole fill since that test, and readers be copying it. */
    if (Has("recheck"))
    {
        valid = atomic_load_explicit(&array->cachedSnapshotValid, memory_order_relaxed);
        STEP(Recheck, valid);
    }
    if (!valid)
    {
        FillCache(array, proc, previous, snapshot);
        if (!Has("valid-before-unlock"))
        {
            LWLockRelease(&array->cachedSnapshotLock);
            STEP(EarlyCacheUnlock);
            SetCacheValid(array);
            return;
        }
        SetCacheValid(array);
    }
    LWLockRelease(&array->cachedSnapshotLock);
    STEP(CacheUnlock);
}

/* A transaction's first snapshot has the oldest xmin, and so protects the others. */
static void
InstallXmin(PGXACT *pgxact, TransactionId xmin)
{
    if (atomic_load_explicit(&pgxact->xmin, memory_order_relaxed) == InvalidTransactionId)
        atomic_store_explicit(&pgxact->xmin, xmin, memory_order_release);
}

void
GetSnapshotData(ProcArray *array, PGPROC *proc, SnapshotData *snapshot)
{
    PGXACT *pgxact = &array->allPgXact[proc->procno];

    LWLockAcquire(&array->procArrayLock, LW_SHARED);
    STEP(ShareLock);

    switch (array->config.design)
    {
    case DESIGN_SCAN:
        ComputeSnapshot(array, proc, snapshot);
        break;
    case DESIGN_SHARED_CACHE:
        if (!GetCachedSnapshot(array, snapshot))
        {
            SnapshotData previous = *snapshot;

            ComputeSnapshot(array, proc, snapshot);
            CacheSnapshot(array, proc, &previous, snapshot);
        }
        break;
    case DESIGN_COMPLETION_COUNT:
        if (!GetSnapshotDataReuse(array, snapshot))
            ComputeSnapshot(array, proc, snapshot);
        break;
    }

    /* A vacuum that shares the lock may miss this xmin, but not the xid that it comes from. */
    if (Has("xmin-before-unlock"))
        InstallXmin(pgxact, snapshot->xmin);
    if (array->config.observer != NULL)
        array->config.observer->snapshotTaken(proc->procno, snapshot);
    STEP(Publish, snapshot->xmin, snapshot->xmax);

    LWLockRelease(&array->procArrayLock);
    STEP_ARRAY(ShareUnlock, snapshot->xip, snapshot->xcnt);
    if (!Has("xmin-before-unlock"))
    {
        InstallXmin(pgxact, snapshot->xmin);
        STEP(LatePublish);
    }
}

/* The release keeps our last use of a snapshot before any vacuum that sees this store. */
void
SnapshotResetXmin(ProcArray *array, PGPROC *proc)
{
    atomic_store_explicit(&array->allPgXact[proc->procno].xmin, InvalidTransactionId,
                          memory_order_release);
    STEP(ResetXmin);
}

static TransactionId
KnownAssignedXidsGetOldestXmin(ProcArray *array)
{
    int head = atomic_load_explicit(&array->headKnownAssignedXids, Has("horizon-read-barrier")
                                                                       ? memory_order_acquire
                                                                       : memory_order_relaxed);
    int tail = array->tailKnownAssignedXids;

    return tail < head ? KnownAssignedXid(array, tail) : InvalidTransactionId;
}

TransactionId
ComputeXidHorizons(ProcArray *array)
{
    TransactionId oldest;

    LWLockAcquire(&array->procArrayLock, LW_SHARED);
    if (!Has("horizon-read-barrier"))
        STEP(HorizonLock, InvalidTransactionId);
    oldest =
        TransactionIdOlder(array->latestCompletedXid + 1, KnownAssignedXidsGetOldestXmin(array));
    if (Has("horizon-read-barrier"))
        STEP(HorizonLock, oldest);
    else
        STEP(HorizonKnown, oldest);

    for (int index = 0; index < array->numProcs; index++)
    {
        int procno = array->pgprocnos[index];
        PGXACT *pgxact = &array->allPgXact[procno];
        TransactionId xid, xmin;

        xid = atomic_load(&pgxact->xid);
        STEP(HorizonXid, procno, xid);
        xmin = atomic_load(&pgxact->xmin);
        STEP(HorizonXmin, xmin);
        oldest = TransactionIdOlder(TransactionIdOlder(oldest, xid), xmin);
    }

    if (array->config.observer != NULL)
        array->config.observer->horizonComputed(oldest);
    LWLockRelease(&array->procArrayLock);
    STEP(HorizonUnlock, oldest);
    return oldest;
}
