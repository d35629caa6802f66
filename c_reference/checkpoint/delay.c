#include "checkpoint/delay.h"

Delays delays;

void
ResetDelays(void)
{
    delays = (Delays){0};
    InitClusterLock(&delays.lock);
}

void
StartDelaying(int flags)
{
    delays.flags[MyProcess()] |= flags;
    if (MyProcess() > delays.highest)
        delays.highest = MyProcess();
}

void
StopDelaying(void)
{
    delays.flags[MyProcess()] = 0;
    if (delays.awaited[MyProcess()])
    {
        delays.awaited[MyProcess()] = false;
        atomic_fetch_sub_explicit(&delays.numAwaited, 1, memory_order_relaxed);
        WakeAll(&delays.numAwaited);
    }
}

bool
ListDelayers(int flag)
{
    unsigned count = 0;

    for (int p = 1; p <= delays.highest; p++)
    {
        delays.awaited[p] = (delays.flags[p] & flag) != 0;
        count += delays.awaited[p];
    }
    atomic_store_explicit(&delays.numAwaited, count, memory_order_relaxed);
    return count > 0;
}

void
WaitForDelayers(void)
{
    unsigned count;

    while ((count = atomic_load_explicit(&delays.numAwaited, memory_order_relaxed)) > 0)
        WaitWhileEqual(&delays.numAwaited, count);

    /* The last of them may still be in the step that cleared its flag. */
    LWLockAcquire(&delays.lock, LW_EXCLUSIVE);
    LWLockRelease(&delays.lock);
}
