/* queue.c: the algorithm. Each STEP follows the access that its label stands for. */
#include "queue.h"

#include "runtime/hooks.h"

/* A relaxed access is PostgreSQL's plain one, and a release fence its pg_write_barrier. */
void
QueueStore(Queue *queue, int position, int item)
{
    atomic_store_explicit(&queue->items[position], item, memory_order_relaxed);
    STEP(StoreItem);
    if (Has("write-barrier"))
        atomic_thread_fence(memory_order_release);
    atomic_store_explicit(&queue->count, position, memory_order_relaxed);
    STEP(StoreCount);
}

/* An acquire fence is its pg_read_barrier. */
int
QueueLast(Queue *queue, int *item)
{
    int count = atomic_load_explicit(&queue->count, memory_order_relaxed);

    STEP(ReadCount, count);
    if (count == 0)
        return 0;
    if (Has("read-barrier"))
        atomic_thread_fence(memory_order_acquire);
    *item = atomic_load_explicit(&queue->items[count], memory_order_relaxed);
    STEP(ReadItem, *item);
    return count;
}
