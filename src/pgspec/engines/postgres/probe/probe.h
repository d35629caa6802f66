/*
 * What models/NAME/postgres/extension.c gives and gets. Each constant of the model is a macro, as
 * in MODEL_NBackends. Processes are numbered from 1 as in the spec, and 0 is none.
 */
#include "postgres.h"

#include <semaphore.h>

#include "miscadmin.h"
#include "storage/lwlock.h"
#include "storage/proc.h"

/* The extension defines these. */
void OnLoad(void);   /* In the postmaster, at its start */
void OnJoin(void);   /* In each backend, which may still run queries */
void Describe(void); /* Shows shared memory as the spec's Shared has it. It takes no lock. */
void Restore(void);  /* Makes shared memory what Wanted() gives, while no call is under way */
void Call(const char *name, const int *arguments);

extern int Me;
PGPROC *ProcOf(int process);
int ProcessAt(uint32 procno); /* -1 if it is none of ours */
void *SharedStruct(const char *name);
void *SharedArea(size_t size); /* For OnLoad */
int Wanted(const char *field, int index);
void Answer(const char *format, ...) pg_attribute_printf(1, 2);
void AnswerErrorOf(void (*function)(void)); /* Calls it. An error does not end the transaction. */

/* For Describe: a field, and then each of its values with the word that holds it. */
void Field(const char *name);
void ShowAt(long value, const volatile void *word, size_t size);
#define Show(value, word) ShowAt(value, &(word), sizeof(word))
void ShowHeld(bool held, const volatile void *word, size_t size); /* By whoever took it */
void ShowExclusive(LWLock *lock);
void ShowSharers(LWLock *lock);
void ShowSemaphore(PGPROC *proc);
