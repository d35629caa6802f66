------------------------- MODULE CheckpointCoreProof ------------------------
(***************************************************************************)
(* The proof of record of CheckpointCore, for TLAPS.                       *)
(*                                                                         *)
(* The types of the WAL and its ghosts would send a solver from LSN to LSN *)
(* for ever. So Tables stays closed, and steps use Basics in its place.    *)
(***************************************************************************)
EXTENDS CheckpointCore, TLAPS

ASSUME Intact == Omit = {}

Tables == TypeOK!2 /\ TypeOK!4  \* Of wal, commits, due and anchor
OtherTypes ==
  /\ TypeOK!1 /\ TypeOK!3 /\ TypeOK!5 /\ TypeOK!6 /\ TypeOK!7 /\ TypeOK!8
  /\ TypeOK!9 /\ TypeOK!10 /\ TypeOK!11 /\ TypeOK!12 /\ TypeOK!13 /\ TypeOK!14

Basics ==
  /\ inserted \in Lsns /\ flushed \in Lsns /\ oldest \in Int /\ start \in Nat /\ removed \in Int /\ next \in Int
  /\ DOMAIN current = Pages /\ DOMAIN lock = Pages /\ DOMAIN disk = Pages
  /\ dirty \subseteq Pages /\ cutting \subseteq Pages /\ needed \subseteq Pages /\ commits \subseteq Lsns
  /\ \A p \in Pages : partitionOf[p] \in Partitions /\ current[p] \in Contents /\ disk[p] \in Contents
  /\ \A n \in Partitions : redo[n] \in Lsns /\ control[n] \in Lsns
  /\ \A l \in Lsns, p \in Pages : due[l][p] \in Contents /\ anchor[l][p] \in Nat /\ GhostsFollowWal!2!(l, p)

\* With one name to a quantifier, a solver tries every pair of the LSNs in hand.
Stepwise == \A p \in Pages : \A k \in Lsns : \A l \in Lsns : GhostsFollowWal!1!(k, l, p)
Monotone == \A p \in Pages : \A k \in Lsns : \A l \in Lsns : GhostsFollowWal!3!(k, l, p)

USE Sizes, Intact, SMTT("r5")
  DEF Has, Inv, Lsns, Missing, Contents, Up, Relock, log, pool, files, xacts, cycle, waits, durable, startup

LEMMA Types == TypeOK <=> Tables /\ OtherTypes
  BY DEF TypeOK, Tables, OtherTypes

LEMMA Basic == Inv => Basics
<1> HAVE Inv
<1>1. Tables /\ OtherTypes  BY Types
<1>2. ASSUME NEW l \in Lsns, NEW p \in Pages PROVE due[l][p] \in Contents /\ anchor[l][p] \in Lsns
  <2> HIDE DEF Lsns, Contents
  <2> QED BY <1>1 DEF Tables
<1>3. commits \in SUBSET Lsns  BY <1>1 DEF Tables
<1>4. Basics!6
  <2> SUFFICES ASSUME NEW l \in Lsns, NEW p \in Pages PROVE Basics!6!(l, p)  OBVIOUS
  <2> GhostsFollowWal!2!(l, p)  BY DEF GhostsFollowWal
  <2> QED BY <1>2
<1> QED BY <1>1, <1>3, <1>4 DEF Basics, OtherTypes

LEMMA Steps == GhostsFollowWal => Stepwise
  BY DEF GhostsFollowWal, Stepwise

LEMMA Grows == GhostsFollowWal => Monotone
  BY DEF GhostsFollowWal, Monotone

LEMMA LogStays == ASSUME Inv, UNCHANGED log, OtherTypes' PROVE TypeOK' /\ GhostsFollowWal'
<1>1. Tables'  BY Types DEF Tables
<1>2. TypeOK'  BY <1>1 DEF TypeOK, Tables, OtherTypes
<1> QED BY <1>2 DEF GhostsFollowWal

LEMMA Claim == Inv => Safe
  BY Basic DEF Basics, Safe, CommitsSurvive, ClogIsWritten

USE DEF Basics, Stepwise, Monotone, RecoverySucceeds, PagesMatchWal, PointsInOrder, Unchanged

LEMMA Initial == Init => Inv
<1> HAVE Init
<1> USE DEF Init, Each, Only
<1> Tables  BY DEF Tables
<1> OtherTypes  BY DEF OtherTypes
<1> GhostsFollowWal  BY DEF GhostsFollowWal, Holding, Anchoring, Blocks
<1> \A p \in Pages : partitionOf[p] \in Partitions  OBVIOUS
<1> AnchorComesFirst /\ PoolIsSound /\ Recoverable  BY DEF AnchorComesFirst, PoolIsSound, Recoverable
<1> QED BY Types DEF CutsAreAwaited, RoundMissesNothing, ClogIsWritten, RedoFollowsAnchors

-----------------------------------------------------------------------------
(* Changing, writing and truncating pages                                   *)

LEMMA ChangingKeeps == ASSUME Inv, NEW q \in Pages, Change(q) \/ Release(q) PROVE Inv'
<1> USE DEF Change, Release
<1> OtherTypes'  BY Types DEF OtherTypes
<1> USE Basic
<1> PointsInOrder' /\ ClogIsWritten' /\ RedoFollowsAnchors'  BY DEF ClogIsWritten, RedoFollowsAnchors
<1> AnchorComesFirst' /\ Recoverable' /\ CutsAreAwaited'  BY DEF AnchorComesFirst, Recoverable, CutsAreAwaited
<1> PoolIsSound' /\ RoundMissesNothing'  BY DEF PoolIsSound, RoundMissesNothing
<1> QED BY LogStays

LEMMA FlushingKeeps == ASSUME Inv, XLogFlush \/ \E q \in Pages : FlushWalFor(q) PROVE Inv'
<1> USE Basic DEF XLogFlush, FlushWalFor
<1> flushed' \in Lsns /\ flushed <= flushed' /\ flushed' <= inserted  BY DEF PoolIsSound
<1> OtherTypes'  BY Types DEF OtherTypes
<1> \A p \in Pages : anchor[flushed][p] <= anchor[flushed'][p]  BY Grows
<1> PointsInOrder' /\ ClogIsWritten' /\ RedoFollowsAnchors'  BY DEF ClogIsWritten, RedoFollowsAnchors
<1> AnchorComesFirst' /\ Recoverable' /\ CutsAreAwaited'  BY DEF AnchorComesFirst, Recoverable, CutsAreAwaited
<1> PoolIsSound' /\ RoundMissesNothing'  BY DEF PoolIsSound, RoundMissesNothing
<1> QED BY LogStays

\* The page may be torn, but its anchor has been flushed.
LEMMA WriteKeeps == ASSUME Inv, NEW q \in Pages, Write(q) PROVE Inv'
<1> USE DEF Write
<1> OtherTypes'  BY Types DEF OtherTypes
<1> USE Basic
<1> q \in dirty /\ current[q] \in Lsns /\ current[q] <= flushed /\ anchor[current[q]][q] > start  BY DEF PoolIsSound
<1> anchor[current[q]][q] <= anchor[flushed][q]  BY Grows
<1> PointsInOrder' /\ ClogIsWritten' /\ RedoFollowsAnchors'  BY DEF ClogIsWritten, RedoFollowsAnchors
<1> AnchorComesFirst' /\ Recoverable' /\ CutsAreAwaited'  BY DEF AnchorComesFirst, Recoverable, CutsAreAwaited
<1> PoolIsSound' /\ RoundMissesNothing'  BY DEF PoolIsSound, RoundMissesNothing
<1> QED BY LogStays

\* Unless an anchor will rebuild it, the page has not changed since its redo point.
LEMMA MarkCleanKeeps == ASSUME Inv, NEW q \in Pages, MarkClean(q) PROVE Inv'
<1> USE DEF MarkClean
<1> OtherTypes'  BY Types DEF OtherTypes
<1> USE Basic
<1> q \in dirty /\ current[q] \in Lsns /\ current[q] <= flushed /\ current[q] = disk[q]  BY DEF PoolIsSound
<1> DEFINE point == redo[partitionOf[q]]  at == anchor[inserted][q]
<1> ASSUME partitionOf[q] \in begun, anchor[flushed][q] <= oldest
    PROVE (q \in cutting /\ at <= point) \/ disk[q] = due[point][q]
  <2>1. ASSUME NEW l \in Lsns, l >= point, current[q] = due[l][q] PROVE disk[q] = due[point][q]
    <3> due[IF flushed < l THEN flushed ELSE l][q] = current[q]  BY <2>1, Grows
    <3> QED BY <2>1, Grows DEF AnchorComesFirst
  <2> QED BY <2>1 DEF CutsAreAwaited
<1> PointsInOrder' /\ ClogIsWritten' /\ RedoFollowsAnchors'  BY DEF ClogIsWritten, RedoFollowsAnchors
<1> AnchorComesFirst' /\ Recoverable' /\ CutsAreAwaited'  BY DEF AnchorComesFirst, Recoverable, CutsAreAwaited
<1> PoolIsSound' /\ RoundMissesNothing'  BY DEF PoolIsSound, RoundMissesNothing
<1> QED BY LogStays

\* A cut that has been flushed is its page's anchor, and stands for the page at every later point.
LEMMA FlushedCut == ASSUME Inv, NEW p \in Pages, CutIsFlushed(p)
  PROVE /\ anchor[flushed][p] = anchor[inserted][p] /\ anchor[flushed][p] > start /\ due[inserted][p] = Missing
        /\ anchor[inserted][p] <= redo[partitionOf[p]] => due[redo[partitionOf[p]]][p] = Missing
  BY Basic DEF CutIsFlushed, CutsAreAwaited

LEMMA DropBufferKeeps == ASSUME Inv, NEW q \in Pages, DropBuffer(q) PROVE Inv'
<1> USE DEF DropBuffer
<1> OtherTypes'  BY Types DEF OtherTypes
<1> USE Basic
<1> q \in cutting /\ lock[q] = "free" /\ anchor[flushed][q] = anchor[inserted][q]  BY FlushedCut DEF CutIsFlushed
<1> PointsInOrder' /\ ClogIsWritten' /\ RedoFollowsAnchors'  BY DEF ClogIsWritten, RedoFollowsAnchors
<1> AnchorComesFirst' /\ Recoverable' /\ CutsAreAwaited'  BY DEF AnchorComesFirst, Recoverable, CutsAreAwaited
<1> PoolIsSound' /\ RoundMissesNothing'  BY DEF PoolIsSound, RoundMissesNothing
<1> QED BY LogStays

LEMMA TruncateFileKeeps == ASSUME Inv, TruncateFile PROVE Inv'
<1> USE DEF TruncateFile
<1> OtherTypes'  BY Types DEF OtherTypes
<1> USE Basic
<1> PointsInOrder' /\ ClogIsWritten' /\ RedoFollowsAnchors'  BY DEF ClogIsWritten, RedoFollowsAnchors
<1> AnchorComesFirst' /\ CutsAreAwaited' /\ PoolIsSound'
  BY DEF AnchorComesFirst, CutsAreAwaited, PoolIsSound, CutIsFlushed
<1> PagesMatchWal' /\ Recoverable'  BY FlushedCut DEF Recoverable
<1> RoundMissesNothing'  BY FlushedCut DEF RoundMissesNothing, CutsAreAwaited
<1> QED BY LogStays

-----------------------------------------------------------------------------
(* Appending a record                                                       *)

Records == [Pages -> Blocks \cup {"cut", "none"}]

Appended(record) == \A l \in Lsns, p \in Pages :
  /\ wal'[l][p] = IF l = inserted' THEN record[p] ELSE wal[l][p]
  /\ due'[l][p] = IF l > inserted THEN Holding(record[p], inserted', due[inserted][p]) ELSE due[l][p]
  /\ anchor'[l][p] = IF l > inserted THEN Anchoring(record[p], inserted', anchor[inserted][p]) ELSE anchor[l][p]

\* Insert, LogTruncate and LogCommit, as one page sees them
Logs(record) ==
  /\ Up /\ inserted' = inserted + 1 /\ inserted' \in Lsns /\ cutting' \subseteq Pages
  /\ UNCHANGED <<flushed, dirty, files, clog, clogFile, acknowledged, cycle, waits>>
  /\ \/ UNCHANGED <<commits, committing>>
     \/ commits' = commits \cup {inserted'} /\ committing' = committing \cup {inserted'}
  /\ \A p \in Pages :
       /\ p \in cutting' <=> (p \in cutting \/ record[p] = "cut")
       /\ IF record[p] \in Blocks THEN lock[p] = "changed" /\ lock'[p] = "logged" /\ current'[p] = inserted'
          ELSE record[p] \in {"cut", "none"} /\ lock'[p] = lock[p] /\ current'[p] = current[p]
       /\ record[p] = "cut" => p \notin cutting /\ lock[p] \notin {"changed", "logged"}
       /\ record[p] = "delta" => current[p] > redo[partitionOf[p]]

LEMMA Appends == ASSUME Inv, NEW record \in Records, NEW isCommit, XLogInsert(record, isCommit)
  PROVE Appended(record) /\ Tables'
<1>1. Tables  BY Types
<1>2. inserted' \in Lsns /\ Missing \in Contents /\ Lsns \subseteq Contents  BY Basic DEF XLogInsert
<1>3. Appended(record)
  <2> DOMAIN wal = Lsns  BY <1>1 DEF Tables
  <2> QED BY Basic DEF Appended, XLogInsert
<1> HIDE DEF Lsns, Contents, Missing
<1>4. wal \in [Lsns -> Records] /\ commits \in SUBSET Lsns  BY <1>1 DEF Tables, Records
<1>5. wal' \in [Lsns -> Records] /\ commits' \in SUBSET Lsns
  <2> wal' = [wal EXCEPT ![inserted'] = record] /\ commits' \subseteq commits \cup {inserted'}  BY DEF XLogInsert
  <2> QED BY <1>2, <1>4
<1>6. \A l \in Lsns, p \in Pages : due[l][p] \in Contents /\ anchor[l][p] \in Lsns  BY <1>1 DEF Tables
<1>7. due' \in [Lsns -> [Pages -> Contents]]  BY <1>2, <1>6 DEF XLogInsert, Holding
<1>8. anchor' \in [Lsns -> [Pages -> Lsns]]  BY <1>2, <1>6 DEF XLogInsert, Anchoring
<1> QED BY <1>3, <1>5, <1>7, <1>8 DEF Tables, Records

LEMMA LogsKeeps == ASSUME Inv, NEW record, Logs(record), Appended(record), Tables', OtherTypes' PROVE Inv'
<1> USE Basic DEF Logs, Appended, Holding, Anchoring, Blocks
<1> \A p \in cutting : record[p] = "none"  BY DEF CutsAreAwaited
<1> ASSUME NEW p \in Pages, record[p] = "delta"  \* The rule for images
    PROVE due[inserted][p] = current[p] /\ anchor[inserted][p] > redo[partitionOf[p]]
  BY DEF AnchorComesFirst
<1> GhostsFollowWal'
  <2>1. GhostsFollowWal!1'  BY Steps
  <2>2. GhostsFollowWal!2'  OBVIOUS
  <2>3. GhostsFollowWal!3'  BY Grows
  <2> QED BY ONLY <2>1, <2>2, <2>3, Zenon DEF GhostsFollowWal
<1> PointsInOrder' /\ ClogIsWritten' /\ RedoFollowsAnchors'  BY DEF ClogIsWritten, RedoFollowsAnchors
<1> PagesMatchWal' /\ Recoverable'  BY DEF Recoverable
<1> AnchorComesFirst'  BY DEF AnchorComesFirst
<1> PoolIsSound'  BY DEF PoolIsSound
<1> CutsAreAwaited'  BY DEF CutsAreAwaited, PoolIsSound
<1> RoundMissesNothing'  BY DEF RoundMissesNothing, PoolIsSound
<1> TypeOK'  BY ONLY Tables', OtherTypes' DEF TypeOK, Tables, OtherTypes
<1> QED OBVIOUS

LEMMA InsertKeeps == ASSUME Inv, Insert PROVE Inv'
<1> PICK record \in [Pages -> Blocks \cup {"none"}] : Insert!(record)  BY DEF Insert
<1> record \in Records  BY DEF Records
<1> Appended(record) /\ Tables'  BY Appends
<1> inserted' \in Lsns /\ current' \in [Pages -> Contents]  BY Basic DEF XLogInsert, Holding
<1> OtherTypes'  BY Types DEF OtherTypes
<1> Logs(record)  BY Basic DEF Logs, XLogInsert, Holding, Blocks, Threshold
<1> QED BY LogsKeeps

LEMMA LogTruncateKeeps == ASSUME Inv, LogTruncate PROVE Inv'
<1> PICK pages \in SUBSET (Pages \ cutting) : LogTruncate!(pages)  BY DEF LogTruncate
<1> Only(pages, "cut") \in Records  BY DEF Records, Only
<1> Appended(Only(pages, "cut")) /\ Tables'  BY Appends
<1> OtherTypes'  BY Types DEF OtherTypes, XLogInsert
<1> Logs(Only(pages, "cut"))  BY Basic DEF Logs, XLogInsert, Blocks, Only
<1> QED BY LogsKeeps

LEMMA LogCommitKeeps == ASSUME Inv, LogCommit PROVE Inv'
<1> USE DEF LogCommit
<1> Only({}, "none") \in Records  BY DEF Records, Only
<1> Appended(Only({}, "none")) /\ Tables'  BY Appends
<1> OtherTypes'  BY Types DEF OtherTypes, XLogInsert
<1> Logs(Only({}, "none"))  BY Basic DEF Logs, XLogInsert, Blocks, Only
<1> QED BY LogsKeeps

-----------------------------------------------------------------------------
(* Commits and the checkpointer                                             *)

\* These leave alone all that the clauses about pages read.
LEMMA BookkeepingKeeps == ASSUME Inv, Commit \/ EndWait \/ RemoveWal \/ UNCHANGED vars PROVE Inv'
<1> USE DEF Commit, EndWait, RemoveWal, vars
<1> OtherTypes'  BY Types DEF OtherTypes
<1> AnchorComesFirst' /\ Recoverable' /\ CutsAreAwaited'  BY DEF AnchorComesFirst, Recoverable, CutsAreAwaited
<1> PoolIsSound' /\ RoundMissesNothing'  BY DEF PoolIsSound, RoundMissesNothing
<1> RedoFollowsAnchors'  BY DEF RedoFollowsAnchors
<1> USE Basic
<1> PointsInOrder'  OBVIOUS
<1> ClogIsWritten'  BY DEF ClogIsWritten
<1> QED BY LogStays

LEMMA SetRedoKeeps == ASSUME Inv, SetRedo PROVE Inv'
<1> USE DEF SetRedo
<1> OtherTypes'  BY Types DEF OtherTypes
<1> USE Basic
<1> PointsInOrder' /\ RedoFollowsAnchors'  BY DEF RedoFollowsAnchors
<1> ClogIsWritten'  BY DEF ClogIsWritten
<1> AnchorComesFirst' /\ Recoverable' /\ PoolIsSound'  BY DEF AnchorComesFirst, Recoverable, PoolIsSound
<1> CutsAreAwaited'  BY DEF CutsAreAwaited
<1> RoundMissesNothing'  BY DEF RoundMissesNothing, PoolIsSound, CutsAreAwaited
<1> QED BY LogStays

LEMMA FsyncKeeps == ASSUME Inv, Fsync PROVE Inv'
<1> USE DEF Fsync
<1> OtherTypes'  BY Types DEF OtherTypes
<1> USE Basic
<1> PointsInOrder' /\ ClogIsWritten' /\ RedoFollowsAnchors'  BY DEF ClogIsWritten, RedoFollowsAnchors
<1> AnchorComesFirst' /\ Recoverable' /\ CutsAreAwaited'  BY DEF AnchorComesFirst, Recoverable, CutsAreAwaited
<1> PoolIsSound' /\ RoundMissesNothing'  BY DEF PoolIsSound, RoundMissesNothing
<1> QED BY LogStays

\* Every round has ended, so what RoundMissesNothing says of the new points is what Recoverable needs.
LEMMA UpdateControlKeeps == ASSUME Inv, UpdateControl PROVE Inv'
<1> USE DEF UpdateControl
<1> OtherTypes'  BY Types DEF OtherTypes
<1> USE Basic
<1> \A p \in Pages : anchor[redo[partitionOf[p]]][p] <= anchor[flushed][p]  BY Grows
<1> PointsInOrder' /\ ClogIsWritten' /\ RedoFollowsAnchors'  BY DEF ClogIsWritten, RedoFollowsAnchors
<1> AnchorComesFirst' /\ CutsAreAwaited'  BY DEF AnchorComesFirst, CutsAreAwaited
<1> PoolIsSound' /\ RoundMissesNothing'  BY DEF PoolIsSound, RoundMissesNothing
<1> Recoverable'  BY DEF Recoverable, RoundMissesNothing, CutsAreAwaited
<1> QED BY LogStays

-----------------------------------------------------------------------------
(* A crash, and recovery                                                    *)

LEMMA CrashKeeps == ASSUME Inv, Crash PROVE Inv'
<1> Tables'
  <2>1. inserted' \in Lsns /\ Crash!2 /\ Crash!3 /\ Crash!4  BY DEF Crash
  <2>2. Only({}, "none") \in Records  BY DEF Only, Records
  <2> HIDE DEF Lsns, Contents
  <2> QED BY <2>1, <2>2, Types DEF Tables, Records
<1> OtherTypes'  BY Basic, Types DEF Crash, OtherTypes
<1> TypeOK'  BY DEF TypeOK, Tables, OtherTypes
<1> USE Basic DEF Crash, Only
<1> GhostsFollowWal'
  <2>1. ASSUME NEW k \in Lsns, NEW l \in Lsns, NEW p \in Pages PROVE GhostsFollowWal!1!(k, l, p)'
    <3> GhostsFollowWal!1!(k, l, p)  BY Steps
    <3> QED BY DEF Holding, Anchoring, Blocks
  <2>2. GhostsFollowWal!2'  OBVIOUS
  <2>3. GhostsFollowWal!3'  BY Grows
  <2> QED BY ONLY <2>1, <2>2, <2>3, Zenon DEF GhostsFollowWal
<1> \A p \in Pages : anchor[flushed][p] <= anchor[inserted'][p]  BY Grows
<1> PointsInOrder' /\ ClogIsWritten' /\ RedoFollowsAnchors'  BY DEF ClogIsWritten, RedoFollowsAnchors
<1> AnchorComesFirst' /\ Recoverable'  BY DEF AnchorComesFirst, Recoverable
<1> QED BY DEF PoolIsSound, CutsAreAwaited, RoundMissesNothing

\* Redo applies a block just if an anchor after `start` precedes it, and then the page is the one it was made for.
LEMMA Effects == ASSUME Inv, phase = "recovery", next <= inserted, NEW p \in Pages \ redone
  PROVE /\ GhostsFollowWal!1!(next - 1, next, p)!2
        /\ wal[next][p] \in Blocks \cup {"cut", "none"}
        /\ Effect(p) = IF anchor[next][p] > start THEN wal[next][p] ELSE "none"
        /\ Effect(p) = "delta" => current[p] = due[next - 1][p]
<1> USE Basic
<1> next \in Lsns /\ next - 1 \in Lsns /\ start < next  BY DEF RedoFollowsAnchors
<1> wal[next][p] \in Blocks \cup {"cut", "none"}
  <2> HIDE DEF Lsns, Contents, Basics
  <2> QED BY Types DEF Tables
<1> GhostsFollowWal!1!(next - 1, next, p)!2  BY Steps
<1> USE DEF Holding, Anchoring, Blocks, Early
<1> wal[next][p] = "delta" /\ ~Early(p) => anchor[next][p] > control[partitionOf[p]]  BY DEF AnchorComesFirst
<1> QED BY DEF Effect, RedoFollowsAnchors

LEMMA RedoKeeps == ASSUME Inv, Redo PROVE Inv'
<1> PICK pages \in SUBSET (Pages \ redone) : Redo!2!(pages)  BY DEF Redo
<1> PICK victims \in SUBSET {p \in dirty : p \notin pages \/ Effect(p) = "none"} : Redo!2!(pages)!(victims)  OBVIOUS
<1> Replaying  BY DEF Redo
<1> USE Basic DEF Replaying, Holding, Anchoring, Blocks, Early
<1> /\ next \in Lsns /\ next - 1 \in Lsns /\ start < next /\ flushed = inserted
    /\ cutting = {} /\ begun = {} /\ \A p \in Pages : lock[p] = "free"
  BY DEF RedoFollowsAnchors
<1> OtherTypes'  BY Types DEF OtherTypes
<1> PointsInOrder' /\ ClogIsWritten'  BY DEF ClogIsWritten
<1> AnchorComesFirst' /\ CutsAreAwaited' /\ RoundMissesNothing'
  BY DEF AnchorComesFirst, CutsAreAwaited, RoundMissesNothing
<1> PoolIsSound'  BY Effects DEF PoolIsSound
<1> Recoverable'
  <2> \A p \in Pages : anchor[next - 1][p] <= anchor[flushed][p] /\ anchor[next][p] <= anchor[flushed][p]  BY Grows
  <2> QED BY Effects DEF Recoverable, RedoFollowsAnchors
<1> RedoFollowsAnchors'  BY Effects DEF RedoFollowsAnchors
<1> QED BY LogStays

LEMMA NeverFails == Inv => ~Fail
  BY Basic, Effects DEF Fail, Replaying, RedoFollowsAnchors

\* A page that redo has left alone is on disk as of its redo point, and has not changed since.
LEMMA EndRecoveryKeeps == ASSUME Inv, EndRecovery PROVE Inv'
<1> USE DEF EndRecovery
<1> OtherTypes'  BY Types DEF OtherTypes
<1> USE Basic
<1> PointsInOrder' /\ ClogIsWritten' /\ RedoFollowsAnchors'  BY DEF ClogIsWritten, RedoFollowsAnchors
<1> AnchorComesFirst' /\ Recoverable' /\ CutsAreAwaited'  BY DEF AnchorComesFirst, Recoverable, CutsAreAwaited
<1> PoolIsSound' /\ RoundMissesNothing'  BY DEF PoolIsSound, RoundMissesNothing
<1> next - 1 = inserted /\ flushed = inserted /\ redone = {}  BY DEF RedoFollowsAnchors
<1> PagesMatchWal'  BY DEF RedoFollowsAnchors, PoolIsSound, Recoverable, AnchorComesFirst
<1> QED BY LogStays

-----------------------------------------------------------------------------
HIDE DEF Inv

LEMMA Inductive == Inv /\ [Next]_vars => Inv'
  BY ChangingKeeps, FlushingKeeps, WriteKeeps, MarkCleanKeeps, DropBufferKeeps, TruncateFileKeeps, InsertKeeps,
    LogTruncateKeeps, LogCommitKeeps, BookkeepingKeeps, SetRedoKeeps, FsyncKeeps, UpdateControlKeeps, CrashKeeps,
    RedoKeeps, NeverFails, EndRecoveryKeeps DEF Next

THEOREM Safety == Init /\ [][Next]_vars => []Safe
  BY Initial, Inductive, Claim, PTL
=============================================================================
