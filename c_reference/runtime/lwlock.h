/*
 * lwlock.h: a blocking lock with a shared and an exclusive mode.
 *
 * Like PostgreSQL's it is not fair: a newcomer can pass a sleeper. As there, each
 * release and each attempt to take it, even one that fails, is a full barrier.
 */
#ifndef LWLOCK_H
#define LWLOCK_H

#include <stdatomic.h>
#include <stdbool.h>

typedef enum LWLockMode
{
    LW_EXCLUSIVE,
    LW_SHARED
} LWLockMode;

typedef struct LWLock
{
    atomic_uint state; /* the exclusive holder and the number of sharers */
    int id;
    bool isSpinlock;
    unsigned exclusiveCount; /* acquisitions so far; guarded by the lock itself */
} LWLock;

/*
 * The lock starts as zeroed memory. `id` is above 0 and names it in recordings, so
 * each lock needs its own. Initializing it again, as after a crash, frees it but
 * keeps its count, so that recorded events stay in order.
 */
void LWLockInitialize(LWLock *lock, int id);

/*
 * It stands in for a spinlock, whose waiter could not give up its CPU. That is no
 * full barrier: s_lock.h promises only an acquire and a release.
 */
void SpinLockInitialize(LWLock *lock, int id);

void LWLockAcquire(LWLock *lock, LWLockMode mode);
bool LWLockConditionalAcquire(LWLock *lock, LWLockMode mode);
void LWLockRelease(LWLock *lock);

/* The exclusive holder, or 0. */
int LWLockHolder(LWLock *lock);
int LWLockSharers(LWLock *lock);

#endif
