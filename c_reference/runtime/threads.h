/* threads.h: rounds on real threads. */
#ifndef THREADS_H
#define THREADS_H

#include <stdint.h>

/*
 * Run body(1) to body(count) side by side, then `finish` if it is given and all
 * went well. Returns what the C's own checks found, a deadlock included, or NULL.
 */
const char *RunThreads(int count, uint64_t seed, void (*body)(int self), void (*finish)(void));

/* For a benchmark, whose figures would mean nothing after damage: that ends the program. */
void RunThreadsOrExit(int count, uint64_t seed, void (*body)(int self), void (*finish)(void));

/* For the recorder, once it has logged a step: halts and restarts take effect here. */
void EndStep(void);

/* The recorder's: a step that has slept takes effect after this, not where it began. */
void NoteWoken(void);

#endif
