/* driver.c: the processes of specs/Starter.tla, and checks that need no spec. */
#include "queue.h"

#include "runtime/mechanism.h"
#include "runtime/options.h"
#include "runtime/process.h"

static int NReaders, NItems;
static Queue queue;

int
SetUp(void)
{
    NReaders = IntConstant("NReaders", 2, 1, 1024);
    NItems = IntConstant("NItems", 3, 1, MAX_ITEMS);
    return NReaders + 1;
}

void
BeginRound(void)
{
    atomic_init(&queue.count, 0);
    for (int n = 1; n <= NItems; n++)
        atomic_init(&queue.items[n], 0);
}

void
RunProcess(int self)
{
    if (self <= NReaders)
    {
        int item = 0, count = QueueLast(&queue, &item);

        CHECK(item == count, "reader %d found %d in item %d", self, item, count);
    }
    else
        for (int n = 1; n <= NItems; n++)
            QueueStore(&queue, n, n);
}

void
EndRound(void)
{
    CHECK(atomic_load(&queue.count) == NItems, "an item was not counted");
}

void
DescribeShared(ShareFunction share)
{
    share("count", atomic_load(&queue.count));
    for (int n = 1; n <= NItems; n++)
        share("items", atomic_load(&queue.items[n]));
}
