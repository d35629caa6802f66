/* latch.h: a flag that one process can sleep on. The spec is specs/Latch.tla. */
#ifndef LATCH_H
#define LATCH_H

#include <stdatomic.h>

typedef struct Latch
{
    atomic_int is_set;
    atomic_int maybe_sleeping; /* only the owner stores to this */
    atomic_uint signalled;     /* stands for a signal that is pending in the kernel */
} Latch;

void InitLatch(Latch *latch);

/* Anyone may call this, after posting work. */
void SetLatch(Latch *latch);

/* The owner resets the latch, looks for work, and only then waits. */
void ResetLatch(Latch *latch);
void WaitLatch(Latch *latch);

#endif
