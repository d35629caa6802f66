/*
 * watching.h: the explore build's <stdatomic.h>, and its <string.h>.
 *
 * The Makefile puts it before each file of the mechanism, and compiles those with
 * -fsanitize=thread. That reports their plain accesses, which no macro can see, to watchers.c.
 * Macros take the atomic ones, since they know the line and the order as it was written.
 */
#ifndef WATCHING_H
#define WATCHING_H

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "runtime/watchers.h"

#define WATCH_QUOTED(line) #line
#define WATCH_PLACE_AT(line) __FILE__ ":" WATCH_QUOTED(line)
#define WATCH_PLACE WATCH_PLACE_AT(__LINE__)

#define WATCH_TYPE_OF(word) __typeof__((void)0, *(word))
#define WATCH_WORD_AT(word) (word), sizeof(*(word)), WATCH_PLACE, #word
#define WATCH_VALUE_FOR(word, value) ((uint64_t)(WATCH_TYPE_OF(word))(value))
#define WATCH_RESULT_OF(word, call) __extension__({ (WATCH_TYPE_OF(word))(call); })
#define WATCH_UPDATED(word, operation, value, order)                                               \
    WATCH_RESULT_OF(                                                                               \
        word, WatchUpdate(WATCH_WORD_AT(word), operation, WATCH_VALUE_FOR(word, value), order))

#undef atomic_init
#undef atomic_thread_fence
#define atomic_init(word, value) WatchInit(WATCH_WORD_AT(word), WATCH_VALUE_FOR(word, value))
#define atomic_thread_fence(order) WatchFence(order)

#undef atomic_load
#undef atomic_load_explicit
#define atomic_load(word) atomic_load_explicit(word, memory_order_seq_cst)
#define atomic_load_explicit(word, order)                                                          \
    WATCH_RESULT_OF(word, WatchLoad(WATCH_WORD_AT(word), order))

#undef atomic_store
#undef atomic_store_explicit
#define atomic_store(word, value) atomic_store_explicit(word, value, memory_order_seq_cst)
#define atomic_store_explicit(word, value, order)                                                  \
    WatchStore(WATCH_WORD_AT(word), WATCH_VALUE_FOR(word, value), order)

#undef atomic_exchange
#undef atomic_exchange_explicit
#define atomic_exchange(word, value) atomic_exchange_explicit(word, value, memory_order_seq_cst)
#define atomic_exchange_explicit(word, value, order)                                               \
    WATCH_UPDATED(word, WATCH_EXCHANGE, value, order)

#undef atomic_fetch_add
#undef atomic_fetch_add_explicit
#define atomic_fetch_add(word, value) atomic_fetch_add_explicit(word, value, memory_order_seq_cst)
#define atomic_fetch_add_explicit(word, value, order) WATCH_UPDATED(word, WATCH_ADD, value, order)

#undef atomic_fetch_sub
#undef atomic_fetch_sub_explicit
#define atomic_fetch_sub(word, value) atomic_fetch_sub_explicit(word, value, memory_order_seq_cst)
#define atomic_fetch_sub_explicit(word, value, order) WATCH_UPDATED(word, WATCH_SUB, value, order)

#undef atomic_fetch_and
#undef atomic_fetch_and_explicit
#define atomic_fetch_and(word, value) atomic_fetch_and_explicit(word, value, memory_order_seq_cst)
#define atomic_fetch_and_explicit(word, value, order) WATCH_UPDATED(word, WATCH_AND, value, order)

#undef atomic_fetch_or
#undef atomic_fetch_or_explicit
#define atomic_fetch_or(word, value) atomic_fetch_or_explicit(word, value, memory_order_seq_cst)
#define atomic_fetch_or_explicit(word, value, order) WATCH_UPDATED(word, WATCH_OR, value, order)

#undef atomic_fetch_xor
#undef atomic_fetch_xor_explicit
#define atomic_fetch_xor(word, value) atomic_fetch_xor_explicit(word, value, memory_order_seq_cst)
#define atomic_fetch_xor_explicit(word, value, order) WATCH_UPDATED(word, WATCH_XOR, value, order)

#undef atomic_compare_exchange_strong
#undef atomic_compare_exchange_strong_explicit
#define atomic_compare_exchange_strong(word, expected, value)                                      \
    atomic_compare_exchange_strong_explicit(word, expected, value, memory_order_seq_cst,           \
                                            memory_order_seq_cst)
#define atomic_compare_exchange_strong_explicit(word, expected, value, success, failure)           \
    WatchCompareExchange(WATCH_WORD_AT(word), expected, WATCH_VALUE_FOR(word, value), false,       \
                         success, failure)

#undef atomic_compare_exchange_weak
#undef atomic_compare_exchange_weak_explicit
#define atomic_compare_exchange_weak(word, expected, value)                                        \
    atomic_compare_exchange_weak_explicit(word, expected, value, memory_order_seq_cst,             \
                                          memory_order_seq_cst)
#define atomic_compare_exchange_weak_explicit(word, expected, value, success, failure)             \
    WatchCompareExchange(WATCH_WORD_AT(word), expected, WATCH_VALUE_FOR(word, value), true,        \
                         success, failure)

#undef memcpy
#undef memmove
#undef memset
#undef memcmp
#define memcpy(...) WatchCopy(__VA_ARGS__, WATCH_PLACE)
#define memmove(...) WatchCopy(__VA_ARGS__, WATCH_PLACE)
#define memset(...) WatchSet(__VA_ARGS__, WATCH_PLACE)
#define memcmp(...) WatchCompare(__VA_ARGS__, WATCH_PLACE)
#define free(memory) FreeAfterRound(memory)

#endif
