/* freelist.c: the clock hand, and the choice of a victim. */
#include "clocksweep/buf_internals.h"

#include <stddef.h>

#include "runtime/hooks.h"
#include "runtime/process.h"

/* Fails if the hand is not at *expected, and then says where it is. */
static bool
WrapHand(BufferPool *pool, unsigned *expected)
{
    BufferStrategyControl *control = &pool->strategy;
    unsigned laps = pool->countLaps ? *expected / pool->NBuffers : 1;
    unsigned wrapped = *expected % pool->NBuffers;
    bool success = true;

    LWLockAcquire(&control->buffer_strategy_lock, LW_EXCLUSIVE);
    if (Has("wrap-cas"))
        success =
            atomic_compare_exchange_strong_explicit(&control->nextVictimBuffer, expected, wrapped,
                                                    memory_order_acquire, memory_order_relaxed);
    else
        *expected = atomic_exchange(&control->nextVictimBuffer, wrapped);
    if (success)
        control->completePasses += laps;
    LWLockRelease(&control->buffer_strategy_lock);
    STEP(Wrap, *expected);
    return success;
}

/* Returns the hand's position, from 0. */
unsigned
ClockSweepTick(BufferPool *pool)
{
    atomic_uint *hand = &pool->strategy.nextVictimBuffer;
    unsigned victim = atomic_fetch_add_explicit(hand, 1, memory_order_acq_rel);
    unsigned expected = victim + 1;

    pool->ticks[MyProcess()]++;
    STEP(Tick, victim);
    if (victim >= pool->NBuffers && victim % pool->NBuffers == 0)
        while (!WrapHand(pool, &expected))
            continue;
    return victim % pool->NBuffers;
}

/* Fails if the state is not *state, and then says what it is. */
static bool
PinVictim(BufferDesc *buf, unsigned *state)
{
    unsigned pinned = *state + BUF_REFCOUNT_ONE;

    if (Has("sweep-cas"))
        return atomic_compare_exchange_strong(&buf->state, state, pinned);
    *state = atomic_exchange(&buf->state, pinned);
    return true;
}

/* Returns a pinned buffer and its state, or NULL for "no unpinned buffers available". */
BufferDesc *
StrategyGetBuffer(BufferPool *pool, unsigned *buf_state)
{
    for (unsigned trycounter = pool->NBuffers; trycounter > 0;)
    {
        BufferDesc *buf = &pool->buffers[ClockSweepTick(pool) + 1];
        unsigned state = ReadState(buf);
        bool swapped = false;

        STEP(SweepLoad, REFCOUNT(state), USAGECOUNT(state), FLAGS(state));
        while (!swapped && REFCOUNT(state) == 0)
        {
            if ((state & BM_LOCKED) && Has("sweep-waits"))
            {
                state = WaitWhileSet(buf, BM_LOCKED);
                STEP(SweepWait, REFCOUNT(state), USAGECOUNT(state), FLAGS(state));
            }
            else if (USAGECOUNT(state) != 0)
            {
                swapped =
                    atomic_compare_exchange_strong(&buf->state, &state, state - BUF_USAGECOUNT_ONE);
                STEP(Age, REFCOUNT(state), USAGECOUNT(state), FLAGS(state));
            }
            else
            {
                *buf_state = state;
                swapped = PinVictim(buf, &state);
                STEP(PinVictim, REFCOUNT(state), USAGECOUNT(state), FLAGS(state));
                if (swapped)
                    return buf;
            }
        }
        trycounter = swapped ? pool->NBuffers : trycounter - 1;
    }
    return NULL;
}

/* The passes and the hand, as one number. */
long
StrategySyncStart(BufferPool *pool)
{
    BufferStrategyControl *control = &pool->strategy;
    unsigned nextVictimBuffer, completePasses;

    LWLockAcquire(&control->buffer_strategy_lock, LW_EXCLUSIVE);
    nextVictimBuffer = atomic_load_explicit(&control->nextVictimBuffer, memory_order_relaxed);
    completePasses = control->completePasses;
    LWLockRelease(&control->buffer_strategy_lock);
    STEP(SyncStart, nextVictimBuffer, completePasses);
    return (long)completePasses * pool->NBuffers + nextVictimBuffer;
}
