/* buf_init.c: a pool's memory and its first state. */
#include "freelist/buf_internals.h"

#include <string.h>

#include "runtime/support.h"

BufferPool *
BufferPoolCreate(PoolSettings settings)
{
    BufferPool *pool = Allocate(1, sizeof(BufferPool));

    pool->settings = settings;
    pool->descriptors = Allocate(settings.numBuffers + 1, sizeof(BufferDesc));
    pool->bufTable = Allocate(settings.numPages + 1, sizeof(int));
    pool->disk = Allocate(settings.numPages + 1, sizeof(atomic_int));
    pool->latest = Allocate(settings.numPages + 1, sizeof(int));
    pool->ticks = Allocate(settings.numProcs + 1, sizeof(long));
    return pool;
}

void
BufferPoolReset(BufferPool *pool, PoolContents initial)
{
    int numBuffers = pool->settings.numBuffers;
    int numCached = numBuffers - initial.numFree;
    int lockId = 0;

    if (pool->settings.design == TAIL_APPEND)
        LWLockInitialize(&pool->listLock, ++lockId);
    else
        SpinLockInitialize(&pool->listLock, ++lockId);
    LWLockInitialize(&pool->sweepLock, ++lockId);
    LWLockInitialize(&pool->mappingLock, ++lockId);
    atomic_init(&pool->firstFreeBuffer, initial.numFree > 0 ? numCached + 1 : FREENEXT_END_OF_LIST);
    pool->lastFreeBuffer = numBuffers;
    pool->numFree = pool->settings.design == SPLIT_LOCK ? initial.numFree : 0;
    pool->completePasses = 0;
    atomic_init(&pool->nextVictimBuffer, 0);
    InitLatch(&pool->freelistLatch, initial.numBackends);
    memset(pool->ticks, 0, (pool->settings.numProcs + 1) * sizeof(long));

    for (int page = 1; page <= pool->settings.numPages; page++)
    {
        pool->bufTable[page] = page <= numCached ? page : InvalidBuffer;
        pool->latest[page] = page <= initial.numDirty;
        atomic_init(&pool->disk[page], 0);
    }
    for (int id = 1; id <= numBuffers; id++)
    {
        BufferDesc *buf = GetBufferDescriptor(pool, id);

        if (id <= numCached)
            *buf = (BufferDesc){.freeNext = FREENEXT_NOT_IN_LIST,
                                .tag = id,
                                .usage_count = initial.usageCount,
                                .dirty = id <= initial.numDirty,
                                .contents = pool->latest[id]};
        else
            *buf = (BufferDesc){.freeNext = id < numBuffers ? id + 1 : FREENEXT_END_OF_LIST};
        buf->buf_id = id;
        SpinLockInitialize(&buf->hdrLock, ++lockId);
        LWLockInitialize(&buf->contentLock, ++lockId);
    }
}
