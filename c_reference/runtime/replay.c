/*
 * replay.c: the replay build's main.
 *
 * It drives the C along the paths of a plan, and prints a JSON line for each
 * path that goes wrong and one with the totals. With --rounds it needs no plan:
 * it runs that many rounds in seeded orders, under the C's own checks alone.
 */
#include <stdlib.h>
#include <string.h>

#include "runtime/mechanism.h"
#include "runtime/options.h"
#include "runtime/plan.h"
#include "runtime/scheduler.h"

static Plan plan;
static int numProcesses;

/* The first thing to go wrong on the current path. */
static const char *findingKind;
static char finding[MESSAGE_SIZE];

#define FOUND(kind, ...)                                                                           \
    (findingKind != NULL ? 0 : (findingKind = (kind), snprintf(finding, MESSAGE_SIZE, __VA_ARGS__)))
#define MISMATCH(...) FOUND("mismatch", __VA_ARGS__)

/* What CompareValue compares with, and how many values of each field it has had. */
static const State *expectedState;
static int *valuesSeen;

/* The path has yet to leave the edges that earlier ones took, whose memory has been compared. */
static bool retracing;

static void
CompareValue(const char *name, int value)
{
    static int field;
    const List *expected;
    int index;

    for (int tries = 0; strcmp(plan.fields[field], name) != 0; tries++)
    {
        if (tries == plan.numFields)
            Fatal("the binding's Shared has no field %s", name);
        field = (field + 1) % plan.numFields;
    }
    expected = &expectedState->fields[field];
    index = valuesSeen[field]++;
    if (index < expected->length && expected->items[index] != value)
        MISMATCH("%s[%d] is %d in the C and %d in the spec", name, index + 1, value,
                 expected->items[index]);
}

static void
CompareShared(const State *state)
{
    expectedState = state;
    memset(valuesSeen, 0, plan.numFields * sizeof(int));
    DescribeShared(CompareValue);
    for (int i = 0; i < plan.numFields; i++)
        if (valuesSeen[i] != state->fields[i].length)
            MISMATCH("%s has %d values in the C and %d in the spec", plan.fields[i], valuesSeen[i],
                     state->fields[i].length);
}

static void
ReportOutcome(int process, Outcome outcome, const char *specDoes)
{
    static const char *const words[] = {[BLOCKED] = "is blocked",
                                        [FINISHED] = "has finished",
                                        [HALTED] = "is halted",
                                        [CANNOT_CHOOSE] = "faces another choice"};
    char step[MESSAGE_SIZE / 4];

    if (outcome == DAMAGED)
        FOUND("damage", "%s", LastDamage());
    else
        MISMATCH("process %d: the spec %s, but the C %s%s", process, specDoes,
                 outcome == STEPPED ? "takes " : "",
                 outcome == STEPPED ? FormatStep(LastStep(), step, sizeof(step)) : words[outcome]);
}

/* A process that the spec does not let move must not move in the C. */
static void
ProbeWaiters(State *state)
{
    if (state->readiness.length != numProcesses)
        Fatal("the spec has %d processes and the C %d", state->readiness.length, numProcesses);
    for (int p = 1; p <= numProcesses; p++)
    {
        bool done = state->readiness.items[p - 1] == SPEC_DONE;
        Outcome outcome;

        if (state->readiness.items[p - 1] == SPEC_READY)
            continue;
        outcome = Resume(p, NULL);
        if (outcome != HALTED && outcome != (done ? FINISHED : BLOCKED))
            ReportOutcome(p, outcome, done ? "has finished" : "is blocked");
    }
    CompareShared(state);
    state->probed = findingKind == NULL;
}

static void
Arrive(State *state)
{
    if (!retracing)
        CompareShared(state);
    if (findingKind == NULL && !state->probed)
        ProbeWaiters(state);
}

static void
Follow(State *source, Edge *edge)
{
    const Step *expected = &edge->step, *taken = LastStep();
    const char *lostUpdate;
    Outcome outcome;

    if (!edge->taken)
        BeginAccesses();
    edge->taken = true;
    retracing &= edge->replayed;
    outcome = Resume(edge->process, expected);
    lostUpdate = EndAccesses(&source->writes, edge->process, expected->label);

    if (outcome == STEPPED && SameStep(taken, expected))
        Arrive(edge->target);
    else
    {
        char specDoes[MESSAGE_SIZE / 4] = "takes ";

        FormatStep(expected, specDoes + strlen(specDoes),
                   (int)(sizeof(specDoes) - strlen(specDoes)));
        ReportOutcome(edge->process, outcome, specDoes);
    }
    if (lostUpdate != NULL)
        MISMATCH("%s", lostUpdate);
    edge->replayed |= findingKind == NULL;
}

static void
ReplayPath(int number, List path)
{
    State *state = &plan.states[0];
    int steps = 0;

    findingKind = NULL;
    StartRound(numProcesses);
    retracing = false;
    Arrive(state);
    retracing = true;
    while (findingKind == NULL && steps < path.length)
    {
        Edge *edge = &plan.edges[path.items[steps++]];

        Follow(state, edge);
        state = edge->target;
    }

    if (findingKind == NULL && plan.finishRounds)
    {
        const char *damage = FinishRound(NULL);

        steps++;
        if (damage != NULL)
            FOUND("damage", "%s", damage);
    }
    if (findingKind != NULL)
    {
        printf("{\"path\":%d,\"step\":%d,\"%s\":", number, steps, findingKind);
        WriteJsonString(stdout, finding);
        printf("}\n");
        fflush(stdout); /* a later path may crash */
    }
}

static int
ReplayPlan(void)
{
    int replayed = 0;

    plan = ReadPlan();
    valuesSeen = Allocate(plan.numFields, sizeof(int));
    for (int number = 0; number < plan.numPaths; number++)
    {
        List path = ReadList();

        ReplayPath(number, path);
        free(path.items);
    }
    for (int i = 0; i < plan.numEdges; i++)
        replayed += plan.edges[i].replayed;
    printf("{\"edges_replayed\":%d}\n", replayed);
    return 0;
}

static int
Simulate(Options options)
{
    uint64_t random = options.seed;

    for (int round = 1; round <= options.rounds; round++)
    {
        const char *damage;

        StartRound(numProcesses);
        damage = FinishRound(&random);
        if (damage != NULL)
        {
            fprintf(stderr, MECHANISM ": round %d: %s\n", round, damage);
            return 1;
        }
    }
    printf(MECHANISM ": %d seeded rounds passed\n", options.rounds);
    return 0;
}

int
main(int argc, char **argv)
{
    Options options = ParseOptions(argc, argv);

    numProcesses = SetUp();
    RejectUnknownConstants();
    return options.rounds > 0 ? Simulate(options) : ReplayPlan();
}
