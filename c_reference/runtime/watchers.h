/* watchers.h: what the macros of watching.h call. Every file of a mechanism sees these names. */
#ifndef WATCHERS_H
#define WATCHERS_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum WatchOperation
{
    WATCH_EXCHANGE,
    WATCH_ADD,
    WATCH_SUB,
    WATCH_AND,
    WATCH_OR,
    WATCH_XOR
} WatchOperation;

/* They take scalars, as the compiler would report the building of a struct too. */
uint64_t WatchLoad(const volatile void *word, int size, const char *place, const char *text,
                   memory_order order);
void WatchStore(volatile void *word, int size, const char *place, const char *text, uint64_t value,
                memory_order order);
uint64_t WatchUpdate(volatile void *word, int size, const char *place, const char *text,
                     WatchOperation operation, uint64_t operand, memory_order order);
bool WatchCompareExchange(volatile void *word, int size, const char *place, const char *text,
                          void *expected, uint64_t value, bool mayFail, memory_order success,
                          memory_order failure);
void WatchFence(memory_order order);
void WatchInit(volatile void *word, int size, const char *place, const char *text, uint64_t value);

void *WatchCopy(void *to, const void *from, size_t size, const char *place);
void *WatchSet(void *to, int byte, size_t size, const char *place);
int WatchCompare(const void *a, const void *b, size_t size, const char *place);

/* Memory that came back within a round would seem to be shared with its last owner. */
void FreeAfterRound(void *memory);
void FreeDeferred(void);

#endif
