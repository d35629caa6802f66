#include "snapshot/audit.h"

#include <string.h>

#include "runtime/process.h"
#include "runtime/support.h"

typedef struct Call
{
    const TransactionId *xids;
    int count;
    XidStatus status;
} Call;

static int lastPossibleXid;
static bool mustEqualFresh;
static Call *calls;       /* by process */
static XidStatus *ledger; /* by xid; guarded by ProcArrayLock */

/*
 * By xid: the vacuum has passed it, and so removed rows that a snapshot with that xmin may read.
 * These are plain, like the rows, so a use that nothing orders before the vacuum is a data race.
 */
static bool *passed;

void
AuditSetUp(int numProcesses, int numXids, bool exact)
{
    lastPossibleXid = numXids;
    mustEqualFresh = exact;
    calls = Allocate(numProcesses + 1, sizeof(Call));
    ledger = Allocate(numXids + 1, sizeof(XidStatus));
    passed = Allocate(numXids + 2, sizeof(bool));
}

void
AuditReset(void)
{
    memset(ledger, 0, (lastPossibleXid + 1) * sizeof(XidStatus));
    memset(passed, 0, (lastPossibleXid + 2) * sizeof(bool));
}

void
AuditCall(const TransactionId *xids, int count, XidStatus status)
{
    calls[MyProcess()] = (Call){xids, count, status};
}

static void
XidsCompleted(int process)
{
    const Call *call = &calls[process];

    for (int i = 0; i < call->count; i++)
    {
        CHECK(ledger[call->xids[i]] == TRANSACTION_STATUS_IN_PROGRESS, "xid %d ended twice",
              call->xids[i]);
        ledger[call->xids[i]] = call->status;
    }
}

static bool
Contains(const TransactionId *xids, int count, TransactionId xid)
{
    for (int i = 0; i < count; i++)
        if (xids[i] == xid)
            return true;
    return false;
}

static bool
XidInMVCCSnapshot(TransactionId xid, const SnapshotData *snapshot)
{
    return xid >= snapshot->xmin &&
           (xid >= snapshot->xmax || Contains(snapshot->xip, snapshot->xcnt, xid));
}

static void
CheckBounds(int process, const SnapshotData *snapshot)
{
    TransactionId xmin = 1, xmax = lastPossibleXid + 1;

    while (xmax > 1 && ledger[xmax - 1] == TRANSACTION_STATUS_IN_PROGRESS)
        xmax--;
    while (xmin < xmax && ledger[xmin] != TRANSACTION_STATUS_IN_PROGRESS)
        xmin++;
    CHECK(snapshot->xmin == xmin && snapshot->xmax == xmax,
          "backend %d got a snapshot with xmin %d and xmax %d, where a fresh one has %d and %d",
          process, snapshot->xmin, snapshot->xmax, xmin, xmax);
}

static void
SnapshotTaken(int process, const SnapshotData *snapshot)
{
    static const char *const words[] = {"is still running", "has committed", "has aborted"};
    const Call *own = &calls[process];

    for (TransactionId xid = 1; xid <= lastPossibleXid; xid++)
    {
        bool running = XidInMVCCSnapshot(xid, snapshot);

        CHECK(running == (ledger[xid] == TRANSACTION_STATUS_IN_PROGRESS) ||
                  (ledger[xid] == TRANSACTION_STATUS_ABORTED && !mustEqualFresh) ||
                  Contains(own->xids, own->count, xid),
              "backend %d got a wrong snapshot (xmin %d, xmax %d, %d listed): "
              "xid %d %s, but counts as %s",
              process, snapshot->xmin, snapshot->xmax, snapshot->xcnt, xid, words[ledger[xid]],
              running ? "running" : "finished");
    }
    if (!mustEqualFresh)
        return;
    CheckBounds(process, snapshot);
    CHECK(!Contains(snapshot->xip, snapshot->xcnt, InvalidTransactionId),
          "backend %d has copied a slot that was never filled", process);
}

static void
HorizonComputed(TransactionId xid)
{
    while (--xid >= 0 && !passed[xid])
        passed[xid] = true;
}

const ProcArrayObserver AuditObserver = {XidsCompleted, SnapshotTaken, HorizonComputed};

void
AuditSnapshotInUse(TransactionId xmin)
{
    TransactionId reached = xmin;

    while (reached <= lastPossibleXid && passed[reached])
        reached++;
    CHECK(reached == xmin, "the vacuum horizon is %d, but backend %d uses a snapshot with xmin %d",
          reached, MyProcess(), xmin);
}

void
AuditAllEnded(TransactionId lastXid)
{
    for (TransactionId xid = 1; xid <= lastXid; xid++)
        CHECK(ledger[xid] != TRANSACTION_STATUS_IN_PROGRESS, "xid %d never ended", xid);
}
