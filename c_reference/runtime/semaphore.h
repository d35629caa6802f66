/* semaphore.h: a counting semaphore. A wait acquires and a post releases: PostgreSQL counts on no
 * more. */
#ifndef PG_SEMAPHORE_H
#define PG_SEMAPHORE_H

#include <stdatomic.h>

typedef struct PGSemaphore
{
    atomic_uint count;
} PGSemaphore;

void PGSemaphoreReset(PGSemaphore *sem);
void PGSemaphoreLock(PGSemaphore *sem);
void PGSemaphoreLockExplicit(PGSemaphore *sem, memory_order order); /* to omit the barrier */
void PGSemaphoreUnlock(PGSemaphore *sem);
int PGSemaphoreCount(PGSemaphore *sem);

#endif
