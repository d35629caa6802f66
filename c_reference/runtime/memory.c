#include "runtime/memory.h"

#include <string.h>

#include "runtime/explorer.h"
#include "runtime/process.h"
#include "runtime/races.h"
#include "runtime/sequential.h"
#include "runtime/support.h"

#define NUM_BUCKETS 256
#define NEVER UINT32_MAX

typedef struct Fences
{
    Knowledge released;   /* at its last release fence, and so by its relaxed stores */
    Knowledge acquirable; /* by its next acquire fence, from its relaxed loads */
    bool failedSpuriously;
} Fences;

static Word **words;
static Fences *fences; /* by process */

void
ResetMemory(void)
{
    words = AllocateForRound(NUM_BUCKETS * sizeof(Word *));
    fences = AllocateForRound((execution.numProcesses + 1) * sizeof(Fences));
}

static bool
Acquires(memory_order order)
{
    return order != memory_order_relaxed && order != memory_order_release;
}

static bool
Releases(memory_order order)
{
    return order == memory_order_release || order == memory_order_acq_rel ||
           order == memory_order_seq_cst;
}

static uint64_t
Peek(const volatile void *address, int size)
{
    return size == 1   ? *(const volatile uint8_t *)address
           : size == 2 ? *(const volatile uint16_t *)address
           : size == 4 ? *(const volatile uint32_t *)address
                       : *(const volatile uint64_t *)address;
}

static void
Poke(volatile void *address, int size, uint64_t value)
{
    if (size == 1)
        *(volatile uint8_t *)address = value;
    else if (size == 2)
        *(volatile uint16_t *)address = value;
    else if (size == 4)
        *(volatile uint32_t *)address = value;
    else
        *(volatile uint64_t *)address = value;
}

static Store *
NewStore(uint64_t id, uint64_t value, int size)
{
    Store *store = AllocateForRound(sizeof(Store));

    store->id = id;
    store->value = size < 8 ? value & ((UINT64_C(1) << 8 * size) - 1) : value;
    store->size = size;
    memset(&store->seen, 0xFF, sizeof(Clock));
    store->seenInOrder = store->seen;
    return store;
}

/* A value that came from a plain store or from the kernel starts the word's history afresh. */
static Word *
FindWord(Target target)
{
    Word **link = &words[(uintptr_t)target.address / 4 % NUM_BUCKETS], *word;
    uint64_t value = Peek(target.address, target.size);

    while (*link != NULL && (*link)->address != target.address)
        link = &(*link)->nextInBucket;
    if (*link == NULL)
    {
        *link = AllocateForRound(sizeof(Word));
        **link = (Word){.address = target.address, .nextOfAll = execution.words};
        execution.words = *link;
    }
    word = *link;
    if (word->latest == NULL || word->overwritten || word->latest->value != value)
    {
        word->latest =
            NewStore(Mix(word->latest ? word->latest->id : 0, value), value, target.size);
        word->overwritten = false;
    }
    return word;
}

/* Whether coherence hides every earlier store from this process. */
static bool
IsOldest(const Store *store)
{
    return store->earlier == NULL || Reaches(&execution.knows[MyProcess()].before, &store->seen);
}

/* The earliest store that an access with this order may read or follow. */
static const Store *
Floor(const Word *word, memory_order order, bool sleeps)
{
    Precedents precedents = PrecedentsOf(MyProcess(), order);
    const Store *store = word->latest;

    ClosePrecedents(&precedents);
    while (!IsOldest(store) && !HaveSeen(&precedents, store) && !(sleeps && store->announced))
        store = store->earlier;
    return store;
}

static bool
CanBeFollowed(const Store *store)
{
    return store->later == NULL || !store->later->isUpdate;
}

/* What an access needs of the store that it reads or follows. */
typedef struct Need
{
    memory_order order;
    bool writes;
    const uint64_t *expected; /* if it writes only after this value */
    memory_order failure;     /* its order otherwise */
    bool sleeps;
} Need;

typedef struct Floors
{
    const Store *ofSuccess, *ofFailure;
} Floors;

/* Counts the stores that fit, from the latest back, and stops at the one numbered `wanted`. */
static int
Candidates(Store **store, Need need, Floors floors, int wanted)
{
    int count = 0;

    for (; floors.ofSuccess != NULL || floors.ofFailure != NULL; *store = (*store)->earlier)
    {
        bool fits = need.expected != NULL && (*store)->value != *need.expected
                        ? floors.ofFailure != NULL
                        : floors.ofSuccess != NULL && (!need.writes || CanBeFollowed(*store));

        if (fits && count++ == wanted)
            break;
        if (*store == floors.ofSuccess)
            floors.ofSuccess = NULL;
        if (*store == floors.ofFailure)
            floors.ofFailure = NULL;
    }
    return count;
}

static Store *
PickStore(const Word *word, Need need)
{
    Store *store = word->latest;
    Floors floors = {0};
    int rank;

    if (IsOldest(store) || !MayDepart())
        return store;
    floors.ofSuccess = Floor(word, need.order, need.sleeps);
    if (need.expected != NULL)
        floors.ofFailure =
            (need.failure == memory_order_seq_cst) == (need.order == memory_order_seq_cst)
                ? floors.ofSuccess
                : Floor(word, need.failure, false);
    rank = ChooseRank(Candidates(&store, need, floors, -1));
    execution.reordered |= rank > 0;
    store = word->latest;
    Candidates(&store, need, floors, rank);
    return store;
}

static Event *
BeginAccess(Target target, Word **word)
{
    Event *event = AwaitTurn();

    event->site = target.site;
    event->word = *word = FindWord(target);
    return event;
}

/* Note the access in the store, and put its precedents before every later one. */
static void
See(int p, Store *store, memory_order order, Precedents *noted)
{
    Precedents mine = PrecedentsOf(p, order);
    uint32_t now = execution.knows[p].before.of[p];

    if (store->seen.of[p] == NEVER)
        store->seen.of[p] = now;
    if (store->seenInOrder.of[p] == NEVER && order == memory_order_seq_cst)
        store->seenInOrder.of[p] = now;
    JoinPrecedents(noted, &mine);
    while ((store = store->later) != NULL)
        JoinPrecedents(&store->precedents, &mine);
}

static void
Read(Event *event, Store *store, memory_order order)
{
    int p = event->process;

    event->read = store;
    store->readers++;
    Digest(event, store->id);
    See(p, store, order, &store->ofReaders);
}

/* Neighbours in a word's order, for the digest. */
static uint64_t
Pair(const Store *earlier, const Store *later)
{
    return later != NULL ? Mix(~later->id, earlier->id) : 0;
}

static void
Write(Event *event, Word *word, Store *earlier, uint64_t value, memory_order order)
{
    Store *store = NewStore(event->id, value, earlier->size), *later = earlier->later;
    int p = event->process;

    event->written = store;
    store->event = event;
    store->isUpdate = event->read != NULL;
    store->canWake = store->isUpdate || order == memory_order_seq_cst;
    store->released = Releases(order) ? execution.knows[p] : fences[p].released;
    if (store->isUpdate) /* Only updates continue a release sequence. */
        Learn(&store->released, &earlier->released);

    store->earlier = earlier;
    store->later = later;
    earlier->later = store;
    *(later != NULL ? &later->earlier : &word->latest) = store;
    store->precedents = earlier->precedents;
    JoinPrecedents(&store->precedents, &earlier->ofReaders);
    See(p, store, order, &store->precedents);
    execution.digest += Pair(earlier, store) + Pair(store, later) - Pair(earlier, later);
    Poke(word->address, store->size, word->latest->value);
}

static void
EndAccess(const Event *event, Word *word, memory_order order)
{
    int p = event->process;

    if (event->read != NULL)
        Learn(Acquires(order) ? &execution.knows[p] : &fences[p].acquirable,
              &event->read->released);
    CheckAtomicAccess(word->address, word->latest->size, event->written != NULL, event->site,
                      &word->overwritten);
    execution.knows[p].before.of[p]++;
}

static uint64_t
Load(Target target, Need need)
{
    Word *word;
    Event *event;

    if (MyProcess() == 0)
        return Peek(target.address, target.size);
    event = BeginAccess(target, &word);
    event->waits = need.sleeps;
    Read(event, PickStore(word, need), need.order);
    EndAccess(event, word, need.order);
    return event->read->value;
}

uint64_t
WeakLoad(Target target, memory_order order)
{
    return Load(target, (Need){.order = order});
}

uint64_t
LoadAnnounced(Target target)
{
    return Load(target, (Need){.order = memory_order_relaxed, .sleeps = true});
}

void
Announce(Target target)
{
    Store *store = FindWord(target)->latest;

    while (!IsOldest(store))
        store = store->earlier;
    CHECK(store->event == NULL || store->event->process != MyProcess() || store->canWake,
          "a wake-up can be lost: the store at %s is neither seq_cst nor an update",
          store->event->site.place);
    store->announced = true;
}

void
WeakStore(Target target, uint64_t value, memory_order order)
{
    Word *word;
    Event *event;

    if (MyProcess() == 0)
    {
        Poke(target.address, target.size, value);
        return;
    }
    event = BeginAccess(target, &word);
    Write(event, word, PickStore(word, (Need){.order = order, .writes = true}), value, order);
    EndAccess(event, word, order);
}

static uint64_t
Apply(WatchOperation operation, uint64_t old, uint64_t operand)
{
    const uint64_t results[] = {
        [WATCH_EXCHANGE] = operand,  [WATCH_ADD] = old + operand, [WATCH_SUB] = old - operand,
        [WATCH_AND] = old & operand, [WATCH_OR] = old | operand,  [WATCH_XOR] = old ^ operand};

    return results[operation];
}

uint64_t
WeakUpdate(Target target, WatchOperation operation, uint64_t operand, memory_order order)
{
    Word *word;
    Event *event;
    Store *source;

    if (MyProcess() == 0)
    {
        uint64_t old = Peek(target.address, target.size);

        Poke(target.address, target.size, Apply(operation, old, operand));
        return old;
    }
    event = BeginAccess(target, &word);
    source = PickStore(word, (Need){.order = order, .writes = true});
    Read(event, source, order);
    Write(event, word, source, Apply(operation, source->value, operand), order);
    EndAccess(event, word, order);
    return source->value;
}

/* A weak exchange may fail for no reason, here at most once for each process in a round. */
static bool
FailsSpuriously(void)
{
    Fences *mine = &fences[MyProcess()];

    return !mine->failedSpuriously && MayDepart() && (mine->failedSpuriously = ChooseRank(2) == 1);
}

bool
WeakCompareExchange(Target target, void *expected, uint64_t value, bool mayFail,
                    memory_order success, memory_order failure)
{
    uint64_t wanted = Peek(expected, target.size);
    Word *word;
    Event *event;
    Store *source;
    bool exchanges;

    if (MyProcess() == 0)
    {
        uint64_t old = Peek(target.address, target.size);

        Poke(old == wanted ? target.address : expected, target.size, old == wanted ? value : old);
        return old == wanted;
    }
    event = BeginAccess(target, &word);
    exchanges = !(mayFail && FailsSpuriously());
    Digest(event, !exchanges);
    source = PickStore(word, exchanges ? (Need){success, true, &wanted, failure, false}
                                       : (Need){.order = failure});
    exchanges &= source->value == wanted;
    Read(event, source, exchanges ? success : failure);
    if (exchanges)
        Write(event, word, source, value, success);
    else
        Poke(expected, target.size, source->value);
    EndAccess(event, word, exchanges ? success : failure);
    return exchanges;
}

void
WeakFence(memory_order order)
{
    int p = MyProcess();
    Knowledge *mine = &execution.knows[p];

    if (p == 0)
        return;
    if (Acquires(order))
        Learn(mine, &fences[p].acquirable);
    if (order == memory_order_seq_cst)
        mine->fenced = mine->before;
    if (Releases(order))
        fences[p].released = *mine;
    mine->before.of[p]++;
}

void
WeakInit(Target target, uint64_t value)
{
    CheckPlainAccess(target.address, target.size, true, target.site);
    Poke(target.address, target.size, value);
}
