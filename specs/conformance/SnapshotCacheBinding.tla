------------------------ MODULE SnapshotCacheBinding ------------------------
(* What c_reference/snapshot shows of SnapshotCache. The C speaks only      *)
(* integers.                                                                *)
EXTENDS SnapshotCache

Ops == <<"snapshot", "release", "begin", "savepoint", "rollback", "commit", "abort",
         "prepare", "commit prepared", "abort prepared", "write", "exit", "import">>
Code(op) == CHOOSE code \in DOMAIN Ops : Ops[code] = op

\* The C chooses from a set by position.
Rank(member, set) == Cardinality({other \in set : other <= member})

\* What p's load has returned. Each value leaves another `mem` behind.
Loaded(p, field, slot) == (CHOOSE load \in Load(p, field, slot) : load.mem = mem').value

\* The values that the hook reports when p takes its step.
Reported(p) ==
  CASE pc[p] = "Call" ->
         LET choices == Choices(p, txnsLeft[p], subxidsLeft[p], snapshotsLeft[p], importsLeft[p])
         IN <<Code(request'[p].op), Rank(Code(request'[p].op), {Code(op) : op \in choices})>>
    [] pc[p] = "TestCount" -> <<completionCount, Bit(pc'[p] = "Publish")>>
    [] pc[p] = "ReadXmax" -> <<snapshot'[p].xmax>>
    [] pc[p] = "ScanXid" -> <<entry[p], Loaded(p, "procXid", entry[p])>>
    [] pc[p] = "ScanCount" -> <<toCopy'[p]>>
    [] pc[p] \in {"ScanSubxid", "CopyXip"} -> <<snapshot'[p].xip[Len(snapshot'[p].xip)]>>
    [] pc[p] = "ScanKnown" -> snapshot'[p].xip
    [] pc[p] = "TestValid" -> <<Bit(pc'[p] = "CopyXmin")>>
    [] pc[p] \in {"TestInvalid", "Recheck"} -> <<Loaded(p, "valid", 0)>>
    [] pc[p] = "TryCacheLock" -> <<Bit(cacheLock = None)>>
    [] pc[p] = "CopyXmin" -> <<snapshot'[p].xmin>>
    [] pc[p] = "CopyXmax" -> <<snapshot'[p].xmax>>
    [] pc[p] = "CopyCount" -> <<toCopy'[p]>>
    [] pc[p] = "FillXip" -> <<ToCache(p)[copied[p] + 1]>>
    [] pc[p] = "Publish" -> <<snapshot[p].xmin, snapshot[p].xmax>>
    [] pc[p] = "ShareUnlock" -> snapshot[p].xip
    [] pc[p] = "NewXid" -> <<nextXid>>
    [] pc[p] = "ReadExport" -> <<Rank(entry'[p], Backends \ {p}), imported'[p]>>
    [] pc[p] = "TestSource" -> <<entry[p], Loaded(p, "procXmin", entry[p])>>
    [] pc[p] = "TryLock" -> <<Bit(Free)>>
    [] pc[p] \in {"Join", "Detach"} -> <<IF group = <<>> THEN None ELSE Head(group)>>
    [] pc[p] = "ClearMember" -> <<Head(members[p])>>
    [] pc[p] = "Wake" -> <<Head(cleared[p])>>
    [] pc[p] \in {"HorizonLock", "HorizonKnown"} -> <<oldest'[p]>>
    [] pc[p] = "HorizonXid" -> <<visited[p], Loaded(p, "procXid", visited[p])>>
    [] pc[p] = "HorizonXmin" -> <<Loaded(p, "procXmin", visited[p])>>
    [] pc[p] = "HorizonUnlock" -> <<oldest[p]>>
    [] pc[p] = "ReadRecord" ->
         LET xid == Max(request'[p].xids)
             choices == Outcomes \cup (IF xid >= nextXid THEN {"write"} ELSE {})
         IN <<xid, Rank(xid, {other \in Xids : status[other] = "in progress"}),
              Code(request'[p].op), Rank(Code(request'[p].op), {Code(op) : op \in choices})>>
    [] OTHER -> <<>>

\* Shared memory, as DescribeShared reports it.
Shared == [
  xidGenLock |-> <<xidGenLock>>,
  nextXid |-> <<nextXid>>,
  exclusive |-> <<exclusive>>,
  sharers |-> <<Cardinality(sharers)>>,
  latestCompletedXid |-> <<latestCompletedXid>>,
  completionCount |-> <<completionCount>>,
  procXid |-> procXid,
  procSubxids |-> [i \in 1 .. Cardinality(Entries) * NSubxids |->
                     procSubxids[((i - 1) \div NSubxids) + 1][((i - 1) % NSubxids) + 1]],
  procNsubxids |-> procNsubxids,
  procXmin |-> procXmin,
  knownAssigned |-> SelectSeq([xid \in Xids |-> xid], LAMBDA xid : xid \in knownAssigned),
  group |-> group,
  sem |-> sem,
  cacheLock |-> <<cacheLock>>,
  cacheValid |-> <<Bit(cacheValid)>>,
  cacheHeader |-> <<cache.xmin, cache.xmax, cache.xcnt>>,
  cacheXip |-> cache.xip
]
=============================================================================
