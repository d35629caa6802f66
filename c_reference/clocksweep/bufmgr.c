/* bufmgr.c: pinning a page, and giving a victim a new one. */
#include "clocksweep/buf_internals.h"

#include <stddef.h>

#include "runtime/hooks.h"
#include "runtime/process.h"

/* Fails if the state is not *state, and then says what it is. */
static bool
AddPin(BufferDesc *buf, unsigned *state)
{
    unsigned pinned = *state + BUF_REFCOUNT_ONE;

    if (USAGECOUNT(pinned) < BM_MAX_USAGE_COUNT)
        pinned += BUF_USAGECOUNT_ONE;
    if (Has("pin-cas"))
        return atomic_compare_exchange_strong_explicit(&buf->state, state, pinned,
                                                       memory_order_acquire, memory_order_relaxed);
    *state = atomic_exchange(&buf->state, pinned);
    return true;
}

/*
 * Returns whether the buffer is valid, and releases mappingLock once it has the pin.
 * With no mappingLock, a buffer that is not valid is left unpinned.
 */
static bool
PinBuffer(BufferDesc *buf, LWLock *mappingLock)
{
    bool skip_if_not_valid = mappingLock == NULL, pinned = false;
    unsigned state = ReadState(buf);

    STEP(PinLoad, REFCOUNT(state), USAGECOUNT(state), FLAGS(state));
    while (!pinned)
    {
        if (skip_if_not_valid && !(state & BM_VALID))
            return false;
        if ((state & BM_LOCKED) && Has("pin-waits"))
        {
            state = WaitWhileSet(buf, BM_LOCKED);
            STEP(PinWait, REFCOUNT(state), USAGECOUNT(state), FLAGS(state));
            if (Has("recheck-valid"))
                continue;
        }
        pinned = AddPin(buf, &state);
        if (pinned && mappingLock != NULL)
            LWLockRelease(mappingLock);
        STEP(PinSwap, REFCOUNT(state), USAGECOUNT(state), FLAGS(state));
    }
    CHECK(!skip_if_not_valid || (state & BM_VALID),
          "buffer %d is pinned while it is another backend's victim", buf->buf_id);
    return (state & BM_VALID) != 0;
}

/* The caller has seen the page in this buffer. Returns whether it is still there, and pinned. */
bool
ReadRecentBuffer(BufferDesc *buf, int page)
{
    int tag;
    bool found;

    if (!PinBuffer(buf, NULL))
        return false;
    tag = buf->tag;
    found = tag == page || !Has("recheck-tag");
    if (!found)
        UnpinBuffer(buf);
    STEP(RecheckTag, tag);
    return found;
}

static void
TerminateBufferIO(BufferDesc *buf, unsigned set_bits, unsigned unset_bits)
{
    unsigned state = AcquireFlag(buf, BM_LOCKED);

    STEP(LockForIO, REFCOUNT(state), USAGECOUNT(state), FLAGS(state));
    state = UnlockBufHdr(buf, state, set_bits, unset_bits);
    STEP(EndIO, REFCOUNT(state), USAGECOUNT(state), FLAGS(state));
}

/* Fails if it would have to wait for the content lock. */
static bool
FlushVictim(BufferDesc *buf, Page *old)
{
    unsigned state = atomic_fetch_or_explicit(&buf->state, BM_CONTENT_LOCKED, memory_order_acquire);
    bool locked = !(state & BM_CONTENT_LOCKED);

    if (locked)
        old->disk = buf->contents;
    STEP(Flush, REFCOUNT(state), USAGECOUNT(state), FLAGS(state));
    if (!locked)
        return false;
    TerminateBufferIO(buf, 0, BM_DIRTY);
    state = UnlockContent(buf, 0);
    STEP(UnlockContent, REFCOUNT(state), USAGECOUNT(state), FLAGS(state));
    return true;
}

/* The header and the page's mapping lock are held. This unlocks the header. */
static unsigned
ForgetPage(BufferDesc *buf, unsigned state, Page *old)
{
    buf->tag = InvalidPage;
    old->buf_id = InvalidBuffer;
    return UnlockBufHdr(buf, state, 0, BM_PAGE_FLAGS | BUF_USAGECOUNT_MASK);
}

/* Fails if somebody else has pinned or dirtied the buffer. */
static bool
InvalidateVictimBuffer(BufferDesc *buf, Page *old)
{
    unsigned state;
    bool in_use;

    if (Has("mapping-first"))
        LWLockAcquire(&old->mappingLock, LW_EXCLUSIVE);
    STEP(LockOldMapping);
    state = AcquireFlag(buf, BM_LOCKED);
    STEP(LockVictim, REFCOUNT(state), USAGECOUNT(state), FLAGS(state));
    in_use = (REFCOUNT(state) != 1 && Has("pin-test")) || ((state & BM_DIRTY) && Has("dirty-test"));
    if (!Has("mapping-first") && !in_use)
        LWLockAcquire(&old->mappingLock, LW_EXCLUSIVE);
    CHECK(old->buf_id == buf->buf_id, "buffer %d has lost its page while pinned", buf->buf_id);

    state = in_use ? UnlockBufHdr(buf, state, 0, 0) : ForgetPage(buf, state, old);
    if (Has("mapping-first") || !in_use)
        LWLockRelease(&old->mappingLock);
    STEP(Invalidate, REFCOUNT(state), USAGECOUNT(state), FLAGS(state));
    return !in_use;
}

/* Returns a pinned buffer with no page, or NULL. */
static BufferDesc *
GetVictimBuffer(BufferPool *pool)
{
    BufferDesc *buf;
    unsigned state;

    while ((buf = StrategyGetBuffer(pool, &state)) != NULL && (state & BM_TAG_VALID))
    {
        Page *old = &pool->pages[buf->tag];

        if ((!(state & BM_DIRTY) || FlushVictim(buf, old)) && InvalidateVictimBuffer(buf, old))
            break;
        state = UnpinBuffer(buf);
        STEP(GiveUp, REFCOUNT(state), USAGECOUNT(state), FLAGS(state));
    }
    return buf;
}

/* The table leads to the victim, and the page's mapping lock is held. */
static void
ReadIntoVictim(BufferDesc *buf, int page, Page *entry)
{
    unsigned state = AcquireFlag(buf, BM_LOCKED);

    STEP(LockForTag, REFCOUNT(state), USAGECOUNT(state), FLAGS(state));
    CHECK(REFCOUNT(state) == 1 && !(state & BM_PAGE_FLAGS),
          "buffer %d is given page %d while in use", buf->buf_id, page);
    buf->tag = page;
    state = UnlockBufHdr(buf, state, BM_TAG_VALID | BUF_USAGECOUNT_ONE, 0);
    LWLockRelease(&entry->mappingLock);
    STEP(SetTag, REFCOUNT(state), USAGECOUNT(state), FLAGS(state));

    buf->contents = entry->disk;
    STEP(ReadIn, buf->contents);
    TerminateBufferIO(buf, BM_VALID, 0);
}

/* BufferAlloc, and the read. Returns the page's buffer, pinned; or NULL if all are pinned. */
BufferDesc *
ReadBuffer(BufferPool *pool, int page)
{
    Page *entry = &pool->pages[page];
    BufferDesc *buf;
    unsigned state;
    int existing;

    LWLockAcquire(&entry->mappingLock, LW_SHARED);
    existing = entry->buf_id;
    if (existing == InvalidBuffer)
        LWLockRelease(&entry->mappingLock);
    STEP(Lookup, existing);

    if (existing == InvalidBuffer)
    {
        buf = GetVictimBuffer(pool);
        if (buf == NULL)
            return NULL;
        LWLockAcquire(&entry->mappingLock, LW_EXCLUSIVE);
        existing = entry->buf_id;
        if (existing == InvalidBuffer)
            entry->buf_id = buf->buf_id;
        STEP(Insert, existing);
        if (existing == InvalidBuffer)
        {
            ReadIntoVictim(buf, page, entry);
            return buf;
        }
        state = UnpinBuffer(buf);
        STEP(Collide, REFCOUNT(state), USAGECOUNT(state), FLAGS(state));
    }

    buf = &pool->buffers[existing];
    if (!PinBuffer(buf, &entry->mappingLock))
    {
        state = WaitUntilValid(buf);
        STEP(WaitIO, REFCOUNT(state), USAGECOUNT(state), FLAGS(state));
    }
    return buf;
}

/* LockBuffer and MarkBufferDirty. The content lock stays held. */
void
ModifyBuffer(BufferPool *pool, BufferDesc *buf, int page)
{
    unsigned state = AcquireFlag(buf, BM_CONTENT_LOCKED);

    buf->contents++;
    pool->pages[page].latest++;
    STEP(Modify, REFCOUNT(state), USAGECOUNT(state), FLAGS(state));

    do
        state = WaitWhileSet(buf, BM_LOCKED);
    while (!atomic_compare_exchange_weak_explicit(&buf->state, &state, state | BM_DIRTY,
                                                  memory_order_relaxed, memory_order_relaxed));
    STEP(MarkDirty, REFCOUNT(state), USAGECOUNT(state), FLAGS(state));
}

/* If the content lock is held, this is UnlockReleaseBuffer. */
void
ReleaseBuffer(BufferDesc *buf, int page, bool locked)
{
    unsigned state;

    CHECK(buf->tag == page, "page %d is pinned in buffer %d, which has page %d", page, buf->buf_id,
          buf->tag);
    state = locked ? UnlockContent(buf, 1) : UnpinBuffer(buf);
    STEP(Release, REFCOUNT(state), USAGECOUNT(state), FLAGS(state));
}

/* The caller has seen the page in this buffer. Returns false if it must try again. */
bool
InvalidateBuffer(BufferPool *pool, BufferDesc *buf, int page)
{
    Page *old = &pool->pages[page];
    unsigned state;
    bool moved, pinned;

    LWLockAcquire(&old->mappingLock, LW_EXCLUSIVE);
    STEP(DropLockMapping);
    state = AcquireFlag(buf, BM_LOCKED);
    STEP(DropLockHeader, REFCOUNT(state), USAGECOUNT(state), FLAGS(state));

    moved = buf->tag != page && Has("drop-recheck");
    pinned = REFCOUNT(state) != 0;
    state = moved || pinned ? UnlockBufHdr(buf, state, 0, 0) : ForgetPage(buf, state, old);
    LWLockRelease(&old->mappingLock);
    STEP(Drop, REFCOUNT(state), USAGECOUNT(state), FLAGS(state));
    return moved || !pinned;
}
