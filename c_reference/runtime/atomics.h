/*
 * atomics.h: the replay build's <stdatomic.h>, which tells updates.c of each access.
 *
 * The Makefile puts it before every file of that build. There is one thread, so
 * memory orders mean nothing and an update can be made in two parts.
 */
#ifndef ATOMICS_H
#define ATOMICS_H

#include <stdatomic.h>

#include "runtime/updates.h"

#define NOTED(word, access) ((__typeof__(word))NoteAccess(word, access))

/* Sets the word to `next`, which may use `before`, and gives `before`. */
#define UPDATED(word, next)                                                                        \
    __extension__({                                                                                \
        __typeof__(word) updated = NOTED(word, ACCESS_UPDATE);                                     \
        __typeof__(*updated + 0) before = *updated;                                                \
        *updated = (next);                                                                         \
        before;                                                                                    \
    })

#define EXCHANGED_IF(word, expected, value)                                                        \
    __extension__({                                                                                \
        __typeof__(word) compared = (word);                                                        \
        __typeof__(expected) seen_ = (expected);                                                   \
        _Bool equal = *compared == *seen_;                                                         \
        if (equal)                                                                                 \
            *NOTED(compared, ACCESS_UPDATE) = (value);                                             \
        else                                                                                       \
            *seen_ = *compared;                                                                    \
        equal;                                                                                     \
    })

#undef atomic_load
#undef atomic_load_explicit
#define atomic_load(word) (*NOTED(word, ACCESS_LOAD) + 0)
#define atomic_load_explicit(word, ...) atomic_load(word)

#undef atomic_store
#undef atomic_store_explicit
#define atomic_store(word, value) ((void)(*NOTED(word, ACCESS_STORE) = (value)))
#define atomic_store_explicit(word, value, ...) atomic_store(word, value)

#undef atomic_exchange
#undef atomic_exchange_explicit
#define atomic_exchange(word, value) UPDATED(word, value)
#define atomic_exchange_explicit(word, value, ...) atomic_exchange(word, value)

#undef atomic_fetch_add
#undef atomic_fetch_add_explicit
#define atomic_fetch_add(word, value) UPDATED(word, before + (value))
#define atomic_fetch_add_explicit(word, value, ...) atomic_fetch_add(word, value)

#undef atomic_fetch_sub
#undef atomic_fetch_sub_explicit
#define atomic_fetch_sub(word, value) UPDATED(word, before - (value))
#define atomic_fetch_sub_explicit(word, value, ...) atomic_fetch_sub(word, value)

#undef atomic_fetch_and
#undef atomic_fetch_and_explicit
#define atomic_fetch_and(word, value) UPDATED(word, before &(value))
#define atomic_fetch_and_explicit(word, value, ...) atomic_fetch_and(word, value)

#undef atomic_fetch_or
#undef atomic_fetch_or_explicit
#define atomic_fetch_or(word, value) UPDATED(word, before | (value))
#define atomic_fetch_or_explicit(word, value, ...) atomic_fetch_or(word, value)

#undef atomic_compare_exchange_strong
#undef atomic_compare_exchange_strong_explicit
#define atomic_compare_exchange_strong(word, expected, value) EXCHANGED_IF(word, expected, value)
#define atomic_compare_exchange_strong_explicit(word, expected, value, order, ...)                 \
    ((void)(order), atomic_compare_exchange_strong(word, expected, value))

#undef atomic_compare_exchange_weak
#undef atomic_compare_exchange_weak_explicit
#define atomic_compare_exchange_weak(word, expected, value) EXCHANGED_IF(word, expected, value)
#define atomic_compare_exchange_weak_explicit(word, expected, value, order, ...)                   \
    ((void)(order), atomic_compare_exchange_weak(word, expected, value))

#endif
