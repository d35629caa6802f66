--------------------------- MODULE MCSnapshotCache --------------------------
(* What shows that a model of SnapshotCache is not vacuous.                 *)
EXTENDS SnapshotCache

Unless(condition, labels) == IF condition THEN {} ELSE labels

Caches == Design = "shared-cache"
Counts == Design = "completion-count"

\* A snapshot lists an xid only once a later one has ended.
ListsXids == NTxns + NSubxids > 1

\* The labels that these constants rule out. Every other one must be reached.
IdleActions ==
  Unless(Counts, {"TestCount"})
    \cup Unless(Caches, {"TestValid", "CopyXmin", "CopyXmax", "CopyCount", "TestInvalid", "TryCacheLock",
                         "FillXmin", "FillXmax", "FillCount", "SetValid", "CacheUnlock"})
    \cup Unless(Caches /\ ListsXids, {"FillXip", "CopyXip"})
    \cup Unless(Caches /\ StaleHeader, {"StaleXmin", "StaleXmax", "StaleCount"})
    \cup Unless(Caches /\ Has("recheck"), {"Recheck"})
    \cup Unless(Caches /\ ~Has("valid-before-unlock"), {"EarlyCacheUnlock"})
    \cup Unless(~Has("xmin-before-unlock"), {"LatePublish"})
    \cup Unless((Prepares /\ Counts /\ ~Has("increment-exclusive")) \/ (NImports > 0 /\ ~Has("import-exclusive")),
                {"UnlockShared"})
    \cup Unless(NImports > 0, {"ReadExport", "ImportLock", "TestSource", "InstallImported"})
    \cup Unless(Standby, {"ScanKnown", "ReadRecord", "AddKnown", "ReplayLock", "ExpireKnown", "ReplayUnlock"})
    \cup Unless(~Standby, {"ScanXid", "NewXid", "StoreXid", "XidUnlock", "EndTransaction"})
    \cup Unless(~Standby \/ NImports > 0, {"Unlock"})
    \cup Unless(~Standby /\ ListsXids, {"ScanCount"})
    \cup Unless(~Standby /\ (~Groups \/ Prepares \/ NSubxids > 0), {"Lock"})
    \cup Unless(NSubxids > 0, {"StoreSubxid", "CountSubxid", "RemoveSubxid"})
    \cup Unless(NSubxids > 0 /\ NTxns + NSubxids > 2, {"ScanSubxid"})
    \cup Unless(Prepares, {"AddDummy", "AddUnlock", "RemoveDummy"})
    \cup Unless(Prepares /\ Counts, {"ClearLock", "ClearTransaction"})
    \cup Unless(Prepares /\ ~Counts, {"DisownXid", "DisownSubxids"})
    \cup Unless(NVacuums > 0 \/ (Prepares /\ ~Counts), {"ResetXmin"})
    \cup Unless(Groups, {"TryLock", "Join", "LeaderLock", "Detach", "ClearMember", "LeaderUnlock"})
    \cup Unless(Groups /\ NTxns > 1 /\ NBackends > 1, {"Sleep", "Wake"})
    \cup Unless(NVacuums > 0, {"HorizonLock", "HorizonXid", "HorizonXmin", "HorizonUnlock"})
    \cup Unless(NVacuums > 0 /\ ~Has("horizon-read-barrier"), {"HorizonKnown"})
    \cup Unless(Memory # "sc", {"Drain"})

-----------------------------------------------------------------------------
(* Witnesses: states, or steps, that must be reachable.                     *)

Hit(b) == pc[b] = "CopyXmin"
Reuse(b) == pc[b] = "TestCount" /\ previousCount[b] = completionCount

CacheHit == \E b \in Backends : Hit(b) /\ filler # b

LostTryLock == \E b \in Backends : pc[b] = "TryCacheLock" /\ pc'[b] = "Publish"

\* The very step that the patch as posted lacks.
RecheckFindsValid == \E b \in Backends : pc[b] = "Recheck" /\ cacheValid

HitOnWritersCache ==
  \E b, writer \in Backends :
    Hit(b) /\ filler = writer /\ writer # b /\ procXid[writer] # None /\ procXid[writer] < cache.xmax

HitOnPrepared ==
  \E b, owner \in Backends :
    Prepares /\ Hit(b) /\ procXid[owner] = None /\ procXid[Dummy(owner)] \in 1 .. cache.xmax - 1

\* A rollback to a savepoint has left the cache behind a fresh scan.
HitAfterRollback == \E b \in Backends : Hit(b) /\ cache.xmax <= latestCompletedXid

ListedTwice == \E b \in Backends : Len(snapshot[b].xip) > Cardinality(Range(snapshot[b].xip))

ReuseListsXid == \E b \in Backends : Reuse(b) /\ previous[b].xip # <<>>

\* An xid has been assigned that the kept snapshot does not list.
ReuseBesideNewXid == \E b \in Backends : Reuse(b) /\ nextXid > previous[b].xmax

ReuseRefused == \E b \in Backends : pc[b] = "TestCount" /\ previousCount[b] \notin {0, completionCount}

ReuseAfterRollback == \E b \in Backends : Reuse(b) /\ previous[b].xmax <= latestCompletedXid

XidAssignedDuringScan == \E a, b \in Backends : pc[a] = "ScanXid" /\ pc[b] = "StoreXid" /\ entry[a] = b

\* A scan reads a count of subxids while their owner is about to reuse the slot of one that has committed.
SubxidAddedDuringScan ==
  \E a, b \in Backends : pc[a] = "ScanCount" /\ pc[b] = "StoreSubxid" /\ entry[a] = b /\
    \E xid \in Xids : procSubxids[b][procNsubxids[b] + 1] = xid /\ status[xid] = "committed" /\ xid >= snapshot[a].xmin

ScanListsPreparedSubxid == \E b \in Backends : pc[b] = "ScanSubxid" /\ entry[b] \notin Backends

ReuseListsSubxid == \E b \in Backends : Reuse(b) /\ Len(previous[b].xip) > 1

GroupOfTwo == Len(group) >= 2

LeaderClearsSubxids ==
  \E b \in Backends : pc[b] = "ClearMember" /\ Head(members[b]) # b /\ procNsubxids[Head(members[b])] > 0

OlderXminImported == \E b \in Backends : pc[b] = "InstallImported" /\ imported[b] < procXmin[b]

\* For a moment no entry has the imported xmin. Only the lock keeps vacuum from seeing that.
SourceGoneBeforeInstall ==
  \E b \in Backends : pc[b] = "InstallImported" /\ \A e \in Entries : procXmin[e] \notin 1..imported[b]

ImportRefused == \E b \in Backends : pc[b] = "TestSource" /\ pc'[b] # "InstallImported" /\ entry'[b] = None

\* Vacuum has passed an entry whose owner then publishes its xmin.
VacuumMissesXmin ==
  \E v \in Vacuums, b \in Backends :
    pc[b] = "Publish" /\ procXmin[b] = None /\ (visited[v] > b \/ pc[v] = "HorizonUnlock")

\* Nothing but a published xmin holds the horizon back.
XminHoldsHorizon ==
  \E v \in Vacuums, xid \in Xids : pc[v] = "HorizonUnlock" /\ oldest[v] = xid /\ status[xid] # "in progress"

StoresReordered == \E b \in Backends : Len(mem[b].stores) > 1 /\ mem'[b].stores = <<mem[b].stores[1]>>

StaleValueAtFlag == \E b \in Backends : pc[b] = "TestValid" /\ cacheValid /\ Len(mem[b].stale) > 1

FlagBufferedBehindCache == \E b \in Backends : pc[b] = "CacheUnlock" /\ Len(mem[b].stores) > 1

\* Publish has stored an xmin, which could pass a load of a subxid or of the cache.
LoadPassed == \E b \in DOMAIN loadOrder : loadOrder[b].passed # {}

IsStale(p, field) == \E i \in DOMAIN mem[p].stale : mem[p].stale[i].place[1] = field

StaleSubxidAtCount == \E b \in Backends : pc[b] = "ScanCount" /\ procNsubxids[entry[b]] > 0 /\ IsStale(b, "procSubxids")

CountBufferedBehindSubxid == \E b \in Backends : pc[b] = "XidUnlock" /\ Len(mem[b].stores) > 1

StaleXidInScan == \E b \in Backends : pc[b] = "ScanXid" /\ IsStale(b, "procXid")

StaleXminInHorizon == \E v \in Vacuums : pc[v] = "HorizonXmin" /\ IsStale(v, "procXmin")

KnownSlotBeingReused == \E p \in Startups : Len(mem[p].stores) > 1 /\ knownArray.head = 0 /\ knownArray.xid[1] # None

StaleKnownAtHead == \E b \in Backends : pc[b] = "ScanKnown" /\ knownArray.head > 0 /\ IsStale(b, "knownXid")

HorizonTakesEndedXid == \E v \in Vacuums : pc[v] = "HorizonKnown" /\ oldest'[v] \in Xids /\ status[oldest'[v]] # "in progress"
=============================================================================
