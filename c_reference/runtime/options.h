/*
 * options.h: the command line of every program.
 *
 *     PROGRAM [--rounds N] [--seed N] [--no-delays] [--omit SAFEGUARD]... [Constant=value]...
 *
 * The explore build also takes --exhaustive, --sample N and --follow.
 */
#ifndef OPTIONS_H
#define OPTIONS_H

#include <stdbool.h>
#include <stdio.h>

/* The spec's constants, for SetUp. The defaults are what a recording uses. */
int IntConstant(const char *name, int fallback, int min, int max);
bool BoolConstant(const char *name, bool fallback);
/* The position of the value among `choices`, which end with NULL. */
int EnumConstant(const char *name, int fallback, const char *const *choices);

typedef struct Options
{
    int rounds; /* 0 if not given */
    int seed;
    bool delays; /* only the record build has any */
    bool exhaustive, follow;
    int sample; /* how many rounds of each kind go into an exploration's recording */
} Options;

Options ParseOptions(int argc, char **argv);

/* Call once the constants have been read. */
void RejectUnknownConstants(void);

/* The "constants" and "omit" members of a JSON object. */
void WriteSettings(FILE *out);

#endif
