#include "runtime/lwlock.h"

#include "runtime/barrier.h"
#include "runtime/hooks.h"
#include "runtime/process.h"

#define HOLDER_SHIFT 16
#define SHARERS_MASK ((1U << HOLDER_SHIFT) - 1)

void
LWLockInitialize(LWLock *lock, int id)
{
    atomic_init(&lock->state, 0);
    lock->id = id;
    lock->isSpinlock = false;
}

void
SpinLockInitialize(LWLock *lock, int id)
{
    LWLockInitialize(lock, id);
    lock->isSpinlock = true;
}

static void
Fence(const LWLock *lock)
{
    if (!lock->isSpinlock)
        FenceBesideUpdate();
}

/*
 * On failure, *state is what stood in the way.
 *
 * The lock's clock reads 2n when its n-th exclusive holder leaves, and 2n + 1
 * when a sharer leaves after that. So a sharer is ordered against every
 * exclusive holder and against no other sharer.
 */
static bool
AttemptLock(LWLock *lock, LWLockMode mode, unsigned *state)
{
    unsigned conflicts = mode == LW_EXCLUSIVE ? ~0U : ~SHARERS_MASK;
    unsigned claim = mode == LW_EXCLUSIVE ? (unsigned)MyProcess() << HOLDER_SHIFT : 1;
    bool acquired;

    *state = 0;
    Fence(lock);
    do
        acquired = atomic_compare_exchange_strong_explicit(
            &lock->state, state, *state + claim, memory_order_acquire, memory_order_relaxed);
    while (!acquired && (*state & conflicts) == 0);
    Fence(lock);
    if (!acquired)
        return false;

    ObserveClock(lock->id, 2 * lock->exclusiveCount + (mode == LW_EXCLUSIVE));
    if (mode == LW_EXCLUSIVE)
        lock->exclusiveCount++;
    return true;
}

void
LWLockAcquire(LWLock *lock, LWLockMode mode)
{
    unsigned state;

    while (!AttemptLock(lock, mode, &state))
        WaitWhileEqual(&lock->state, state);
}

bool
LWLockConditionalAcquire(LWLock *lock, LWLockMode mode)
{
    unsigned state;

    return AttemptLock(lock, mode, &state);
}

void
LWLockRelease(LWLock *lock)
{
    unsigned claim, state;
    int holder;

    Fence(lock);
    holder = LWLockHolder(lock);
    claim = holder != 0 ? (unsigned)holder << HOLDER_SHIFT : 1;
    CHECK(holder != 0 ? holder == MyProcess() : LWLockSharers(lock) > 0,
          "process %d released lock %d without holding it", MyProcess(), lock->id);
    PublishClock(lock->id, 2 * lock->exclusiveCount + (holder == 0));
    state = atomic_fetch_sub_explicit(&lock->state, claim, memory_order_release);
    Fence(lock);
    if (state == claim)
        WakeAll(&lock->state);
}

int
LWLockHolder(LWLock *lock)
{
    return (int)(atomic_load_explicit(&lock->state, memory_order_relaxed) >> HOLDER_SHIFT);
}

int
LWLockSharers(LWLock *lock)
{
    return (int)(atomic_load_explicit(&lock->state, memory_order_relaxed) & SHARERS_MASK);
}
