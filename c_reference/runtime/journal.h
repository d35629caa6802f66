/* journal.h: an explored round's steps, for its recording. */
#ifndef JOURNAL_H
#define JOURNAL_H

#include "runtime/coroutines.h"
#include "runtime/execution.h"

void ResetJournal(void);

/* A step that has slept takes effect after this, not where it began. */
void NoteStepBegins(int process);
void NoteStep(const Event *hook, const Step *step);

/* All that `earlier` has done precedes all that `later` will do. */
void NoteOrder(int earlier, int later);

/* After Interleave, which gives the steps their times. Returns the number of events. */
int WriteJournal(void);

#endif
