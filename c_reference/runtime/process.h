/*
 * process.h: what a mechanism may ask of whatever runs it.
 *
 * threads.c provides this with real threads, scheduler.c and explorer.c with coroutines.
 */
#ifndef PROCESS_H
#define PROCESS_H

#include <stdatomic.h>

#define MAX_PROCESSES 4096

/* The spec's id of the calling process, from 1; 0 outside any process. */
int MyProcess(void);

/*
 * A free choice in low..high. Replay takes it from the step that it is about to
 * expect, so the next hook must report the choice as its value at `position`.
 * A step must not choose before it may block.
 */
int Choose(int position, int low, int high);

/* The C's own check, which knows nothing of the spec. A failure ends the round. */
#define CHECK(condition, ...) ((condition) ? (void)0 : Damage(__VA_ARGS__))
_Noreturn void Damage(const char *format, ...) __attribute__((format(printf, 1, 2)));

/*
 * Block until *word may differ from `seen`. Whoever changes the word must do so by a
 * read-modify-write, in any order, or by a seq_cst store, and then call WakeAll.
 * Neither function orders anything else.
 */
void WaitWhileEqual(atomic_uint *word, unsigned seen);
void WakeAll(atomic_uint *word);

/*
 * A crash: every other process ends at its next hook or wait, holding whatever
 * it holds. They start afresh when the step that calls RestartOthers is over.
 */
void HaltOthers(void);
void RestartOthers(void);

#endif
