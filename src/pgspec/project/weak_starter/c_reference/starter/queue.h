/* queue.h: a queue with one writer and no lock. The spec is specs/Starter.tla. */
#ifndef QUEUE_H
#define QUEUE_H

#include <stdatomic.h>

#define MAX_ITEMS 1000

typedef struct Queue
{
    atomic_int count;
    atomic_int items[MAX_ITEMS + 1]; /* from 1 */
} Queue;

void QueueStore(Queue *queue, int position, int item);

/* Returns the count, and if that is not 0 sets *item to the last item. */
int QueueLast(Queue *queue, int *item);

#endif
