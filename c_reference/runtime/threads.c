/* threads.c: process.h on POSIX threads. */
#include "runtime/threads.h"

#include <pthread.h>
#include <sched.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>
#include <string.h>

#include "runtime/barrier.h"
#include "runtime/process.h"
#include "runtime/support.h"

#define NUM_QUEUES 61
#define EVERYONE (-1)

typedef struct Process
{
    pthread_t thread;
    bool started; /* and not yet joined */
    uint64_t random;
    jmp_buf exit;

    /* Guarded by the mutex of the queue that it sleeps on. */
    atomic_uint *awaited;
    struct Process *nextSleeper;
    pthread_cond_t woken;
} Process;

/* Sleepers are hashed by the word that they wait on. */
typedef struct WaitQueue
{
    pthread_mutex_t mutex;
    Process *first;
    atomic_int sleepers; /* lets a waker skip the mutex */
} WaitQueue;

static Process processes[MAX_PROCESSES + 1]; /* 0 is the main thread */
static WaitQueue queues[NUM_QUEUES];
static int numProcesses;
static void (*processBody)(int self);
static _Thread_local int myProcess;

static atomic_uint alive;   /* processes that have not ended */
static atomic_int awake;    /* those of them that are not asleep */
static atomic_bool open;    /* lets a round's processes start together */
static atomic_int survivor; /* while others are halted, who is not; or EVERYONE */
static _Thread_local bool restartDue;

static atomic_bool damaged;
static char damage[MESSAGE_SIZE];

static ThreadObserver observer;

void
ObserveThreads(ThreadObserver chosen)
{
    observer = chosen;
}

static void
Tell(void (*listener)(void))
{
    if (listener != NULL)
        listener();
}

int
MyProcess(void)
{
    return myProcess;
}

int
Choose(int position, int low, int high)
{
    (void)position;
    return RandomBetween(&processes[myProcess].random, low, high);
}

static bool
Halted(void)
{
    int who = atomic_load_explicit(&survivor, memory_order_relaxed);

    return atomic_load_explicit(&damaged, memory_order_relaxed) ||
           (who != EVERYONE && who != myProcess);
}

/* Wake those in the queue who wait on `word`, or all if it is NULL. */
static void
WakeSleepers(WaitQueue *queue, atomic_uint *word)
{
    pthread_mutex_lock(&queue->mutex);
    for (Process **link = &queue->first; *link != NULL;)
    {
        Process *sleeper = *link;

        if (word != NULL && sleeper->awaited != word)
        {
            link = &sleeper->nextSleeper;
            continue;
        }
        *link = sleeper->nextSleeper;
        sleeper->awaited = NULL;
        /* Counted now, so that a slow wake-up does not look like a deadlock. */
        atomic_fetch_add(&awake, 1);
        pthread_cond_signal(&sleeper->woken);
    }
    pthread_mutex_unlock(&queue->mutex);
}

static void
WakeEveryone(void)
{
    for (int i = 0; i < NUM_QUEUES; i++)
        WakeSleepers(&queues[i], NULL);
}

static void
NoteDamage(const char *message)
{
    if (!atomic_exchange(&damaged, true))
        snprintf(damage, sizeof(damage), "%s", message);
    WakeEveryone();
}

void
Damage(const char *format, ...)
{
    char message[MESSAGE_SIZE];
    va_list args;

    va_start(args, format);
    vsnprintf(message, sizeof(message), format, args);
    va_end(args);
    NoteDamage(message);
    longjmp(processes[myProcess].exit, 1);
}

static void
LeaveAwake(void)
{
    if (atomic_fetch_sub(&awake, 1) == 1 && atomic_load(&alive) > 0)
        NoteDamage("deadlock: every process that has not finished is waiting");
}

static WaitQueue *
QueueOf(atomic_uint *word)
{
    return &queues[(uintptr_t)word / sizeof(*word) % NUM_QUEUES];
}

void
WaitWhileEqual(atomic_uint *word, unsigned seen)
{
    WaitQueue *queue = QueueOf(word);
    Process *me = &processes[myProcess];

    /* Either the waker sees this count, or we see its change to the word. */
    atomic_fetch_add(&queue->sleepers, 1);
    pthread_mutex_lock(&queue->mutex);
    if (atomic_load(word) == seen && !Halted())
    {
        me->awaited = word;
        me->nextSleeper = queue->first;
        queue->first = me;
        pthread_mutex_unlock(&queue->mutex);
        LeaveAwake();
        pthread_mutex_lock(&queue->mutex);
        while (me->awaited != NULL)
            pthread_cond_wait(&me->woken, &queue->mutex);
    }
    pthread_mutex_unlock(&queue->mutex);
    atomic_fetch_sub(&queue->sleepers, 1);
    if (Halted())
        longjmp(me->exit, 1);
    Tell(observer.woken);
}

void
WakeAll(atomic_uint *word)
{
    FenceBesideUpdate();
    if (atomic_load(&QueueOf(word)->sleepers) > 0)
        WakeSleepers(QueueOf(word), word);
}

/* Guards `started` and `thread`, and signals that a process has ended. */
static pthread_mutex_t lifecycle = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t ended = PTHREAD_COND_INITIALIZER;

static void *
ThreadMain(void *process)
{
    myProcess = (int)((Process *)process - processes);
    while (!atomic_load(&open))
        sched_yield();
    if (setjmp(processes[myProcess].exit) == 0)
    {
        Tell(observer.begun);
        processBody(myProcess);
    }
    Tell(observer.ended);

    pthread_mutex_lock(&lifecycle);
    atomic_fetch_sub(&alive, 1);
    pthread_cond_broadcast(&ended);
    pthread_mutex_unlock(&lifecycle);
    LeaveAwake();
    return NULL;
}

static void
StartOthers(void)
{
    int count = numProcesses - (myProcess != 0);

    pthread_mutex_lock(&lifecycle);
    atomic_store(&survivor, EVERYONE);
    atomic_store(&open, false);
    atomic_fetch_add(&alive, count);
    atomic_fetch_add(&awake, count);
    for (int p = 1; p <= numProcesses; p++)
    {
        int error = p == myProcess
                        ? 0
                        : pthread_create(&processes[p].thread, NULL, ThreadMain, &processes[p]);

        if (error != 0)
            Fatal("cannot start a thread: %s", strerror(error));
        processes[p].started = true;
    }
    atomic_store(&open, true);
    pthread_mutex_unlock(&lifecycle);
}

static void
JoinOthers(void)
{
    pthread_mutex_lock(&lifecycle);
    while (atomic_load(&alive) > (myProcess != 0))
        pthread_cond_wait(&ended, &lifecycle);
    for (int p = 1; p <= numProcesses; p++)
    {
        if (p != myProcess && processes[p].started)
        {
            pthread_join(processes[p].thread, NULL);
            processes[p].started = false;
        }
    }
    pthread_mutex_unlock(&lifecycle);
}

void
HaltOthers(void)
{
    atomic_store(&survivor, myProcess);
    WakeEveryone();
    JoinOthers();
    Tell(observer.begun);
}

void
RestartOthers(void)
{
    restartDue = true;
    if (!observer.endsSteps)
        EndStep();
}

void
EndStep(void)
{
    if (Halted())
        longjmp(processes[myProcess].exit, 1);
    if (restartDue)
    {
        restartDue = false;
        Tell(observer.ended);
        StartOthers();
    }
}

static void
InitializeWaiting(void)
{
    for (int i = 0; i < NUM_QUEUES; i++)
        pthread_mutex_init(&queues[i].mutex, NULL);
    for (int p = 0; p <= MAX_PROCESSES; p++)
        pthread_cond_init(&processes[p].woken, NULL);
}

const char *
RunThreads(int count, uint64_t seed, void (*body)(int self), void (*finish)(void))
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;

    if (count > MAX_PROCESSES)
        Fatal("more than %d processes", MAX_PROCESSES);
    pthread_once(&once, InitializeWaiting);
    numProcesses = count;
    processBody = body;
    atomic_store(&damaged, false);
    for (int p = 0; p <= count; p++)
        processes[p].random = NextRandom(&seed);

    StartOthers();
    JoinOthers();
    if (setjmp(processes[0].exit) == 0)
        if (finish != NULL && !atomic_load(&damaged))
            finish();
    return atomic_load(&damaged) ? damage : NULL;
}

void
RunThreadsOrExit(int count, uint64_t seed, void (*body)(int self), void (*finish)(void))
{
    if (RunThreads(count, seed, body, finish) != NULL)
        Fatal("%s", damage);
}
