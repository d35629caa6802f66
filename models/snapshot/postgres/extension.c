/* Shows the server's proc array, and calls the functions of procarray.c and varsup.c. */
#include "probe.h"

#include "access/transam.h"
#include "storage/procarray.h"
#include "utils/snapmgr.h"

#if PG_VERSION_NUM >= 170000
#define LXID(proc) ((proc)->vxid.lxid)
#define NUMBER(proc) ((proc)->vxid.procNumber)
#else
#define TransamVariables ShmemVariableCache
#define LXID(proc) ((proc)->lxid)
#define NUMBER(proc) ((proc)->backendId)
#endif

#define ANY_LXID 1 /* The spec leaves out the test of a source's virtual xid. */
#define REUSES (strcmp(MODEL_Design, "completion-count") == 0)

/* The server's counters go on from path to path, and the spec's start anew. */
static struct
{
    TransactionId xid;
    uint64 count;
    bool called; /* Until then, nothing is written. */
} * base;

static SnapshotData snapshot = {SNAPSHOT_MVCC};

static int
SpecXid(TransactionId xid)
{
    return xid ? xid - base->xid : 0;
}

void
OnLoad(void)
{
    base = SharedArea(sizeof(*base));
}

void
OnJoin(void)
{
}

void
Describe(void)
{
    Field("xidGenLock");
    ShowExclusive(XidGenLock);
    Field("nextXid");
    Show(SpecXid(TransamVariables->nextXid.value), TransamVariables->nextXid);
    Field("exclusive");
    ShowExclusive(ProcArrayLock);
    Field("sharers");
    ShowSharers(ProcArrayLock);
    Field("latestCompletedXid");
    Show(SpecXid(TransamVariables->latestCompletedXid.value), TransamVariables->latestCompletedXid);
    if (REUSES)
    {
        Field("completionCount");
        Show(TransamVariables->xactCompletionCount - base->count,
             TransamVariables->xactCompletionCount);
    }

    /* A scan reads xids and their counts from the dense arrays. */
#define PER_BACKEND(name, show)                                                                    \
    Field(name);                                                                                   \
    for (int b = 1; b <= MODEL_NBackends; b++)                                                     \
    {                                                                                              \
        PGPROC *proc = ProcOf(b);                                                                  \
        TransactionId *xid = &ProcGlobal->xids[proc->pgxactoff];                                   \
        uint8 *count = &ProcGlobal->subxidStates[proc->pgxactoff].count;                           \
        show;                                                                                      \
    }
    PER_BACKEND("procXid", Show(SpecXid(*xid), *xid))
    PER_BACKEND("procXmin", Show(SpecXid(proc->xmin), proc->xmin))
    PER_BACKEND("procNsubxids", Show(*count, *count))
    PER_BACKEND("procSubxids", for (int i = 0; i < MODEL_NSubxids; i++)
                                   Show(SpecXid(proc->subxids.xids[i]), proc->subxids.xids[i]))
}

static void
ForgetCalls(void)
{
    for (int b = 1; b <= MODEL_NBackends; b++)
    {
        PGPROC *proc = ProcOf(b);

        ProcGlobal->xids[proc->pgxactoff] = proc->xid = proc->xmin = InvalidTransactionId;
        ProcGlobal->subxidStates[proc->pgxactoff].count = proc->subxidStatus.count = 0;
        memset(&proc->subxids, 0, sizeof(proc->subxids));
    }
    TransamVariables->latestCompletedXid.value = TransamVariables->nextXid.value - 1;
    TransamVariables->xactCompletionCount++; /* No earlier snapshot is reused. */
}

/* Only ever to the initial state. */
void
Restore(void)
{
    if (base->called)
        ForgetCalls();
    base->xid = TransamVariables->nextXid.value - 1;
    base->count = TransamVariables->xactCompletionCount - 1;
}

static void
TakeSnapshot(void)
{
    if (!REUSES)
        snapshot.snapXactCompletionCount = 0;
    GetSnapshotData(&snapshot);
    Answer("%d %d xip", SpecXid(snapshot.xmin), SpecXid(snapshot.xmax));
    for (int i = 0; i < snapshot.xcnt; i++)
        Answer(" %d", SpecXid(snapshot.xip[i]));
    for (int i = 0; i < snapshot.subxcnt; i++)
        Answer(" %d", SpecXid(snapshot.subxip[i]));
}

void
Call(const char *name, const int *arguments)
{
    int subxids = MyProc->subxidStatus.count;
    TransactionId latest = subxids ? MyProc->subxids.xids[subxids - 1] : MyProc->xid;

    base->called = true;
    LXID(MyProc) = ANY_LXID;
    if (strcmp(name, "snapshot") == 0)
        TakeSnapshot();
    else if (strcmp(name, "release") == 0) /* By way of SnapshotResetXmin */
    {
        PushCopiedSnapshot(&snapshot);
        PopActiveSnapshot();
    }
    else if (strcmp(name, "begin") == 0 || strcmp(name, "savepoint") == 0)
        GetNewTransactionId(strcmp(name, "savepoint") == 0);
    else if (strcmp(name, "rollback") == 0)
        XidCacheRemoveRunningXids(latest, 0, NULL, latest);
    else if (strcmp(name, "end") == 0)
        ProcArrayEndTransaction(MyProc, latest);
    else if (strcmp(name, "import") == 0) /* The source is given by its place among the others. */
    {
        VirtualTransactionId vxid = {NUMBER(ProcOf(arguments[0] + (arguments[0] >= Me))), ANY_LXID};

        ProcArrayInstallImportedXmin(base->xid + arguments[1], &vxid);
    }
    else if (strcmp(name, "horizon") == 0)
        Answer("%d", SpecXid(GetOldestNonRemovableTransactionId(NULL)));
    else
        elog(ERROR, "there is no call %s", name);
}
