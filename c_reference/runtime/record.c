/*
 * record.c: the record build's main. Runs rounds freely and writes them to
 * standard output in the format of docs/formats.md.
 *
 * A hook writes only to its own thread's log: it takes no lock and issues no
 * fence. Logs are written out between rounds.
 */
#include <stdlib.h>

#include "runtime/hooks.h"
#include "runtime/mechanism.h"
#include "runtime/ndjson.h"
#include "runtime/options.h"
#include "runtime/perturb.h"
#include "runtime/process.h"
#include "runtime/support.h"
#include "runtime/threads.h"

#define STAMP_CLOCK 0
#define MAX_LOG_ENTRIES (1 << 22)

typedef struct Log
{
    _Alignas(128) Entry *entries; /* no two logs share a cache line */
    int length;
    int64_t stepBegan;
    bool tookLock; /* in the step under way */
    Perturbation *perturbation;
} Log;

static Log logs[MAX_PROCESSES + 1];
static atomic_uint stamps;
static bool delays;
static uint64_t roundSeed;
static int64_t roundBegan;

/*
 * The CPU's cycle counter, read without a fence. It only tells the search which
 * order to try first, so it need not be exact, or exist.
 */
static int64_t
Cycles(void)
{
#if defined(__x86_64__)
    return (int64_t)__builtin_ia32_rdtsc();
#elif defined(__aarch64__)
    int64_t count;

    __asm__ volatile("mrs %0, cntvct_el0" : "=r"(count));
    return count;
#elif defined(__powerpc64__)
    return (int64_t)__builtin_ppc_get_timebase();
#else
    return 0;
#endif
}

static void
Append(EntryKind kind, const char *label, int64_t first, int64_t second)
{
    Log *log = &logs[MyProcess()];

    if (log->length == MAX_LOG_ENTRIES)
        Fatal("cannot write the recording: process %d has filled its log", MyProcess());
    log->entries[log->length++] = (Entry){kind, label, first, second};
}

void
ReportStep(const char *label, const int *values, int count)
{
    int64_t now = Cycles() - roundBegan;
    Log *log = &logs[MyProcess()];

    for (int i = 0; i < count; i++)
        Append(ENTRY_VALUE, NULL, values[i], 0);
    Append(ENTRY_STEP, label, log->stepBegan, now);
    EndStep();
    if (delays)
    {
        Perturb(log->perturbation, roundSeed, label, log->tookLock);
        now = Cycles() - roundBegan;
    }
    log->tookLock = false;
    log->stepBegan = now;
}

/* A step that has slept takes effect after this, not where it began. */
static void
NoteWoken(void)
{
    logs[MyProcess()].stepBegan = Cycles() - roundBegan;
}

void
ObserveClock(int clock, unsigned tick)
{
    Append(ENTRY_OBSERVE, NULL, clock, tick);
    logs[MyProcess()].tookLock = true;
}

void
PublishClock(int clock, unsigned tick)
{
    Append(ENTRY_PUBLISH, NULL, clock, tick);
    logs[MyProcess()].tookLock = false;
}

void
StampCall(void)
{
    Append(ENTRY_OBSERVE, NULL, STAMP_CLOCK, atomic_fetch_add(&stamps, 1));
    logs[MyProcess()].stepBegan = Cycles() - roundBegan;
}

void
StampReturn(void)
{
    Append(ENTRY_RETURN, NULL, STAMP_CLOCK, atomic_fetch_add(&stamps, 1));
}

/* Exits with 1 if the C's own checks found damage. The recording is whole either way. */
int
main(int argc, char **argv)
{
    Options options = ParseOptions(argc, argv);
    int rounds = options.rounds > 0 ? options.rounds : 1000;
    int count = SetUp();
    uint64_t random = options.seed;
    long events = 0;
    int damagedRounds = 0;

    RejectUnknownConstants();
    delays = options.delays;
    ObserveThreads((ThreadObserver){StampCall, StampReturn, NoteWoken, .endsSteps = true});
    PreparePerturbation();
    for (int p = 1; p <= count && p <= MAX_PROCESSES; p++)
    {
        logs[p].entries = Allocate(MAX_LOG_ENTRIES, sizeof(Entry));
        logs[p].perturbation = Allocate(1, sizeof(Perturbation));
        logs[p].perturbation->random = NextRandom(&random);
    }
    WriteHeader(options.seed);

    for (int round = 1; round <= rounds; round++)
    {
        const char *damage;

        roundSeed = NextRandom(&random);
        for (int p = 1; p <= count && p <= MAX_PROCESSES; p++)
            logs[p] = (Log){.entries = logs[p].entries, .perturbation = logs[p].perturbation};
        atomic_store(&stamps, 0);
        BeginRound();
        roundBegan = Cycles();
        damage = RunThreads(count, NextRandom(&random), RunProcess, EndRound);

        for (int p = 1; p <= count; p++)
            events += WriteEvents(p, logs[p].entries, logs[p].length);
        WriteRoundEnd(round, damage, NULL);
        if (damage != NULL && damagedRounds++ == 0)
            fprintf(stderr, MECHANISM ": round %d: %s\n", round, damage);
    }
    WriteEnd(rounds, events);
    return damagedRounds > 0;
}
