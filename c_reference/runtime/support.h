/* support.h: errors, memory and random numbers. */
#ifndef SUPPORT_H
#define SUPPORT_H

#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#define MESSAGE_SIZE 512

/* Bad usage or a failed system call: print the message and exit with status 2. */
_Noreturn void Fatal(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* There is no verdict: print the message and exit with status 3. */
_Noreturn void Undecided(const char *message);

/* Zeroed, and never NULL. */
void *Allocate(size_t count, size_t size);

/* A hash of the two. */
uint64_t Mix(uint64_t a, uint64_t b);

/* Nearby seeds give unrelated streams. */
uint64_t NextRandom(uint64_t *state);
int RandomBetween(uint64_t *state, int low, int high);

void WriteJsonString(FILE *out, const char *text);

#endif
