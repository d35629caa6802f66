/*
 * sequential.h: the one order of all seq_cst accesses and fences.
 *
 * It need not be the order in which they ran, so it is never fixed. An access may pass over a
 * store only if some such order is still possible then. The rules are C++20's: X precedes Y if it
 * strongly happens before Y, or if an access at or after X is coherence-ordered before one at or
 * before Y, where only a fence has accesses after and before it.
 */
#ifndef SEQUENTIAL_H
#define SEQUENTIAL_H

#include <stdatomic.h>

#include "runtime/execution.h"

/* What an access with this order, were it made now, would put before those that it precedes. */
Precedents PrecedentsOf(int process, memory_order order);
void JoinPrecedents(Precedents *precedents, const Precedents *other);

/* Add all that must precede those. */
void ClosePrecedents(Precedents *precedents);

/* Whether they have written or read the store. */
bool HaveSeen(const Precedents *precedents, const Store *store);

#endif
