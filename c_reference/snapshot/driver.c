/* driver.c: the processes of specs/SnapshotCache.tla. */
#include <limits.h>
#include <string.h>

#include "runtime/hooks.h"
#include "runtime/mechanism.h"
#include "runtime/options.h"
#include "runtime/process.h"
#include "runtime/support.h"
#include "snapshot/audit.h"
#include "snapshot/procarray.h"

#define NO_SNAPSHOT INT_MAX

/* In the order of the binding's Ops. */
typedef enum Op
{
    OP_SNAPSHOT = 1,
    OP_RELEASE,
    OP_BEGIN,
    OP_SAVEPOINT,
    OP_ROLLBACK,
    OP_COMMIT,
    OP_ABORT,
    OP_PREPARE,
    OP_COMMIT_PREPARED,
    OP_ABORT_PREPARED,
    OP_WRITE,
    OP_EXIT,
    OP_IMPORT,
    NUM_OPS
} Op;

typedef struct Transaction
{
    int count;
    TransactionId xids[1 + PGPROC_MAX_CACHED_SUBXIDS]; /* ascending */
} Transaction;

typedef struct Backend
{
    PGPROC *proc;
    int txnsLeft, subxidsLeft, snapshotsLeft, importsLeft;
    Transaction current, prepared;
    SnapshotData snapshot;
    TransactionId oldestInUse;
} Backend;

static int NBackends, NTxns, NSubxids, NSnapshots, NImports, NVacuums;
static bool Aborts, Prepares, Standby;

static ProcArray *array;
static TransactionId *xips;       /* room for a snapshot of each backend */
static TransactionId *unreplayed; /* the startup process's xids that have yet to end */

int
SetUp(void)
{
    static const char *const designs[] = {"scan", "shared-cache", "completion-count", NULL};
    ProcArrayConfig config = {.observer = &AuditObserver};
    int numProcesses;

    config.design = EnumConstant("Design", DESIGN_SHARED_CACHE, designs);
    config.inRecovery = Standby = BoolConstant("Standby", false);
    config.numBackends = NBackends = IntConstant("NBackends", 3, 1, 1024);
    NTxns = IntConstant("NTxns", NBackends + 1, 1, 10000);
    NSubxids = IntConstant("NSubxids", Standby ? 0 : 2, 0, Standby ? 0 : PGPROC_MAX_CACHED_SUBXIDS);
    NSnapshots = IntConstant("NSnapshots", 3 * NBackends, 0, 1000000);
    NImports = IntConstant("NImports", 0, 0, NBackends > 1 ? 1000000 : 0);
    NVacuums = IntConstant("NVacuums", 1, 0, 1000000);
    Aborts = BoolConstant("Aborts", true);
    Prepares = BoolConstant("Prepares", !Standby);
    config.useGroups = BoolConstant("Groups", !Standby);
    config.staleHeader = BoolConstant("StaleHeader", true);
    if (Standby && (Prepares || config.useGroups))
        Fatal("a standby's backends only read, so Prepares and Groups must be FALSE");

    /* During PREPARE an xid is in two entries, and may be listed twice. */
    config.maxXids = (Prepares ? 2 : 1) * (NTxns + NSubxids);
    array = ProcArrayCreate(config);
    xips = Allocate(NBackends, config.maxXids * sizeof(TransactionId));
    unreplayed = Allocate(NTxns, sizeof(TransactionId));

    numProcesses = NBackends + (NVacuums > 0) + Standby;
    AuditSetUp(numProcesses, NTxns + NSubxids, config.design != DESIGN_SHARED_CACHE);
    return numProcesses;
}

void
BeginRound(void)
{
    static bool used; /* The first round tests what was created. */

    if (used)
        ProcArrayReset(array);
    used = true;
    AuditReset();
}

/* What the n-th backend gets of `total`. */
static int
Dealt(int total, int n)
{
    return (total + NBackends - n) / NBackends;
}

/* One of the allowed operations, or OP_EXIT. The next hook reports *rank at `position`. */
static Op
ChooseOp(const bool allowed[NUM_OPS], int position, int *rank)
{
    Op choices[NUM_OPS] = {OP_EXIT};
    int count = 0;

    for (Op op = OP_SNAPSHOT; op < NUM_OPS; op++)
        if (allowed[op])
            choices[count++] = op;
    *rank = Choose(position, 1, count > 0 ? count : 1);
    return choices[*rank - 1];
}

static Op
NextCall(const Backend *me)
{
    bool writing = me->current.count > 0, prepared = me->prepared.count > 0;
    const bool allowed[NUM_OPS] = {
        [OP_SNAPSHOT] = me->snapshotsLeft > 0,
        [OP_RELEASE] = NVacuums > 0 && me->oldestInUse != NO_SNAPSHOT,
        [OP_BEGIN] = !writing && me->txnsLeft > 0,
        [OP_SAVEPOINT] = writing && me->subxidsLeft > 0,
        [OP_ROLLBACK] = me->current.count > 1,
        [OP_COMMIT] = writing,
        [OP_ABORT] = writing && Aborts,
        [OP_PREPARE] = writing && Prepares && !prepared,
        [OP_COMMIT_PREPARED] = !writing && prepared,
        [OP_ABORT_PREPARED] = !writing && prepared && Aborts,
        [OP_IMPORT] = me->importsLeft > 0 && me->oldestInUse != NO_SNAPSHOT,
    };
    int rank;
    Op op = ChooseOp(allowed, 1, &rank);

    AuditSnapshotInUse(me->oldestInUse);
    STEP(Call, op, rank);
    return op;
}

/* Tell the audit how a transaction will end. Returns its highest xid. */
static TransactionId
Decide(Transaction *txn, bool commit)
{
    TransactionId latestXid = txn->xids[txn->count - 1];

    AuditCall(txn->xids, txn->count,
              commit ? TRANSACTION_STATUS_COMMITTED : TRANSACTION_STATUS_ABORTED);
    txn->count = 0;
    return latestXid;
}

/* Any snapshot that is no newer than our own, said to be any other backend's. */
static void
Import(Backend *me)
{
    int other = Choose(0, 1, NBackends - 1);
    TransactionId xmin = Choose(1, 1, me->oldestInUse);

    STEP(ReadExport, other, xmin);
    if (ProcArrayInstallImportedXmin(array, me->proc, xmin, other + (other >= me->proc->procno)))
        me->oldestInUse = xmin;
}

static void
Perform(Backend *me, Op op)
{
    Transaction *txn = &me->current;

    switch (op)
    {
    case OP_SNAPSHOT:
        me->snapshotsLeft--;
        AuditCall(txn->xids, txn->count, TRANSACTION_STATUS_IN_PROGRESS);
        GetSnapshotData(array, me->proc, &me->snapshot);
        if (me->snapshot.xmin < me->oldestInUse)
            me->oldestInUse = me->snapshot.xmin;
        break;
    case OP_RELEASE:
        me->oldestInUse = NO_SNAPSHOT;
        SnapshotResetXmin(array, me->proc);
        break;
    case OP_BEGIN:
    case OP_SAVEPOINT:
        me->txnsLeft -= op == OP_BEGIN;
        me->subxidsLeft -= op == OP_SAVEPOINT;
        txn->xids[txn->count++] = GetNewTransactionId(array, me->proc);
        break;
    case OP_ROLLBACK:
        txn->count--;
        AuditCall(&txn->xids[txn->count], 1, TRANSACTION_STATUS_ABORTED);
        XidCacheRemoveRunningXids(array, me->proc, txn->xids[txn->count]);
        break;
    case OP_COMMIT:
    case OP_ABORT:
        me->oldestInUse = NO_SNAPSHOT;
        ProcArrayEndTransaction(array, me->proc, Decide(txn, op == OP_COMMIT));
        break;
    case OP_PREPARE:
        me->oldestInUse = NO_SNAPSHOT;
        me->prepared = *txn;
        txn->count = 0;
        ProcArrayAdd(array, me->proc);
        ProcArrayClearTransaction(array, me->proc);
        break;
    case OP_COMMIT_PREPARED:
    case OP_ABORT_PREPARED:
        ProcArrayRemove(array, me->proc, Decide(&me->prepared, op == OP_COMMIT_PREPARED));
        break;
    case OP_IMPORT:
        me->importsLeft--;
        Import(me);
        break;
    case OP_WRITE:
    case OP_EXIT:
    case NUM_OPS:
        break;
    }
}

static void
RunBackend(int self)
{
    Backend me = {.proc = &array->allProcs[self],
                  .txnsLeft = Standby ? 0 : Dealt(NTxns, self),
                  .subxidsLeft = Dealt(NSubxids, self),
                  .snapshotsLeft = Dealt(NSnapshots, NBackends + 1 - self),
                  .importsLeft = Dealt(NImports, self),
                  .snapshot = {.xip = &xips[(self - 1) * array->config.maxXids]},
                  .oldestInUse = NO_SNAPSHOT};
    Op op;

    do
    {
        StampCall();
        op = NextCall(&me);
        Perform(&me, op);
        StampReturn();
    } while (op != OP_EXIT);
}

static void
RunVacuum(void)
{
    for (int i = 0; i < NVacuums; i++)
    {
        StampCall();
        ComputeXidHorizons(array);
        StampReturn();
    }
}

/* Replay one record of any of the `count` xids that have yet to end. Returns how many remain. */
static int
ReplayRecord(int count)
{
    int position = Choose(1, 1, count);
    TransactionId xid = unreplayed[position - 1];
    const bool allowed[NUM_OPS] = {
        [OP_COMMIT] = true, [OP_ABORT] = Aborts, [OP_WRITE] = xid >= array->nextXid};
    int rank;
    Op op = ChooseOp(allowed, 3, &rank);

    STEP(ReadRecord, xid, position, op, rank);
    RecordKnownAssignedTransactionIds(array, xid);
    if (op == OP_WRITE)
        return count;

    AuditCall(&xid, 1, op == OP_COMMIT ? TRANSACTION_STATUS_COMMITTED : TRANSACTION_STATUS_ABORTED);
    ExpireTreeKnownAssignedTransactionIds(array, xid);
    memmove(&unreplayed[position - 1], &unreplayed[position],
            (count - position) * sizeof(TransactionId));
    return count - 1;
}

static void
RunStartup(void)
{
    for (int i = 0; i < NTxns; i++)
        unreplayed[i] = i + 1;
    for (int count = NTxns; count > 0;)
    {
        StampCall();
        count = ReplayRecord(count);
        StampReturn();
    }
}

void
RunProcess(int self)
{
    if (self <= NBackends)
        RunBackend(self);
    else if (self == NBackends + 1 && NVacuums > 0)
        RunVacuum();
    else
        RunStartup();
}

void
EndRound(void)
{
    AuditAllEnded(array->nextXid - 1);
    CHECK(array->numProcs == NBackends, "%d entries are left in the array", array->numProcs);
}

void
DescribeShared(ShareFunction share)
{
    int numEntries = (Prepares ? 2 : 1) * NBackends;

    share("xidGenLock", LWLockHolder(&array->xidGenLock));
    share("nextXid", array->nextXid);
    share("exclusive", LWLockHolder(&array->procArrayLock));
    share("sharers", LWLockSharers(&array->procArrayLock));
    share("latestCompletedXid", array->latestCompletedXid);
    share("completionCount", (int)array->xactCompletionCount);

    for (int e = 1; e <= numEntries; e++)
        share("procXid", atomic_load(&array->allPgXact[e].xid));
    for (int e = 1; e <= numEntries; e++)
        for (int slot = 0; slot < NSubxids; slot++)
            share("procSubxids", atomic_load(&array->allProcs[e].subxids[slot]));
    for (int e = 1; e <= numEntries; e++)
        share("procNsubxids", atomic_load(&array->allPgXact[e].nxids));
    for (int e = 1; e <= numEntries; e++)
        share("procXmin", atomic_load(&array->allPgXact[e].xmin));
    for (int i = array->tailKnownAssignedXids; i < atomic_load(&array->headKnownAssignedXids); i++)
        if (!array->knownAssignedXidsRemoved[i])
            share("knownAssigned", KnownAssignedXid(array, i));

    for (int member = atomic_load(&array->procArrayGroupFirst); member != INVALID_PROC_NUMBER;
         member = array->allProcs[member].procArrayGroupNext)
        share("group", member);
    for (int b = 1; b <= NBackends; b++)
        share("sem", PGSemaphoreCount(&array->allProcs[b].sem));

    share("cacheLock", LWLockHolder(&array->cachedSnapshotLock));
    share("cacheValid", atomic_load(&array->cachedSnapshotValid));
    share("cacheHeader", array->cachedSnapshot.xmin);
    share("cacheHeader", array->cachedSnapshot.xmax);
    share("cacheHeader", array->cachedSnapshot.xcnt);
    for (int slot = 0; slot < array->config.maxXids; slot++)
        share("cacheXip", array->cachedSnapshot.xip[slot]);
}
