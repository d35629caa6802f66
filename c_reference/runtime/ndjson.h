/* ndjson.h: writing a recording to standard output, in the format of docs/formats.md. */
#ifndef NDJSON_H
#define NDJSON_H

#include <stdint.h>

typedef enum EntryKind
{
    ENTRY_OBSERVE, /* first = clock, second = tick; for the next step */
    ENTRY_PUBLISH,
    ENTRY_VALUE,  /* first = the value; for the next step */
    ENTRY_STEP,   /* between the cycle counts first and second */
    ENTRY_RETURN, /* like ENTRY_PUBLISH, for the previous step */
} EntryKind;

typedef struct Entry
{
    EntryKind kind;
    const char *label;
    int64_t first, second;
} Entry;

void WriteHeader(int seed);

/* One process's part of a round. Returns the number of events. */
int WriteEvents(int process, const Entry *entries, int length);

/* `more`, if it is given, writes further members of that line's object. */
void WriteRoundEnd(int round, const char *damage, void (*more)(void));
void WriteEnd(int rounds, long events);

#endif
