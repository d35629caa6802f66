/*
 * Calls the server's StrategyGetBuffer and StrategySyncStart. For a model with fewer buffers than
 * the smallest pool, our backends' NBuffers is lowered.
 */
#include "probe.h"

#include "storage/buf_internals.h"
#include "utils/resowner.h"

#if MODEL_NBuffers > 16
#error "the scratch server has 16 buffers"
#endif

/* The start of a struct that is private to freelist.c. */
static struct
{
    slock_t lock;
    uint32 hand;
#if PG_VERSION_NUM < 190000
    int first, last;
#endif
    uint32 passes;
} * strategy;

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
    Field("strategyLock");
    ShowHeld(strategy->lock, &strategy->lock, sizeof(strategy->lock));
    Field("nextVictimBuffer");
    Show(strategy->hand, strategy->hand);
    Field("completePasses");
    Show(strategy->passes, strategy->passes);
}

/* With no usage and no freelist, the first tick finds a victim. */
void
Restore(void)
{
    strategy->hand = Wanted("nextVictimBuffer", 0);
    strategy->passes = Wanted("completePasses", 0);
    for (int id = 0; id < MODEL_NBuffers; id++)
        GetBufferDescriptor(id)->state.value &= ~BUF_USAGECOUNT_MASK;
#if PG_VERSION_NUM < 190000
    strategy->first = FREENEXT_END_OF_LIST;
#endif
}

static void
Tick(void)
{
#if PG_VERSION_NUM >= 190000
    BufferDesc *buf;

    ResourceOwnerEnlarge(CurrentResourceOwner);
    buf = StrategyGetBuffer(NULL, &(uint64){0}, &(bool){false});
    ReleaseBuffer(BufferDescriptorGetBuffer(buf));
#else
    uint32 state;
#if PG_VERSION_NUM >= 160000
    BufferDesc *buf = StrategyGetBuffer(NULL, &state, &(bool){false});
#else
    BufferDesc *buf = StrategyGetBuffer(NULL, &state);
#endif

    UnlockBufHdr(buf, state);
#endif
    Answer("%d", buf->buf_id);
}

void
Call(const char *name, const int *arguments)
{
    uint32 passes;

    NBuffers = MODEL_NBuffers;
    if (strcmp(name, "tick") == 0)
        Tick();
    else if (strcmp(name, "position") == 0)
    {
        int hand = StrategySyncStart(&passes, NULL);

        Answer("%u", passes * NBuffers + hand);
    }
    else
        elog(ERROR, "there is no call %s", name);
}
