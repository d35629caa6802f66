/* barrier.h: what makes a read-modify-write a full barrier, as PostgreSQL's all are. */
#ifndef BARRIER_H
#define BARRIER_H

#include <stdatomic.h>

/*
 * It goes on each side of one. In C11 even a seq_cst update is no fence. On x86 the
 * instruction is one already, and PostgreSQL does not pay for a second.
 */
#if defined(__x86_64__) && !defined(WEAK_MEMORY)
#define FenceBesideUpdate() atomic_signal_fence(memory_order_seq_cst)
#else
#define FenceBesideUpdate() atomic_thread_fence(memory_order_seq_cst)
#endif

#endif
