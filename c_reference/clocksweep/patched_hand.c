/* patched_hand.c: the hand of specs/BatchedSweep.tla. No order is needed but the lock's. */
#include "clocksweep/buf_internals.h"

#include "runtime/hooks.h"
#include "runtime/process.h"

/* One attempt: whoever makes it fail has drawn a position past the end, and tries next. */
static void
WrapUnlessDone(BufferPool *pool)
{
    BufferStrategyControl *control = &pool->strategy;
    unsigned current;

    LWLockAcquire(&control->buffer_strategy_lock, LW_EXCLUSIVE);
    current = atomic_load_explicit(&control->nextVictimBuffer, memory_order_relaxed);
    if (current < pool->NBuffers)
        LWLockRelease(&control->buffer_strategy_lock);
    STEP(Reread, current);
    if (current < pool->NBuffers)
        return;

    if (atomic_compare_exchange_strong_explicit(&control->nextVictimBuffer, &current,
                                                current % pool->NBuffers, memory_order_relaxed,
                                                memory_order_relaxed))
        control->completePasses += pool->countLaps ? current / pool->NBuffers : 1;
    LWLockRelease(&control->buffer_strategy_lock);
    STEP(WrapOnce, current);
}

/* Returns the position at which the batch starts. */
unsigned
ClaimBatch(BufferPool *pool, unsigned batch_size, bool countSpan)
{
    BufferStrategyControl *control = &pool->strategy;
    unsigned start =
        atomic_fetch_add_explicit(&control->nextVictimBuffer, batch_size, memory_order_relaxed);

    pool->ticks[MyProcess()] += batch_size;
    STEP(ClaimBatch, start);
    if (start >= pool->NBuffers)
        WrapUnlessDone(pool);
    else if (start + batch_size > pool->NBuffers && countSpan)
    {
        unsigned completePasses;

        LWLockAcquire(&control->buffer_strategy_lock, LW_EXCLUSIVE);
        completePasses = ++control->completePasses;
        LWLockRelease(&control->buffer_strategy_lock);
        STEP(CountSpan, completePasses);
    }
    return start % pool->NBuffers;
}
