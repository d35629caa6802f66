/*
 * memory.h: C11's atomics, as C++20 mended them.
 *
 * Each word keeps all its stores of the round. A load may read any that its process does
 * not know to be overwritten, and a store may go anywhere after those that it knows of. The
 * real word always holds the last. A load never reads a store that has yet to run, so there is
 * no load buffering. That is all that is left out.
 */
#ifndef MEMORY_H
#define MEMORY_H

#include <stdatomic.h>

#include "runtime/execution.h"
#include "runtime/watchers.h"

/* An atomic object of 1, 2, 4 or 8 bytes, as one access names it. */
typedef struct Target
{
    volatile void *address;
    int size;
    Site site;
} Target;

void ResetMemory(void);

uint64_t WeakLoad(Target target, memory_order order);
void WeakStore(Target target, uint64_t value, memory_order order);
uint64_t WeakUpdate(Target target, WatchOperation operation, uint64_t operand, memory_order order);
bool WeakCompareExchange(Target target, void *expected, uint64_t value, bool mayFail,
                         memory_order success, memory_order failure);
void WeakFence(memory_order order);
void WeakInit(Target target, uint64_t value); /* which is a plain store */

/* All that WakeAll promises: a sleeper's look at the word misses no store up to that call. */
void Announce(Target target);
uint64_t LoadAnnounced(Target target);

#endif
