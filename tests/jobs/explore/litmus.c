/*
 * A mechanism that runs the litmus test in the environment's LITMUS, and prints the outcome of each round.
 *
 * Threads are separated by ; and operations by spaces. An operation is a letter, a place, a digit and an
 * order. Loads and updates add what they read to the outcome, which ends with the last x and y.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "runtime/hooks.h"
#include "runtime/lwlock.h"
#include "runtime/mechanism.h"
#include "runtime/process.h"
#include "runtime/semaphore.h"

#define MAX_THREADS 4

static const char *programs[MAX_THREADS + 1];
static char results[MAX_THREADS + 1][16];
static atomic_int words[3];
static atomic_uint futex;
static int plain;
char bytes[2]; /* not static, or the compiler would drop the stores */
static LWLock locks[3], spinlocks[3];
static PGSemaphore semaphores[3];

int
SetUp(void)
{
    int count = 0;

    for (char *thread = strtok(strdup(getenv("LITMUS")), ";"); thread; thread = strtok(NULL, ";"))
        programs[++count] = thread;
    return count;
}

void
BeginRound(void)
{
    memset(results, 0, sizeof(results));
    plain = 0;
    atomic_init(&futex, 0);
    for (int i = 0; i < 3; i++)
    {
        atomic_init(&words[i], 0);
        LWLockInitialize(&locks[i], 1 + i);
        SpinLockInitialize(&spinlocks[i], 4 + i);
        PGSemaphoreReset(&semaphores[i]);
    }
}

static memory_order
OrderNamed(const char *name)
{
    return strcmp(name, "sc") == 0    ? memory_order_seq_cst
           : strcmp(name, "acq") == 0 ? memory_order_acquire
           : strcmp(name, "rel") == 0 ? memory_order_release
           : strcmp(name, "ar") == 0  ? memory_order_acq_rel
                                      : memory_order_relaxed;
}

/* Returns what it read, or -1. */
static int
Perform(char letter, int place, int digit, memory_order order)
{
    atomic_int *word = &words[place];
    int expected = digit - 1;

    /* clang-format off */
    switch (letter)
    {
    case 'R': return atomic_load_explicit(word, order);
    case 'W': atomic_store_explicit(word, digit, order); break;
    case 'A': return atomic_fetch_add_explicit(word, digit, order);
    case 'X': return atomic_exchange_explicit(word, digit, order);
    case 'C': return atomic_compare_exchange_strong_explicit(word, &expected, digit, order, memory_order_relaxed);
    case 'K': return atomic_compare_exchange_weak_explicit(word, &expected, digit, order, memory_order_relaxed);
    case 'F': atomic_thread_fence(order); break;
    case '=': *word = digit; break;
    case '+': return (*word)++;
    case '*': return *word;
    case 'r': return plain;
    case 'w': plain = digit; break;
    case 'm': memset(&plain, 0, sizeof(plain)); break;
    case 'b': bytes[digit] = 1; break;
    case 'i': atomic_init(word, digit); break;
    case 'L': LWLockAcquire(&locks[place], digit ? LW_SHARED : LW_EXCLUSIVE); break;
    case 'U': LWLockRelease(&locks[place]); break;
    case 'l': LWLockAcquire(&spinlocks[place], LW_EXCLUSIVE); break;
    case 'u': LWLockRelease(&spinlocks[place]); break;
    case 'V': PGSemaphoreUnlock(&semaphores[place]); break;
    case 'P': PGSemaphoreLock(&semaphores[place]); break;
    case 'H': StampReturn(); STEP(Hook); StampCall(); break;
    case 'N': atomic_fetch_add_explicit(&futex, 1, order); WakeAll(&futex); break;
    case 'n': atomic_store_explicit(&futex, 1, order); WakeAll(&futex); break;
    case 'S': WaitWhileEqual(&futex, 0); break;
    default: abort();
    }
    /* clang-format on */
    return -1;
}

/* The operation ? ends the thread unless its last result was that digit. */
void
RunProcess(int self)
{
    char operation[16], *result = results[self];
    int used;

    for (const char *text = programs[self]; sscanf(text, "%15s%n", operation, &used) == 1; text += used)
    {
        const char *at = operation + 1;
        int place = *at >= 'x' ? *at++ - 'x' : 0;
        int digit = *at >= '0' && *at <= '9' ? *at++ - '0' : 0;
        int read;

        if (operation[0] == '?' && result[-1] != '0' + digit)
            return;
        if (operation[0] != '?' && (read = Perform(operation[0], place, digit, OrderNamed(at + (*at == '.')))) >= 0)
            *result++ = (char)('0' + read);
    }
}

void
EndRound(void)
{
    fprintf(stderr, "outcome %s%s%s%s x=%d y=%d\n", results[1], results[2], results[3], results[4],
            atomic_load(&words[0]), atomic_load(&words[1]));
}

void
DescribeShared(ShareFunction share)
{
    (void)share;
}
