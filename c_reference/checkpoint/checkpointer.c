#include "checkpoint/checkpointer.h"

#include "checkpoint/backup.h"
#include "checkpoint/control.h"
#include "checkpoint/delay.h"
#include "runtime/hooks.h"

typedef struct Round
{
    bool full;
    bool restartpoint; /* it logs nothing, and nobody can be delaying it */
    bool endsCycle;
    XLogRecPtr redo; /* the newest point */
} Round;

static bool
RestartpointDue(void)
{
    return atomic_load_explicit(&XLogCtl.lastCheckPointRedo, memory_order_relaxed) >
           LSN_RECORDS(ReadControlFile().of[0]);
}

/* Without the second test, a restartpoint that was due at a promotion still goes ahead. */
static Phase
PhaseForCheckpointer(void)
{
    if (!Has("restartpoint-recheck") && RestartpointDue())
        return PHASE_RECOVERY;
    return atomic_load_explicit(&cluster.phase, memory_order_relaxed);
}

Phase
WaitUntilCheckpointPossible(void)
{
    for (;;)
    {
        unsigned latch = atomic_load_explicit(&cluster.checkpointerLatch, memory_order_acquire);
        Phase phase = PhaseForCheckpointer();

        if (phase == PHASE_UP || phase == PHASE_RECOVERED || RestartpointDue())
            return phase;
        WaitWhileEqual(&cluster.checkpointerLatch, latch);
    }
}

/* The caller holds the insertion lock, under which a promotion changes the phase. */
static Round
AdvanceRedo(int partition)
{
    Phase phase = PhaseForCheckpointer();
    int last = cluster.settings.numPartitions - 1;
    Round round = {.full = partition == ALL_PARTITIONS || phase != PHASE_UP,
                   .restartpoint = phase == PHASE_RECOVERY};

    round.endsCycle = round.full || partition == last;
    for (int n = 0; n <= last; n++)
        if (round.full || n == partition)
            round.redo = XLogCtl.RedoRecPtr.of[n] =
                round.restartpoint ? XLogCtl.lastCheckPoint.of[n] : XLogCtl.insertPtr;
    return round;
}

static Round
OpenRound(int partition)
{
    Round round;
    bool delayed;

    LWLockAcquire(&delays.lock, LW_EXCLUSIVE);
    LWLockAcquire(&XLogCtl.insertLock, LW_EXCLUSIVE);
    round = AdvanceRedo(partition);
    delayed = (Has("delay-every-round") || round.endsCycle) && ListDelayers(DELAY_CHKPT_START);
    LWLockRelease(&XLogCtl.insertLock);
    LWLockRelease(&delays.lock);
    STEP(SetRedo, round.full, LSN_RECORDS(round.redo));

    if (delayed)
    {
        WaitForDelayers();
        STEP(AwaitStart);
    }
    return round;
}

static void
ProcessSyncRequests(Round round)
{
    bool delayed;

    LWLockAcquire(&ControlFileLock, LW_EXCLUSIVE);
    LWLockAcquire(&delays.lock, LW_EXCLUSIVE);
    /* This covers what other processes have written or cut off, too. See backup.h. */
    if (!backup.running)
        FileSync(&cluster.data);
    delayed = round.endsCycle && !round.restartpoint && ListDelayers(DELAY_CHKPT_COMPLETE);
    LWLockRelease(&delays.lock);
    LWLockRelease(&ControlFileLock);
    STEP(Fsync);

    if (delayed)
    {
        WaitForDelayers();
        STEP(AwaitComplete);
    }
}

/* No redo point may lie beyond the end of the WAL. Only a standby needs the record itself. */
static void
LogCheckpoint(XLogRecPtr recptr)
{
    if (cluster.settings.standby)
    {
        recptr =
            XLogInsertBare(&(XLogRecord){.xl_kind = XLOG_CHECKPOINT, .redo = XLogCtl.RedoRecPtr});
        STEP(LogCheckpoint, LSN_RECORDS(recptr));
    }
    XLogFlush(recptr);
    STEP(FlushCheckpoint);
}

/* Until the control file changes, recovery starts from the previous cycle. */
static void
UpdateControlFile(void)
{
    LWLockAcquire(&ControlFileLock, LW_EXCLUSIVE);
    WriteControlFile(&XLogCtl.RedoRecPtr);
    LWLockRelease(&ControlFileLock);
    STEP(UpdateControl);
}

static void
RemoveOldXlogFiles(void)
{
    LWLockAcquire(&ControlFileLock, LW_EXCLUSIVE);
    RemoveOldXLog(backup.running ? backup.redo.of[0] : XLogCtl.RedoRecPtr.of[0]);
    if (atomic_load_explicit(&cluster.phase, memory_order_relaxed) == PHASE_RECOVERED)
        SetPhase(PHASE_UP);
    LWLockRelease(&ControlFileLock);
    STEP(RemoveWal, LSN_RECORDS(XLogCtl.removedPtr));
}

int
CreateCheckPoint(int partition)
{
    Round round = OpenRound(partition);

    if (round.endsCycle && Uses(FEATURE_COMMIT))
    {
        CheckPointCLOG();
        STEP(WriteClog);
    }
    BufferSync(round.full ? ALL_PARTITIONS : partition);
    ProcessSyncRequests(round);

    if (round.endsCycle && !round.restartpoint)
        LogCheckpoint(round.redo);
    if (round.endsCycle)
        UpdateControlFile();
    if (round.endsCycle || !Has("recycle-after-cycle"))
        RemoveOldXlogFiles();
    return round.endsCycle ? 0 : partition + 1;
}
