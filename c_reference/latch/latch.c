/*
 * latch.c: each STEP follows the access that its label stands for.
 *
 * PostgreSQL's loads and stores are plain. Those that are stronger here are so only to
 * keep every run an interleaving that can be validated. The four barriers are the fences
 * under Has.
 */
#include "latch/latch.h"

#include "runtime/hooks.h"
#include "runtime/process.h"

void
InitLatch(Latch *latch)
{
    atomic_init(&latch->is_set, false);
    atomic_init(&latch->maybe_sleeping, false);
    atomic_init(&latch->signalled, false);
}

void
SetLatch(Latch *latch)
{
    bool seen;

    /* If we return at once, the owner must find our work after its reset. */
    if (Has("set-barrier"))
        atomic_thread_fence(memory_order_seq_cst);
    seen = atomic_load(&latch->is_set);
    STEP(TestSet, seen);
    if (seen)
        return;

    atomic_store_explicit(&latch->is_set, true, memory_order_relaxed);
    STEP(Set);

    /* Either we see maybe_sleeping, or the owner's second test sees is_set. */
    if (Has("signal-barrier"))
        atomic_thread_fence(memory_order_seq_cst);
    seen = atomic_load_explicit(&latch->maybe_sleeping, memory_order_relaxed);
    STEP(TestSleeping, seen);
    if (!seen)
        return;

    atomic_exchange_explicit(&latch->signalled, true, memory_order_relaxed);
    WakeAll(&latch->signalled);
    STEP(Signal);
}

void
ResetLatch(Latch *latch)
{
    atomic_store_explicit(&latch->is_set, false, memory_order_relaxed);
    STEP(Reset);
    if (Has("reset-barrier"))
        atomic_thread_fence(memory_order_seq_cst);
}

/* Whether the latch is set, once any setter is sure to signal. This may sleep. */
static bool
SleepUnlessSet(Latch *latch)
{
    bool seen;

    atomic_store_explicit(&latch->maybe_sleeping, true, memory_order_relaxed);
    STEP(Announce);
    if (Has("recheck"))
    {
        if (Has("sleep-barrier"))
            atomic_thread_fence(memory_order_seq_cst);
        seen = atomic_load_explicit(&latch->is_set, memory_order_relaxed);
        STEP(Recheck, seen);
        if (seen)
            return true;
    }

    while (!atomic_exchange_explicit(&latch->signalled, false, memory_order_acquire))
        WaitWhileEqual(&latch->signalled, false);
    STEP(Sleep);

    /* The signal may be left over from an earlier wait. */
    seen = atomic_load_explicit(&latch->is_set, memory_order_relaxed);
    STEP(TestWoken, seen);
    return seen;
}

void
WaitLatch(Latch *latch)
{
    bool seen = false;

    while (!seen)
    {
        seen = atomic_load_explicit(&latch->is_set, memory_order_relaxed);
        STEP(TestLatch, seen);
        if (!seen)
            seen = SleepUnlessSet(latch);
        atomic_store_explicit(&latch->maybe_sleeping, false, memory_order_relaxed);
        /* PostgreSQL needs no barrier here. Without it a setter could signal in vain, as in no
         * interleaving. */
        atomic_thread_fence(memory_order_seq_cst);
        STEP(Retract);
    }
}
