------------------------ MODULE MCSnapshotRefinement ------------------------
(* SnapshotCache, seen as SnapshotCacheCore or as CompletionCountCore.      *)
(* `core` only saves working that out anew.                                 *)
EXTENDS MCSnapshotCache

VARIABLE core

Scanning == {"ScanXid", "ScanCount", "ScanSubxid"}
Storing == {"StaleXmin", "StaleXmax", "StaleCount", "FillXmin", "FillXmax", "FillXip", "FillCount"}
Filling == {"TestInvalid", "TryCacheLock", "Recheck", "SetValid", "CacheUnlock"} \cup Storing

\* The core's call ends at Publish. Whether a result was scanned or reused is history.
Label(b, reusing) ==
  CASE pc[b] \in {"TestCount", "TestValid", "ReadXmax", "CopyXmin", "CopyXmax", "CopyCount"} -> "locked"
    [] pc[b] = "ScanCount" -> "subxids"
    [] pc[b] \in Scanning \cup Filling -> "scan"
    [] pc[b] = "CopyXip" -> "reused"
    [] pc[b] = "Publish" -> IF b \in reusing THEN "reused" ELSE "scan"
    [] OTHER -> "idle"

Step(b) ==
  CASE pc[b] \in {"CopyXmin", "CopyXmax", "Recheck", "SetValid"} -> pc[b]
    [] pc[b] = "CopyCount" -> "CopyXip"
    [] pc[b] = "TryCacheLock" -> "TryLock"
    [] pc[b] \in Storing -> "Fill"
    [] pc[b] = "CacheUnlock" -> "Unlock"
    [] OTHER -> "none"

\* A list is as good as copied once its length has been read.
ToCome(b) ==
  CASE pc[b] = "ScanSubxid" -> {procSubxids[entry[b]][i] : i \in copied[b] + 1 .. toCopy[b]}
    [] pc[b] = "CopyXip" -> {cache.xip[i] : i \in Len(snapshot[b].xip) + 1 .. toCopy[b]}
    [] OTHER -> {}
AsSet(snap, more) == [xmin |-> snap.xmin, xmax |-> snap.xmax, xip |-> Range(snap.xip) \cup more]

\* A subxid is stored when it is counted.
Drawn(e) ==
  IF e \notin Backends THEN None ELSE IF pc[e] = "CountSubxid" THEN procSubxids[e][procNsubxids[e] + 1] ELSE newXid[e]
Preparing(e) == e \in Backends /\ pc[e] \in {"AddUnlock", "ClearLock", "ClearTransaction", "DisownXid", "DisownSubxids"}
Owner(xid) == Max({e \in Entries : xid \in XidsOf(e) \cup {Drawn(e)}} \cup {None})

Mapped(reusing) ==
  [nextXid |-> nextXid, latest |-> latestCompletedXid, procXid |-> procXid, status |-> status,
   subxids |-> [e \in Entries |-> Range(SubxidsOf(e))],
   newXid |-> [e \in Entries |-> Drawn(e)],
   dummy |-> [e \in Entries |-> IF Preparing(e) THEN Dummy(e) ELSE None],
   owner |-> [xid \in Xids |-> Owner(xid)],
   pc |-> [b \in Backends |-> Label(b, reusing)],
   snapshot |-> [b \in Backends |-> AsSet(IF pc[b] = "ShareUnlock" THEN Blank ELSE snapshot[b], ToCome(b))],
   toScan |-> [b \in Backends |->
     {e \in Entries \ {b} : /\ pc[b] \in Scanning /\ (e > entry[b] \/ (e = entry[b] /\ pc[b] = "ScanXid"))
                            /\ e \in Backends \/ procXid[e] # None}],
   entry |-> [b \in Backends |-> IF pc[b] = "ScanCount" THEN entry[b] ELSE None],
   cache |-> [xmin |-> cache.xmin, xmax |-> cache.xmax, xip |-> {cache.xip[i] : i \in 1..cache.xcnt} \ {None}],
   valid |-> cacheValid,
   step |-> [b \in Backends |-> Step(b)],
   count |-> completionCount, previousCount |-> previousCount,
   previous |-> [b \in Backends |->
     AsSet(IF previousCount[b] = 0 THEN Blank ELSE IF pc[b] = "ShareUnlock" THEN snapshot[b] ELSE previous[b], {})]]

Cache == INSTANCE SnapshotCacheCore WITH
  NoEntry <- None, NXids <- NTxns + NSubxids, Omit <- {},
  nextXid <- core.nextXid, latestCompletedXid <- core.latest, procXid <- core.procXid, subxids <- core.subxids,
  newXid <- core.newXid, dummy <- core.dummy, status <- core.status, owner <- core.owner,
  pc <- core.pc, snapshot <- core.snapshot, toScan <- core.toScan, entry <- core.entry,
  cache <- core.cache, cacheValid <- core.valid, step <- core.step

Count == INSTANCE CompletionCountCore WITH
  NoEntry <- None, NXids <- NTxns + NSubxids, Omit <- {},
  nextXid <- core.nextXid, latestCompletedXid <- core.latest, procXid <- core.procXid, subxids <- core.subxids,
  newXid <- core.newXid, dummy <- core.dummy, status <- core.status, owner <- core.owner,
  pc <- core.pc, snapshot <- core.snapshot, toScan <- core.toScan, entry <- core.entry,
  completionCount <- core.count, previous <- core.previous, previousCount <- core.previousCount

\* The \E fixes its value before the step.
Reusing == {b \in Backends : core.pc[b] = "reused" \/ pc[b] \in {"TestCount", "CopyCount"}}
MappedSpec == Init /\ core = Mapped({}) /\ [][Next /\ \E known \in {Reusing} : core' = Mapped(known)']_<<vars, core>>

CoreInvariant == IF Design = "shared-cache" THEN Cache!Inv ELSE Count!Inv
CoreSafe == IF Design = "shared-cache" THEN Cache!Safe ELSE Count!Safe
CoreImpliesClaim == [][Unobserved \/ (CoreSafe => [Atomic!Next]_Atomic!vars)]_<<status, request, snapshot>>
CoreInit == IF Design = "shared-cache" THEN Cache!Init ELSE Count!Init
RefinesCore == CoreInit /\ [][IF Design = "shared-cache" THEN Cache!Next ELSE Count!Next]_core
=============================================================================
