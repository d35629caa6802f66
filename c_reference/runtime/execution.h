/* execution.h: what has happened so far in an explored round, as C11 sees it. */
#ifndef EXECUTION_H
#define EXECUTION_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define MAX_EXPLORED 15 /* processes */
#define MAX_EVENTS 250000

/* A time for each process, counted in its atomic operations. */
typedef struct Clock
{
    uint32_t of[MAX_EXPLORED + 1];
} Clock;

/* What a process knows of, or learns by acquiring a store. */
typedef struct Knowledge
{
    Clock before; /* what happens before it */
    Clock fenced; /* what happens before the seq_cst fences among that */
} Knowledge;

/* Some seq_cst operations, which are to precede another. */
typedef struct Precedents
{
    Clock fenced;  /* the fences, with all that happens before them */
    Clock ordered; /* the seq_cst accesses up to these times */
} Precedents;

/* Where an access is in the source. */
typedef struct Site
{
    const char *place; /* file:line, or NULL if only `code` is known */
    const char *word;  /* the expression for its address */
    const void *code;
} Site;

/* One of a word's values. They are linked in its modification order. */
typedef struct Store
{
    struct Store *earlier, *later;
    const struct Event *event; /* NULL for a value that no atomic access stored */
    uint64_t id;               /* the same in each interleaving that has this store */
    uint64_t value;
    int size;
    Knowledge released;
    Clock seen, seenInOrder; /* when each process first wrote or read it; and did so as seq_cst */
    Precedents precedents;   /* of this store, and of every access to an earlier one */
    Precedents ofReaders;
    bool isUpdate;  /* it read the one before, so nothing may come between them */
    bool canWake;   /* it is strong enough for WakeAll */
    bool announced; /* by WakeAll */
    int readers;    /* those that interleave.c has yet to place */
} Store;

typedef struct Word
{
    volatile void *address;
    Store *latest;
    bool overwritten; /* by a plain store */
    struct Word *nextInBucket, *nextOfAll;
} Word;

/* An atomic access, a hook, or a call of process.h. */
typedef struct Event
{
    int process;
    uint64_t id;
    uint32_t epoch; /* its process's own time */
    Site site;
    const Word *word;
    Store *read, *written;
    bool waits;         /* it is the load of WaitWhileEqual */
    bool endsRun;       /* a hook or a wait: if it can, an interleaving switches only after these */
    bool joinsAll;      /* a halt or a restart, which nothing passes */
    struct Event *next; /* of the same process */
    int time; /* its place in an interleaving, from 1; 0 until interleave.c gives it one */
} Event;

typedef struct Execution
{
    int numProcesses, numEvents;
    Event *events; /* in the order in which they ran */
    Event *first[MAX_EXPLORED + 1], *last[MAX_EXPLORED + 1];
    Word *words;
    Knowledge knows[MAX_EXPLORED + 1];
    const char *lastLabel[MAX_EXPLORED + 1];
    bool reordered; /* some access passed over a word's latest store */

    /* Of the events, what each read, and each word's order, but not of their interleaving. */
    uint64_t digest;
} Execution;

extern Execution execution;

void BeginExecution(int numProcesses);
Event *AddEvent(int process);

/* Add to the digest something that the event's process has learnt or done. */
void Digest(const Event *event, uint64_t fact);

/* Zeroed, and good until the next round begins. */
void *AllocateForRound(size_t size);

static inline void
JoinClock(Clock *clock, const Clock *other)
{
    for (int p = 1, last = execution.numProcesses; p <= last; p++)
        clock->of[p] = clock->of[p] > other->of[p] ? clock->of[p] : other->of[p];
}

static inline void
Learn(Knowledge *knowledge, const Knowledge *other)
{
    JoinClock(&knowledge->before, &other->before);
    JoinClock(&knowledge->fenced, &other->fenced);
}

/* Whether the clock has reached any one of these times. */
static inline bool
Reaches(const Clock *clock, const Clock *times)
{
    for (int p = 1; p <= execution.numProcesses; p++)
        if (times->of[p] <= clock->of[p])
            return true;
    return false;
}

#endif
