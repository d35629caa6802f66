/* freelist.c: the list of free buffers, and the clock sweep. */
#include "freelist/buf_internals.h"

#include <stddef.h>
#include <stdint.h>

#include "runtime/hooks.h"
#include "runtime/process.h"

/* Relaxed will do: whoever goes on to follow this link holds the list's lock. */
static int
FirstFree(BufferPool *pool)
{
    return atomic_load_explicit(&pool->firstFreeBuffer, memory_order_relaxed);
}

static void
SetFirstFree(BufferPool *pool, int buf_id)
{
    atomic_store_explicit(&pool->firstFreeBuffer, buf_id, memory_order_relaxed);
}

/* The list's lock is held. */
static void
CheckFreelist(BufferPool *pool)
{
    int marked = 0, length = 0, last = InvalidBuffer;

    for (int id = 1; id <= pool->settings.numBuffers; id++)
        marked += GetBufferDescriptor(pool, id)->freeNext != FREENEXT_NOT_IN_LIST;
    for (int id = FirstFree(pool); id != FREENEXT_END_OF_LIST;
         id = GetBufferDescriptor(pool, id)->freeNext)
    {
        CHECK(id != FREENEXT_NOT_IN_LIST, "buffer %d is on the freelist, marked NOT_IN_LIST", last);
        CHECK(++length <= pool->settings.numBuffers, "the freelist has a cycle through buffer %d",
              id);
        last = id;
    }
    CHECK(length == marked, "%d buffers are marked as listed, but the freelist reaches %d", marked,
          length);
    CHECK(length == 0 || last == pool->lastFreeBuffer,
          "the freelist ends at buffer %d, but lastFreeBuffer is %d", last, pool->lastFreeBuffer);
    CHECK(pool->settings.design != SPLIT_LOCK || length == pool->numFree,
          "the freelist's length is %d, but its counter says %d", length, pool->numFree);
}

/* Unlink the head, if there is one. In TAIL_APPEND the caller holds the list's lock. */
static BufferDesc *
PopFreelist(BufferPool *pool)
{
    Design design = pool->settings.design;
    BufferDesc *buf = NULL;
    int first, numFree;

    if (design != TAIL_APPEND)
        LWLockAcquire(&pool->listLock, LW_EXCLUSIVE);
    first = FirstFree(pool);
    if (first != FREENEXT_END_OF_LIST)
    {
        buf = GetBufferDescriptor(pool, first);
        SetFirstFree(pool, buf->freeNext);
        buf->freeNext = FREENEXT_NOT_IN_LIST;
        if (design == SPLIT_LOCK)
            pool->numFree--;
    }
    numFree = pool->numFree;
    if (design != TAIL_APPEND)
        LWLockRelease(&pool->listLock);
    STEP(Pop, first, numFree);

    if (design == SPLIT_LOCK && numFree < pool->settings.lowWatermark)
    {
        SetLatch(&pool->freelistLatch);
        STEP(SetLatch);
    }
    return buf;
}

/* The header is locked, and stays so until the caller of StrategyGetBuffer has its pin. */
static void
ChooseVictim(BufferDesc *buf)
{
    CHECK(buf->victimOf == 0, "backends %d and %d both have buffer %d as their victim",
          buf->victimOf, MyProcess(), buf->buf_id);
    buf->victimOf = MyProcess();
    if (!Has("pin-under-lock"))
        UnlockBufHdr(buf);
}

static BufferDesc *
GetBufferFromList(BufferPool *pool)
{
    if (pool->settings.design == ATOMIC_HAND)
    {
        /* To miss a push costs no more than a sweep. */
        int first = FirstFree(pool);

        STEP(Peek, first);
        if (first == FREENEXT_END_OF_LIST)
            return NULL;
    }
    for (BufferDesc *buf; (buf = PopFreelist(pool)) != NULL;)
    {
        int refcount, usage_count;
        bool usable;

        /* A listed buffer keeps its page, so it may be in use again. */
        LockBufHdr(buf);
        refcount = buf->refcount;
        usage_count = buf->usage_count;
        usable = BufferIsUnused(buf) || !Has("test-after-pop");
        if (usable)
            ChooseVictim(buf);
        else
            UnlockBufHdr(buf);
        STEP(TestPopped, refcount, usage_count);
        if (usable)
            return buf;
    }
    return NULL;
}

/* Returns where the hand was. BufFreelistLock is held. */
static int
AdvanceLockedHand(BufferPool *pool)
{
    unsigned hand = atomic_load_explicit(&pool->nextVictimBuffer, memory_order_relaxed);

    atomic_store_explicit(&pool->nextVictimBuffer, (hand + 1) % pool->settings.numBuffers,
                          memory_order_relaxed);
    return (int)hand;
}

/*
 * Bring the hand back below numBuffers. The lock lets StrategySyncStart read the
 * hand and completePasses as a pair. It does not stop others from ticking.
 *
 * If they finish another lap first, one exchange removes two laps. PostgreSQL counts
 * one, so the sweep seems to go backwards. The other is counted later if a backend has
 * begun a third lap, and otherwise never. With countLaps, it counts all that it removes.
 */
static void
WrapHand(BufferPool *pool, unsigned expected)
{
    unsigned numBuffers = pool->settings.numBuffers;
    bool success = false;

    while (!success)
    {
        LWLockAcquire(&pool->listLock, LW_EXCLUSIVE);
        if (Has("wrap-cas"))
            success = atomic_compare_exchange_strong_explicit(
                &pool->nextVictimBuffer, &expected, expected % numBuffers, memory_order_relaxed,
                memory_order_relaxed);
        else
        {
            atomic_store(&pool->nextVictimBuffer, expected % numBuffers);
            success = true;
        }
        if (success)
            pool->completePasses += pool->settings.countLaps ? (int)(expected / numBuffers) : 1;
        LWLockRelease(&pool->listLock);
        STEP(Wrap, success, (int)expected);
    }
}

/* Returns the buffer that was under the hand. BufFreelistLock is held, if there is one. */
static BufferDesc *
ClockSweepTick(BufferPool *pool)
{
    int numBuffers = pool->settings.numBuffers;
    int hand;

    if (pool->settings.design == ATOMIC_HAND)
    {
        /* The ordering keeps the tick behind the unlocked look at the list. */
        hand = (int)atomic_fetch_add_explicit(&pool->nextVictimBuffer, 1, memory_order_release);
        pool->ticks[MyProcess()]++;
    }
    else
        hand = AdvanceLockedHand(pool);
    STEP(Tick, hand);

    /* Only an atomic hand gets this far, and only one backend begins each lap. */
    if (hand >= numBuffers && hand % numBuffers == 0)
        WrapHand(pool, hand + 1);
    return GetBufferDescriptor(pool, hand % numBuffers + 1);
}

static BufferDesc *
GetBufferFromSweep(BufferPool *pool)
{
    int numBuffers = pool->settings.numBuffers;
    uint64_t passed = 0; /* the buffers that trycounter has counted */

    for (int trycounter = numBuffers; trycounter > 0;)
    {
        BufferDesc *buf = ClockSweepTick(pool);
        int refcount, usage_count;
        bool usable;

        LockBufHdr(buf);
        refcount = buf->refcount;
        usage_count = buf->usage_count;
        usable = BufferIsUnused(buf);
        if (usable)
            ChooseVictim(buf);
        else
        {
            if (refcount == 0)
                buf->usage_count--;
            UnlockBufHdr(buf);
        }
        STEP(TestSwept, refcount, usage_count);
        if (usable)
            return buf;

        trycounter = refcount == 0 ? numBuffers : trycounter - 1;
        if (pool->settings.audit)
            passed = refcount == 0 ? 0 : passed | UINT64_C(1) << (buf->buf_id - 1);
    }
    if (pool->settings.audit)
        for (int id = 1; id <= numBuffers; id++)
            CHECK(passed >> (id - 1) & 1,
                  "\"no unpinned buffers available\", but buffer %d was not found pinned", id);
    return NULL;
}

BufferDesc *
StrategyGetBuffer(BufferPool *pool, LWLock **lockHeld)
{
    BufferDesc *buf;

    *lockHeld = NULL;
    if (pool->settings.design == TAIL_APPEND)
        LWLockAcquire(*lockHeld = &pool->listLock, LW_EXCLUSIVE);
    buf = GetBufferFromList(pool);
    if (buf != NULL)
        return buf;

    if (pool->settings.design == SPLIT_LOCK)
        LWLockAcquire(*lockHeld = &pool->sweepLock, LW_EXCLUSIVE);
    buf = GetBufferFromSweep(pool);
    if (buf == NULL)
    {
        if (*lockHeld != NULL)
            LWLockRelease(*lockHeld);
        *lockHeld = NULL;
        STEP(Fail);
    }
    return buf;
}

/* The whole defence against duplicates. A pop sets this mark, and only an add clears it. */
static bool
MayAdd(int freeNext)
{
    return freeNext == FREENEXT_NOT_IN_LIST || !Has("not-in-list-test");
}

/* Count the buffer if it was added, and release the list's lock. */
static void
FinishAdd(BufferPool *pool, bool added)
{
    if (pool->settings.design == SPLIT_LOCK && (added || !Has("count-inside-test")))
        pool->numFree++;
    if (pool->settings.checkList)
        CheckFreelist(pool);
    LWLockRelease(&pool->listLock);
}

void
StrategyFreeBuffer(BufferPool *pool, BufferDesc *buf)
{
    int freeNext;

    LWLockAcquire(&pool->listLock, LW_EXCLUSIVE);
    freeNext = buf->freeNext;
    if (MayAdd(freeNext))
    {
        buf->freeNext = FirstFree(pool);
        if (buf->freeNext == FREENEXT_END_OF_LIST && Has("push-sets-tail"))
            pool->lastFreeBuffer = buf->buf_id;
        SetFirstFree(pool, buf->buf_id);
    }
    FinishAdd(pool, MayAdd(freeNext));
    STEP(PushHead, buf->buf_id, freeNext);
}

void
StrategyMoveBufferToFreeListEnd(BufferPool *pool, BufferDesc *buf)
{
    int freeNext;
    bool add;

    if (!Has("test-under-lock"))
    {
        freeNext = buf->freeNext;
        STEP(PeekLink, buf->buf_id, freeNext);
        if (!MayAdd(freeNext))
            return;
    }

    LWLockAcquire(&pool->listLock, LW_EXCLUSIVE);
    freeNext = buf->freeNext;
    add = MayAdd(freeNext) || !Has("test-under-lock");
    if (add)
    {
        /* A pop leaves lastFreeBuffer alone, so only the head can say that the list is empty. */
        buf->freeNext = FREENEXT_END_OF_LIST;
        if (FirstFree(pool) == FREENEXT_END_OF_LIST && Has("empty-test"))
            SetFirstFree(pool, buf->buf_id);
        else
            GetBufferDescriptor(pool, pool->lastFreeBuffer)->freeNext = buf->buf_id;
        pool->lastFreeBuffer = buf->buf_id;
    }
    FinishAdd(pool, add);
    if (!Has("unlock-before-append") && pool->settings.retest)
        UnlockBufHdr(buf);
    STEP(AppendTail, buf->buf_id, freeNext);
}

BufferDesc *
StrategySyncStart(BufferPool *pool, long *position)
{
    LWLock *lock = pool->settings.design == SPLIT_LOCK ? &pool->sweepLock : &pool->listLock;
    int numBuffers = pool->settings.numBuffers;
    int hand, completePasses;

    if (Has("spinlock-barrier"))
    {
        LWLockAcquire(lock, LW_EXCLUSIVE);
        /* A spinlock is no full barrier. This one is only to keep each run an interleaving. */
        atomic_thread_fence(memory_order_seq_cst);
    }
    hand = (int)atomic_load_explicit(&pool->nextVictimBuffer, memory_order_relaxed);
    if (!Has("spinlock-barrier")) /* the load has run ahead of the lock */
        LWLockAcquire(lock, LW_EXCLUSIVE);
    completePasses = pool->completePasses;
    LWLockRelease(lock);

    if (pool->settings.design == ATOMIC_HAND)
    {
        long strategy_delta = (long)completePasses * numBuffers + hand - *position;

        /* BgBufferSync has the same assertion. */
        CHECK(strategy_delta >= 0, "the sweep has gone backwards: strategy_delta is %ld",
              strategy_delta);
        *position += strategy_delta;
    }
    STEP(SyncStart, hand, completePasses);
    return GetBufferDescriptor(pool, hand % numBuffers + 1);
}

int
StrategyFreelistLength(BufferPool *pool)
{
    int numFree;

    LWLockAcquire(&pool->listLock, LW_EXCLUSIVE);
    numFree = pool->numFree;
    LWLockRelease(&pool->listLock);
    STEP(TestLength, numFree);
    return numFree;
}

BufferDesc *
StrategyAdvanceHand(BufferPool *pool)
{
    int hand;

    LWLockAcquire(&pool->sweepLock, LW_EXCLUSIVE);
    hand = AdvanceLockedHand(pool);
    LWLockRelease(&pool->sweepLock);
    STEP(AdvanceHand, hand);
    return GetBufferDescriptor(pool, hand + 1);
}
