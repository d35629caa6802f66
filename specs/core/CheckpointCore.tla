--------------------------- MODULE CheckpointCore ---------------------------
(***************************************************************************)
(* A partitioned checkpoint and its recovery, for any number of pages,     *)
(* partitions, records and crashes.                                        *)
(*                                                                         *)
(* Each partition has its own redo point, and a page needs an image only   *)
(* once after that. Replay starts at the oldest point, so it meets early   *)
(* blocks, at or before their own partition's, whose pages may be torn.    *)
(* It skips those until an image or an init has rebuilt the page.          *)
(*                                                                         *)
(* There are no processes or buffers: any page may be locked, written or   *)
(* truncated at any time, and any locked pages may share a record. A page  *)
(* holds the LSN of its last change, and an LSN is a count of records.     *)
(* Hints, backups and standbys are left to PartitionedCheckpoint.tla.      *)
(***************************************************************************)
EXTENDS Integers

CONSTANTS Pages, Partitions, NRecords, Omit

Safeguards == {
  "full-page-writes",
  "recheck",               \* of the image decision, under the insertion lock
  "dirty-before-insert",
  "wal-before-data",
  "oldest-redo",           \* Replay starts at the oldest redo point
  "recycle-after-cycle",   \* WAL is removed only once the control file has moved on
  "redo-skip",             \* Redo skips early blocks,
  "remember-rebuilt",      \* but not those of a page that it has rebuilt
  "commit-flush",
  "commit-delay",          \* DELAY_CHKPT_START, from the commit record to the CLOG,
  "truncate-delay-start"   \* and from the truncation's record to the file
}
Has(safeguard) == safeguard \notin Omit

ASSUME Sizes == NRecords \in Nat

VARIABLES
  partitionOf,                      \* It never changes.
  wal, commits, inserted, flushed,  \* What each record does to each page, and which are commits
  due, anchor,                      \* Ghosts. As of each record: what a page holds, and its last image, init or cut
  current, dirty, lock,             \* The pool: each page as a reader would get it
  disk, unsynced,
  cutting, committing,              \* Pages and commits between their record and its effect
  clog, clogFile, acknowledged,
  step, round, begun, redo, oldest, \* The checkpointer: the partitions of this round and cycle, and their points
  needed, awaitedCuts, awaitedCommits,
  control, start, removed,          \* The points of the last whole cycle, and the oldest of them
  phase, next, redone, rebuilt      \* Recovery: its record, and the pages that have had that one
log == <<wal, commits, inserted, due, anchor>>
pool == <<current, dirty, lock>>
files == <<disk, unsynced>>
\* @type: <<Set(Int), Set(Int), Set(Int), Set(Int)>>;
xacts == <<committing, clog, clogFile, acknowledged>>
cycle == <<step, round, begun, redo, oldest>>
\* @type: <<Set(Int), Set(Int), Set(Int)>>;
waits == <<needed, awaitedCuts, awaitedCommits>>
durable == <<partitionOf, control, start, removed>>
startup == <<phase, next, redone, rebuilt>>
vars == <<log, flushed, pool, files, cutting, xacts, cycle, waits, durable, startup>>

Lsns == 0..NRecords
Missing == -2  \* Beyond the end of its file
Contents == Missing..NRecords  \* -1 is torn.

-----------------------------------------------------------------------------
(* The claim. Whenever crashes come, recovery succeeds. It gives every page *)
(* just the changes in the WAL, and keeps every acknowledged commit.        *)

RecoverySucceeds == phase # "failed"
PagesMatchWal == phase = "up" => \A p \in Pages \ cutting : current[p] = due[inserted][p]
CommitsSurvive == acknowledged \subseteq commits /\ (phase = "up" => acknowledged \subseteq clog)

Safe == RecoverySucceeds /\ PagesMatchWal /\ CommitsSurvive

-----------------------------------------------------------------------------
Blocks == {"delta", "image", "init"}

TypeOK ==
  /\ partitionOf \in [Pages -> Partitions]
  /\ wal \in [Lsns -> [Pages -> Blocks \cup {"cut", "none"}]] /\ commits \in SUBSET Lsns
  /\ inserted \in Lsns /\ flushed \in Lsns
  /\ due \in [Lsns -> [Pages -> Contents]] /\ anchor \in [Lsns -> [Pages -> Lsns]]
  /\ current \in [Pages -> Contents] /\ dirty \in SUBSET Pages
  /\ lock \in [Pages -> {"free", "changed", "logged", "flushed", "written"}]
  /\ disk \in [Pages -> Contents] /\ unsynced \in SUBSET Pages /\ cutting \in SUBSET Pages
  /\ committing \in SUBSET Lsns /\ clog \in SUBSET Lsns /\ clogFile \in SUBSET Lsns /\ acknowledged \in SUBSET Lsns
  /\ step \in {"SetRedo", "Await", "Sync"} /\ round \in SUBSET Partitions /\ begun \in SUBSET Partitions
  /\ redo \in [Partitions -> Lsns] /\ oldest \in Lsns
  /\ needed \in SUBSET Pages /\ awaitedCuts \in SUBSET Pages /\ awaitedCommits \in SUBSET Lsns
  /\ control \in [Partitions -> Lsns] /\ start \in Lsns /\ removed \in Lsns
  /\ phase \in {"up", "recovery", "failed"} /\ next \in 0 .. NRecords + 1
  /\ redone \in SUBSET Pages /\ rebuilt \in SUBSET Pages

Each(value) == [p \in Pages |-> value]
Only(pages, what) == [p \in Pages |-> IF p \in pages THEN what ELSE "none"]

Init ==
  /\ partitionOf \in [Pages -> Partitions]
  /\ wal = [l \in Lsns |-> Only({}, "none")] /\ commits = {} /\ inserted = 0 /\ flushed = 0
  /\ due = [l \in Lsns |-> Each(0)] /\ anchor = due
  /\ current = Each(0) /\ dirty = {} /\ lock = [p \in Pages |-> "free"] /\ disk = current /\ unsynced = {}
  /\ cutting = {} /\ committing = {} /\ clog = {} /\ clogFile = {} /\ acknowledged = {}
  /\ step = "SetRedo" /\ round = {} /\ begun = {} /\ redo = [n \in Partitions |-> 0] /\ oldest = 0
  /\ needed = {} /\ awaitedCuts = {} /\ awaitedCommits = {} /\ control = redo /\ start = 0 /\ removed = 0
  /\ phase = "up" /\ next = 0 /\ redone = {} /\ rebuilt = {}

Up == phase = "up" /\ UNCHANGED <<durable, startup>>
Relock(p, from, to) == lock[p] = from /\ lock' = [lock EXCEPT ![p] = to]
Holding(what, lsn, old) == IF what \in Blocks THEN lsn ELSE IF what = "cut" THEN Missing ELSE old
Anchoring(what, lsn, old) == IF what \in {"image", "init", "cut"} THEN lsn ELSE old

\* @type: (Int -> Str, Bool) => Bool;
XLogInsert(record, isCommit) ==
  /\ inserted < NRecords /\ inserted' = inserted + 1 /\ wal' = [wal EXCEPT ![inserted'] = record]
  /\ commits' = IF isCommit THEN commits \cup {inserted'} ELSE commits
  /\ due' = [l \in Lsns |-> [p \in Pages |-> IF l > inserted THEN Holding(record[p], inserted', due[l][p]) ELSE due[l][p]]]
  /\ anchor' = [l \in Lsns |-> [p \in Pages |->
                  IF l > inserted THEN Anchoring(record[p], inserted', anchor[l][p]) ELSE anchor[l][p]]]

XLogFlush == Up /\ flushed' \in {l \in Lsns : flushed < l /\ l <= inserted} /\ UNCHANGED <<log, pool, files, cutting, xacts, cycle, waits>>

(* Changing pages. BufferSync's scan may yet come to a page that is dirtied during its round. *)
Change(p) ==
  /\ Up /\ p \notin cutting /\ Relock(p, "free", "changed")
  /\ dirty' = IF Has("dirty-before-insert") THEN dirty \cup {p} ELSE dirty
  /\ \E marked \in BOOLEAN : needed' = IF marked /\ partitionOf[p] \in round THEN needed \cup {p} ELSE needed
  /\ UNCHANGED <<log, flushed, current, files, cutting, xacts, cycle, awaitedCuts, awaitedCommits>>
Threshold(p) == IF Has("recheck") THEN redo[partitionOf[p]] ELSE control[partitionOf[p]]  \* A stale copy
Insert == \E record \in [Pages -> Blocks \cup {"none"}] :
  /\ \A p \in Pages : /\ record[p] # "none" => lock[p] = "changed"
                      /\ record[p] = "delta" /\ Has("full-page-writes") => current[p] > Threshold(p)
  /\ Up /\ XLogInsert(record, FALSE)
  /\ current' = [p \in Pages |-> Holding(record[p], inserted', current[p])]
  /\ lock' = [p \in Pages |-> IF record[p] = "none" THEN lock[p] ELSE "logged"]
  /\ UNCHANGED <<flushed, dirty, files, cutting, xacts, cycle, waits>>
Release(p) ==
  /\ Up /\ Relock(p, "logged", "free") /\ dirty' = dirty \cup {p}
  /\ UNCHANGED <<log, flushed, current, files, cutting, xacts, cycle, waits>>

(* FlushBuffer, by anyone *)
FlushWalFor(p) ==
  /\ Up /\ p \in dirty /\ Relock(p, "free", "flushed")
  /\ flushed' = IF Has("wal-before-data") /\ current[p] > flushed THEN current[p] ELSE flushed
  /\ UNCHANGED <<log, current, dirty, files, cutting, xacts, cycle, waits>>
Write(p) ==
  /\ Up /\ Relock(p, "flushed", "written") /\ disk' = [disk EXCEPT ![p] = current[p]] /\ unsynced' = unsynced \cup {p}
  /\ UNCHANGED <<log, flushed, current, dirty, cutting, xacts, cycle, waits>>
MarkClean(p) ==
  /\ Up /\ Relock(p, "written", "free") /\ dirty' = dirty \ {p} /\ needed' = needed \ {p}
  /\ UNCHANGED <<log, flushed, current, files, cutting, xacts, cycle, awaitedCuts, awaitedCommits>>

(* RelationTruncate. It discards buffers, dirty or not, and its cut can be lost until the next fsync. *)
CutIsFlushed(p) == p \in cutting /\ lock[p] = "free" /\ \A l \in Lsns : wal[l][p] = "cut" => l <= flushed
LogTruncate == \E pages \in SUBSET (Pages \ cutting) :
  /\ Up /\ (\A p \in pages : lock[p] \notin {"changed", "logged"})
  /\ XLogInsert(Only(pages, "cut"), FALSE) /\ cutting' = cutting \cup pages
  /\ UNCHANGED <<flushed, pool, files, xacts, cycle, waits>>
DropBuffer(p) ==
  /\ Up /\ CutIsFlushed(p) /\ current' = [current EXCEPT ![p] = disk[p]] /\ dirty' = dirty \ {p} /\ needed' = needed \ {p}
  /\ UNCHANGED <<log, flushed, lock, files, cutting, xacts, cycle, awaitedCuts, awaitedCommits>>
TruncateFile == \E pages \in SUBSET (cutting \ dirty) :
  /\ Up /\ (\A p \in pages : CutIsFlushed(p)) /\ cutting' = cutting \ pages /\ awaitedCuts' = awaitedCuts \ pages
  /\ disk' = [p \in Pages |-> IF p \in pages THEN Missing ELSE disk[p]] /\ unsynced' = unsynced \cup pages
  /\ current' = [p \in Pages |-> IF p \in pages THEN Missing ELSE current[p]]
  /\ UNCHANGED <<log, flushed, dirty, lock, xacts, cycle, needed, awaitedCommits>>

(* RecordTransactionCommit *)
LogCommit ==
  /\ Up /\ XLogInsert(Only({}, "none"), TRUE) /\ committing' = committing \cup {inserted'}
  /\ UNCHANGED <<flushed, pool, files, cutting, clog, clogFile, acknowledged, cycle, waits>>
Commit == \E c \in committing :
  /\ Up /\ (Has("commit-flush") => c <= flushed) /\ clog' = clog \cup {c} /\ acknowledged' = acknowledged \cup {c}
  /\ committing' = committing \ {c} /\ awaitedCommits' = awaitedCommits \ {c}
  /\ UNCHANGED <<log, flushed, pool, files, cutting, clogFile, cycle, needed, awaitedCuts>>

(* CreateCheckPoint. A round takes any partitions, and a forced checkpoint takes them all. *)
SetRedo == \E partitions \in SUBSET Partitions :
  /\ Up /\ step = "SetRedo" /\ step' = "Await" /\ round' = partitions /\ begun' = begun \cup partitions
  /\ redo' = [n \in Partitions |-> IF n \in partitions THEN inserted ELSE redo[n]]
  /\ oldest' = IF begun \subseteq partitions THEN inserted ELSE oldest
  /\ needed' = {p \in dirty : partitionOf[p] \in partitions}
  /\ awaitedCuts' = (IF Has("truncate-delay-start") THEN cutting ELSE {})
  /\ awaitedCommits' = (IF Has("commit-delay") THEN committing ELSE {})
  /\ UNCHANGED <<log, flushed, pool, files, cutting, xacts>>
EndWait ==  \* Only the last round writes the CLOG.
  /\ Up /\ step = "Await" /\ awaitedCuts = {} /\ awaitedCommits = {} /\ step' = "Sync"
  /\ clogFile' = (IF begun = Partitions THEN clog ELSE clogFile)
  /\ UNCHANGED <<log, flushed, pool, files, cutting, committing, clog, acknowledged, round, begun, redo, oldest, waits>>
Fsync ==
  /\ Up /\ step = "Sync" /\ needed = {} /\ unsynced' = {} /\ step' = "SetRedo" /\ round' = {}
  /\ UNCHANGED <<log, flushed, pool, disk, cutting, xacts, begun, redo, oldest, waits>>
UpdateControl ==
  /\ phase = "up" /\ step = "SetRedo" /\ begun = Partitions /\ begun # {} /\ \A n \in Partitions : redo[n] <= flushed
  /\ control' = redo /\ start' = oldest /\ begun' = {}
  /\ UNCHANGED <<log, flushed, pool, files, cutting, xacts, step, round, redo, oldest, waits, partitionOf, removed, startup>>
RemoveWal ==
  /\ removed' = (IF Has("recycle-after-cycle") THEN start ELSE oldest)
  /\ UNCHANGED <<log, flushed, pool, files, cutting, xacts, cycle, waits, partitionOf, control, start, startup>>

(* Memory is lost, with any unflushed tail of the WAL. A page that is not synced can be left as anything. *)
Crash ==
  /\ inserted' \in {l \in Lsns : flushed <= l /\ l <= inserted} /\ flushed' = inserted'
  /\ wal' = [l \in Lsns |-> IF l > inserted' THEN Only({}, "none") ELSE wal[l]] /\ commits' = {c \in commits : c <= inserted'}
  /\ due' = [l \in Lsns |-> due[IF l > inserted' THEN inserted' ELSE l]]
  /\ anchor' = [l \in Lsns |-> anchor[IF l > inserted' THEN inserted' ELSE l]]
  /\ disk' \in [Pages -> Contents] /\ (\A p \in Pages \ unsynced : disk'[p] = disk[p]) /\ unsynced' \in SUBSET unsynced
  /\ current' = disk' /\ dirty' = {} /\ lock' = [p \in Pages |-> "free"] /\ cutting' = {} /\ committing' = {} /\ clog' = clogFile
  /\ step' = "SetRedo" /\ round' = {} /\ begun' = {} /\ redo' = control /\ oldest' = start
  /\ needed' = {} /\ awaitedCuts' = {} /\ awaitedCommits' = {}
  /\ phase' = "recovery" /\ redone' = {} /\ rebuilt' = {}
  /\ IF Has("oldest-redo") THEN next' = start + 1 ELSE \E n \in Partitions : next' = control[n] + 1
  /\ UNCHANGED <<clogFile, acknowledged, durable>>

(* Redo of record `next`, for some pages at a time. To make room for them, it may write others. *)
Early(p) == Has("redo-skip") /\ next <= control[partitionOf[p]]
Effect(p) == IF wal[next][p] = "delta" /\ Early(p) /\ p \notin rebuilt THEN "none" ELSE wal[next][p]
Replaying == phase = "recovery" /\ next <= inserted /\ UNCHANGED <<log, flushed, lock, cutting, cycle, waits, durable>>
Redo == Replaying /\ \E pages \in SUBSET (Pages \ redone) :
  \E victims \in SUBSET {p \in dirty : p \notin pages \/ Effect(p) = "none"} :
  LET cut == {p \in pages : Effect(p) = "cut"}
      ends == redone \cup pages = Pages IN
  /\ current' = [p \in Pages |-> IF p \in pages THEN Holding(Effect(p), next, current[p]) ELSE current[p]]
  /\ dirty' = ((dirty \ victims) \ cut) \cup {p \in pages : Effect(p) \in Blocks}
  /\ disk' = [p \in Pages |-> IF p \in victims \cup cut THEN current'[p] ELSE disk[p]]
  /\ unsynced' = unsynced \cup victims \cup cut
  /\ rebuilt' = rebuilt \cup {p \in pages : Has("remember-rebuilt") /\ Early(p) /\ Effect(p) \in {"image", "init"}}
  /\ clog' = (IF ends /\ next \in commits THEN clog \cup {next} ELSE clog)
  /\ next' = (IF ends THEN next + 1 ELSE next) /\ redone' = (IF ends THEN {} ELSE redone \cup pages)
  /\ UNCHANGED <<committing, clogFile, acknowledged, phase>>
Fail ==  \* The record is gone, or a delta meets any other page than the one that it was made for.
  /\ Replaying /\ (next <= removed \/ \E p \in Pages \ redone : Effect(p) = "delta" /\ current[p] # due[next - 1][p])
  /\ phase' = "failed" /\ UNCHANGED <<current, dirty, files, xacts, next, redone, rebuilt>>
EndRecovery ==
  /\ phase = "recovery" /\ next > inserted /\ phase' = "up" /\ next' = 0 /\ rebuilt' = {}
  /\ UNCHANGED <<log, flushed, pool, files, cutting, xacts, cycle, waits, durable, redone>>

Next ==
  \/ \E p \in Pages : Change(p) \/ Release(p) \/ FlushWalFor(p) \/ Write(p) \/ MarkClean(p) \/ DropBuffer(p)
  \/ XLogFlush \/ Insert \/ LogTruncate \/ TruncateFile \/ LogCommit \/ Commit
  \/ SetRedo \/ EndWait \/ Fsync \/ UpdateControl \/ RemoveWal \/ Redo \/ Fail \/ EndRecovery \/ Crash

Spec == Init /\ [][Next]_vars

-----------------------------------------------------------------------------
(* Why it holds. A page that has an anchor after `start` is rebuilt from    *)
(* that, whatever the disk holds. Any other is on disk as it should be.     *)

\* What the ghosts mean. A delta never follows a cut.
GhostsFollowWal ==
  /\ \A k, l \in Lsns, p \in Pages : k < l /\ l < k + 2 =>  \* An equation would send a solver from LSN to LSN for ever.
       /\ due[l][p] = Holding(wal[l][p], l, due[k][p]) /\ anchor[l][p] = Anchoring(wal[l][p], l, anchor[k][p])
       /\ wal[l][p] = "delta" => due[k][p] # Missing
  /\ \A l \in Lsns, p \in Pages :
       /\ due[l][p] <= l /\ anchor[l][p] <= l
       /\ l > inserted => wal[l][p] = "none" /\ due[l][p] = due[inserted][p] /\ anchor[l][p] = anchor[inserted][p]
  /\ \A k, l \in Lsns, p \in Pages : k <= l =>
       /\ anchor[k][p] <= anchor[l][p]
       /\ 0 <= due[l][p] /\ due[l][p] <= k => due[k][p] = due[l][p]

\* Points only advance, and the WAL is kept from the oldest that recovery could need.
PointsInOrder ==
  /\ removed <= start /\ start <= oldest /\ oldest <= inserted /\ start <= flushed /\ flushed <= inserted
  /\ \A n \in Partitions :
       /\ start <= control[n] /\ control[n] <= flushed /\ control[n] <= redo[n] /\ redo[n] <= inserted
       /\ n \in begun => oldest <= redo[n]
  /\ round \subseteq begun /\ (step = "SetRedo" => round = {}) /\ \A p \in needed : partitionOf[p] \in round
  /\ step # "Await" => awaitedCuts = {} /\ awaitedCommits = {}

\* The rule for images: the first record for a page after its redo point is an anchor.
Unchanged(p, point) == \A l \in Lsns : l >= point /\ anchor[l][p] <= point => due[l][p] = due[point][p]
AnchorComesFirst == \A p \in Pages : Unchanged(p, redo[partitionOf[p]]) /\ Unchanged(p, control[partitionOf[p]])

\* A clean page is as on disk. A dirty one is logged, and flushed before it is written.
PoolIsSound == \A p \in Pages :
  /\ p \notin dirty \/ lock[p] = "written" => current[p] = disk[p]
  /\ lock[p] # "free" => p \in dirty
  /\ lock[p] \in {"flushed", "written"} => current[p] <= flushed
  /\ p \in dirty /\ lock[p] # "changed" => current[p] > 0 /\ current[p] <= inserted /\ anchor[current[p]][p] > start

\* A truncation is the last record for its pages, and no round passes one that is older than its point.
CutsAreAwaited == \A p \in cutting :
  LET at == anchor[inserted][p] IN
  /\ at > start /\ wal[at][p] = "cut" /\ lock[p] \notin {"changed", "logged"}
  /\ \A l \in Lsns : l >= at => due[l][p] = Missing /\ anchor[l][p] = at
  /\ p \in dirty => current[p] = due[at - 1][p]
  /\ partitionOf[p] \in begun /\ at <= redo[partitionOf[p]] => p \in awaitedCuts /\ partitionOf[p] \in round

\* What recovery rests on, at every instant.
Recoverable == \A p \in Pages :
  anchor[flushed][p] > start \/ (p \notin unsynced /\ disk[p] = due[control[partitionOf[p]]][p])

\* A round makes the same true of its own points, so that the control file can move to them.
RoundMissesNothing == \A p \in Pages : partitionOf[p] \in begun /\ p \notin needed =>
  LET point == redo[partitionOf[p]] IN
  /\ p \in dirty /\ lock[p] # "changed" => anchor[current[p]][p] > oldest
  /\ \/ anchor[flushed][p] > oldest \/ anchor[point][p] > oldest
     \/ p \in cutting /\ anchor[inserted][p] <= point
     \/ disk[p] = due[point][p] /\ (p \in unsynced => partitionOf[p] \in round)

\* A commit is in the CLOG's file before replay can start past it.
ClogIsWritten ==
  /\ committing \subseteq commits /\ clogFile \subseteq clog /\ acknowledged \subseteq commits
  /\ \A c \in acknowledged : c <= flushed
  /\ \A c \in commits :
       /\ 0 < c /\ c <= inserted /\ (c <= start => c \in clogFile)
       /\ c \in clog \/ c \in committing \/ (phase = "recovery" /\ c >= next)
       /\ begun # {} /\ c <= oldest => c \notin committing \ awaitedCommits
       /\ begun # {} /\ c <= oldest /\ begun = Partitions /\ step # "Await" => c \in clogFile
  /\ acknowledged \cap committing = {}

\* From its first anchor on, redo applies all that a page has. Until then it leaves the page alone.
RedoFollowsAnchors ==
  /\ phase = "up" => redone = {}
  /\ phase = "recovery" =>
       /\ start < next /\ next <= inserted + 1 /\ (next > inserted => redone = {}) /\ flushed = inserted
       /\ cutting = {} /\ committing = {} /\ begun = {} /\ step = "SetRedo"
       /\ \A p \in Pages :
            LET at == IF p \in redone THEN next ELSE next - 1 IN
            /\ lock[p] = "free"
            /\ IF anchor[at][p] <= start THEN p \notin dirty \cup rebuilt
               ELSE /\ current[p] = due[at][p]
                    /\ p \in rebuilt \/ anchor[at][p] > control[partitionOf[p]] \/ current[p] = Missing

Inv ==
  /\ TypeOK /\ RecoverySucceeds /\ GhostsFollowWal /\ PointsInOrder /\ AnchorComesFirst /\ PoolIsSound
  /\ PagesMatchWal /\ CutsAreAwaited /\ Recoverable /\ RoundMissesNothing /\ ClogIsWritten /\ RedoFollowsAnchors
=============================================================================
