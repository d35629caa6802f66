#include "runtime/coroutines.h"

#include <stdarg.h>
#include <string.h>
#include <ucontext.h>

#include "runtime/mechanism.h"
#include "runtime/process.h"
#include "runtime/support.h"

/* macOS has these, and nothing in their place. */
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"

#define STACK_SIZE (256 * 1024)

typedef struct Coroutine
{
    ucontext_t context;
    void *stack;
    Outcome outcome;     /* of its last turn */
    const void *awaited; /* while it sleeps */
} Coroutine;

static ucontext_t scheduler;
static Coroutine *coroutines;
static int numProcesses;
static int current;
static char damage[MESSAGE_SIZE];

bool
SameStep(const Step *a, const Step *b)
{
    return strcmp(a->label, b->label) == 0 && a->count == b->count &&
           memcmp(a->values, b->values, a->count * sizeof(int)) == 0;
}

const char *
FormatStep(const Step *step, char *text, int size)
{
    int used = snprintf(text, size, "%s(", step->label);

    for (int i = 0; i < step->count && used < size; i++)
        used += snprintf(text + used, size - used, i > 0 ? ", %d" : "%d", step->values[i]);
    if (used < size)
        snprintf(text + used, size - used, ")");
    return text;
}

static void
CoroutineMain(void)
{
    if (current == 0)
        EndRound();
    else
        RunProcess(current);
    Yield(FINISHED);
}

void
StartProcess(int process)
{
    Coroutine *coroutine = &coroutines[process];

    if (coroutine->stack == NULL)
    {
        coroutine->stack = Allocate(1, STACK_SIZE);
        getcontext(&coroutine->context);
    }
    coroutine->context.uc_stack = (stack_t){.ss_sp = coroutine->stack, .ss_size = STACK_SIZE};
    coroutine->context.uc_link = NULL;
    makecontext(&coroutine->context, CoroutineMain, 0);
    coroutine->outcome = STEPPED;
    coroutine->awaited = NULL;
}

void
StartProcesses(int count)
{
    if (coroutines == NULL)
        coroutines = Allocate(count + 1, sizeof(Coroutine));
    numProcesses = count;
    for (int p = 1; p <= count; p++)
        StartProcess(p);
}

void
HaltProcess(int process)
{
    coroutines[process].outcome = HALTED;
}

bool
CanMove(int process)
{
    const Coroutine *coroutine = &coroutines[process];

    return coroutine->outcome == STEPPED ||
           (coroutine->outcome == BLOCKED && coroutine->awaited == NULL);
}

Outcome
LastOutcome(int process)
{
    return coroutines[process].outcome;
}

const char *
LastDamage(void)
{
    return damage;
}

Outcome
Continue(int process)
{
    if (CanMove(process))
    {
        current = process;
        swapcontext(&scheduler, &coroutines[process].context);
        current = 0;
    }
    return coroutines[process].outcome;
}

void
Yield(Outcome outcome)
{
    coroutines[current].outcome = outcome;
    swapcontext(&coroutines[current].context, &scheduler);
}

void
SleepOn(const void *word)
{
    coroutines[current].awaited = word;
    Yield(BLOCKED);
}

void
WakeSleepers(const void *word)
{
    for (int p = 1; p <= numProcesses; p++)
        if (coroutines[p].awaited == word)
            coroutines[p].awaited = NULL;
}

int
MyProcess(void)
{
    return current;
}

void
Damage(const char *format, ...)
{
    va_list args;

    va_start(args, format);
    vsnprintf(damage, sizeof(damage), format, args);
    va_end(args);
    Yield(DAMAGED);
    Fatal("a damaged process was resumed");
}
