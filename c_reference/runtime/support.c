#include "runtime/support.h"

#include <stdarg.h>
#include <stdlib.h>

void
Fatal(const char *format, ...)
{
    va_list args;

    va_start(args, format);
    fputs(MECHANISM ": ", stderr);
    vfprintf(stderr, format, args);
    fputc('\n', stderr);
    va_end(args);
    _Exit(2);
}

void
Undecided(const char *message)
{
    fprintf(stderr, MECHANISM ": %s\n", message);
    _Exit(3);
}

void *
Allocate(size_t count, size_t size)
{
    void *memory = calloc(count > 0 ? count : 1, size);

    if (memory == NULL)
        Fatal("out of memory");
    return memory;
}

/* SplitMix64 */
uint64_t
NextRandom(uint64_t *state)
{
    uint64_t mixed = (*state += 0x9E3779B97F4A7C15U);

    mixed = (mixed ^ (mixed >> 30)) * 0xBF58476D1CE4E5B9U;
    mixed = (mixed ^ (mixed >> 27)) * 0x94D049BB133111EBU;
    return mixed ^ (mixed >> 31);
}

uint64_t
Mix(uint64_t a, uint64_t b)
{
    uint64_t state = NextRandom(&a) + b;

    return NextRandom(&state);
}

int
RandomBetween(uint64_t *state, int low, int high)
{
    return low + (int)(NextRandom(state) % (uint64_t)(high - low + 1));
}

void
WriteJsonString(FILE *out, const char *text)
{
    fputc('"', out);
    for (; *text != '\0'; text++)
    {
        if (*text == '"' || *text == '\\' || (unsigned char)*text < ' ')
            fprintf(out, "\\u%04x", *text);
        else
            fputc(*text, out);
    }
    fputc('"', out);
}
