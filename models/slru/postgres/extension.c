/*
 * Has the server's slru.c run an SLRU of our own, whose pages each hold one number.
 *
 * From 17 a bank has 16 slots. Those that the model lacks pretend to hold the latest page, which
 * is never a victim, and is found first in its real slot.
 */
#include "probe.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "access/slru.h"
#include "storage/ipc.h"

#define FOLDER "pg_probe"
#define PAGES (MODEL_NPages + MODEL_NExtensions)

#if PG_VERSION_NUM >= 170000
#define SLOTS 16
#define CONTROL (&slru.shared->bank_locks[0].lock)
#define CUR_COUNT (slru.shared->bank_cur_lru_count[0])
#define LATEST (slru.shared->latest_page_number.value)
typedef int64 PageNumber;
#else
#define SLOTS MODEL_NSlots
#define CONTROL (slru.shared->ControlLock)
#define CUR_COUNT (slru.shared->cur_lru_count)
#define LATEST (slru.shared->latest_page_number)
typedef int PageNumber;
#endif

static int file;

static bool
Precedes(PageNumber a, PageNumber b)
{
    return a < b;
}

#if PG_VERSION_NUM >= 190000
static SlruDesc slru;

static int
NoDetail(const void *unused)
{
    return 0;
}

static void
Request(void *unused)
{
    SimpleLruRequest(.desc = &slru, .name = "probe", .Dir = FOLDER, .nslots = SLOTS,
                     .sync_handler = SYNC_HANDLER_NONE, .PagePrecedes = Precedes,
                     .errdetail_for_io_error = NoDetail);
}

void
OnLoad(void)
{
    static const ShmemCallbacks callbacks = {.request_fn = Request};

    RegisterShmemCallbacks(&callbacks);
}
#else
static SlruCtlData slru = {.PagePrecedes = Precedes};

static void
Request(void)
{
    RequestAddinShmemSpace(SimpleLruShmemSize(SLOTS, 0));
}

static void
Create(void)
{
#if PG_VERSION_NUM >= 170000
    SimpleLruInit(&slru, "probe", SLOTS, 0, FOLDER, LWTRANCHE_NOTIFY_BUFFER, LWTRANCHE_NOTIFY_SLRU,
                  SYNC_HANDLER_NONE, false);
#else
    LWLock *lock = SharedArea(sizeof(LWLock));

    LWLockInitialize(lock, LWTRANCHE_NOTIFY_BUFFER);
    SimpleLruInit(&slru, "probe", SLOTS, 0, lock, FOLDER, LWTRANCHE_NOTIFY_BUFFER,
                  SYNC_HANDLER_NONE);
#endif
}

void
OnLoad(void)
{
    shmem_request_hook = Request;
    shmem_startup_hook = Create;
}
#endif

void
OnJoin(void)
{
    mkdir(FOLDER, 0700);
    if ((file = open(FOLDER "/0000", O_RDWR | O_CREAT, 0600)) < 0 ||
        ftruncate(file, (PAGES + 1) * BLCKSZ) != 0)
        elog(ERROR, "could not make the SLRU's file: %m");
}

static int *
Contents(int slot)
{
    return (int *)slru.shared->page_buffer[slot];
}

/* As the spec's Renumbered. */
static int
RenumberedCount(int slot)
{
    const int *counts = slru.shared->page_lru_count;
    int distinct = 0;

    for (int i = 0; i < MODEL_NSlots; i++)
    {
        int first = 0;

        while (counts[first] != counts[i])
            first++;
        distinct += first == i && counts[slot] <= counts[i] && counts[i] < CUR_COUNT;
    }
    return counts[slot] >= CUR_COUNT ? counts[slot] - CUR_COUNT : -distinct;
}

void
Describe(void)
{
    SlruShared shared = slru.shared;

    Field("control");
    ShowExclusive(CONTROL);
    Field("sharers");
    ShowSharers(CONTROL);
    Field("latestPage");
    Show(LATEST, LATEST);
    Field("disk");
    for (int page = 1, value; page <= PAGES; page++)
        Show(pread(file, &value, sizeof(value), page * BLCKSZ) > 0 ? value : 0, file);

#define PER_SLOT(name, show)                                                                       \
    Field(name);                                                                                   \
    for (int slot = 0; slot < MODEL_NSlots; slot++)                                                \
        show;
    PER_SLOT("ioLock", ShowExclusive(&shared->buffer_locks[slot].lock))
    PER_SLOT("pageNumber", Show(shared->page_number[slot], shared->page_number[slot]))
    PER_SLOT("status", Show(shared->page_status[slot], shared->page_status[slot]))
    PER_SLOT("dirty", Show(shared->page_dirty[slot], shared->page_dirty[slot]))
    PER_SLOT("buffer", Show(*Contents(slot), *Contents(slot)))
    PER_SLOT("lruCount", Show(RenumberedCount(slot), shared->page_lru_count[slot]))

    Field("lru"); /* The words that lruCount depends on */
    Show(0, CUR_COUNT);
    for (int slot = 0; slot < MODEL_NSlots; slot++)
        Show(0, shared->page_lru_count[slot]);
}

static void
FillSpareSlots(void)
{
    for (int slot = MODEL_NSlots; slot < SLOTS; slot++)
    {
        slru.shared->page_number[slot] = LATEST;
        slru.shared->page_status[slot] = SLRU_PAGE_VALID;
    }
}

void
Restore(void)
{
    CUR_COUNT = SLOTS;
    LATEST = Wanted("latestPage", 0);
    FillSpareSlots();
    for (int slot = 0; slot < MODEL_NSlots; slot++)
    {
        slru.shared->page_number[slot] = Wanted("pageNumber", slot);
        slru.shared->page_status[slot] = Wanted("status", slot);
        slru.shared->page_dirty[slot] = Wanted("dirty", slot);
        slru.shared->page_lru_count[slot] = CUR_COUNT + Wanted("lruCount", slot);
        *Contents(slot) = Wanted("buffer", slot);
    }
    for (int page = 1; page <= PAGES; page++)
        if (pwrite(file, &(int){Wanted("disk", page - 1)}, sizeof(int), page * BLCKSZ) < 0)
            elog(ERROR, "could not write the SLRU's file: %m");
}

void
Call(const char *name, const int *arguments)
{
    int page = arguments[0], slot;

    if (strcmp(name, "flush") == 0)
    {
        SimpleLruWriteAll(&slru, true);
        return;
    }
    if (strcmp(name, "lookup") == 0)
    {
        slot = SimpleLruReadPage_ReadOnly(&slru, page, 0);
        Answer("%d %d", slot + 1, *Contents(slot));
    }
    else if (strcmp(name, "extend") == 0)
    {
        LWLockAcquire(CONTROL, LW_EXCLUSIVE);
        SimpleLruZeroPage(&slru, page);
        FillSpareSlots();
    }
    else
    {
        LWLockAcquire(CONTROL, LW_EXCLUSIVE);
        slot = SimpleLruReadPage(&slru, page, strcmp(name, "async") != 0, 0);
        Answer("%d %d", slot + 1, (*Contents(slot))++);
        slru.shared->page_dirty[slot] = true;
    }
    LWLockRelease(CONTROL);
}
