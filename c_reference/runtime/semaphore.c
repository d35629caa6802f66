#include "runtime/semaphore.h"

#include "runtime/process.h"

void
PGSemaphoreReset(PGSemaphore *sem)
{
    atomic_init(&sem->count, 0);
}

void
PGSemaphoreLock(PGSemaphore *sem)
{
    PGSemaphoreLockExplicit(sem, memory_order_acquire);
}

void
PGSemaphoreLockExplicit(PGSemaphore *sem, memory_order order)
{
    for (;;)
    {
        unsigned count = atomic_load_explicit(&sem->count, memory_order_relaxed);

        if (count == 0)
            WaitWhileEqual(&sem->count, 0);
        else if (atomic_compare_exchange_strong_explicit(&sem->count, &count, count - 1, order,
                                                         memory_order_relaxed))
            return;
    }
}

void
PGSemaphoreUnlock(PGSemaphore *sem)
{
    atomic_fetch_add_explicit(&sem->count, 1, memory_order_release);
    WakeAll(&sem->count);
}

int
PGSemaphoreCount(PGSemaphore *sem)
{
    return (int)atomic_load_explicit(&sem->count, memory_order_relaxed);
}
