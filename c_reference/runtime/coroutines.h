/* coroutines.h: processes in one thread, which move only when told to. */
#ifndef COROUTINES_H
#define COROUTINES_H

#include <stdbool.h>

#define MAX_STEP_VALUES 1024

typedef struct Step
{
    const char *label;
    const int *values;
    int count;
} Step;

typedef enum Outcome
{
    STEPPED,
    BLOCKED,
    FINISHED,
    HALTED,        /* by another process's crash */
    CANNOT_CHOOSE, /* Choose could not give what was expected */
    DAMAGED        /* the C's own check failed */
} Outcome;

bool SameStep(const Step *a, const Step *b);
const char *FormatStep(const Step *step, char *text, int size);

/* Abandon the round in progress, if any, and start every process afresh. */
void StartProcesses(int count);

/* Process 0 runs EndRound. */
void StartProcess(int process);
void HaltProcess(int process);

bool CanMove(int process);
Outcome LastOutcome(int process);
const char *LastDamage(void);

/* Let it run until it yields, if it can move. */
Outcome Continue(int process);
void Yield(Outcome outcome);

/* Nothing else wakes a sleeper, so a missing call shows as a process that stays blocked. */
void SleepOn(const void *word);
void WakeSleepers(const void *word);

#endif
