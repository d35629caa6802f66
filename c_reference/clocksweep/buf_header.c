/*
 * buf_header.c: a buffer's state word and its two locks. Where PostgreSQL spins, this sleeps.
 *
 * PostgreSQL's updates of the state words and the hand are all full barriers. Here each access
 * has the weakest order with which every run is still an interleaving of the spec's steps.
 */
#include "clocksweep/buf_internals.h"

#include "runtime/hooks.h"
#include "runtime/process.h"

unsigned
ReadState(BufferDesc *buf)
{
    return atomic_load(&buf->state);
}

/* With BM_LOCKED, this is WaitBufHdrUnlocked. */
unsigned
WaitWhileSet(BufferDesc *buf, unsigned flag)
{
    unsigned state;

    while ((state = ReadState(buf)) & flag)
        WaitWhileEqual(&buf->state, state);
    return state;
}

unsigned
WaitUntilValid(BufferDesc *buf)
{
    unsigned state;

    while (!((state = atomic_load_explicit(&buf->state, memory_order_relaxed)) & BM_VALID))
        WaitWhileEqual(&buf->state, state);
    return state;
}

/* Takes either lock, and returns the state from before. With BM_LOCKED, this is LockBufHdr. */
unsigned
AcquireFlag(BufferDesc *buf, unsigned flag)
{
    unsigned state;

    while ((state = atomic_fetch_or_explicit(&buf->state, flag, memory_order_acquire)) & flag)
        WaitWhileSet(buf, flag);
    return state;
}

/* `state` is what locking the header gave. Returns the state that it replaces. */
unsigned
UnlockBufHdr(BufferDesc *buf, unsigned state, unsigned set_bits, unsigned unset_bits)
{
    unsigned kept = ~(unset_bits | BM_LOCKED);

    state |= BM_LOCKED;
    if (Has("atomic-unlock"))
        while (!atomic_compare_exchange_weak_explicit(&buf->state, &state,
                                                      (state & kept) | set_bits,
                                                      memory_order_release, memory_order_relaxed))
            continue;
    else
        state = atomic_exchange(&buf->state, (state & kept) | set_bits);
    WakeAll(&buf->state);
    return state;
}

/* Gives up the content lock and that many pins. Returns the state from before. */
unsigned
UnlockContent(BufferDesc *buf, unsigned pins)
{
    unsigned state = atomic_fetch_sub(&buf->state, BM_CONTENT_LOCKED + pins * BUF_REFCOUNT_ONE);

    CHECK(REFCOUNT(state) > 0, "buffer %d is unlocked, but has no pins", buf->buf_id);
    WakeAll(&buf->state);
    return state;
}

/* Needs no header lock. */
unsigned
UnpinBuffer(BufferDesc *buf)
{
    unsigned state = atomic_fetch_sub(&buf->state, BUF_REFCOUNT_ONE);

    CHECK(REFCOUNT(state) > 0, "buffer %d is unpinned, but has no pins", buf->buf_id);
    return state;
}
