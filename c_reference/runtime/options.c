#include "runtime/options.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "runtime/hooks.h"
#include "runtime/support.h"

#define MAX_SETTINGS 64
#define USAGE "[--rounds N] [--seed N] [--no-delays] [--omit SAFEGUARD]... [Constant=value]..."

typedef struct Constant
{
    const char *name;
    const char *given; /* from the command line, or NULL */
    char json[64];     /* the value in use; empty until it is asked for */
} Constant;

static Constant constants[MAX_SETTINGS];
static int numConstants;
static const char *omitted[MAX_SETTINGS];
static int numOmitted;

static Constant *
FindConstant(const char *name)
{
    for (int i = 0; i < numConstants; i++)
        if (strcmp(constants[i].name, name) == 0)
            return &constants[i];
    if (numConstants == MAX_SETTINGS)
        Fatal("more than %d constants", MAX_SETTINGS);
    constants[numConstants].name = name;
    return &constants[numConstants++];
}

static int
ParseInt(const char *name, const char *text, int min, int max)
{
    char *end;
    long value;

    errno = 0;
    value = strtol(text, &end, 10);
    if (errno != 0 || end == text || *end != '\0' || value < min || value > max)
        Fatal("%s must be a number from %d to %d, not \"%s\"", name, min, max, text);
    return (int)value;
}

int
IntConstant(const char *name, int fallback, int min, int max)
{
    Constant *constant = FindConstant(name);
    int value = constant->given ? ParseInt(name, constant->given, min, max) : fallback;

    snprintf(constant->json, sizeof(constant->json), "%d", value);
    return value;
}

int
EnumConstant(const char *name, int fallback, const char *const *choices)
{
    Constant *constant = FindConstant(name);
    const char *value = constant->given ? constant->given : choices[fallback];

    for (int i = 0; choices[i] != NULL; i++)
    {
        if (strcmp(choices[i], value) == 0)
        {
            snprintf(constant->json, sizeof(constant->json), "\"%s\"", value);
            return i;
        }
    }
    Fatal("%s cannot be \"%s\"; its default is %s", name, value, choices[fallback]);
}

bool
BoolConstant(const char *name, bool fallback)
{
    bool value = EnumConstant(name, fallback, (const char *const[]){"FALSE", "TRUE", NULL});
    Constant *constant = FindConstant(name);

    snprintf(constant->json, sizeof(constant->json), "%s", value ? "true" : "false");
    return value;
}

static void
Omit(const char *safeguard)
{
#ifndef HOOKS
    Fatal("the plain build cannot omit %s", safeguard);
#endif
    if (numOmitted == MAX_SETTINGS)
        Fatal("more than %d safeguards", MAX_SETTINGS);
    omitted[numOmitted++] = safeguard;
}

#ifdef HOOKS
bool
Has(const char *safeguard)
{
    for (int i = 0; i < numOmitted; i++)
        if (strcmp(omitted[i], safeguard) == 0)
            return false;
    return true;
}
#endif

Options
ParseOptions(int argc, char **argv)
{
    Options options = {.seed = 1, .delays = true, .sample = 20};

    for (int i = 1; i < argc; i++)
    {
        char *equals = strchr(argv[i], '=');
        bool hasValue = i + 1 < argc;

        if (hasValue && strcmp(argv[i], "--rounds") == 0)
            options.rounds = ParseInt("--rounds", argv[++i], 1, INT_MAX);
        else if (hasValue && strcmp(argv[i], "--seed") == 0)
            options.seed = ParseInt("--seed", argv[++i], 0, INT_MAX);
        else if (strcmp(argv[i], "--no-delays") == 0)
            options.delays = false;
#ifdef WEAK_MEMORY
        else if (strcmp(argv[i], "--exhaustive") == 0)
            options.exhaustive = true;
        else if (strcmp(argv[i], "--follow") == 0)
            options.follow = true;
        else if (hasValue && strcmp(argv[i], "--sample") == 0)
            options.sample = ParseInt("--sample", argv[++i], 1, INT_MAX);
#endif
        else if (hasValue && strcmp(argv[i], "--omit") == 0)
            Omit(argv[++i]);
        else if (equals != NULL && argv[i][0] != '-')
        {
            *equals = '\0';
            FindConstant(argv[i])->given = equals + 1;
        }
        else
            Fatal("cannot use \"%s\"\nusage: %s " USAGE, argv[i], argv[0]);
    }
    return options;
}

void
RejectUnknownConstants(void)
{
    for (int i = 0; i < numConstants; i++)
        if (constants[i].json[0] == '\0')
            Fatal("the C has no constant %s", constants[i].name);
}

void
WriteSettings(FILE *out)
{
    fputs("\"constants\":{", out);
    for (int i = 0; i < numConstants; i++)
        fprintf(out, "%s\"%s\":%s", i > 0 ? "," : "", constants[i].name, constants[i].json);
    fputs("},\"omit\":[", out);
    for (int i = 0; i < numOmitted; i++)
    {
        fputs(i > 0 ? "," : "", out);
        WriteJsonString(out, omitted[i]);
    }
    fputc(']', out);
}
