/* scheduler.h: the replay build's processes, which move a step at a time. */
#ifndef SCHEDULER_H
#define SCHEDULER_H

#include <stdint.h>

#include "runtime/coroutines.h"
#include "runtime/support.h"

/* Abandon the round in progress, if any, and begin one. */
void StartRound(int count);

/*
 * Let one process run to its next hook. Its choices come from `expected`; if
 * that is NULL it may make none.
 */
Outcome Resume(int process, const Step *expected);

/* What the last Resume reported. */
const Step *LastStep(void);

/*
 * Run the round to its end in a seeded order, then make the mechanism's checks.
 * Without a seed, take turns and make the lowest choices. Returns the damage or NULL.
 */
const char *FinishRound(uint64_t *random);

#endif
