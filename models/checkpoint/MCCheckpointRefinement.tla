----------------------- MODULE MCCheckpointRefinement -----------------------
(* PartitionedCheckpoint, seen as CheckpointCore. `core` only saves working *)
(* that out anew.                                                           *)
EXTENDS MCPartitionedCheckpoint

VARIABLE core

\* No model of this module logs more.
Lsns == 0 .. (IF Uses("commit") THEN 2 ELSE 1) * (NUpdates + NBackends * (NCrashes - 1))
               + (IF Uses("truncate") THEN NCycles * NCrashes ELSE 0)
Ckpt == NBackends + 1
Start == NBackends + 2
Part(p) == PartitionOf(None, p)

What(l, p) ==
  IF l \notin DOMAIN wal THEN "none"
  ELSE IF Cuts(wal[l], p) THEN "cut"
  ELSE IF ~Changes(wal[l], p) THEN "none"
  ELSE LET block == wal[l].blocks[CHOOSE i \in DOMAIN wal[l].blocks : wal[l].blocks[i].page = p]
       IN IF block.init THEN "init" ELSE IF Rebuilds(block) THEN "image" ELSE "delta"

RECURSIVE Latest(_, _, _)
Latest(l, p, kinds) == IF l = 0 \/ What(l, p) \in kinds THEN l ELSE Latest(l - 1, p, kinds)
Due(l, p) == LET last == Latest(l, p, {"delta", "image", "init", "cut"}) IN IF What(last, p) = "cut" THEN -2 ELSE last

\* A page holds an LSN only if every sector has just the changes up to it.
Version(contents, p) ==
  IF contents = Missing THEN -2
  ELSE IF contents.lsn <= Len(wal) /\ contents.sectors = Whole(Logged(SubSeq(wal, 1, contents.lsn), p))
       THEN contents.lsn ELSE -1

Holder(p) == IF Holding(p) = {} THEN None ELSE contentLock[Least(Holding(p))]
Lock(p) ==
  CASE Holder(p) = None -> "free"
    [] pc[Holder(p)] \in {"Change", "Insert"} -> "changed"
    [] pc[Holder(p)] = "Release" -> "logged"
    [] pc[Holder(p)] \in {"VictimWrite", "SyncWrite"} -> "flushed"
    [] OTHER -> "written"

\* The core cuts the file as redo drops the buffers.
CutInRedo == IF pc[Start] = "RedoTruncate" THEN {p \in Pages : Cuts(wal[next], p)} ELSE {}
Held(p) ==
  CASE Lock(p) = "changed" -> Due(Len(wal), p)
    [] Lock(p) = "logged" -> Version([lsn |-> recptr[Holder(p)], sectors |-> Current(p).sectors, hints |-> {}], p)
    [] OTHER -> IF p \in CutInRedo THEN -2 ELSE Version(Current(p), p)

Scanning == pc[Ckpt] \in {"AwaitStart", "WriteClog", "Mark"}
InRound == Scanning \/ pc[Ckpt] \in {"NextMarked", "SyncFlushWal", "SyncWrite", "SyncClean", "Fsync"}
Closing == pc[Ckpt] \in {"AwaitComplete", "FlushCheckpoint", "UpdateControl"}
WritesClog == Uses("commit") /\ partition[Ckpt] = NPartitions - 1
Starting == phase = "down" \/ (phase = "recovery" /\ next = 0)
Committers == {b \in Backends : Uses("commit") /\ pc[b] \in {"FlushCommit", "Commit"}}
Cutting == {p \in Pages : relationLock # None /\ p >= cut[relationLock]}
Awaited == IF pc[Ckpt] = "AwaitStart" THEN awaited ELSE {}

Log ==
  [wal |-> [l \in Lsns |-> [p \in Pages |-> What(l, p)]],
   due |-> [l \in Lsns |-> [p \in Pages |-> Due(l, p)]],
   anchor |-> [l \in Lsns |-> [p \in Pages |-> Latest(l, p, {"image", "init", "cut"})]]]

\* The spec forgets that a round is full once it has scanned the pool, so that comes from before the step.
Mapped(log, wasFull) ==
  [partitionOf |-> [p \in Pages |-> Part(p)],
   log |-> log, commits |-> {l \in DOMAIN wal : wal[l].kind = "commit"},
   inserted |-> Len(wal), flushed |-> flushed,
   current |-> [p \in Pages |-> Held(p)], dirty |-> {tag[b] : b \in {b \in Buffers : dirty[b]}},
   lock |-> [p \in Pages |-> Lock(p)],
   disk |-> [p \in Pages |-> IF p \in CutInRedo THEN -2 ELSE Version(Last(disk[p]), p)],
   unsynced |-> Unsynced(disk) \cup CutInRedo,
   cutting |-> Cutting, committing |-> {recptr[b] : b \in Committers},
   clog |-> IF Starting THEN clogFile ELSE clog, clogFile |-> clogFile,
   acknowledged |-> {l \in acknowledged : l \in DOMAIN wal => wal[l].kind = "commit"},  \* A lost record counts.
   step |-> IF ~InRound THEN "SetRedo" ELSE IF Scanning /\ ~(WritesClog /\ pc[Ckpt] = "Mark") THEN "Await" ELSE "Sync",
   round |-> IF ~InRound THEN {} ELSE IF full[Ckpt] \/ wasFull THEN Partitions ELSE {partition[Ckpt]},
   begun |-> {n \in Partitions : Closing \/ n < partition[Ckpt] \/ (InRound /\ n = partition[Ckpt])},
   redo |-> [n \in Partitions |-> Max(redo[n], control[n])], oldest |-> Max(redo[0], control[0]),
   needed |-> {tag[b] : b \in {b \in Buffers : dirty[b] /\ (\/ needed[b]
                                                           \/ /\ Scanning /\ b >= cursor[Ckpt]
                                                              /\ full[Ckpt] \/ Part(tag[b]) = partition[Ckpt])}},
   awaitedCuts |-> IF relationLock \in Awaited THEN Cutting ELSE {},
   awaitedCommits |-> {recptr[b] : b \in Committers \cap Awaited},
   control |-> control, removed |-> removed,
   phase |-> IF Open THEN "up" ELSE IF phase = "failed" THEN phase ELSE "recovery",
   next |-> IF Starting THEN control[0] + 1 ELSE IF pc[Start] = "RedoTruncate" THEN next + 1 ELSE next,
   redone |-> {wal[next].blocks[i].page : i \in 1 .. blockId[Start] - 1}, rebuilt |-> rebuilt]

\* The core follows one omission, so that a model can see both claims fail together.
Core == INSTANCE CheckpointCore WITH
  NRecords <- Cardinality(Lsns) - 1, Omit <- Omit \cap {"recycle-after-cycle"},
  partitionOf <- core.partitionOf,
  wal <- core.log.wal, commits <- core.commits, inserted <- core.inserted, flushed <- core.flushed,
  due <- core.log.due, anchor <- core.log.anchor, current <- core.current, dirty <- core.dirty, lock <- core.lock,
  disk <- core.disk, unsynced <- core.unsynced, cutting <- core.cutting, committing <- core.committing,
  clog <- core.clog, clogFile <- core.clogFile, acknowledged <- core.acknowledged,
  step <- core.step, round <- core.round, begun <- core.begun, redo <- core.redo, oldest <- core.oldest,
  needed <- core.needed, awaitedCuts <- core.awaitedCuts, awaitedCommits <- core.awaitedCommits,
  control <- core.control, start <- core.control[0], removed <- core.removed,
  phase <- core.phase, next <- core.next, redone <- core.redone, rebuilt <- core.rebuilt

\* The \E fixes its values before the step.
MappedSpec ==
  /\ Init /\ core = Mapped(Log, FALSE)
  /\ [][/\ Next
        /\ \E log \in {IF wal' = wal THEN core.log ELSE Log'}, wasFull \in {core.round = Partitions} :
             core' = Mapped(log, wasFull)']_<<vars, core>>

CoreInvariant == Core!Inv
CoreImpliesClaim == Core!Safe => RecoverySucceeds /\ PagesMatchWal /\ CommitsSurvive
RefinesCore == Core!Init /\ [][Core!Next]_core
=============================================================================
