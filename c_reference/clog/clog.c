#include "clog/clog.h"

#include <string.h>

#include "runtime/hooks.h"
#include "runtime/process.h"
#include "runtime/support.h"

#define CLOG_BITS_PER_XACT 2
#define CLOG_XACTS_PER_BYTE 4
#define CLOG_XACT_BITMASK 3
#define THRESHOLD_SUBTRANS_CLOG_OPT 5

static size_t
BytesPerPage(const Clog *clog)
{
    return (clog->xactsPerPage + CLOG_XACTS_PER_BYTE - 1) / CLOG_XACTS_PER_BYTE;
}

Clog *
ClogCreate(int numProcs, int numPages, int numBanks, int xactsPerPage)
{
    Clog *clog = Allocate(1, sizeof(Clog));

    *clog = (Clog){.numProcs = numProcs,
                   .numPages = numPages,
                   .numBanks = numBanks,
                   .xactsPerPage = xactsPerPage,
                   .useGroups = true};
    clog->procs = Allocate(numProcs + 1, sizeof(PGPROC));
    clog->bankLocks = Allocate(numBanks, sizeof(LWLock));
    clog->pages = Allocate(numPages, BytesPerPage(clog));
    ClogReset(clog);
    return clog;
}

void
ClogReset(Clog *clog)
{
    for (int procno = 1; procno <= clog->numProcs; procno++)
        clog->procs[procno] = (PGPROC){.procno = procno};
    for (int bank = 0; bank < clog->numBanks; bank++)
        LWLockInitialize(&clog->bankLocks[bank], bank + 1);
    memset(clog->pages, 0, clog->numPages * BytesPerPage(clog));
    atomic_init(&clog->clogGroupFirst, INVALID_PROC_NUMBER);
}

int
TransactionIdToPage(const Clog *clog, TransactionId xid)
{
    return (xid - 1) / clog->xactsPerPage + 1;
}

LWLock *
ClogBankLock(Clog *clog, int pageno)
{
    return &clog->bankLocks[(pageno - 1) % clog->numBanks];
}

/* The byte that holds xid's bits if xid is on this page, and their position in it. */
static unsigned char *
StatusByte(const Clog *clog, int pageno, TransactionId xid, int *shift)
{
    int entry = (xid - 1) % clog->xactsPerPage;

    *shift = entry % CLOG_XACTS_PER_BYTE * CLOG_BITS_PER_XACT;
    return &clog->pages[(pageno - 1) * BytesPerPage(clog) + entry / CLOG_XACTS_PER_BYTE];
}

XidStatus
TransactionIdGetStatusBit(const Clog *clog, TransactionId xid)
{
    int shift;
    unsigned char byte = *StatusByte(clog, TransactionIdToPage(clog, xid), xid, &shift);

    return byte >> shift & CLOG_XACT_BITMASK;
}

/* Four xids share the byte, which is why this needs the lock. */
static void
TransactionIdSetStatusBit(Clog *clog, int pageno, TransactionId xid, XidStatus status)
{
    int shift;
    unsigned char *byte = StatusByte(clog, pageno, xid, &shift);
    XidStatus current = *byte >> shift & CLOG_XACT_BITMASK;

    CHECK(current == TRANSACTION_STATUS_IN_PROGRESS || current == status, "xid %d was already %s",
          xid, current == TRANSACTION_STATUS_ABORTED ? "aborted" : "committed");
    *byte = (*byte & ~(CLOG_XACT_BITMASK << shift)) | status << shift;
}

/* Make `owner`'s update. The page's bank lock is held exclusive. */
static void
TransactionIdSetPageStatusInternal(Clog *clog, PGPROC *owner, TransactionId xid, int nsubxids,
                                   const TransactionId *subxids, XidStatus status, int pageno)
{
    CHECK(LWLockHolder(ClogBankLock(clog, pageno)) == MyProcess(),
          "page %d was updated without its bank's lock", pageno);
    CHECK(++owner->updatesApplied == 1, "one call of backend %d has had two updates",
          owner->procno);

    TransactionIdSetStatusBit(clog, pageno, xid, status);
    for (int i = 0; i < nsubxids; i++)
        TransactionIdSetStatusBit(clog, pageno, subxids[i], status);
}

/*
 * Push proc on the list. Returns false, with proc off the list, if the group is
 * for another page. Otherwise *leader says whether the list was empty.
 */
static bool
JoinGroup(Clog *clog, PGPROC *proc, TransactionId xid, XidStatus status, int pageno, bool *leader)
{
    int nextidx;
    bool joined = false;

    atomic_store_explicit(&proc->clogGroupMember, true, memory_order_relaxed);
    proc->clogGroupMemberXid = xid;
    proc->clogGroupMemberXidStatus = status;
    atomic_store_explicit(&proc->clogGroupMemberPage, pageno, memory_order_relaxed);
    STEP(Announce);

    /* Acquire, here and when the push fails, so as to see the page that the head pushed with. */
    nextidx = atomic_load_explicit(&clog->clogGroupFirst, memory_order_acquire);
    STEP(ReadFirst, nextidx);

    while (!joined)
    {
        if (nextidx != INVALID_PROC_NUMBER)
        {
            /* By the push, the same backend may head a new group for another page. */
            int headPage = atomic_load_explicit(&clog->procs[nextidx].clogGroupMemberPage,
                                                memory_order_relaxed);

            STEP(CheckPage, headPage);
            if (headPage != pageno)
            {
                atomic_store_explicit(&proc->clogGroupMember, false, memory_order_relaxed);

                /* A push that failed has left a link. */
                if (Has("reset-on-leave"))
                    atomic_store_explicit(&proc->clogGroupNext, INVALID_PROC_NUMBER,
                                          memory_order_relaxed);
                STEP(Leave);
                return false;
            }
        }

        atomic_store_explicit(&proc->clogGroupNext, nextidx, memory_order_relaxed);
        STEP(Link);

        /* Fails if the head has changed since we read it. Releases our fields to the leader. */
        if (Has("cas"))
            joined = atomic_compare_exchange_strong_explicit(&clog->clogGroupFirst, &nextidx,
                                                             proc->procno, memory_order_release,
                                                             memory_order_acquire);
        else
        {
            atomic_store_explicit(&clog->clogGroupFirst, proc->procno, memory_order_release);
            joined = true;
        }
        STEP(Push, joined, nextidx);
    }
    *leader = nextidx == INVALID_PROC_NUMBER;
    return true;
}

/* Sleep until a leader has made our update. */
static void
FollowGroup(PGPROC *proc)
{
    int extraWaits = 0;
    bool member;

    if (!Has("first-wait"))
    {
        member = atomic_load_explicit(&proc->clogGroupMember, memory_order_acquire);
        STEP(PeekFlag, member);
        if (!member)
            return;
    }

    do
    {
        if (!Has("sleep-barrier"))
            PGSemaphoreLockExplicit(&proc->sem, memory_order_relaxed);
        else
            PGSemaphoreLock(&proc->sem);
        STEP(Sleep);
        if (!Has("member-flag"))
            return;

        /* If the flag is still set, that post was for something else. */
        member = atomic_load_explicit(&proc->clogGroupMember, memory_order_acquire);
        extraWaits += member;
        STEP(CheckFlag, member);
    } while (member);

    while (extraWaits-- > 0)
    {
        PGSemaphoreUnlock(&proc->sem);
        STEP(Repost);
    }
}

/* Take the lock, detach the list and update every member. Returns the list, with no lock held. */
static int
UpdateGroup(Clog *clog, PGPROC *proc, int pageno)
{
    LWLock *held = ClogBankLock(clog, pageno);
    int head;

    /* The group grows during this wait. */
    LWLockAcquire(held, LW_EXCLUSIVE);
    STEP(LeaderLock);

    /* Taking the whole list at once avoids the ABA problem of popping one by one. */
    head =
        atomic_exchange_explicit(&clog->clogGroupFirst, INVALID_PROC_NUMBER, memory_order_acquire);
    STEP(Detach, head);

    for (int nextidx = head; nextidx != INVALID_PROC_NUMBER;)
    {
        PGPROC *member = &clog->procs[nextidx];

        if (clog->numBanks > 1)
        {
            LWLock *needed = ClogBankLock(
                clog, atomic_load_explicit(&member->clogGroupMemberPage, memory_order_relaxed));
            bool switching = Has("bank-switch") && needed != held;

            /* Holding two banks' locks could deadlock with another leader. */
            if (switching)
                LWLockRelease(held);
            STEP(CheckBank, switching);
            if (switching)
            {
                held = needed;
                LWLockAcquire(held, LW_EXCLUSIVE);
                STEP(SwitchBank);
            }
        }

        if (!Has("update-before-wake"))
        {
            atomic_store_explicit(&member->clogGroupMember, false, memory_order_release);
            if (member != proc)
                PGSemaphoreUnlock(&member->sem);
            STEP(WakeEarly, nextidx);
        }

        TransactionIdSetPageStatusInternal(
            clog, member, member->clogGroupMemberXid, member->nsubxids, member->subxids,
            member->clogGroupMemberXidStatus,
            Has("member-page")
                ? atomic_load_explicit(&member->clogGroupMemberPage, memory_order_relaxed)
                : pageno);
        STEP(Apply, nextidx, member->clogGroupMemberXid, member->clogGroupMemberXidStatus);

        nextidx = atomic_load_explicit(&member->clogGroupNext, memory_order_relaxed);
        STEP(Advance, nextidx);
    }

    LWLockRelease(held);
    STEP(LeaderUnlock);
    return head;
}

/* Reset a member's link, and return what it was. */
static int
TakeLink(PGPROC *member)
{
    int nextidx = atomic_load_explicit(&member->clogGroupNext, memory_order_relaxed);

    STEP(ReadLink, nextidx);
    atomic_store_explicit(&member->clogGroupNext, INVALID_PROC_NUMBER, memory_order_relaxed);
    STEP(ResetLink);
    return nextidx;
}

/* Release the members. No lock is held, as a post is a system call. */
static void
WakeGroup(Clog *clog, PGPROC *proc, int wakeidx)
{
    while (wakeidx != INVALID_PROC_NUMBER)
    {
        PGPROC *member = &clog->procs[wakeidx];

        if (Has("link-before-wake"))
            wakeidx = TakeLink(member);

        /*
         * From here on the member may return and join another group. Release order
         * is the write barrier that keeps our reset from overwriting its new link.
         */
        if (Has("write-barrier"))
            atomic_store_explicit(&member->clogGroupMember, false, memory_order_release);
        else
            atomic_store_explicit(&member->clogGroupMember, false, memory_order_relaxed);
        STEP(ClearFlag, member->procno);

        if (member != proc)
            PGSemaphoreUnlock(&member->sem);
        STEP(Post);

        if (!Has("link-before-wake"))
            wakeidx = TakeLink(member);
    }
}

/* Returns false if the caller must make its update itself. */
static bool
TransactionGroupUpdateXidStatus(Clog *clog, PGPROC *proc, TransactionId xid, XidStatus status,
                                int pageno)
{
    bool leader;

    if (!JoinGroup(clog, proc, xid, status, pageno, &leader))
    {
        CHECK(atomic_load_explicit(&proc->clogGroupNext, memory_order_relaxed) ==
                  INVALID_PROC_NUMBER,
              "backend %d left a group with its link still set", proc->procno);
        return false;
    }
    if (leader)
    {
        int head = UpdateGroup(clog, proc, pageno);

        if (Has("update-before-wake"))
            WakeGroup(clog, proc, head);
    }
    else
        FollowGroup(proc);
    return true;
}

/* The leader will read the PGPROC's subxids, not those of the call. */
static bool
EligibleForGroup(const PGPROC *proc, TransactionId xid, int nsubxids, const TransactionId *subxids)
{
    if (nsubxids > THRESHOLD_SUBTRANS_CLOG_OPT)
        return false;
    return !Has("own-xid-test") ||
           (xid == proc->xid && nsubxids == proc->nsubxids &&
            memcmp(subxids, proc->subxids, nsubxids * sizeof(TransactionId)) == 0);
}

void
TransactionIdSetPageStatus(Clog *clog, PGPROC *proc, TransactionId xid, int nsubxids,
                           const TransactionId *subxids, XidStatus status)
{
    int pageno = TransactionIdToPage(clog, xid);
    LWLock *lock = ClogBankLock(clog, pageno);
    bool locked = false;

    if (clog->useGroups && EligibleForGroup(proc, xid, nsubxids, subxids))
    {
        locked = LWLockConditionalAcquire(lock, LW_EXCLUSIVE);
        STEP(TryLock, locked);
        if (!locked && TransactionGroupUpdateXidStatus(clog, proc, xid, status, pageno))
            return;
    }
    if (!locked)
    {
        LWLockAcquire(lock, LW_EXCLUSIVE);
        STEP(Lock);
    }

    TransactionIdSetPageStatusInternal(clog, proc, xid, nsubxids, subxids, status, pageno);
    STEP(Update);

    LWLockRelease(lock);
    STEP(Unlock);
}

XidStatus
TransactionIdGetStatus(Clog *clog, TransactionId xid)
{
    LWLock *lock = ClogBankLock(clog, TransactionIdToPage(clog, xid));
    XidStatus status;

    LWLockAcquire(lock, LW_SHARED);
    STEP(ShareLock);

    status = TransactionIdGetStatusBit(clog, xid);
    STEP(ReadStatus, status);

    LWLockRelease(lock);
    STEP(ShareUnlock);
    return status;
}
