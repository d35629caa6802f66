#include "slru/slru.h"

#include "runtime/hooks.h"
#include "runtime/process.h"
#include "runtime/support.h"

const char *const SlruPolicyNames[] = {"oldest", "mark-recent", "skip-busy", NULL};

Slru *
SimpleLruCreate(SlruPolicy policy, PageFile *file, int num_slots, int num_procs)
{
    Slru *slru = Allocate(1, sizeof(Slru));

    *slru = (Slru){.policy = policy, .file = file, .num_slots = num_slots, .num_procs = num_procs};
    slru->slots = Allocate(num_slots + 1, sizeof(SlruSlot));
    slru->waiting_on = Allocate(num_procs + 1, sizeof(atomic_int));
    for (int slotno = 1; slotno <= num_slots; slotno++)
        slru->slots[slotno].page_buffer = Allocate(WORDS_PER_PAGE, sizeof(atomic_int));
    SimpleLruReset(slru);
    return slru;
}

void
SimpleLruReset(Slru *slru)
{
    LWLockInitialize(&slru->ControlLock, 1);
    for (int slotno = 1; slotno <= slru->num_slots; slotno++)
    {
        SlruSlot *slot = &slru->slots[slotno];

        *slot = (SlruSlot){.page_status = SLRU_PAGE_EMPTY, .page_buffer = slot->page_buffer};
        LWLockInitialize(&slot->buffer_lock, 1 + slotno);
    }
    atomic_init(&slru->cur_lru_count, 0);
    atomic_init(&slru->latest_page_number, 0);
    for (int procno = 1; procno <= slru->num_procs; procno++)
        atomic_init(&slru->waiting_on[procno], InvalidSlot);
}

int
SlruFindPage(const Slru *slru, int pageno)
{
    for (int slotno = 1; slotno <= slru->num_slots; slotno++)
        if (slru->slots[slotno].page_number == pageno &&
            slru->slots[slotno].page_status != SLRU_PAGE_EMPTY)
            return slotno;
    return InvalidSlot;
}

static bool
IsBusy(const SlruSlot *slot)
{
    return slot->page_status == SLRU_PAGE_READ_IN_PROGRESS ||
           slot->page_status == SLRU_PAGE_WRITE_IN_PROGRESS;
}

static bool
HoldsLatestPage(const Slru *slru, const SlruSlot *slot)
{
    return slot->page_status != SLRU_PAGE_EMPTY &&
           slot->page_number ==
               atomic_load_explicit(&slru->latest_page_number, memory_order_relaxed);
}

/* Whether I/O keeps a caller from the page in this slot. */
static bool
MustWait(const SlruSlot *slot, bool write_ok)
{
    return (slot->page_status == SLRU_PAGE_READ_IN_PROGRESS && Has("wait-for-read")) ||
           (slot->page_status == SLRU_PAGE_WRITE_IN_PROGRESS && !write_ok);
}

/* The control lock is held exclusive. */
static void
SlruRecentlyUsed(Slru *slru, SlruSlot *slot)
{
    unsigned count = atomic_load_explicit(&slru->cur_lru_count, memory_order_relaxed);

    if (count != atomic_load_explicit(&slot->page_lru_count, memory_order_relaxed))
    {
        atomic_store_explicit(&slru->cur_lru_count, count + 1, memory_order_relaxed);
        atomic_store_explicit(&slot->page_lru_count, count + 1, memory_order_relaxed);
    }
}

/*
 * The same under the shared lock, where counts can tie and cur_lru_count can
 * fall back. That costs at worst a poor victim, so PostgreSQL uses plain
 * accesses. These are ordered only so that every outcome is one of the spec's.
 */
static void
SlruRecentlyUsedShared(Slru *slru, SlruSlot *slot)
{
    unsigned count = atomic_load_explicit(&slru->cur_lru_count, memory_order_acquire);
    bool newest;

    STEP(LoadCur);
    newest = count == atomic_load(&slot->page_lru_count);
    STEP(TestCount, newest);
    if (newest)
        return;
    atomic_store(&slru->cur_lru_count, count + 1);
    STEP(StoreCur);
    atomic_store(&slot->page_lru_count, count + 1);
    STEP(StoreCount);
}

/*
 * Wait for the slot's I/O. The control lock is held exclusive on entry and on
 * return. By then the slot may hold another page, or be busy again.
 */
static void
SimpleLruWaitIO(Slru *slru, int slotno)
{
    SlruSlot *slot = &slru->slots[slotno];
    atomic_int *waiting_on = &slru->waiting_on[MyProcess()];

    atomic_store_explicit(waiting_on, slotno, memory_order_relaxed);
    LWLockRelease(&slru->ControlLock);
    STEP(StartWait);

    /* If that I/O ends and another starts before we get here, we wait for the new one. */
    LWLockAcquire(&slot->buffer_lock, LW_SHARED);
    atomic_store_explicit(waiting_on, InvalidSlot, memory_order_relaxed);
    LWLockRelease(&slot->buffer_lock);
    STEP(WaitIO);

    /* I/O holds the lock for as long as the slot is busy, unless it was abandoned. */
    LWLockAcquire(&slru->ControlLock, LW_EXCLUSIVE);
    if (IsBusy(slot) && Has("reset-abandoned") &&
        LWLockConditionalAcquire(&slot->buffer_lock, LW_SHARED))
    {
        if (slot->page_status == SLRU_PAGE_READ_IN_PROGRESS)
            slot->page_status = SLRU_PAGE_EMPTY;
        else
        {
            slot->page_status = SLRU_PAGE_VALID;
            slot->page_dirty = true;
        }
        LWLockRelease(&slot->buffer_lock);
    }
    STEP(FinishWait, slot->page_status);
}

static IOOutcome
SlruPhysicalReadPage(Slru *slru, int pageno, SlruSlot *slot)
{
    int block[WORDS_PER_PAGE];
    IOOutcome outcome = PageFileRead(slru->file, pageno, block);

    for (int i = 0; outcome == IO_DONE && i < WORDS_PER_PAGE; i++)
        atomic_store_explicit(&slot->page_buffer[i], block[i], memory_order_relaxed);
    STEP(Read, outcome, outcome == IO_DONE ? block[0] : 0);
    return outcome;
}

/*
 * PostgreSQL lets the kernel race with updates to the buffer. C11 allows that
 * race only between atomics, so the copy is made here, and is no more consistent.
 */
static IOOutcome
SlruPhysicalWritePage(Slru *slru, int pageno, SlruSlot *slot)
{
    int block[WORDS_PER_PAGE];
    IOOutcome outcome;

    for (int i = 0; i < WORDS_PER_PAGE; i++)
        block[i] = atomic_load_explicit(&slot->page_buffer[i], memory_order_relaxed);
    outcome = PageFileWrite(slru->file, pageno, block);
    STEP(Write, outcome, outcome == IO_DONE ? block[0] : 0);
    return outcome;
}

/*
 * Write a valid, dirty page once; it may be dirty again afterwards. The control
 * lock is held exclusive on entry and on success.
 */
static bool
SlruInternalWritePage(Slru *slru, SlruSlot *slot)
{
    int pageno = slot->page_number;
    IOOutcome outcome;

    /* This cannot deadlock: only waiters hold the lock of an idle slot, and only for an instant. */
    LWLockAcquire(&slot->buffer_lock, LW_EXCLUSIVE);
    slot->page_status = SLRU_PAGE_WRITE_IN_PROGRESS;
    /* From here on, an update makes the page dirty again. */
    if (Has("clear-dirty-first"))
        slot->page_dirty = false;
    LWLockRelease(&slru->ControlLock);
    STEP(StartWrite);

    outcome = SlruPhysicalWritePage(slru, pageno, slot);
    if (outcome == IO_ABANDONED)
        return false;

    LWLockAcquire(&slru->ControlLock, LW_EXCLUSIVE);
    if (outcome == IO_FAILED && Has("redirty"))
        slot->page_dirty = true;
    else if (!Has("clear-dirty-first"))
        slot->page_dirty = false;
    slot->page_status = SLRU_PAGE_VALID;
    LWLockRelease(&slot->buffer_lock);
    STEP(FinishWrite);
    return outcome == IO_DONE;
}

/* The oldest slot of some kind that a scan has met so far. */
typedef struct Candidate
{
    int slotno;
    int age;
    int pageno;
} Candidate;

/* The first empty slot, or else the policy's victim. The control lock is held exclusive. */
static int
SlruScanForVictim(Slru *slru)
{
    unsigned cur_count = atomic_load_explicit(&slru->cur_lru_count, memory_order_relaxed);
    Candidate preferred = {.age = -1}, lastResort = {.age = -1};

    /* Every count is now behind, so the next use of any page breaks its ties. */
    atomic_store_explicit(&slru->cur_lru_count, cur_count + 1, memory_order_relaxed);
    for (int slotno = 1; slotno <= slru->num_slots; slotno++)
    {
        SlruSlot *slot = &slru->slots[slotno];
        int age =
            (int)(cur_count - atomic_load_explicit(&slot->page_lru_count, memory_order_relaxed));
        /* This line is the heart of the 2012 fix. */
        Candidate *best = slru->policy == SLRU_SKIP_BUSY && IsBusy(slot) ? &lastResort : &preferred;

        if (slot->page_status == SLRU_PAGE_EMPTY)
            return slotno;
        if (age < 0)
        {
            /* Racing look-ups have set cur_lru_count back. */
            atomic_store_explicit(&slot->page_lru_count, cur_count, memory_order_relaxed);
            age = 0;
        }
        if (HoldsLatestPage(slru, slot) && Has("keep-latest"))
            continue;
        if (age > best->age || (age == best->age && slot->page_number < best->pageno))
            *best = (Candidate){slotno, age, slot->page_number};
    }
    return preferred.slotno != InvalidSlot ? preferred.slotno : lastResort.slotno;
}

/*
 * Return the slot that holds the page, whatever its I/O state, or else one that
 * is empty or clean. The control lock is held exclusive on entry and on success.
 */
static int
SlruSelectLRUPage(Slru *slru, int pageno)
{
    for (;;)
    {
        int found = SlruFindPage(slru, pageno);
        int slotno = found != InvalidSlot ? found : SlruScanForVictim(slru);
        SlruSlot *slot = &slru->slots[slotno];
        bool needsIO = found == InvalidSlot && slot->page_status != SLRU_PAGE_EMPTY &&
                       (IsBusy(slot) || slot->page_dirty);

        if (needsIO && slru->policy == SLRU_MARK_RECENT)
            SlruRecentlyUsed(slru, slot);
        STEP(Select, slotno, slot->page_number, slot->page_status, slot->page_dirty);
        if (!needsIO)
            return slotno;

        /* Meanwhile our page can arrive and the victim be dirtied, hence the loop. */
        if (IsBusy(slot))
            SimpleLruWaitIO(slru, slotno);
        else if (!SlruInternalWritePage(slru, slot))
            return InvalidSlot;
        else if (!Has("restart"))
            return slotno;
    }
}

/* Give a slot from SlruSelectLRUPage to a page that has none. */
static void
SlruAssignSlot(Slru *slru, SlruSlot *slot, int pageno, SlruPageStatus status, bool dirty)
{
    CHECK(SlruFindPage(slru, pageno) == InvalidSlot, "page %d was given a second slot", pageno);
    CHECK(!HoldsLatestPage(slru, slot), "the latest page, %d, was evicted", slot->page_number);
    slot->page_number = pageno;
    slot->page_status = status;
    slot->page_dirty = dirty;
}

/* Read the page into a free slot. The control lock is held exclusive on entry and on success. */
static bool
SlruReadIntoSlot(Slru *slru, SlruSlot *slot, int pageno)
{
    IOOutcome outcome;

    /* Before the control lock goes, or a waiter would take this read for abandoned. */
    if (Has("io-lock-first"))
        LWLockAcquire(&slot->buffer_lock, LW_EXCLUSIVE);
    SlruAssignSlot(slru, slot, pageno, SLRU_PAGE_READ_IN_PROGRESS, false);
    /* The older policies have no other way to keep off a slot that is being read. */
    if (slru->policy != SLRU_SKIP_BUSY)
        SlruRecentlyUsed(slru, slot);
    LWLockRelease(&slru->ControlLock);
    STEP(StartRead);

    if (!Has("io-lock-first"))
    {
        LWLockAcquire(&slot->buffer_lock, LW_EXCLUSIVE);
        STEP(LateLock);
    }

    outcome = SlruPhysicalReadPage(slru, pageno, slot);
    if (outcome == IO_ABANDONED)
        return false;

    LWLockAcquire(&slru->ControlLock, LW_EXCLUSIVE);
    slot->page_status = outcome == IO_DONE ? SLRU_PAGE_VALID : SLRU_PAGE_EMPTY;
    LWLockRelease(&slot->buffer_lock);
    STEP(FinishRead);
    return outcome == IO_DONE;
}

int
SimpleLruReadPage(Slru *slru, int pageno, bool write_ok)
{
    for (;;)
    {
        int slotno = SlruSelectLRUPage(slru, pageno);
        SlruSlot *slot = &slru->slots[slotno];

        if (slotno == InvalidSlot)
            return InvalidSlot;
        if (slot->page_number != pageno || slot->page_status == SLRU_PAGE_EMPTY)
        {
            if (!SlruReadIntoSlot(slru, slot, pageno))
                return InvalidSlot;
        }
        else if (MustWait(slot, write_ok))
        {
            SimpleLruWaitIO(slru, slotno);
            continue;
        }
        SlruRecentlyUsed(slru, slot);
        return slotno;
    }
}

int
SimpleLruReadPage_ReadOnly(Slru *slru, int pageno)
{
    int slotno;

    LWLockAcquire(&slru->ControlLock, LW_SHARED);
    slotno = SlruFindPage(slru, pageno);
    if (slotno != InvalidSlot && !MustWait(&slru->slots[slotno], true))
    {
        STEP(ShareLock, slotno);
        SlruRecentlyUsedShared(slru, &slru->slots[slotno]);
        return slotno;
    }
    LWLockRelease(&slru->ControlLock);
    STEP(ShareLock, InvalidSlot);

    LWLockAcquire(&slru->ControlLock, LW_EXCLUSIVE);
    STEP(Lock);
    return SimpleLruReadPage(slru, pageno, true);
}

int
SimpleLruZeroPage(Slru *slru, int pageno)
{
    int slotno = SlruSelectLRUPage(slru, pageno);
    SlruSlot *slot = &slru->slots[slotno];

    if (slotno == InvalidSlot)
        return InvalidSlot;
    SlruAssignSlot(slru, slot, pageno, SLRU_PAGE_VALID, true);
    SlruRecentlyUsed(slru, slot);
    for (int i = 0; i < WORDS_PER_PAGE; i++)
        atomic_store_explicit(&slot->page_buffer[i], 0, memory_order_relaxed);
    atomic_store_explicit(&slru->latest_page_number, pageno, memory_order_relaxed);
    return slotno;
}

/* Write the slot's page if it needs it. Locks as SlruInternalWritePage. */
static bool
SimpleLruWritePage(Slru *slru, int slotno)
{
    SlruSlot *slot = &slru->slots[slotno];
    int pageno = slot->page_number;

    for (;;)
    {
        /* If the page has left its slot, then it was written first. */
        SlruPageStatus status = slot->page_number == pageno ? slot->page_status : SLRU_PAGE_EMPTY;

        STEP(CheckWrite, slotno, slot->page_status, slot->page_dirty);
        if (status == SLRU_PAGE_VALID && slot->page_dirty)
            return SlruInternalWritePage(slru, slot);
        if (status != SLRU_PAGE_WRITE_IN_PROGRESS || !Has("wait-for-write"))
            return true;
        SimpleLruWaitIO(slru, slotno);
    }
}

bool
SimpleLruFlush(Slru *slru)
{
    LWLockAcquire(&slru->ControlLock, LW_EXCLUSIVE);
    STEP(Lock);
    for (int slotno = 1; slotno <= slru->num_slots; slotno++)
        if (!SimpleLruWritePage(slru, slotno))
            return false;
    LWLockRelease(&slru->ControlLock);
    return true;
}

static void
ReleaseIfHeld(LWLock *lock)
{
    if (LWLockHolder(lock) == MyProcess())
        LWLockRelease(lock);
}

void
SimpleLruAbort(Slru *slru)
{
    ReleaseIfHeld(&slru->ControlLock);
    for (int slotno = 1; slotno <= slru->num_slots; slotno++)
        ReleaseIfHeld(&slru->slots[slotno].buffer_lock);
    STEP(Abort);
}
