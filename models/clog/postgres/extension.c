/*
 * Calls the server's TransactionIdSetTreeStatus and TransactionIdGetStatus. The xids lie on pages
 * that no transaction has reached, so that any of them can be on any page.
 */
#include "probe.h"

#include "access/clog.h"
#include "access/slru.h"
#include "access/transam.h"

#define XIDS_PER_TXN (1 + MODEL_NSubxids)
#define ENTRIES (MODEL_NTxns * XIDS_PER_TXN)
#define XIDS_PER_BYTE 4
#define XIDS_PER_PAGE (BLCKSZ * XIDS_PER_BYTE)

static SlruShared clog;
static int *ended; /* Transactions, by backend */

static TransactionId
XidAt(int page, int entry)
{
    return page * XIDS_PER_PAGE + entry - 1;
}

static int
SpecXid(TransactionId xid)
{
    return xid ? (xid / XIDS_PER_PAGE - 1) * ENTRIES + xid % XIDS_PER_PAGE + 1 : 0;
}

static int
SlotOf(int page)
{
    for (int slot = 0; slot < clog->num_slots; slot++)
        if (clog->page_status[slot] == SLRU_PAGE_VALID && clog->page_number[slot] == page)
            return slot;
    elog(ERROR, "page %d has left the CLOG's buffers", page);
}

static LWLock *
LockOf(int page)
{
#if PG_VERSION_NUM >= 170000
    return &clog->bank_locks[SlotOf(page) / 16].lock;
#else
    return clog->ControlLock;
#endif
}

void
OnLoad(void)
{
    ended = SharedArea((MODEL_NBackends + 1) * sizeof(int));
}

void
OnJoin(void)
{
    clog = SharedStruct(PG_VERSION_NUM >= 170000 ? "transaction" : "Xact");
    for (int page = 1; page <= Max(MODEL_NPages, MODEL_NBanks); page++)
        ExtendCLOG(XidAt(page, 1));
}

void
Describe(void)
{
    Field("clog");
    for (int page = 1; page <= MODEL_NPages; page++)
        for (int entry = 0; entry < ENTRIES; entry++)
        {
            char *byte = &clog->page_buffer[SlotOf(page)][entry / XIDS_PER_BYTE];

            Show((*byte >> 2 * (entry % XIDS_PER_BYTE)) & 3, *byte);
        }
    Field("statusBytes");
    for (int page = 1; page <= MODEL_NPages; page++)
        Show(0, *(int64 *)clog->page_buffer[SlotOf(page)]);

    /* The spec's bank n is that of page n. */
    Field("exclusive");
    for (int bank = 1; bank <= MODEL_NBanks; bank++)
        ShowExclusive(LockOf(bank));
    Field("sharers");
    for (int bank = 1; bank <= MODEL_NBanks; bank++)
        ShowSharers(LockOf(bank));
    Field("groupFirst");
    Show(ProcessAt(ProcGlobal->clogGroupFirst.value), ProcGlobal->clogGroupFirst);

#define PER_BACKEND(name, show)                                                                    \
    Field(name);                                                                                   \
    for (int b = 1; b <= MODEL_NBackends; b++)                                                     \
    {                                                                                              \
        PGPROC *proc = ProcOf(b);                                                                  \
        show;                                                                                      \
    }
    PER_BACKEND("groupMember", Show(proc->clogGroupMember, proc->clogGroupMember))
    PER_BACKEND("groupNext", Show(ProcessAt(proc->clogGroupNext.value), proc->clogGroupNext))
    PER_BACKEND("memberXid", Show(SpecXid(proc->clogGroupMemberXid), proc->clogGroupMemberXid))
    PER_BACKEND("memberStatus",
                Show(proc->clogGroupMemberXidStatus, proc->clogGroupMemberXidStatus))
    PER_BACKEND("memberPage", Show(Max(proc->clogGroupMemberPage, 0), proc->clogGroupMemberPage))
    PER_BACKEND("sem", ShowSemaphore(proc))
}

/* Only ever to the initial state. */
void
Restore(void)
{
    for (int page = 1; page <= MODEL_NPages; page++)
        memset(clog->page_buffer[SlotOf(page)], 0, BLCKSZ);
    for (int b = 1; b <= MODEL_NBackends; b++)
    {
        PGPROC *proc = ProcOf(b);

        proc->xid = proc->clogGroupMemberXid = InvalidTransactionId;
        proc->clogGroupMemberXidStatus = TRANSACTION_STATUS_IN_PROGRESS;
        proc->clogGroupMemberPage = -1;
        PGSemaphoreReset(proc->sem);
        ended[b] = 0;
    }
}

/* As xact.c does at a commit, an abort or a rollback to the latest savepoint. */
static void
End(int page, bool savepoint, XidStatus status)
{
    TransactionId *subxids = MyProc->subxids.xids;
    uint8 *count = &MyProc->subxidStatus.count;

    if (!MyProc->xid)
    {
        MyProc->xid = XidAt(page, (Me - 1 + ended[Me] * MODEL_NBackends) * XIDS_PER_TXN + 1);
        for (*count = 0; *count < MODEL_NSubxids; ++*count)
            subxids[*count] = MyProc->xid + *count + 1;
    }
    if (savepoint)
    {
        TransactionIdSetTreeStatus(subxids[*count - 1], 0, NULL, status, InvalidXLogRecPtr);
        --*count;
        return;
    }
    TransactionIdSetTreeStatus(MyProc->xid, *count, subxids, status, InvalidXLogRecPtr);
    MyProc->xid = InvalidTransactionId;
    *count = 0;
    ended[Me]++;
}

void
Call(const char *name, const int *arguments)
{
    XLogRecPtr lsn;

    if (strcmp(name, "end") == 0)
        End(arguments[0], arguments[1], arguments[2]);
    else if (strcmp(name, "status") == 0)
        Answer("%d", TransactionIdGetStatus(XidAt(arguments[0], arguments[1]), &lsn));
    else if (strcmp(name, "post") == 0)
        PGSemaphoreUnlock(ProcOf(arguments[0])->sem);
    else
        elog(ERROR, "there is no call %s", name);
}
