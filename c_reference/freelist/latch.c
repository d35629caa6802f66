#include "freelist/latch.h"

#include "runtime/process.h"

/* Relaxed will do: it is one word, and all that it stands for is under locks. */
#define IS_SET 1U
#define ONE_SETTER 2U

void
InitLatch(Latch *latch, int setters)
{
    atomic_init(&latch->state, setters * ONE_SETTER);
}

void
SetLatch(Latch *latch)
{
    if ((atomic_fetch_or_explicit(&latch->state, IS_SET, memory_order_relaxed) & IS_SET) == 0)
        WakeAll(&latch->state);
}

void
ResetLatch(Latch *latch)
{
    atomic_fetch_and_explicit(&latch->state, ~IS_SET, memory_order_relaxed);
}

void
DisownLatch(Latch *latch)
{
    if (atomic_fetch_sub_explicit(&latch->state, ONE_SETTER, memory_order_relaxed) == ONE_SETTER)
        WakeAll(&latch->state);
}

bool
WaitLatch(Latch *latch)
{
    for (;;)
    {
        unsigned state = atomic_load_explicit(&latch->state, memory_order_relaxed);

        if (state == 0 || (state & IS_SET) != 0)
            return state != 0;
        WaitWhileEqual(&latch->state, state);
    }
}

bool
LatchIsSet(Latch *latch)
{
    return (atomic_load_explicit(&latch->state, memory_order_relaxed) & IS_SET) != 0;
}

int
LatchSetters(Latch *latch)
{
    return (int)(atomic_load_explicit(&latch->state, memory_order_relaxed) / ONE_SETTER);
}
