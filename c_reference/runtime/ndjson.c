#include "runtime/ndjson.h"

#include <stdbool.h>
#include <string.h>
#include <sys/utsname.h>

#include "runtime/mechanism.h"
#include "runtime/options.h"
#include "runtime/support.h"

#define FORMAT_VERSION 1

#if defined(__clang__)
#define COMPILER "clang " __clang_version__
#else
#define COMPILER "gcc " __VERSION__
#endif

/* Events are put together here, as printf would cost more than the run that it records. */
static char buffer[1 << 16];
static size_t filled;

static void
Flush(void)
{
    fwrite(buffer, 1, filled, stdout);
    filled = 0;
}

static inline void
Put(const char *text, size_t length)
{
    if (filled + length > sizeof(buffer))
        Flush();
    memcpy(buffer + filled, text, length);
    filled += length;
}

static inline void
PutText(const char *text)
{
    Put(text, strlen(text));
}

static inline void
PutNumber(const char *before, int64_t number)
{
    char digits[20];
    char *first = digits + sizeof(digits);
    uint64_t rest = number < 0 ? -(uint64_t)number : (uint64_t)number;

    do
        *--first = (char)('0' + rest % 10);
    while ((rest /= 10) > 0);
    if (number < 0)
        *--first = '-';
    PutText(before);
    Put(first, digits + sizeof(digits) - first);
}

/* The entries of one kind as a JSON member, or nothing if there are none. */
static inline void
PutList(const char *opening, const Entry *from, const Entry *to, EntryKind kind)
{
    bool any = false;

    for (const Entry *entry = from; entry < to; entry++)
    {
        if (entry->kind != kind && !(kind == ENTRY_PUBLISH && entry->kind == ENTRY_RETURN))
            continue;
        if (any)
            PutText(",");
        else
            PutText(opening);
        if (kind == ENTRY_VALUE)
            PutNumber("", entry->first);
        else
        {
            PutNumber("[", entry->first);
            PutNumber(",", entry->second);
            PutText("]");
        }
        any = true;
    }
    if (any)
        PutText("]");
}

int
WriteEvents(int process, const Entry *entries, int length)
{
    const Entry *from = entries;
    const Entry *end = entries + length;
    int events = 0;

    for (const Entry *step = from; step < end; step++)
    {
        const Entry *to = step + 1;

        /* A return stamp that follows no step orders nothing. */
        if (step->kind == ENTRY_RETURN && step >= from)
            from = step + 1;
        if (step->kind != ENTRY_STEP)
            continue;
        while (to < end && to->kind == ENTRY_RETURN)
            to++;
        PutNumber("{\"process\":", process);
        PutText(",\"step\":\"");
        PutText(step->label);
        PutText("\"");
        PutList(",\"values\":[", from, step, ENTRY_VALUE);
        PutList(",\"after\":[", from, step, ENTRY_OBSERVE);
        PutList(",\"before\":[", from, to, ENTRY_PUBLISH);
        PutNumber(",\"time\":[", step->first);
        PutNumber(",", step->second);
        PutText("]}\n");
        from = to;
        events++;
    }
    Flush();
    return events;
}

static const char *openField;

static void
WriteShared(const char *field, int value)
{
    if (openField != NULL && strcmp(field, openField) == 0)
        printf(",%d", value);
    else
        printf("%s\"%s\":[%d", openField != NULL ? "]," : "", field, value);
    openField = field;
}

void
WriteRoundEnd(int round, const char *damage, void (*more)(void))
{
    printf("{\"round\":%d,\"shared\":{", round);
    openField = NULL;
    DescribeShared(WriteShared);
    printf("%s}", openField != NULL ? "]" : "");
    if (damage != NULL)
    {
        printf(",\"damage\":");
        WriteJsonString(stdout, damage);
    }
    if (more != NULL)
        more();
    printf("}\n");
}

void
WriteHeader(int seed)
{
    struct utsname system;

    uname(&system);
    printf("{\"pgspec_recording\":%d,\"mechanism\":\"" MECHANISM "\",", FORMAT_VERSION);
    WriteSettings(stdout);
    printf(",\"seed\":%d,\"architecture\":", seed);
    WriteJsonString(stdout, system.machine);
    printf(",\"compiler\":");
    WriteJsonString(stdout, COMPILER);
    printf("}\n");
}

void
WriteEnd(int rounds, long events)
{
    printf("{\"end\":true,\"rounds\":%d,\"events\":%ld}\n", rounds, events);
    if (fflush(stdout) != 0 || ferror(stdout))
        Fatal("cannot write the recording");
}
