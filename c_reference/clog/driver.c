/* driver.c: the processes of specs/ClogGroup.tla, and checks that need no spec. */
#include "clog/clog.h"

#include "runtime/hooks.h"
#include "runtime/mechanism.h"
#include "runtime/options.h"
#include "runtime/process.h"
#include "runtime/support.h"

static int NBackends, NTxns, NSubxids, NPages, NReaders, NLookups, NWatched, NStrays;
static bool Aborts;

static Clog *xact;
static int numXids;

/* For each xid, the status of a call that has begun, and of one that has returned. */
static atomic_int *requested, *acknowledged;
static int *strays; /* by backend */

int
SetUp(void)
{
    NBackends = IntConstant("NBackends", 3, 1, 1024);
    NTxns = IntConstant("NTxns", 4 * NBackends, NBackends, 1000000);
    NSubxids = IntConstant("NSubxids", 0, 0, PGPROC_MAX_CACHED_SUBXIDS);
    Aborts = BoolConstant("Aborts", true);
    NPages = IntConstant("NPages", 2, 1, 16);
    NReaders = IntConstant("NReaders", 1, 0, 1024);
    NLookups = IntConstant("NLookups", 6, 1, 1000000);
    NWatched = IntConstant("NWatched", NTxns, 1, NTxns);
    NStrays = IntConstant("NStrays", 1, 0, 1000000);

    xact = ClogCreate(NBackends, NPages, IntConstant("NBanks", 2, 1, 16), NTxns * (1 + NSubxids));
    numXids = NPages * xact->xactsPerPage;
    requested = Allocate(numXids + 1, sizeof(atomic_int));
    acknowledged = Allocate(numXids + 1, sizeof(atomic_int));
    strays = Allocate(NBackends + 1, sizeof(int));
    return NBackends + NReaders + (NStrays > 0);
}

void
BeginRound(void)
{
    static bool used; /* The first round tests what was created. */

    if (used)
        ClogReset(xact);
    used = true;
    for (TransactionId xid = 1; xid <= numXids; xid++)
    {
        atomic_init(&requested[xid], TRANSACTION_STATUS_IN_PROGRESS);
        atomic_init(&acknowledged[xid], TRANSACTION_STATUS_IN_PROGRESS);
    }
    for (int b = 1; b <= NBackends; b++)
        strays[b] = 0;
}

static void
NoteStatus(atomic_int *notes, TransactionId xid, int nsubxids, XidStatus status)
{
    for (int i = 0; i <= nsubxids; i++)
        atomic_store_explicit(&notes[xid + i], status, memory_order_release);
}

static void
BeginTransaction(PGPROC *proc, int txn, int page)
{
    proc->xid = (page - 1) * xact->xactsPerPage + (txn - 1) * (1 + NSubxids) + 1;
    proc->nsubxids = NSubxids;
    for (int i = 0; i < NSubxids; i++)
        proc->subxids[i] = proc->xid + 1 + i;
}

/* End the transaction, or roll back to its latest savepoint. */
static void
MakeCall(PGPROC *proc, int page)
{
    bool savepoint = Choose(1, false, proc->nsubxids > 0);
    XidStatus status =
        savepoint ? TRANSACTION_STATUS_ABORTED
                  : Choose(2, TRANSACTION_STATUS_COMMITTED, TRANSACTION_STATUS_COMMITTED + Aborts);
    TransactionId xid = savepoint ? proc->subxids[proc->nsubxids - 1] : proc->xid;
    int nsubxids = savepoint ? 0 : proc->nsubxids;
    TransactionId subxids[PGPROC_MAX_CACHED_SUBXIDS];

    for (int i = 0; i < nsubxids; i++)
        subxids[i] = xid + 1 + i;
    NoteStatus(requested, xid, nsubxids, status);
    STEP(Call, page, savepoint, status);

    TransactionIdSetPageStatus(xact, proc, xid, nsubxids, subxids, status);

    CHECK(proc->updatesApplied == 1, "backend %d returned before xid %d had its status",
          proc->procno, xid);
    CHECK(atomic_load_explicit(&proc->clogGroupNext, memory_order_relaxed) == INVALID_PROC_NUMBER,
          "backend %d returned with its link still set", proc->procno);
    proc->updatesApplied = 0;
    NoteStatus(acknowledged, xid, nsubxids, status);
    proc->nsubxids = savepoint ? proc->nsubxids - 1 : 0;
    if (!savepoint)
        proc->xid = InvalidTransactionId;
    STEP(Return);
}

static void
RunBackend(PGPROC *proc)
{
    for (int txn = proc->procno; txn <= NTxns; txn += NBackends)
    {
        int page = Choose(0, 1, NPages);

        BeginTransaction(proc, txn, page);
        while (proc->xid != InvalidTransactionId)
        {
            StampCall();
            MakeCall(proc, page);
            StampReturn();
        }
    }
}

static void
RunReader(void)
{
    for (int i = 0; i < NLookups; i++)
    {
        int page = Choose(0, 1, NPages);
        int entry = Choose(1, 1, NWatched * (1 + NSubxids));
        TransactionId xid = (page - 1) * xact->xactsPerPage + entry;
        int before, status;

        StampCall();
        before = atomic_load_explicit(&acknowledged[xid], memory_order_acquire);
        STEP(Lookup, page, entry);
        status = TransactionIdGetStatus(xact, xid);
        CHECK(status == before ||
                  status == atomic_load_explicit(&requested[xid], memory_order_relaxed),
              "a reader saw status %d for xid %d, which no call explains", status, xid);
        StampReturn();
    }
}

static void
RunPoster(void)
{
    for (int i = 0; i < NStrays; i++)
    {
        int backend = Choose(0, 1, NBackends);

        StampCall();
        strays[backend]++;
        PGSemaphoreUnlock(&xact->procs[backend].sem);
        STEP(StrayPost, backend);
        StampReturn();
    }
}

void
RunProcess(int self)
{
    if (self <= NBackends)
        RunBackend(&xact->procs[self]);
    else if (self <= NBackends + NReaders)
        RunReader();
    else
        RunPoster();
}

void
EndRound(void)
{
    for (TransactionId xid = 1; xid <= numXids; xid++)
    {
        int status = TransactionIdGetStatusBit(xact, xid);

        CHECK(status == atomic_load(&acknowledged[xid]), "xid %d ends with status %d, not %d", xid,
              status, atomic_load(&acknowledged[xid]));
    }
    for (int b = 1; b <= NBackends; b++)
        CHECK(PGSemaphoreCount(&xact->procs[b].sem) == strays[b],
              "backend %d's semaphore ends at %d, not %d", b, PGSemaphoreCount(&xact->procs[b].sem),
              strays[b]);
}

#define SHARE_PROCS(field, value)                                                                  \
    for (PGPROC *proc = &xact->procs[1]; proc <= &xact->procs[NBackends]; proc++)                  \
    share(field, value)

void
DescribeShared(ShareFunction share)
{
    for (TransactionId xid = 1; xid <= numXids; xid++)
        share("clog", TransactionIdGetStatusBit(xact, xid));
    for (int bank = 0; bank < xact->numBanks; bank++)
        share("exclusive", LWLockHolder(&xact->bankLocks[bank]));
    for (int bank = 0; bank < xact->numBanks; bank++)
        share("sharers", LWLockSharers(&xact->bankLocks[bank]));
    share("groupFirst", atomic_load(&xact->clogGroupFirst));
    SHARE_PROCS("procXid", proc->xid);
    SHARE_PROCS("procSubxids", proc->nsubxids);
    SHARE_PROCS("groupMember", atomic_load(&proc->clogGroupMember));
    SHARE_PROCS("groupNext", atomic_load(&proc->clogGroupNext));
    SHARE_PROCS("memberXid", proc->clogGroupMemberXid);
    SHARE_PROCS("memberStatus", proc->clogGroupMemberXidStatus);
    SHARE_PROCS("memberPage", atomic_load(&proc->clogGroupMemberPage));
    SHARE_PROCS("sem", PGSemaphoreCount(&proc->sem));
}
