/* procarray.c: how xids enter and leave the array. snapshot.c reads it. */
#include "snapshot/procarray.h"

#include <stdlib.h>
#include <string.h>

#include "runtime/hooks.h"
#include "runtime/process.h"
#include "runtime/support.h"

ProcArray *
ProcArrayCreate(ProcArrayConfig config)
{
    ProcArray *array = Allocate(1, sizeof(ProcArray));
    int maxProcs = 2 * config.numBackends;

    array->config = config;
    array->allProcs = Allocate(maxProcs + 1, sizeof(PGPROC));
    array->allPgXact = Allocate(maxProcs + 1, sizeof(PGXACT));
    array->pgprocnos = Allocate(maxProcs, sizeof(int));
    array->knownAssignedXids = Allocate(config.maxXids, sizeof(atomic_int));
    array->knownAssignedXidsRemoved = Allocate(config.maxXids, sizeof(bool));
    array->cachedSnapshot.xip = Allocate(config.maxXids, sizeof(TransactionId));
    ProcArrayReset(array);
    return array;
}

void
ProcArrayReset(ProcArray *array)
{
    for (int procno = 1; procno <= 2 * array->config.numBackends; procno++)
    {
        array->allProcs[procno] = (PGPROC){.procno = procno};
        array->allPgXact[procno] = (PGXACT){0};
    }
    array->numProcs = array->config.numBackends;
    for (int index = 0; index < array->numProcs; index++)
        array->pgprocnos[index] = index + 1;

    LWLockInitialize(&array->procArrayLock, 1);
    LWLockInitialize(&array->xidGenLock, 2);
    LWLockInitialize(&array->cachedSnapshotLock, 3);
    array->nextXid = 1;
    array->latestCompletedXid = InvalidTransactionId;
    array->xactCompletionCount = 1;
    atomic_init(&array->procArrayGroupFirst, INVALID_PROC_NUMBER);
    memset(array->knownAssignedXids, 0, array->config.maxXids * sizeof(atomic_int));
    memset(array->knownAssignedXidsRemoved, false, array->config.maxXids * sizeof(bool));
    array->tailKnownAssignedXids = 0;
    atomic_init(&array->headKnownAssignedXids, 0);

    atomic_init(&array->cachedSnapshotValid, false);
    array->cachedSnapshot = (SnapshotData){.xip = array->cachedSnapshot.xip};
    memset(array->cachedSnapshot.xip, 0, array->config.maxXids * sizeof(TransactionId));
}

void
ProcArrayDestroy(ProcArray *array)
{
    free(array->allProcs);
    free(array->allPgXact);
    free(array->pgprocnos);
    free(array->knownAssignedXids);
    free(array->knownAssignedXidsRemoved);
    free(array->cachedSnapshot.xip);
    free(array);
}

static void
CountSubxids(PGXACT *pgxact, int nxids)
{
    atomic_store_explicit(&pgxact->nxids, nxids,
                          Has("subxid-write-barrier") ? memory_order_release
                                                      : memory_order_relaxed);
    STEP(CountSubxid);
}

static void
StoreNewXid(ProcArray *array, PGPROC *proc, TransactionId xid)
{
    PGXACT *pgxact = &array->allPgXact[proc->procno];
    int nxids = atomic_load_explicit(&pgxact->nxids, memory_order_relaxed);

    if (atomic_load_explicit(&pgxact->xid, memory_order_relaxed) == InvalidTransactionId)
    {
        atomic_store_explicit(&pgxact->xid, xid, memory_order_relaxed);
        STEP(StoreXid);
        return;
    }

    /* The subxid first, so that a scan never counts a slot that is not filled. */
    if (!Has("subxid-before-count"))
        CountSubxids(pgxact, nxids + 1);
    atomic_store_explicit(&proc->subxids[nxids], xid, memory_order_relaxed);
    STEP(StoreSubxid);
    if (Has("subxid-before-count"))
        CountSubxids(pgxact, nxids + 1);
}

/*
 * This takes no ProcArrayLock, so a scan may miss the new xid. That is safe
 * while the xid is not below xmax: no later xid may end before this one is in
 * the array, and so none may be assigned.
 */
TransactionId
GetNewTransactionId(ProcArray *array, PGPROC *proc)
{
    TransactionId xid;

    LWLockAcquire(&array->xidGenLock, LW_EXCLUSIVE);
    xid = array->nextXid++;
    STEP(NewXid, xid);

    if (Has("xid-before-unlock"))
        StoreNewXid(array, proc, xid);
    LWLockRelease(&array->xidGenLock);
    STEP(XidUnlock);
    if (!Has("xid-before-unlock"))
        StoreNewXid(array, proc, xid);
    return xid;
}

/* The next four need ProcArrayLock exclusive. */

/* Stop backends from reusing their own snapshots. */
static void
IncrementCompletionCount(ProcArray *array)
{
    if (array->config.design != DESIGN_COMPLETION_COUNT)
        return;
    CHECK(LWLockHolder(&array->procArrayLock) == MyProcess(),
          "the completion count is incremented without the exclusive lock");
    array->xactCompletionCount++;
}

/* Stop any earlier snapshot from being returned again. */
static void
InvalidateSnapshots(ProcArray *array)
{
    if (array->config.design == DESIGN_SHARED_CACHE)
        atomic_store_explicit(&array->cachedSnapshotValid, false, memory_order_relaxed);
    IncrementCompletionCount(array);
}

static void
ClearEntry(ProcArray *array, int procno)
{
    PGXACT *pgxact = &array->allPgXact[procno];

    atomic_store_explicit(&pgxact->xid, InvalidTransactionId, memory_order_relaxed);
    atomic_store_explicit(&pgxact->xmin, InvalidTransactionId, memory_order_relaxed);
    atomic_store_explicit(&pgxact->nxids, 0, memory_order_relaxed);
}

/* The xids that `process` asked to end, up to latestXid, have left the array. */
static void
MaintainLatestCompletedXid(ProcArray *array, int process, TransactionId latestXid)
{
    if (array->latestCompletedXid < latestXid)
        array->latestCompletedXid = latestXid;
    if (array->config.observer != NULL)
        array->config.observer->xidsCompleted(process);
}

static void
LockExclusive(ProcArray *array)
{
    LWLockAcquire(&array->procArrayLock, LW_EXCLUSIVE);
    STEP(Lock);
}

static void
Unlock(ProcArray *array)
{
    LWLockRelease(&array->procArrayLock);
    STEP(Unlock);
}

/* The lock is shared only if a safeguard is omitted. */
static void
UnlockFrom(ProcArray *array, LWLockMode mode)
{
    if (mode == LW_EXCLUSIVE)
        Unlock(array);
    else
    {
        LWLockRelease(&array->procArrayLock);
        STEP(UnlockShared);
    }
}

/* End the transaction of everyone who has joined, in one hold of the lock. */
static void
LeadGroup(ProcArray *array, PGPROC *leader)
{
    int head;

    LWLockAcquire(&array->procArrayLock, LW_EXCLUSIVE);
    STEP(LeaderLock);
    head = atomic_exchange_explicit(&array->procArrayGroupFirst, INVALID_PROC_NUMBER,
                                    memory_order_acquire);
    STEP(Detach, head);

    for (int member = head; member != INVALID_PROC_NUMBER;
         member = array->allProcs[member].procArrayGroupNext)
    {
        ClearEntry(array, member);
        MaintainLatestCompletedXid(array, member, array->allProcs[member].procArrayGroupMemberXid);
        if (Has("invalidate-group"))
            InvalidateSnapshots(array);
        STEP(ClearMember, member);
    }
    LWLockRelease(&array->procArrayLock);
    STEP(LeaderUnlock);

    /* The leader joined first, so it is last. A woken member may reuse its link at once. */
    for (int member = head, next; member != leader->procno; member = next)
    {
        next = array->allProcs[member].procArrayGroupNext;
        PGSemaphoreUnlock(&array->allProcs[member].sem);
        STEP(Wake, member);
    }
}

/* Nothing else posts to these semaphores, so a follower needs no flag as it does in clog.c. */
static void
ProcArrayGroupClearXid(ProcArray *array, PGPROC *proc, TransactionId latestXid)
{
    int nextidx = atomic_load_explicit(&array->procArrayGroupFirst, memory_order_relaxed);

    proc->procArrayGroupMemberXid = latestXid;
    do
        proc->procArrayGroupNext = nextidx;
    while (!atomic_compare_exchange_weak_explicit(&array->procArrayGroupFirst, &nextidx,
                                                  proc->procno, memory_order_release,
                                                  memory_order_relaxed));
    STEP(Join, nextidx);

    if (nextidx == INVALID_PROC_NUMBER)
        LeadGroup(array, proc);
    else
    {
        PGSemaphoreLock(&proc->sem);
        STEP(Sleep);
    }
}

void
ProcArrayEndTransaction(ProcArray *array, PGPROC *proc, TransactionId latestXid)
{
    if (array->config.useGroups)
    {
        bool acquired = LWLockConditionalAcquire(&array->procArrayLock, LW_EXCLUSIVE);

        STEP(TryLock, acquired);
        if (!acquired)
        {
            ProcArrayGroupClearXid(array, proc, latestXid);
            return;
        }
    }
    else
        LockExclusive(array);

    ClearEntry(array, proc->procno);
    MaintainLatestCompletedXid(array, proc->procno, latestXid);
    if (Has("invalidate-end"))
        InvalidateSnapshots(array);
    STEP(EndTransaction);
    Unlock(array);
}

void
XidCacheRemoveRunningXids(ProcArray *array, PGPROC *proc, TransactionId subxid)
{
    atomic_int *nxids = &array->allPgXact[proc->procno].nxids;

    LockExclusive(array);
    atomic_store_explicit(nxids, atomic_load_explicit(nxids, memory_order_relaxed) - 1,
                          memory_order_relaxed);
    MaintainLatestCompletedXid(array, proc->procno, subxid);

    /* An aborted xid is as invisible as a running one, so the shared cache stays valid. */
    if (Has("increment-subabort"))
        IncrementCompletionCount(array);
    STEP(RemoveSubxid);
    Unlock(array);
}

/* The dummy's xids are running already, so every snapshot stays right. */
void
ProcArrayAdd(ProcArray *array, PGPROC *proc)
{
    PGPROC *dummy = &array->allProcs[array->config.numBackends + proc->procno];
    PGXACT *from = &array->allPgXact[proc->procno], *to = &array->allPgXact[dummy->procno];
    int nxids = atomic_load_explicit(&from->nxids, memory_order_relaxed);
    int index;

    LockExclusive(array);
    atomic_store_explicit(&to->xid, atomic_load_explicit(&from->xid, memory_order_relaxed),
                          memory_order_relaxed);
    atomic_store_explicit(&to->nxids, nxids, memory_order_relaxed);
    for (int i = 0; i < nxids; i++)
        atomic_store_explicit(&dummy->subxids[i],
                              atomic_load_explicit(&proc->subxids[i], memory_order_relaxed),
                              memory_order_relaxed);

    for (index = array->numProcs++; array->pgprocnos[index - 1] > dummy->procno; index--)
        array->pgprocnos[index] = array->pgprocnos[index - 1];
    array->pgprocnos[index] = dummy->procno;
    STEP(AddDummy);

    LWLockRelease(&array->procArrayLock);
    STEP(AddUnlock);
}

void
ProcArrayClearTransaction(ProcArray *array, PGPROC *proc)
{
    PGXACT *pgxact = &array->allPgXact[proc->procno];

    if (array->config.design == DESIGN_COMPLETION_COUNT)
    {
        LWLockMode mode = Has("increment-exclusive") ? LW_EXCLUSIVE : LW_SHARED;

        LWLockAcquire(&array->procArrayLock, mode);
        STEP(ClearLock);
        ClearEntry(array, proc->procno);

        /* Our last snapshot omits an xid that is no longer our own. */
        if (Has("increment-prepare"))
            IncrementCompletionCount(array);
        STEP(ClearTransaction);
        UnlockFrom(array, mode);
        return;
    }

    /*
     * No lock is needed: whatever a scan misses here, it finds in the dummy. With mere releases
     * one scan could miss a store while another sees the next, as in no interleaving.
     */
    atomic_store(&pgxact->xid, InvalidTransactionId);
    STEP(DisownXid);
    atomic_store(&pgxact->nxids, 0);
    STEP(DisownSubxids);
    SnapshotResetXmin(array, proc);
}

void
ProcArrayRemove(ProcArray *array, PGPROC *proc, TransactionId latestXid)
{
    int dummy = array->config.numBackends + proc->procno;
    int index = array->config.numBackends;

    LockExclusive(array);
    while (array->pgprocnos[index] != dummy)
        index++;
    array->numProcs--;
    memmove(&array->pgprocnos[index], &array->pgprocnos[index + 1],
            (array->numProcs - index) * sizeof(int));

    ClearEntry(array, dummy);
    MaintainLatestCompletedXid(array, proc->procno, latestXid);
    if (Has("invalidate-remove"))
        InvalidateSnapshots(array);
    STEP(RemoveDummy);
    Unlock(array);
}

/*
 * The source can clear its xmin at any time. A vacuum that shared the lock could
 * read our entry before the store and the source's after that, and see neither.
 */
bool
ProcArrayInstallImportedXmin(ProcArray *array, PGPROC *proc, TransactionId xmin, int source)
{
    LWLockMode mode = Has("import-exclusive") ? LW_EXCLUSIVE : LW_SHARED;
    TransactionId sourceXmin;
    bool covered;

    LWLockAcquire(&array->procArrayLock, mode);
    STEP(ImportLock);

    sourceXmin = atomic_load_explicit(&array->allPgXact[source].xmin, memory_order_relaxed);
    covered = sourceXmin != InvalidTransactionId && sourceXmin <= xmin;
    STEP(TestSource, source, sourceXmin);
    if (covered)
    {
        atomic_store_explicit(&array->allPgXact[proc->procno].xmin, xmin, memory_order_relaxed);
        STEP(InstallImported);
    }
    UnlockFrom(array, mode);
    return covered;
}

/* The primary assigned every lower xid too. None is below xmax, so no lock is needed. */
void
RecordKnownAssignedTransactionIds(ProcArray *array, TransactionId xid)
{
    int head = atomic_load_explicit(&array->headKnownAssignedXids, memory_order_relaxed);

    if (xid < array->nextXid)
        return;
    for (; array->nextXid <= xid; head++)
        atomic_store_explicit(&array->knownAssignedXids[head], array->nextXid++,
                              memory_order_relaxed);
    atomic_store_explicit(&array->headKnownAssignedXids, head,
                          Has("known-write-barrier") ? memory_order_release : memory_order_relaxed);
    STEP(AddKnown);
}

void
ExpireTreeKnownAssignedTransactionIds(ProcArray *array, TransactionId xid)
{
    int head = atomic_load_explicit(&array->headKnownAssignedXids, memory_order_relaxed);
    int *tail = &array->tailKnownAssignedXids;

    LWLockAcquire(&array->procArrayLock, LW_EXCLUSIVE);
    STEP(ReplayLock);

    /* The array is never compacted, so it has no gaps. */
    array->knownAssignedXidsRemoved[xid - KnownAssignedXid(array, 0)] = true;
    while (*tail < head && array->knownAssignedXidsRemoved[*tail])
        ++*tail;

    /* An empty array starts again from its first slot, which keeps its old xid. */
    if (*tail == head)
    {
        memset(array->knownAssignedXidsRemoved, false, head * sizeof(bool));
        atomic_store_explicit(&array->headKnownAssignedXids, 0, memory_order_relaxed);
        *tail = 0;
    }
    MaintainLatestCompletedXid(array, MyProcess(), xid);
    if (Has("invalidate-replay"))
        InvalidateSnapshots(array);
    STEP(ExpireKnown);

    LWLockRelease(&array->procArrayLock);
    STEP(ReplayUnlock);
}
