/*
 * procarray.h: who is running what, and snapshots of it.
 *
 * The spec is specs/SnapshotCache.tla. Entries and xids count from 1.
 */
#ifndef PROCARRAY_H
#define PROCARRAY_H

#include "runtime/lwlock.h"
#include "runtime/semaphore.h"

#define INVALID_PROC_NUMBER 0
#define InvalidTransactionId 0
#define PGPROC_MAX_CACHED_SUBXIDS 64

typedef int TransactionId;

typedef enum SnapshotDesign
{
    DESIGN_SCAN,
    DESIGN_SHARED_CACHE,
    DESIGN_COMPLETION_COUNT
} SnapshotDesign;

typedef struct SnapshotData
{
    TransactionId xmin; /* all below this have ended */
    TransactionId xmax; /* all from this on count as running */
    int xcnt;
    TransactionId *xip;                         /* running xids and subxids */
    unsigned long long snapXactCompletionCount; /* 0 if it cannot be reused */
} SnapshotData;

/*
 * What a scan reads of every entry, kept dense. The owner stores to these with
 * no ProcArrayLock. PostgreSQL orders only the count of subxids. Any other order
 * here is to keep each run an interleaving of the spec's steps.
 */
typedef struct PGXACT
{
    atomic_int xid;
    atomic_int xmin;
    atomic_int nxids;
} PGXACT;

typedef struct PGPROC
{
    int procno;
    PGSemaphore sem;

    /* Written by the owner before it joins a group, read by the leader. */
    int procArrayGroupNext;
    TransactionId procArrayGroupMemberXid;

    atomic_int subxids[PGPROC_MAX_CACHED_SUBXIDS];
} PGPROC;

/* Told of each result at the instant when it takes effect, under ProcArrayLock. */
typedef struct ProcArrayObserver
{
    void (*xidsCompleted)(int process);
    void (*snapshotTaken)(int process, const SnapshotData *snapshot);
    void (*horizonComputed)(TransactionId horizon);
} ProcArrayObserver;

typedef struct ProcArrayConfig
{
    SnapshotDesign design;
    int numBackends;
    int maxXids;      /* the most that a snapshot can list, or a standby can replay */
    bool useGroups;   /* false gives the code before PostgreSQL 9.6 */
    bool inRecovery;  /* a standby */
    bool staleHeader; /* fill the cache as the 2017 patch does */
    const ProcArrayObserver *observer; /* or NULL */
} ProcArrayConfig;

typedef struct ProcArray
{
    ProcArrayConfig config;

    /* The backends, and then for each a dummy that can hold a prepared transaction. */
    PGPROC *allProcs;
    PGXACT *allPgXact;

    LWLock xidGenLock;
    TransactionId nextXid; /* guarded by xidGenLock; on a standby, the startup process's */

    LWLock procArrayLock; /* guards the next four */
    int numProcs;
    int *pgprocnos; /* the entries in use, in order */
    TransactionId latestCompletedXid;
    unsigned long long xactCompletionCount;

    atomic_int procArrayGroupFirst; /* the latest to join */

    /* Sorted. The startup process appends with no lock, and removes under procArrayLock. */
    atomic_int *knownAssignedXids;
    bool *knownAssignedXidsRemoved;
    int tailKnownAssignedXids;
    atomic_int headKnownAssignedXids;

    /*
     * The flag is set under cachedSnapshotLock and cleared under procArrayLock
     * exclusive. While it is clear the snapshot belongs to the holder of
     * cachedSnapshotLock. While it is set, the snapshot does not change.
     */
    LWLock cachedSnapshotLock;
    atomic_bool cachedSnapshotValid;
    SnapshotData cachedSnapshot;
} ProcArray;

static inline TransactionId
KnownAssignedXid(ProcArray *array, int slot)
{
    return atomic_load_explicit(&array->knownAssignedXids[slot], memory_order_relaxed);
}

/* No function below is called with a lock held, or returns with one. */

ProcArray *ProcArrayCreate(ProcArrayConfig config);
void ProcArrayReset(ProcArray *array);
void ProcArrayDestroy(ProcArray *array);

/* Give proc an xid, or a subxid if it has an xid. It must have room for one. */
TransactionId GetNewTransactionId(ProcArray *array, PGPROC *proc);

/* Commit or abort. latestXid is the highest of proc's xids. */
void ProcArrayEndTransaction(ProcArray *array, PGPROC *proc, TransactionId latestXid);

/* Abort proc's latest subtransaction, which is subxid. */
void XidCacheRemoveRunningXids(ProcArray *array, PGPROC *proc, TransactionId subxid);

/* PREPARE is these two in turn: the xids go to proc's dummy, and then leave proc. */
void ProcArrayAdd(ProcArray *array, PGPROC *proc);
void ProcArrayClearTransaction(ProcArray *array, PGPROC *proc);

/* Commit or abort the transaction that proc prepared. */
void ProcArrayRemove(ProcArray *array, PGPROC *proc, TransactionId latestXid);

/* The startup process has met xid in the WAL, and then the record that ends it. */
void RecordKnownAssignedTransactionIds(ProcArray *array, TransactionId xid);
void ExpireTreeKnownAssignedTransactionIds(ProcArray *array, TransactionId xid);

/*
 * Bring *snapshot up to date, and keep vacuum behind it until the transaction
 * ends or SnapshotResetXmin. On entry it is proc's previous snapshot, or zero
 * but for an xip with room for maxXids.
 */
void GetSnapshotData(ProcArray *array, PGPROC *proc, SnapshotData *snapshot);
void SnapshotResetXmin(ProcArray *array, PGPROC *proc);

/*
 * Keep vacuum behind an imported snapshot too, which is no newer than proc's own.
 * Fails unless the xmin of the backend `source` still covers it.
 */
bool ProcArrayInstallImportedXmin(ProcArray *array, PGPROC *proc, TransactionId xmin, int source);

/* No snapshot in use, now or later, counts an xid below the result as running. */
TransactionId ComputeXidHorizons(ProcArray *array);

#endif
