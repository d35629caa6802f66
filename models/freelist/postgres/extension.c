/*
 * Calls the server's StrategyGetBuffer, StrategyFreeBuffer and StrategySyncStart. No pool is as
 * small as a model's, so our backends' NBuffers is lowered, and they use the first buffers.
 */
#include "probe.h"

#include "storage/buf_internals.h"

#if PG_VERSION_NUM >= 190000
#error "the freelist is gone from 19: replay clocksweep instead"
#endif

/* The start of a struct that is private to freelist.c. */
static struct
{
    slock_t lock;
    uint32 hand;
    int first, last;
    uint32 passes;
} * strategy;

/* The spec numbers buffers from 1, and has PostgreSQL's negative marks. */
static int
ToSpec(int link)
{
    return link < 0 ? link : link + 1;
}

static int
FromSpec(int link)
{
    return link < 0 ? link : link - 1;
}

void
OnLoad(void)
{
}

void
OnJoin(void)
{
    strategy = SharedStruct("Buffer Strategy Status");
}

void
Describe(void)
{
    Field("listLock");
    ShowHeld(strategy->lock, &strategy->lock, sizeof(strategy->lock));
    Field("firstFreeBuffer");
    Show(ToSpec(strategy->first), strategy->first);
    Field("lastFreeBuffer");
    Show(ToSpec(strategy->last), strategy->last);
    Field("hand");
    Show(strategy->hand, strategy->hand);
    Field("completePasses");
    Show(strategy->passes, strategy->passes);

#define PER_BUFFER(name, show)                                                                     \
    Field(name);                                                                                   \
    for (int id = 0; id < MODEL_NBuffers; id++)                                                    \
    {                                                                                              \
        BufferDesc *buf = GetBufferDescriptor(id);                                                 \
        show;                                                                                      \
    }
    PER_BUFFER("freeNext", Show(ToSpec(buf->freeNext), buf->freeNext))
    PER_BUFFER("headerLock",
               ShowHeld(buf->state.value & BM_LOCKED, &buf->state, sizeof(buf->state)))
    PER_BUFFER("refcount", Show(BUF_STATE_GET_REFCOUNT(buf->state.value), buf->state))
    PER_BUFFER("usage", Show(BUF_STATE_GET_USAGECOUNT(buf->state.value), buf->state))
}

void
Restore(void)
{
    strategy->first = FromSpec(Wanted("firstFreeBuffer", 0));
    strategy->last = FromSpec(Wanted("lastFreeBuffer", 0));
    strategy->hand = Wanted("hand", 0);
    strategy->passes = Wanted("completePasses", 0);
    for (int id = 0; id < MODEL_NBuffers; id++)
    {
        BufferDesc *buf = GetBufferDescriptor(id);

        buf->freeNext = FromSpec(Wanted("freeNext", id));
        buf->state.value = Wanted("refcount", id) * BUF_REFCOUNT_ONE +
                           Wanted("usage", id) * BUF_USAGECOUNT_ONE +
                           (Wanted("headerLock", id) ? BM_LOCKED : 0);
    }
}

static void
GetVictim(void)
{
    uint32 state;

#if PG_VERSION_NUM >= 160000
    StrategyGetBuffer(NULL, &state, &(bool){false});
#else
    StrategyGetBuffer(NULL, &state);
#endif
    Answer("a buffer");
}

void
Call(const char *name, const int *arguments)
{
    uint32 passes;

    NBuffers = MODEL_NBuffers;
    if (strcmp(name, "get") == 0)
        AnswerErrorOf(GetVictim);
    else if (strcmp(name, "free") == 0)
        StrategyFreeBuffer(GetBufferDescriptor(arguments[0] - 1));
    else if (strcmp(name, "position") == 0)
    {
        int hand = StrategySyncStart(&passes, NULL);

        Answer("%u", passes * NBuffers + hand);
    }
    else
        elog(ERROR, "there is no call %s", name);
}
