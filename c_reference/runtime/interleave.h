/*
 * interleave.h: could the round have happened under sequential consistency?
 *
 * Most stale loads could: the load is just put before the store that it missed. Those that
 * could not are what a failure is blamed on, and their rounds are the ones worth validating.
 */
#ifndef INTERLEAVE_H
#define INTERLEAVE_H

#include "runtime/execution.h"

#define MAX_REORDERINGS 16

/* `access` ran after `passed`, a store to the same word, yet acted as if it came before. */
typedef struct Reordering
{
    const Event *access, *passed;
} Reordering;

typedef struct Reorderings
{
    int count;
    Reordering items[MAX_REORDERINGS];
} Reorderings;

/* Give each event its time. Returns the first of the reorderings that no interleaving explains. */
Reorderings Interleave(void);

#endif
