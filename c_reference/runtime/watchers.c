/* watchers.c: what the macros of watching.h call, and what -fsanitize=thread does. */
#include "runtime/watchers.h"

#include <stdlib.h>
#include <string.h>

#include "runtime/memory.h"
#include "runtime/process.h"
#include "runtime/races.h"

#define TARGET ((Target){(volatile void *)word, size, {place, text, NULL}})

uint64_t
WatchLoad(const volatile void *word, int size, const char *place, const char *text,
          memory_order order)
{
    return WeakLoad(TARGET, order);
}

void
WatchStore(volatile void *word, int size, const char *place, const char *text, uint64_t value,
           memory_order order)
{
    WeakStore(TARGET, value, order);
}

uint64_t
WatchUpdate(volatile void *word, int size, const char *place, const char *text,
            WatchOperation operation, uint64_t operand, memory_order order)
{
    return WeakUpdate(TARGET, operation, operand, order);
}

bool
WatchCompareExchange(volatile void *word, int size, const char *place, const char *text,
                     void *expected, uint64_t value, bool mayFail, memory_order success,
                     memory_order failure)
{
    return WeakCompareExchange(TARGET, expected, value, mayFail, success, failure);
}

void
WatchFence(memory_order order)
{
    WeakFence(order);
}

void
WatchInit(volatile void *word, int size, const char *place, const char *text, uint64_t value)
{
    WeakInit(TARGET, value);
}

static void *
Copy(void *to, const void *from, size_t size, Site site)
{
    CheckPlainAccess(from, size, false, site);
    CheckPlainAccess(to, size, true, site);
    return memmove(to, from, size);
}

static void *
Set(void *to, int byte, size_t size, Site site)
{
    CheckPlainAccess(to, size, true, site);
    return memset(to, byte, size);
}

void *
WatchCopy(void *to, const void *from, size_t size, const char *place)
{
    return Copy(to, from, size, (Site){.place = place});
}

void *
WatchSet(void *to, int byte, size_t size, const char *place)
{
    return Set(to, byte, size, (Site){.place = place});
}

int
WatchCompare(const void *a, const void *b, size_t size, const char *place)
{
    CheckPlainAccess(a, size, false, (Site){.place = place});
    CheckPlainAccess(b, size, false, (Site){.place = place});
    return memcmp(a, b, size);
}

typedef struct Freed
{
    void *memory;
    struct Freed *next;
} Freed;

static Freed *freed;

void
FreeAfterRound(void *memory)
{
    Freed *entry;

    if (MyProcess() == 0)
    {
        free(memory);
        return;
    }
    entry = AllocateForRound(sizeof(Freed));
    *entry = (Freed){memory, freed};
    freed = entry;
}

void
FreeDeferred(void)
{
    for (; freed != NULL; freed = freed->next)
        free(freed->memory);
}

/* The names and the types from here on are those that gcc and clang call. */
// NOLINTBEGIN(bugprone-reserved-identifier,bugprone-macro-parentheses)
#pragma GCC diagnostic ignored "-Wmissing-prototypes"
#pragma GCC diagnostic ignored "-Wunused-parameter"
#define CALLER ((Site){.code = __builtin_return_address(0)})

/* clang-format off */
void __tsan_init(void) {}
void __tsan_func_entry(void *caller) {}
void __tsan_func_exit(void) {}
void __tsan_read_range(void *at, size_t size) { CheckPlainAccess(at, size, false, CALLER); }
void __tsan_write_range(void *at, size_t size) { CheckPlainAccess(at, size, true, CALLER); }
void *__tsan_memcpy(void *to, const void *from, size_t size) { return Copy(to, from, size, CALLER); }
void *__tsan_memmove(void *to, const void *from, size_t size) { return Copy(to, from, size, CALLER); }
void *__tsan_memset(void *to, int byte, size_t size) { return Set(to, byte, size, CALLER); }

#define PLAIN(size) \
    void __tsan_read##size(void *at) { CheckPlainAccess(at, size, false, CALLER); } \
    void __tsan_write##size(void *at) { CheckPlainAccess(at, size, true, CALLER); } \
    void __tsan_unaligned_read##size(void *at) { CheckPlainAccess(at, size, false, CALLER); } \
    void __tsan_unaligned_write##size(void *at) { CheckPlainAccess(at, size, true, CALLER); }
PLAIN(1) PLAIN(2) PLAIN(4) PLAIN(8) PLAIN(16)

/* These are left for operators on atomic objects, atomic_flag, and the compiler's own builtins. */
void __tsan_atomic_thread_fence(int order) { WeakFence(order); }
void __tsan_atomic_signal_fence(int order) {}

#define AT(word) ((Target){word, sizeof(*word), CALLER})
#define UPDATE(bits, T, name, operation) \
    T __tsan_atomic##bits##_##name(T *word, T value, int order) \
    { return WeakUpdate(AT(word), operation, value, order); }
#define COMPARE(bits, T, name, mayFail) \
    int __tsan_atomic##bits##_compare_exchange_##name(T *word, T *expected, T value, int success, int failure) \
    { return WeakCompareExchange(AT(word), expected, value, mayFail, success, failure); }
#define ATOMIC(bits, T) \
    T __tsan_atomic##bits##_load(T *word, int order) { return WeakLoad(AT(word), order); } \
    void __tsan_atomic##bits##_store(T *word, T value, int order) { WeakStore(AT(word), value, order); } \
    UPDATE(bits, T, exchange, WATCH_EXCHANGE) \
    UPDATE(bits, T, fetch_add, WATCH_ADD) \
    UPDATE(bits, T, fetch_sub, WATCH_SUB) \
    UPDATE(bits, T, fetch_and, WATCH_AND) \
    UPDATE(bits, T, fetch_or, WATCH_OR) \
    UPDATE(bits, T, fetch_xor, WATCH_XOR) \
    COMPARE(bits, T, strong, false) \
    COMPARE(bits, T, weak, true) \
    T __tsan_atomic##bits##_compare_exchange_val(T *word, T expected, T value, int success, int failure) \
    { WeakCompareExchange(AT(word), &expected, value, false, success, failure); return expected; }
ATOMIC(8, uint8_t) ATOMIC(16, uint16_t) ATOMIC(32, uint32_t) ATOMIC(64, uint64_t)
// NOLINTEND(bugprone-reserved-identifier,bugprone-macro-parentheses)
