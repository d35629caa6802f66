/* buf_internals.h: the shared state of specs/ClockSweep.tla, and what works on it. */
#ifndef BUF_INTERNALS_H
#define BUF_INTERNALS_H

#include <stdatomic.h>
#include <stdbool.h>

#include "runtime/lwlock.h"

/* BufferDesc.state: the pins, the usage count and the flags. */
#define BUF_REFCOUNT_ONE 1U
#define BUF_REFCOUNT_MASK 0xFFFFU
#define BUF_USAGECOUNT_SHIFT 16
#define BUF_USAGECOUNT_ONE (1U << BUF_USAGECOUNT_SHIFT)
#define BUF_USAGECOUNT_MASK (15U << BUF_USAGECOUNT_SHIFT)
#define BUF_FLAG_SHIFT 20
#define BM_LOCKED (1U << BUF_FLAG_SHIFT)
#define BM_CONTENT_LOCKED (2U << BUF_FLAG_SHIFT)
#define BM_TAG_VALID (4U << BUF_FLAG_SHIFT)
#define BM_VALID (8U << BUF_FLAG_SHIFT)
#define BM_DIRTY (16U << BUF_FLAG_SHIFT)
#define BM_PAGE_FLAGS (BM_TAG_VALID | BM_VALID | BM_DIRTY)
#define BM_MAX_USAGE_COUNT 5

#define REFCOUNT(state) ((int)((state)&BUF_REFCOUNT_MASK))
#define USAGECOUNT(state) ((int)(((state)&BUF_USAGECOUNT_MASK) >> BUF_USAGECOUNT_SHIFT))
#define FLAGS(state) ((int)((state) >> BUF_FLAG_SHIFT))

/* Buffers and pages are numbered from 1. */
#define InvalidBuffer 0
#define InvalidPage 0

typedef struct BufferDesc
{
    int buf_id;
    atomic_uint state;
    int tag;      /* changed under the header lock; a pin keeps it still */
    int contents; /* the count of the page's changes; under the content lock */
} BufferDesc;

typedef struct Page
{
    LWLock mappingLock;
    int buf_id; /* its entry in the buffer table; under mappingLock */
    int disk;   /* under the content lock of its buffer */
    int latest; /* for the checks; likewise */
} Page;

typedef struct BufferStrategyControl
{
    LWLock buffer_strategy_lock;
    atomic_uint nextVictimBuffer;
    unsigned completePasses; /* under buffer_strategy_lock */
} BufferStrategyControl;

typedef struct BufferPool
{
    unsigned NBuffers;
    bool countLaps; /* a wrap counts every lap that it removes */
    BufferStrategyControl strategy;
    BufferDesc *buffers;
    Page *pages;
    long *ticks; /* for the checks: how far each backend has moved the hand */
} BufferPool;

/* buf_header.c */
unsigned ReadState(BufferDesc *buf);
unsigned WaitWhileSet(BufferDesc *buf, unsigned flag);
unsigned WaitUntilValid(BufferDesc *buf);
unsigned AcquireFlag(BufferDesc *buf, unsigned flag);
unsigned UnlockBufHdr(BufferDesc *buf, unsigned state, unsigned set_bits, unsigned unset_bits);
unsigned UnlockContent(BufferDesc *buf, unsigned pins);
unsigned UnpinBuffer(BufferDesc *buf);

/* freelist.c */
unsigned ClockSweepTick(BufferPool *pool);
BufferDesc *StrategyGetBuffer(BufferPool *pool, unsigned *buf_state);
long StrategySyncStart(BufferPool *pool);

/* patched_hand.c */
unsigned ClaimBatch(BufferPool *pool, unsigned batch_size, bool countSpan);

/* bufmgr.c */
bool ReadRecentBuffer(BufferDesc *buf, int page);
BufferDesc *ReadBuffer(BufferPool *pool, int page);
void ModifyBuffer(BufferPool *pool, BufferDesc *buf, int page);
void ReleaseBuffer(BufferDesc *buf, int page, bool locked);
bool InvalidateBuffer(BufferPool *pool, BufferDesc *buf, int page);

#endif
