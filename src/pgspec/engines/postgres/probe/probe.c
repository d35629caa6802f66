/*
 * The part of the extension that every mechanism shares. It is called by SET pgspec.call, and
 * answers by SHOW pgspec.answer, since neither takes a snapshot, a lock or a buffer.
 */
#include "probe.h"

#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>

#include "executor/spi.h"
#include "fmgr.h"
#include "lib/stringinfo.h"
#include "utils/guc.h"
#include "utils/memutils.h"
#include "utils/snapmgr.h"
#include "utils/wait_event.h"

#ifndef USE_UNNAMED_POSIX_SEMAPHORES
#error "this reads unnamed POSIX semaphores, which are the default on Linux"
#endif

PG_MODULE_MAGIC;
PGDLLEXPORT void _PG_init(void);

#define MAX_PROCESSES 64
#define MAX_ARGUMENTS 8

int Me;
static PGPROC **procs;
static StringInfoData answer;
static const char *request;
static uint32 exclusiveBit;  /* Private to lwlock.c, so it is measured */
static const char *wordsOf;  /* Describe is to give this field's words, and no values. */
static bool isShown;         /* Whether the current field is in the answer */
static volatile int touched; /* To try a watchpoint on */

PGPROC *
ProcOf(int process)
{
    return procs[process];
}

int
ProcessAt(uint32 procno)
{
    if (procno >= PG_INT32_MAX) /* The invalid number of every version */
        return 0;
    for (int process = 1; procs[process]; process++)
        if (procs[process] == &ProcGlobal->allProcs[procno])
            return process;
    return -1;
}

void *
SharedArea(size_t size)
{
    void *area = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);

    if (area == MAP_FAILED)
        elog(FATAL, "could not map memory: %m");
    return area;
}

/* Most pointers to shared memory are static, but a view has each struct's offset. */
void *
SharedStruct(const char *name)
{
    const char *query = psprintf("SELECT a.off - b.off FROM pg_shmem_allocations a, "
                                 "pg_shmem_allocations b WHERE a.name = '%s' "
                                 "AND b.name = 'Proc Header'",
                                 name);
    long distance;

    SPI_connect();
    PushActiveSnapshot(GetTransactionSnapshot());
    if (SPI_execute(query, true, 0) != SPI_OK_SELECT || SPI_processed != 1)
        elog(ERROR, "shared memory has no \"%s\"", name);
    distance = atol(SPI_getvalue(SPI_tuptable->vals[0], SPI_tuptable->tupdesc, 1));
    PopActiveSnapshot();
    SPI_finish();
    return (char *)ProcGlobal + distance;
}

/* The request is as in "restore hand= 0 usage= 2 2". */
int
Wanted(const char *field, int index)
{
    char *at = strstr(request, psprintf(" %s=", field));

    if (!at)
        elog(ERROR, "the spec's Shared has no %s", field);
    at = strchr(at, '=') + 1;
    while (index-- > 0)
        (void)strtol(at, &at, 10);
    return atoi(at);
}

void
Answer(const char *format, ...)
{
    char text[256];
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(text, sizeof(text), format, arguments);
    va_end(arguments);
    appendStringInfoString(&answer, text);
}

void
AnswerErrorOf(void (*function)(void))
{
    MemoryContext context = CurrentMemoryContext;

    PG_TRY();
    {
        function();
    }
    PG_CATCH();
    {
        MemoryContextSwitchTo(context);
        Answer("%s", CopyErrorData()->message);
        FlushErrorState();
    }
    PG_END_TRY();
}

void
Field(const char *name)
{
    isShown = !wordsOf || strcmp(name, wordsOf) == 0;
    if (!wordsOf)
        Answer(";%s", name);
}

void
ShowAt(long value, const volatile void *word, size_t size)
{
    const char *type = size == 1 ? "char" : size == 4 ? "int" : "long";

    if (!wordsOf)
        Answer(" %ld", value);
    else if (isShown)
        Answer("*(%s*)%lu ", type, (unsigned long)word);
}

void
ShowHeld(bool held, const volatile void *word, size_t size)
{
    if (held && !wordsOf)
        Answer(" held");
    else
        ShowAt(0, word, size);
}

void
ShowExclusive(LWLock *lock)
{
    ShowHeld(pg_atomic_read_u32(&lock->state) & exclusiveBit, &lock->state, sizeof(lock->state));
}

void
ShowSharers(LWLock *lock)
{
    Show(pg_atomic_read_u32(&lock->state) & (exclusiveBit - 1), lock->state);
}

static int
Posts(PGPROC *proc)
{
    int posts;

    sem_getvalue((sem_t *)proc->sem, &posts);
    return posts;
}

/* The specs leave out the queue inside an LWLock, and so the post that ends a wait there. */
void
ShowSemaphore(PGPROC *proc)
{
    bool woken = (proc->wait_event_info & 0xFF000000) == PG_WAIT_LWLOCK && !proc->lwWaiting;

    ShowAt(Posts(proc) - woken, proc->sem, sizeof(int));
}

static void
JoinAs(int process, int debuggersAncestor)
{
    LWLock lock;

    if (process < 0 || process >= MAX_PROCESSES)
        elog(ERROR, "a model may have at most %d processes", MAX_PROCESSES - 1);
    procs[Me = process] = MyProc;
    prctl(PR_SET_PTRACER, debuggersAncestor); /* Yama asks for this consent. */

    LWLockInitialize(&lock, ProcArrayLock->tranche);
    exclusiveBit = pg_atomic_read_u32(&lock.state);
    LWLockAcquire(&lock, LW_EXCLUSIVE);
    exclusiveBit ^= pg_atomic_read_u32(&lock.state);
    LWLockRelease(&lock);
    OnJoin();
}

static bool
Dispatch(char **text, void **extra, GucSource source)
{
    char name[64], field[64];
    int arguments[MAX_ARGUMENTS] = {0}, length;
    char *rest;

    if (source != PGC_S_SESSION || sscanf(*text, "%63s%n", name, &length) != 1)
        return true;
    request = rest = *text + length;
    for (int i = 0; i < MAX_ARGUMENTS; i++)
        arguments[i] = (int)strtol(rest, &rest, 10);
    resetStringInfo(&answer);

    if (strcmp(name, "place") == 0)
        Answer("%d", (int)(MyProc - ProcGlobal->allProcs));
    else if (strcmp(name, "join") == 0)
        JoinAs(arguments[0], arguments[1]);
    else if (strcmp(name, "restore") == 0)
        Restore();
    else if (strcmp(name, "describe") == 0 || strcmp(name, "words") == 0)
    {
        wordsOf = sscanf(request, "%63s", field) == 1 ? field : NULL;
        Describe();
    }
    else if (strcmp(name, "sleep") == 0) /* What would PGSemaphoreLock wait for? */
        Answer("%s", ProcOf(arguments[0])->lwWaiting ? "an LWLock"
                     : Posts(ProcOf(arguments[0]))   ? ""
                                                     : "its semaphore");
    else if (strcmp(name, "touch") == 0)
        Answer("*(int*)%lu", (unsigned long)&touched + touched);
    else
        Call(name, arguments);
    return true;
}

static const char *
ShowAnswer(void)
{
    return answer.data;
}

void
_PG_init(void)
{
    static char *call, *unused;
    MemoryContext before = MemoryContextSwitchTo(TopMemoryContext);

    /* A backend whose debugger is killed dies at its next breakpoint. */
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    initStringInfo(&answer);
    MemoryContextSwitchTo(before);
    procs = SharedArea((MAX_PROCESSES + 1) * sizeof(PGPROC *));
    DefineCustomStringVariable("pgspec.call", "", NULL, &call, "", PGC_SUSET, 0, Dispatch, NULL,
                               NULL);
    DefineCustomStringVariable("pgspec.answer", "", NULL, &unused, "", PGC_SUSET, 0, NULL, NULL,
                               ShowAnswer);
    OnLoad();
}
