/*
 * driver.c: the processes of specs/Latch.tla.
 *
 * A lost wake-up leaves the owner asleep for ever, which the runtime reports.
 * There are no stamps, whose fences could stand in for a missing barrier.
 */
#include "latch/latch.h"

#include "runtime/hooks.h"
#include "runtime/mechanism.h"
#include "runtime/options.h"
#include "runtime/process.h"
#include "runtime/support.h"

static int NSetters, NPosts;
static Latch latch;
static atomic_int *work; /* how much each setter has posted */

int
SetUp(void)
{
    NSetters = IntConstant("NSetters", 2, 1, 1024);
    NPosts = IntConstant("NPosts", 3, 1, 1000000);
    work = Allocate(NSetters + 1, sizeof(atomic_int));
    return NSetters + 1;
}

void
BeginRound(void)
{
    InitLatch(&latch);
    for (int setter = 1; setter <= NSetters; setter++)
        atomic_init(&work[setter], 0);
}

static void
RunSetter(int self)
{
    for (int posted = 1; posted <= NPosts; posted++)
    {
        atomic_store_explicit(&work[self], posted, memory_order_release);
        STEP(Post, posted);
        SetLatch(&latch);
    }
}

static bool
FindAllWork(void)
{
    bool all = true;

    for (int setter = 1; setter <= NSetters; setter++)
    {
        int found = atomic_load(&work[setter]);

        STEP(FindWork, found);
        all &= found == NPosts;
    }
    return all;
}

static void
RunOwner(void)
{
    for (;;)
    {
        ResetLatch(&latch);
        if (FindAllWork())
            return;
        WaitLatch(&latch);
    }
}

void
RunProcess(int self)
{
    if (self <= NSetters)
        RunSetter(self);
    else
        RunOwner();
}

void
EndRound(void)
{
    CHECK(!atomic_load(&latch.maybe_sleeping), "the owner has ended with maybe_sleeping set");
}

void
DescribeShared(ShareFunction share)
{
    for (int setter = 1; setter <= NSetters; setter++)
        share("work", atomic_load(&work[setter]));
    share("is_set", atomic_load(&latch.is_set));
    share("maybe_sleeping", atomic_load(&latch.maybe_sleeping));
    share("signalled", (int)atomic_load(&latch.signalled));
}
