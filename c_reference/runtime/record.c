/*
 * record.c: the record build's main. Runs rounds freely and writes them to
 * standard output in the format of docs/formats.md.
 *
 * A hook writes only to its own thread's log: it takes no lock and issues no
 * fence. Logs are written out between rounds.
 */
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>

#include "runtime/hooks.h"
#include "runtime/mechanism.h"
#include "runtime/options.h"
#include "runtime/perturb.h"
#include "runtime/process.h"
#include "runtime/support.h"
#include "runtime/threads.h"

#define FORMAT_VERSION 1
#define STAMP_CLOCK 0
#define MAX_LOG_ENTRIES (1 << 22)

#if defined(__clang__)
#define COMPILER "clang " __clang_version__
#else
#define COMPILER "gcc " __VERSION__
#endif

typedef enum EntryKind
{
    ENTRY_OBSERVE, /* first = clock, second = tick; for the next step */
    ENTRY_PUBLISH,
    ENTRY_VALUE,  /* first = the value; for the next step */
    ENTRY_STEP,   /* between the cycle counts first and second */
    ENTRY_RETURN, /* like ENTRY_PUBLISH, for the previous step */
} EntryKind;

typedef struct Entry
{
    EntryKind kind;
    const char *label;
    int64_t first, second;
} Entry;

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

void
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

/* The entries of one kind as a JSON member, or nothing if there are none. */
static void
WriteList(const char *key, const Entry *from, const Entry *to, EntryKind kind)
{
    bool any = false;

    for (const Entry *entry = from; entry < to; entry++)
    {
        if (entry->kind != kind && !(kind == ENTRY_PUBLISH && entry->kind == ENTRY_RETURN))
            continue;
        if (any)
            putchar(',');
        else
            printf(",\"%s\":[", key);
        if (kind == ENTRY_VALUE)
            printf("%d", (int)entry->first);
        else
            printf("[%d,%u]", (int)entry->first, (unsigned)entry->second);
        any = true;
    }
    if (any)
        putchar(']');
}

/* Returns the number of events. */
static int
WriteLog(int process)
{
    const Entry *from = logs[process].entries;
    const Entry *end = from + logs[process].length;
    int events = 0;

    for (const Entry *step = from; step < end; step++)
    {
        const Entry *to = step + 1;

        /* A return stamp that follows no step orders nothing. */
        if (step->kind == ENTRY_RETURN && step >= from)
            from = step + 1;
        if (step->kind != ENTRY_STEP)
            continue;
        while (to < end && to->kind == ENTRY_RETURN)
            to++;
        printf("{\"process\":%d,\"step\":\"%s\"", process, step->label);
        WriteList("values", from, step, ENTRY_VALUE);
        WriteList("after", from, step, ENTRY_OBSERVE);
        WriteList("before", from, to, ENTRY_PUBLISH);
        printf(",\"time\":[%lld,%lld]}\n", (long long)step->first, (long long)step->second);
        from = to;
        events++;
    }
    return events;
}

static const char *openField;

static void
WriteShared(const char *field, int value)
{
    if (openField != NULL && strcmp(field, openField) == 0)
        printf(",%d", value);
    else
        printf("%s\"%s\":[%d", openField != NULL ? "]," : "", field, value);
    openField = field;
}

static void
WriteRoundEnd(int round, const char *damage)
{
    printf("{\"round\":%d,\"shared\":{", round);
    openField = NULL;
    DescribeShared(WriteShared);
    printf("%s}", openField != NULL ? "]" : "");
    if (damage != NULL)
    {
        printf(",\"damage\":");
        WriteJsonString(stdout, damage);
    }
    printf("}\n");
}

static void
WriteHeader(int seed)
{
    struct utsname system;

    uname(&system);
    printf("{\"pgspec_recording\":%d,\"mechanism\":\"" MECHANISM "\",", FORMAT_VERSION);
    WriteSettings(stdout);
    printf(",\"seed\":%d,\"architecture\":", seed);
    WriteJsonString(stdout, system.machine);
    printf(",\"compiler\":");
    WriteJsonString(stdout, COMPILER);
    printf("}\n");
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
            events += WriteLog(p);
        WriteRoundEnd(round, damage);
        if (damage != NULL && damagedRounds++ == 0)
            fprintf(stderr, MECHANISM ": round %d: %s\n", round, damage);
    }
    printf("{\"end\":true,\"rounds\":%d,\"events\":%ld}\n", rounds, events);
    if (fflush(stdout) != 0 || ferror(stdout))
        Fatal("cannot write the recording");
    return damagedRounds > 0;
}
