#include "checkpoint/recovery.h"

#include "checkpoint/clog.h"
#include "checkpoint/control.h"
#include "checkpoint/heap.h"
#include "checkpoint/storage.h"
#include "checkpoint/xlogutils.h"
#include "runtime/hooks.h"
#include "runtime/process.h"

static XLogRecPtr removedAtStart;

XLogRecPtr
InitWalRecovery(void)
{
    RedoPoints redo = ReadControlFile();
    XLogRecPtr start = redo.of[Has("oldest-redo") ? 0 : cluster.settings.numPartitions - 1];

    XLogBeginRead();
    removedAtStart = XLogCtl.removedPtr;
    ReadClogFile(&XactCtl.page);
    ResetRedoTables(&redo);

    /* A promotion makes no checkpoint, so it leaves these thresholds, or a restartpoint's. */
    for (int n = 0; cluster.settings.standby && n < cluster.settings.numPartitions; n++)
        XLogCtl.RedoRecPtr.of[n] = redo.of[Has("standby-redo-points") ? n : 0];
    STEP(ReadControl, LSN_RECORDS(start));
    return start;
}

static void
RecoveryRestartPoint(const RedoPoints *redo)
{
    /* Replay from there would never see what was wrong with the page. */
    if (XLogFirstInvalidPage() != 0)
        return;
    LWLockAcquire(&XLogCtl.insertLock, LW_EXCLUSIVE);
    XLogCtl.lastCheckPoint = *redo;
    atomic_store_explicit(&XLogCtl.lastCheckPointRedo, LSN_RECORDS(redo->of[0]),
                          memory_order_relaxed);
    LWLockRelease(&XLogCtl.insertLock);
    WakeCheckpointer();
}

static void
RedoBlock(const XLogRecord *record, XLogRecPtr lsn, int blockId)
{
    BlockRef block = record->blocks[blockId];
    BufferDesc *buf;

    LockPoolForRedo();
    buf = heap_redo(record, lsn, blockId);
    UnlockPoolForRedo();
    STEP(Redo, BufferId(buf), LSN_RECORDS(lsn), block.pageno, block.hasImage);
}

/* With no block to judge it by, it is replayed wherever it lies. */
static void
RedoBareRecord(const XLogRecord *record, XLogRecPtr lsn)
{
    const int buffer = 0, pageno = 0, hasImage = false;

    LockPoolForRedo();
    if (record->xl_kind == XLOG_XACT_COMMIT)
        TransactionIdCommit(LSN_RECORDS(lsn));
    else if (record->xl_kind == XLOG_CHECKPOINT)
        RecoveryRestartPoint(&record->redo);
    else
    {
        XLogTruncateRelation((int)record->cut);
        DropBuffersForRedo((int)record->cut);
    }
    UnlockPoolForRedo();
    STEP(Redo, buffer, LSN_RECORDS(lsn), pageno, hasImage);

    if (record->xl_kind == XLOG_SMGR_TRUNCATE)
    {
        smgrtruncate((int)record->cut);
        STEP(RedoTruncate, (int)record->cut);
    }
}

bool
ApplyNextWalRecord(XLogRecPtr *lsn)
{
    XLogRecord record;

    if (!ReadRecord(&record, lsn))
    {
        CHECK(*lsn >= removedAtStart,
              "recovery failed: record %d has already been removed from file \"%s\"",
              LSN_RECORDS(*lsn) + 1, cluster.wal.name);
        CHECK(XLogFirstInvalidPage() == 0,
              "recovery failed: the WAL refers to page %d of file \"%s\", which is invalid",
              XLogFirstInvalidPage(), cluster.data.name);
        return false;
    }
    if (record.xl_nblocks == 0)
        RedoBareRecord(&record, *lsn);
    for (int blockId = 0; blockId < record.xl_nblocks; blockId++)
        RedoBlock(&record, *lsn, blockId);
    return true;
}

void
FinishWalRecovery(XLogRecPtr end)
{
    LWLockAcquire(&XLogCtl.insertLock, LW_EXCLUSIVE);
    XLogResume(end);
    SetPhase(cluster.settings.standby ? PHASE_UP : PHASE_RECOVERED);
    LWLockRelease(&XLogCtl.insertLock);
    STEP(EndRecovery, LSN_RECORDS(end));
}
