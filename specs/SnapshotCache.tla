---------------------------- MODULE SnapshotCache ---------------------------
(***************************************************************************)
(* Three ways for GetSnapshotData in PostgreSQL's procarray.c to work:     *)
(*                                                                         *)
(*   "scan"              Read every entry of the proc array.               *)
(*   "shared-cache"      Copy the last scan's result from shared memory,   *)
(*                       as "POC: Cache data in GetSnapshotData()"         *)
(*                       (2017-08-29) proposed.                            *)
(*   "completion-count"  Keep one's own last snapshot if no transaction    *)
(*                       has ended since, as PostgreSQL 14 does.           *)
(*                                                                         *)
(* Left out: xid wraparound; subxid overflow, so one list holds xids and   *)
(* subxids; all of an imported snapshot but its xmin; replication slots;   *)
(* the cached global xmin; the group's links, member flag and extraWaits   *)
(* (see ClogGroup); the queue inside an LWLock.                            *)
(*                                                                         *)
(* To break it, put one of `Safeguards` in `Omit`.                         *)
(***************************************************************************)
EXTENDS Integers, FiniteSets, Apalache, LoadOrder

CONSTANTS
  Design,
  NBackends,
  NTxns,        \* Writing transactions in all, dealt to the backends from the first
  NSubxids,     \* Savepoints in all, dealt likewise
  NSnapshots,   \* Snapshots in all, dealt from the last backend
  NImports,     \* Imports of a snapshot in all, dealt from the first
  NVacuums,     \* Computations of the vacuum horizon
  Aborts,       \* Whether a transaction may abort
  Prepares,     \* or be prepared
  Groups,       \* Whether one that finds the lock busy ends in a group
  Standby,      \* Whether the transactions arrive as WAL, and backends only read
  StaleHeader,  \* Whether a fill begins with the filler's previous header, as in the patch
  Omit

Safeguards == {
  "xid-before-unlock",    \* A new xid is in the array before XidGenLock is released
  "xmin-before-unlock",   \* and an xmin before ProcArrayLock is
  "subxid-before-count",  \* A subxid is in its slot before it is counted
  "import-exclusive",     \* An imported xmin is installed under the exclusive lock

  "subxid-write-barrier", \* between storing a subxid and counting it
  "subxid-read-barrier",  \* between a scan's loads of the count and of the subxids
  "known-write-barrier",  \* between storing known xids and moving their head
  "known-read-barrier",   \* between a scan's loads of the head and of the xids,
  "horizon-read-barrier", \* and between vacuum's

  "invalidate-end",       \* Old snapshots are retired by a commit or an abort,
  "invalidate-group",     \* by a group's leader,
  "invalidate-remove",    \* by the end of a prepared transaction
  "invalidate-replay",    \* and by an end that a standby replays

  "increment-prepare",    \* The completion count also rises at PREPARE
  "increment-subabort",   \* and at a rollback to a savepoint
  "increment-exclusive",  \* PREPARE takes the exclusive lock for that

  "recheck",              \* The filler tests the flag again, holding the try-lock
  "own-xid",              \* It adds its own xids to the cache
  "valid-before-unlock",  \* It sets the flag before it releases the try-lock
  "write-barrier",        \* between filling the cache and setting the flag
  "read-barrier"          \* between testing the flag and copying the cache
}
Has(safeguard) == safeguard \notin Omit

ASSUME KnownSafeguards == Omit \subseteq Safeguards
ASSUME KnownDesign == Design \in {"scan", "shared-cache", "completion-count"}
ASSUME NoOverflow == NSubxids \in 0..64
ASSUME SomeoneWorks == NBackends >= 1 /\ NTxns >= 1
ASSUME SomeoneExports == NImports > 0 => NBackends > 1
ASSUME StandbyOnlyReads == Standby => NSubxids = 0 /\ ~Prepares /\ ~Groups

None == 0  \* No process, no entry and no xid
Bit(flag) == IF flag THEN 1 ELSE 0
Min(set) == CHOOSE x \in set : \A y \in set : x <= y
Max(set) == CHOOSE x \in set : \A y \in set : x >= y
(* @type: Seq(Int) => Set(Int); *) Range(list) == {list[i] : i \in DOMAIN list}
First(list) == IF list = <<>> THEN {} ELSE {list[1]}
Below(list, bound) == SubSeq(list, 1, Min({i \in DOMAIN list : list[i] >= bound} \cup {Len(list) + 1}) - 1)

Backends == 1..NBackends
Vacuums == IF NVacuums = 0 THEN {} ELSE {NBackends + 1}
Startups == IF Standby THEN {NBackends + Cardinality(Vacuums) + 1} ELSE {}
Storers == Backends \cup Startups
Cpus == Storers \cup Vacuums
Hardware == IF Memory = "sc" THEN {} ELSE {NBackends + Cardinality(Vacuums \cup Startups) + 1}

\* Each backend has an entry, and a dummy one for a transaction that it has prepared.
Entries == 1 .. (IF Prepares THEN 2 ELSE 1) * NBackends
Dummy(b) == NBackends + b

Xids == 1 .. NTxns + NSubxids
Infinity == NTxns + NSubxids + 2  \* Above any xmin
\* During PREPARE an xid is in two entries, and may be listed twice.
XipSlots == 1 .. (IF Prepares THEN 2 ELSE 1) * (NTxns + NSubxids)

\* All that is accessed without a lock, or under a shared one while another sharer may store to it.
WeakVariables == {"procXid", "procXmin", "procNsubxids", "procSubxids", "knownArray", "cache", "cacheValid"}
SubxidPlace(e, slot) == (e - 1) * NSubxids + slot
KnownSlots == 1 .. IF Standby /\ Memory # "sc" THEN NTxns ELSE 0

\* What the n-th backend gets of `total`.
Dealt(total, n) == (total + NBackends - n) \div NBackends

Outcomes == IF Aborts THEN {"commit", "abort"} ELSE {"commit"}
PreparedOutcomes == IF Aborts THEN {"commit prepared", "abort prepared"} ELSE {"commit prepared"}
StatusAfter(op) == IF op \in {"commit", "commit prepared"} THEN "committed" ELSE "aborted"

(* @type: { op: Str, xids: Set(Int), done: Bool }; *) NoCall == [op |-> "none", xids |-> {}, done |-> FALSE]
(* @type: { xmin: Int, xmax: Int, xip: Seq(Int) }; *) Blank == [xmin |-> None, xmax |-> None, xip |-> <<>>]

(* --algorithm SnapshotCache {
variables
  xidGenLock = None,
  nextXid = 1,

  exclusive = None,  \* Who holds ProcArrayLock,
  sharers = {},      \* in either mode
  latestCompletedXid = None,
  completionCount = 1,

  \* The proc array. An owner adds its xids, and clears its xmin, without ProcArrayLock.
  procXid = [e \in Entries |-> None],
  procSubxids = [e \in Entries |-> [slot \in 1..NSubxids |-> None]],
  procNsubxids = [e \in Entries |-> 0],
  procXmin = [e \in Entries |-> None],
  knownAssigned = {},  \* On a standby, the primary's running xids,
  \* and the array that has them. Only where memory is reordered could that be told from the set.
  knownArray = [head |-> 0, xid |-> [slot \in KnownSlots |-> None], removed |-> {}],

  group = <<>>,  \* Backends that wait to have their xids cleared, latest first
  sem = [b \in Backends |-> 0],

  \* The shared cache
  cacheLock = None,
  cacheValid = FALSE,
  cache = [xmin |-> None, xmax |-> None, xcnt |-> 0, xip |-> [slot \in XipSlots |-> None]],

  mem = EmptyMemory(Cpus),

  snapshot = [b \in Backends |-> Blank],  \* The one being built. It is private, but the claim speaks of it.

  \* Ghosts, for the properties and the witnesses.
  request = [p \in Backends \cup Startups |-> NoCall],  \* The call in progress
  status = [xid \in Xids |-> "in progress"],
  oldestInUse = [b \in Backends |-> Infinity],          \* The least xmin of b's snapshots
  horizon = None,                                       \* Vacuum removes what was deleted below this
  filler = None,                                        \* Who made the cache valid
  loadOrder = NoLoads(Cpus);

define {
  \* THE CLAIM. A snapshot gives the visibility answers of one instant during its
  \* call, and vacuum removes nothing that it could see.

  Result(b) == [xmin |-> snapshot[b].xmin, xmax |-> snapshot[b].xmax, xip |-> Range(snapshot[b].xip)]
  HasResult(p) == request[p].op = "snapshot" /\ request[p].done

  \* Linearizable: with these as its calls, the spec refines AtomicSnapshots. PlusCal reserves
  \* the word "call", so the lines that say so follow the translation.
  CallOf(p) ==
    LET op == request[p].op
        idle == op \notin {"snapshot", "rollback"} \cup Outcomes \cup PreparedOutcomes
    IN [phase |-> IF idle THEN "idle" ELSE IF request[p].done THEN "done" ELSE "pending",
        kind |-> IF idle THEN "none" ELSE IF op = "snapshot" THEN op ELSE StatusAfter(op),
        xids |-> IF idle THEN {} ELSE request[p].xids,
        snapshot |-> IF HasResult(p) THEN Result(p) ELSE [xmin |-> None, xmax |-> None, xip |-> {}]]

  HorizonRespected == \A b \in Backends : horizon <= oldestInUse[b]

  \* More than visibility needs: reuse cannot be told from a new scan at all.
  \* Nothing ends while b shares the lock, so `status` is that of its instant.
  SameAsFresh ==
    \A b \in Backends : HasResult(b) /\ b \in sharers =>
      LET xmax == Max({xid \in Xids : status[xid] # "in progress"} \cup {None}) + 1
          running == {xid \in Xids : xid < xmax /\ status[xid] = "in progress"}
      IN /\ Result(b).xmax = xmax
         /\ Result(b).xmin = Min(running \cup {xmax})
         /\ {xid \in Result(b).xip : xid < xmax} = running \ request[b].xids

  \* What the algorithm needs.

  Free == exclusive = None /\ sharers = {}

  SubxidsOf(e) == FunAsSeq(procSubxids[e], procNsubxids[e], NSubxids)
  XidsOf(e) == IF procXid[e] = None THEN {} ELSE {procXid[e]} \cup Range(SubxidsOf(e))

  \* A dummy is in the array while it has an xid, which changes only under the exclusive lock.
  NextEntry(after, skipped) ==
    LET rest == {e \in Entries \ skipped : e > after /\ (e \in Backends \/ procXid[e] # None)}
    IN IF rest = {} THEN None ELSE Min(rest)

  \* What b may do next. Only vacuum could tell that it has released its snapshots.
  Choices(b, txnsLeft, subxidsLeft, snapshotsLeft, importsLeft) ==
    LET When(condition, ops) == IF condition THEN ops ELSE {}
        writing == procXid[b] # None
        prepared == Prepares /\ procXid[Dummy(b)] # None
        work == When(snapshotsLeft > 0, {"snapshot"})
                  \cup When(NVacuums > 0 /\ oldestInUse[b] # Infinity, {"release"})
                  \cup When(importsLeft > 0 /\ oldestInUse[b] # Infinity, {"import"})
                  \cup When(~writing /\ txnsLeft > 0, {"begin"})
                  \cup When(writing /\ subxidsLeft > 0, {"savepoint"})
                  \cup When(procNsubxids[b] > 0, {"rollback"})
                  \cup When(writing, Outcomes)
                  \cup When(writing /\ Prepares /\ ~prepared, {"prepare"})
                  \cup When(~writing /\ prepared, PreparedOutcomes)
    IN IF work = {} THEN {"exit"} ELSE work

  \* A scan omits the caller's xids, but the cache is for everyone.
  ToCache(b) ==
    IF Has("own-xid") /\ procXid[b] # None /\ procXid[b] < snapshot[b].xmax
    THEN Append(snapshot[b].xip, procXid[b]) \o SubxidsOf(b) ELSE snapshot[b].xip

  InMemory(field, slot) ==
    CASE field = "procXid" -> procXid[slot]
      [] field = "procXmin" -> procXmin[slot]
      [] field = "procNsubxids" -> procNsubxids[slot]
      [] field = "procSubxids" -> procSubxids[((slot - 1) \div NSubxids) + 1][((slot - 1) % NSubxids) + 1]
      [] field = "knownHead" -> knownArray.head
      [] field = "knownXid" -> knownArray.xid[slot]
      [] field = "valid" -> Bit(cacheValid)
      [] field = "xmin" -> cache.xmin
      [] field = "xmax" -> cache.xmax
      [] field = "xcnt" -> cache.xcnt
      [] OTHER -> cache.xip[slot]
  Load(b, field, slot) == Loads(mem, b, <<field, slot>>, InMemory(field, slot))
  Own(p, field, slot) == (CHOOSE load \in Load(p, field, slot) : TRUE).value  \* Of which p is the only writer

  \* A slot's valid flag is taken to be set from the start, as it can be after compression. So
  \* only a removal, under the lock, hides a slot. These are the lists that p may find in the first n,
  RECURSIVE Listed(_, _, _)
  Listed(m, p, n) ==
    IF n = 0 THEN {<<>>}
    ELSE IF n \in knownArray.removed THEN Listed(m, p, n - 1)
    ELSE {Append(list, load.value) : list \in Listed(m, p, n - 1), load \in Loads(m, p, <<"knownXid", n>>, knownArray.xid[n])}
  \* and in all those below the head.
  KnownLists(m, p, barrier) ==
    IF Memory = "sc" THEN {SelectSeq(FunAsSeq([xid \in Xids |-> xid], NTxns, NTxns), LAMBDA xid : xid \in knownAssigned)}
    ELSE UNION {Listed(IF Has(barrier) THEN ReadBarrier(head.mem, p) ELSE head.mem, p, head.value) :
                  head \in Loads(m, p, <<"knownHead", 0>>, knownArray.head)}

  \* KnownAssignedXidsAdd's stores, for the xids from `xid` to `last`.
  RECURSIVE Noted(_, _, _, _, _)
  Noted(m, p, head, xid, last) ==
    IF xid > last THEN Buffered(IF Has("known-write-barrier") THEN WriteBarrier(m, p) ELSE m, p, <<"knownHead", 0>>, head)
    ELSE Noted(Buffered(m, p, <<"knownXid", head + 1>>, xid), p, head + 1, xid + 1, last)

  LoadsInOrder == NoLoadLate(loadOrder)
}

\* Every operation on an LWLock is one, as is every atomic read-modify-write.
macro FullBarrier() { await Drained(mem, self); mem := ReadBarrier(mem, self); loadOrder := AfterBarrier(loadOrder, self) }

\* A store that waits in the buffer, after a write barrier if `fenced`.
macro Put(fenced, field, slot, value) {
  mem := Buffered(IF fenced THEN WriteBarrier(mem, self) ELSE mem, self, <<field, slot>>, value);
  loadOrder := AfterStore(IF fenced THEN AfterBarrier(loadOrder, self) ELSE loadOrder, self, <<field, slot>>)
}
macro Store(variable, field, slot, value) {
  if (Memory = "sc") { variable := value } else { Put(FALSE, field, slot, value) }
}
\* After a load that is not branched on at once.
macro LeaveOpen(load, field, slot) { mem := load.mem; loadOrder := AfterLoad(loadOrder, self, <<field, slot>>) }

macro LockShared() { await exclusive = None; sharers := sharers \cup {self}; FullBarrier() }
macro ReleaseShared() { sharers := sharers \ {self}; FullBarrier() }
macro LockExclusive() { await Free; exclusive := self; FullBarrier() }
macro ReleaseExclusive() { exclusive := None; FullBarrier() }

macro LockFor(safeguard) { if (Has(safeguard)) { LockExclusive() } else { LockShared() } }
macro UnlockFor(safeguard) { if (Has(safeguard)) { goto Unlock } else { goto UnlockShared } }

macro StoreXmin(value) { Store(cache.xmin, "xmin", 0, value) }
macro StoreXmax(value) { Store(cache.xmax, "xmax", 0, value) }
macro StoreCount(value) { Store(cache.xcnt, "xcnt", 0, value) }
macro StoreValid() {
  filler := self;
  if (Memory = "sc") { cacheValid := TRUE } else { Put(Has("write-barrier"), "valid", 0, 1) }
}

\* These four run under the exclusive lock, which hides the order of their stores. Most go straight to
\* main memory and leave nothing stale, which is sound only while that lock is a barrier.
macro Invalidate(safeguard) {
  if (Has(safeguard) /\ Design = "shared-cache") {
    filler := None;
    if (Memory = "sc") { cacheValid := FALSE } else { Put(FALSE, "valid", 0, 0) }
  } else if (Has(safeguard) /\ Design = "completion-count") { completionCount := completionCount + 1 }
}
macro Increment(safeguard) {
  if (Has(safeguard) /\ Design = "completion-count") { completionCount := completionCount + 1 }
}
macro ClearEntry(e) { procXid[e] := None; procNsubxids[e] := 0; procXmin[e] := None }
macro Complete(p) {
  latestCompletedXid := Max(request[p].xids \cup {latestCompletedXid});
  status := [xid \in Xids |-> IF xid \in request[p].xids THEN StatusAfter(request[p].op) ELSE status[xid]];
  request[p].done := TRUE
}

macro Return() { request[self] := NoCall; goto Call }

macro ScanAfter(e) {
  entry := NextEntry(e, {self});
  if (entry # None) { goto ScanXid }
  else if (Design = "shared-cache") { goto TestInvalid } else { goto Publish }
}
macro AddSubxid() { if (Has("subxid-before-count")) { goto StoreSubxid } else { goto CountSubxid } }
macro XidStored() { if (Has("xid-before-unlock")) { goto XidUnlock } else { Return() } }
macro BeginFill() { if (StaleHeader) { goto StaleXmin } else { goto FillXmin } }
macro StartHorizon() {
  with (list \in KnownLists(mem, self, "horizon-read-barrier")) { oldest := Min(({latestCompletedXid + 1} \cup First(list)) \ {None}) }
}
macro InstallXmin(xmin) { if (procXmin[self] = None) { Store(procXmin[self], "procXmin", self, xmin) } }

\* From here on the snapshot is in use. It is also the next call's previous one.
macro ReturnSnapshot() {
  oldestInUse[self] := Min({oldestInUse[self], snapshot[self].xmin});
  if (snapshotsLeft > 0 /\ Design # "scan") { previous := snapshot[self] } else { previous := Blank };
  snapshot[self] := Blank;
  Return()
}

fair process (Backend \in Backends)
variables
  txnsLeft = IF Standby THEN 0 ELSE Dealt(NTxns, self),
  subxidsLeft = Dealt(NSubxids, self),
  snapshotsLeft = Dealt(NSnapshots, NBackends + 1 - self),
  importsLeft = Dealt(NImports, self),
  newXid = None,
  previous = Blank,
  previousCount = 0,  \* completionCount when that was built
  imported = None,    \* The xmin of the snapshot that it is importing
  entry = None,       \* Where the scan is, or whose snapshot that is
  copied = 0,         \* Progress through a list of xids,
  toCopy = 0,         \* and its length
  members = <<>>,     \* Of the group that this backend leads: those to clear,
  cleared = <<>>;     \* and those to wake
{
Call:-  \* Private: nobody else changes what this reads. So it may as well wait for the
        \* stores to drain, which a call's first lock would do.
  await Drained(mem, self);
  with (op \in Choices(self, txnsLeft, subxidsLeft, snapshotsLeft, importsLeft)) {
    request[self] :=
      [op |-> op, done |-> FALSE,
       xids |-> CASE op \in Outcomes \cup {"snapshot"} -> XidsOf(self)
                  [] op \in PreparedOutcomes -> XidsOf(Dummy(self))
                  [] op = "rollback" -> {procSubxids[self][procNsubxids[self]]}
                  [] OTHER -> {}];
    if (op \in Outcomes \cup {"release", "prepare"}) { oldestInUse[self] := Infinity };
    if (op = "snapshot") { snapshotsLeft := snapshotsLeft - 1; goto ShareLock }
    else if (op = "release") { goto ResetXmin }
    else if (op = "import") { importsLeft := importsLeft - 1; goto ReadExport }
    else if (op = "begin") { txnsLeft := txnsLeft - 1; goto NewXid }
    else if (op = "savepoint") { subxidsLeft := subxidsLeft - 1; goto NewXid }
    else if (op \in Outcomes /\ Groups) { goto TryLock }
    else if (op = "exit") { goto Done } else { goto Lock }
  };

  (*** GetSnapshotData. While the lock is shared no xid ends, but new ones appear. ***)
ShareLock:
  LockShared();
  if (Design = "shared-cache") { goto TestValid } else if (Design = "scan") { goto ReadXmax };
TestCount:  \* GetSnapshotDataReuse
  if (previousCount = completionCount) { snapshot[self] := previous; goto Publish };
ReadXmax:
  snapshot[self] := [xmin |-> Min({latestCompletedXid + 1, procXid[self]} \ {None}),
                     xmax |-> latestCompletedXid + 1, xip |-> <<>>];
  if (Standby) { goto ScanKnown } else { ScanAfter(0) };
ScanXid:
  with (load \in Load(self, "procXid", entry)) {
    mem := load.mem;
    if (load.value # None /\ load.value < snapshot[self].xmax) {
      snapshot[self] := [snapshot[self] EXCEPT !.xmin = Min({@, load.value}), !.xip = Append(@, load.value)]
    } else { ScanAfter(entry) }
  };
ScanCount:
  with (load \in Load(self, "procNsubxids", entry)) {
    mem := IF load.value > 0 /\ Has("subxid-read-barrier") THEN ReadBarrier(load.mem, self) ELSE load.mem;
    toCopy := load.value
  };
  if (toCopy = 0) { ScanAfter(entry) };
ScanSubxid:
  with (place = SubxidPlace(entry, copied + 1), load \in Load(self, "procSubxids", place)) {
    LeaveOpen(load, "procSubxids", place);
    snapshot[self].xip := Append(snapshot[self].xip, load.value)
  };
  if (copied + 1 < toCopy) { copied := copied + 1; goto ScanSubxid }
  else { copied := 0; toCopy := 0; ScanAfter(entry) };
ScanKnown:  \* One load of the array's head. What lies below it is under the lock, once it has arrived.
  with (list \in KnownLists(mem, self, "known-read-barrier")) {
    snapshot[self] := [snapshot[self] EXCEPT !.xmin = Min(First(list) \cup {@}), !.xip = Below(list, snapshot[self].xmax)]
  };
  if (Design # "shared-cache") { goto Publish };

  (*** Filling the shared cache ***)
TestInvalid:
  with (load \in Load(self, "valid", 0)) {
    mem := load.mem;
    if (load.value = 1) { goto Publish }
  };
TryCacheLock:  \* Another backend may have done a whole fill since that test.
  FullBarrier();
  if (cacheLock # None) { goto Publish }
  else { cacheLock := self; if (~Has("recheck")) { BeginFill() } };
Recheck:
  with (load \in Load(self, "valid", 0)) {
    mem := load.mem;
    if (load.value = 1) { goto CacheUnlock } else { BeginFill() }
  };
StaleXmin:  \* The patch copies in the caller's struct before it has been brought up to date.
  StoreXmin(previous.xmin);
StaleXmax:
  StoreXmax(previous.xmax);
StaleCount:
  StoreCount(Len(previous.xip));
FillXmin:
  StoreXmin(snapshot[self].xmin);
FillXmax:
  StoreXmax(snapshot[self].xmax);
  if (ToCache(self) = <<>>) { goto FillCount };
FillXip:
  with (xip = ToCache(self), slot = copied + 1) {
    Store(cache.xip[slot], "xip", slot, xip[slot]);
    if (slot < Len(xip)) { copied := slot; goto FillXip } else { copied := 0 }
  };
FillCount:
  StoreCount(Len(ToCache(self)));
  if (~Has("valid-before-unlock")) { goto EarlyCacheUnlock };
SetValid:
  StoreValid();
  if (~Has("valid-before-unlock")) { goto Publish };
CacheUnlock:
  cacheLock := None;
  FullBarrier();
  goto Publish;
EarlyCacheUnlock:  \* Only without "valid-before-unlock".
  cacheLock := None;
  FullBarrier();
  goto SetValid;

  (*** Copying the shared cache, without its lock ***)
TestValid:
  with (load \in Load(self, "valid", 0)) {
    mem := IF load.value = 1 /\ Has("read-barrier") THEN ReadBarrier(load.mem, self) ELSE load.mem;
    if (load.value = 0) { goto ReadXmax }
  };
CopyXmin:
  with (load \in Load(self, "xmin", 0)) { LeaveOpen(load, "xmin", 0); snapshot[self].xmin := load.value };
CopyXmax:
  with (load \in Load(self, "xmax", 0)) { LeaveOpen(load, "xmax", 0); snapshot[self].xmax := load.value };
CopyCount:
  with (load \in Load(self, "xcnt", 0)) { LeaveOpen(load, "xcnt", 0); toCopy := load.value };
  if (toCopy = 0) { goto Publish };
CopyXip:
  with (slot = Len(snapshot[self].xip) + 1, load \in Load(self, "xip", slot)) {
    LeaveOpen(load, "xip", slot);
    snapshot[self].xip := Append(snapshot[self].xip, load.value)
  };
  if (Len(snapshot[self].xip) < toCopy) { goto CopyXip } else { toCopy := 0 };

Publish:  \* The snapshot is complete, however it was come by.
  if (Has("xmin-before-unlock")) { InstallXmin(snapshot[self].xmin) };
  previousCount := IF Design = "completion-count" /\ snapshotsLeft > 0 THEN completionCount ELSE 0;
  request[self].done := TRUE;
ShareUnlock:
  ReleaseShared();
  if (Has("xmin-before-unlock")) { ReturnSnapshot() };
LatePublish:  \* Only without "xmin-before-unlock".
  InstallXmin(snapshot[self].xmin);
  ReturnSnapshot();

  (*** GetNewTransactionId ***)
NewXid:  \* XidGenLock hides nextXid.
  await xidGenLock = None;
  xidGenLock := self;
  FullBarrier();
  newXid := nextXid;
  nextXid := nextXid + 1;
  if (~Has("xid-before-unlock")) { goto XidUnlock }
  else if (procXid[self] # None) { AddSubxid() };
StoreXid:
  Store(procXid[self], "procXid", self, newXid);
  newXid := None;
  XidStored();
StoreSubxid:  \* Until it is filled, the slot holds a subxid that has ended.
  with (slot = Own(self, "procNsubxids", self) + Bit(Has("subxid-before-count"))) {
    Store(procSubxids[self][slot], "procSubxids", SubxidPlace(self, slot), newXid)
  };
  newXid := None;
  if (~Has("subxid-before-count")) { XidStored() };
CountSubxid:
  if (Memory = "sc") { procNsubxids[self] := procNsubxids[self] + 1 }
  else { Put(Has("subxid-write-barrier"), "procNsubxids", self, procNsubxids[self] + 1) };
  if (Has("subxid-before-count")) { XidStored() } else { goto StoreSubxid };
XidUnlock:
  xidGenLock := None;
  FullBarrier();
  if (Has("xid-before-unlock")) { Return() }
  else if (procXid[self] = None) { goto StoreXid } else { AddSubxid() };

  (*** Under the exclusive lock ***)
Lock:
  LockExclusive();
  if (request[self].op = "rollback") { goto RemoveSubxid }
  else if (request[self].op \in PreparedOutcomes) { goto RemoveDummy }
  else if (request[self].op = "prepare") { goto AddDummy };
EndTransaction:
  ClearEntry(self);
  Complete(self);
  Invalidate("invalidate-end");
  goto Unlock;
RemoveSubxid:  \* XidCacheRemoveRunningXids. The shared cache stays valid.
  procNsubxids[self] := procNsubxids[self] - 1;
  Complete(self);
  Increment("increment-subabort");
  goto Unlock;
RemoveDummy:  \* ProcArrayRemove
  ClearEntry(Dummy(self));
  Complete(self);
  Invalidate("invalidate-remove");
Unlock:
  ReleaseExclusive();
  Return();
UnlockShared:  \* Only without "increment-exclusive" or "import-exclusive".
  ReleaseShared();
  Return();

  (*** ProcArrayInstallImportedXmin. The importer has just taken a snapshot of its own. ***)
ReadExport:  \* Any snapshot that is no newer, said to be any other backend's.
  with (source \in Backends \ {self}, xmin \in 1..oldestInUse[self]) { entry := source; imported := xmin };
ImportLock:
  LockFor("import-exclusive");
TestSource:  \* The source can clear its xmin at any time, with no lock.
  with (load \in Load(self, "procXmin", entry), sourceXmin = load.value) {
    mem := load.mem;
    entry := None;
    if (sourceXmin = None \/ sourceXmin > imported) { imported := None; UnlockFor("import-exclusive") }
  };
InstallImported:
  Store(procXmin[self], "procXmin", self, imported);
  oldestInUse[self] := imported;
  imported := None;
  UnlockFor("import-exclusive");

  (*** PREPARE TRANSACTION ***)
AddDummy:  \* ProcArrayAdd. It retires no snapshot.
  procXid[Dummy(self)] := procXid[self];
  procSubxids[Dummy(self)] := [slot \in 1..NSubxids |->
    procSubxids[IF slot <= procNsubxids[self] THEN self ELSE Dummy(self)][slot]];
  procNsubxids[Dummy(self)] := procNsubxids[self];
AddUnlock:
  ReleaseExclusive();
  if (Design # "completion-count") { goto DisownXid };
ClearLock:  \* ProcArrayClearTransaction, from PostgreSQL 14
  LockFor("increment-exclusive");
ClearTransaction:  \* This backend's snapshots omit an xid that is no longer its own.
  ClearEntry(self);
  Increment("increment-prepare");
  UnlockFor("increment-exclusive");
DisownXid:  \* Before 14 it takes no lock.
  Store(procXid[self], "procXid", self, None);
DisownSubxids:
  Store(procNsubxids[self], "procNsubxids", self, 0);
ResetXmin:  \* Also SnapshotResetXmin, and the end of a transaction with no xid.
  Store(procXmin[self], "procXmin", self, None);
  Return();

  (*** ProcArrayGroupClearXid ***)
TryLock:
  if (Free) { LockExclusive(); goto EndTransaction } else { FullBarrier() };
Join:  \* The compare-and-swap that succeeds.
  group := <<self>> \o group;
  if (Len(group) = 1) { goto LeaderLock };
Sleep:  \* From TryLock on nothing is buffered or stale, so no barrier has anything to do.
  await sem[self] > 0;
  sem[self] := sem[self] - 1;
  Return();
LeaderLock:
  LockExclusive();
Detach:
  members := group;
  group := <<>>;
ClearMember:
  ClearEntry(Head(members));
  Complete(Head(members));
  Invalidate("invalidate-group");
  if (Head(members) # self) { cleared := Append(cleared, Head(members)) };
  members := Tail(members);
  if (members # <<>>) { goto ClearMember };
LeaderUnlock:
  ReleaseExclusive();
  if (cleared = <<>>) { Return() };
Wake:
  sem[Head(cleared)] := sem[Head(cleared)] + 1;
  cleared := Tail(cleared);
  if (cleared # <<>>) { goto Wake } else { Return() };
}

\* ComputeXidHorizons. It shares the lock, so it can miss an xmin that is being published.
fair process (Vacuum \in Vacuums)
variables vacuums = 0, oldest = None, visited = None;
{
HorizonLock:  \* The lock hides latestCompletedXid, and every known xid below it.
  LockShared();
  visited := 1;
  if (Has("horizon-read-barrier")) { StartHorizon(); goto HorizonXid };
HorizonKnown:  \* Only without "horizon-read-barrier", for a value can go stale only once the lock is held.
  StartHorizon();
HorizonXid:  \* Vacuum stores nothing, so no store can pass its loads.
  with (load \in Load(self, "procXid", visited)) { mem := load.mem; oldest := Min({oldest, load.value} \ {None}) };
HorizonXmin:
  with (load \in Load(self, "procXmin", visited)) { mem := load.mem; oldest := Min({oldest, load.value} \ {None}) };
  visited := NextEntry(visited, {});
  if (visited # None) { goto HorizonXid };
HorizonUnlock:
  ReleaseShared();
  horizon := Max({horizon, oldest});
  oldest := None;
  vacuums := vacuums + 1;
  if (vacuums < NVacuums) { goto HorizonLock };
}

\* A standby's startup process. The primary's xids reach the WAL in any order.
fair process (Startup \in Startups) {
ReadRecord:-
  with (xid \in {xid \in Xids : status[xid] = "in progress"},
        op \in Outcomes \cup (IF xid >= nextXid THEN {"write"} ELSE {})) {
    request[self] := [op |-> op, xids |-> {xid}, done |-> FALSE];
    if (xid < nextXid) { goto ReplayLock }
  };
AddKnown:  \* The xids in the gap are running too. One store of the head shows them all.
  knownAssigned := knownAssigned \cup {xid \in Xids : xid >= nextXid /\ xid <= Max(request[self].xids)};
  if (Memory # "sc") { mem := Noted(mem, self, Own(self, "knownHead", 0), nextXid, Max(request[self].xids)) };
  nextXid := Max(request[self].xids) + 1;
  if (request[self].op = "write") { request[self] := NoCall; goto ReadRecord };
ReplayLock:
  LockExclusive();
ExpireKnown:  \* ExpireTreeKnownAssignedTransactionIds
  knownAssigned := knownAssigned \ request[self].xids;
  if (Memory # "sc") {  \* An empty array starts again from its first slot, which keeps its old xid.
    knownArray := IF knownAssigned = {} THEN [knownArray EXCEPT !.head = 0, !.removed = {}]
             ELSE [knownArray EXCEPT !.removed = @ \cup {Max(request[self].xids) - knownArray.xid[1] + 1}]
  };
  Complete(self);
  Invalidate("invalidate-replay");
ReplayUnlock:
  ReleaseExclusive();
  request[self] := NoCall;
  if (\E xid \in Xids : status[xid] = "in progress") { goto ReadRecord };
}

\* A buffered store reaches main memory. This process ends with the last of them.
fair process (StoreBuffers \in Hardware) {
Drain:
  either with (b \in Storers, i \in Drainable(mem, b),
               field = mem[b].stores[i].place[1], slot = mem[b].stores[i].place[2],
               value = mem[b].stores[i].value) {
    mem := AfterDrain(mem, b, i, InMemory(field, slot), {q \in Backends \cup Vacuums : pc[q] # "Done"});
    loadOrder := AfterOverwrite(loadOrder, b, <<field, slot>>);
    if (field = "procXid") { procXid[slot] := value }
    else if (field = "procXmin") { procXmin[slot] := value }
    else if (field = "procNsubxids") { procNsubxids[slot] := value }
    else if (field = "procSubxids") { procSubxids[b][slot - SubxidPlace(b, 0)] := value }
    else if (field = "knownHead") { knownArray.head := value }
    else if (field = "knownXid") { knownArray.xid[slot] := value }
    else if (field = "valid") { cacheValid := value = 1 }
    else if (field = "xmin") { cache.xmin := value }
    else if (field = "xmax") { cache.xmax := value }
    else if (field = "xcnt") { cache.xcnt := value }
    else { cache.xip[slot] := value };
    goto Drain
  } or await \A b \in Storers : pc[b] = "Done" /\ Drained(mem, b);
}
} *)
\* BEGIN TRANSLATION
VARIABLES xidGenLock, nextXid, exclusive, sharers, latestCompletedXid, 
          completionCount, procXid, procSubxids, procNsubxids, procXmin, 
          knownAssigned, knownArray, group, sem, cacheLock, cacheValid, cache, 
          mem, snapshot, request, status, oldestInUse, horizon, filler, 
          loadOrder, pc

(* define statement *)
Result(b) == [xmin |-> snapshot[b].xmin, xmax |-> snapshot[b].xmax, xip |-> Range(snapshot[b].xip)]
HasResult(p) == request[p].op = "snapshot" /\ request[p].done



CallOf(p) ==
  LET op == request[p].op
      idle == op \notin {"snapshot", "rollback"} \cup Outcomes \cup PreparedOutcomes
  IN [phase |-> IF idle THEN "idle" ELSE IF request[p].done THEN "done" ELSE "pending",
      kind |-> IF idle THEN "none" ELSE IF op = "snapshot" THEN op ELSE StatusAfter(op),
      xids |-> IF idle THEN {} ELSE request[p].xids,
      snapshot |-> IF HasResult(p) THEN Result(p) ELSE [xmin |-> None, xmax |-> None, xip |-> {}]]

HorizonRespected == \A b \in Backends : horizon <= oldestInUse[b]



SameAsFresh ==
  \A b \in Backends : HasResult(b) /\ b \in sharers =>
    LET xmax == Max({xid \in Xids : status[xid] # "in progress"} \cup {None}) + 1
        running == {xid \in Xids : xid < xmax /\ status[xid] = "in progress"}
    IN /\ Result(b).xmax = xmax
       /\ Result(b).xmin = Min(running \cup {xmax})
       /\ {xid \in Result(b).xip : xid < xmax} = running \ request[b].xids



Free == exclusive = None /\ sharers = {}

SubxidsOf(e) == FunAsSeq(procSubxids[e], procNsubxids[e], NSubxids)
XidsOf(e) == IF procXid[e] = None THEN {} ELSE {procXid[e]} \cup Range(SubxidsOf(e))


NextEntry(after, skipped) ==
  LET rest == {e \in Entries \ skipped : e > after /\ (e \in Backends \/ procXid[e] # None)}
  IN IF rest = {} THEN None ELSE Min(rest)


Choices(b, txnsLeft, subxidsLeft, snapshotsLeft, importsLeft) ==
  LET When(condition, ops) == IF condition THEN ops ELSE {}
      writing == procXid[b] # None
      prepared == Prepares /\ procXid[Dummy(b)] # None
      work == When(snapshotsLeft > 0, {"snapshot"})
                \cup When(NVacuums > 0 /\ oldestInUse[b] # Infinity, {"release"})
                \cup When(importsLeft > 0 /\ oldestInUse[b] # Infinity, {"import"})
                \cup When(~writing /\ txnsLeft > 0, {"begin"})
                \cup When(writing /\ subxidsLeft > 0, {"savepoint"})
                \cup When(procNsubxids[b] > 0, {"rollback"})
                \cup When(writing, Outcomes)
                \cup When(writing /\ Prepares /\ ~prepared, {"prepare"})
                \cup When(~writing /\ prepared, PreparedOutcomes)
  IN IF work = {} THEN {"exit"} ELSE work


ToCache(b) ==
  IF Has("own-xid") /\ procXid[b] # None /\ procXid[b] < snapshot[b].xmax
  THEN Append(snapshot[b].xip, procXid[b]) \o SubxidsOf(b) ELSE snapshot[b].xip

InMemory(field, slot) ==
  CASE field = "procXid" -> procXid[slot]
    [] field = "procXmin" -> procXmin[slot]
    [] field = "procNsubxids" -> procNsubxids[slot]
    [] field = "procSubxids" -> procSubxids[((slot - 1) \div NSubxids) + 1][((slot - 1) % NSubxids) + 1]
    [] field = "knownHead" -> knownArray.head
    [] field = "knownXid" -> knownArray.xid[slot]
    [] field = "valid" -> Bit(cacheValid)
    [] field = "xmin" -> cache.xmin
    [] field = "xmax" -> cache.xmax
    [] field = "xcnt" -> cache.xcnt
    [] OTHER -> cache.xip[slot]
Load(b, field, slot) == Loads(mem, b, <<field, slot>>, InMemory(field, slot))
Own(p, field, slot) == (CHOOSE load \in Load(p, field, slot) : TRUE).value



RECURSIVE Listed(_, _, _)
Listed(m, p, n) ==
  IF n = 0 THEN {<<>>}
  ELSE IF n \in knownArray.removed THEN Listed(m, p, n - 1)
  ELSE {Append(list, load.value) : list \in Listed(m, p, n - 1), load \in Loads(m, p, <<"knownXid", n>>, knownArray.xid[n])}

KnownLists(m, p, barrier) ==
  IF Memory = "sc" THEN {SelectSeq(FunAsSeq([xid \in Xids |-> xid], NTxns, NTxns), LAMBDA xid : xid \in knownAssigned)}
  ELSE UNION {Listed(IF Has(barrier) THEN ReadBarrier(head.mem, p) ELSE head.mem, p, head.value) :
                head \in Loads(m, p, <<"knownHead", 0>>, knownArray.head)}


RECURSIVE Noted(_, _, _, _, _)
Noted(m, p, head, xid, last) ==
  IF xid > last THEN Buffered(IF Has("known-write-barrier") THEN WriteBarrier(m, p) ELSE m, p, <<"knownHead", 0>>, head)
  ELSE Noted(Buffered(m, p, <<"knownXid", head + 1>>, xid), p, head + 1, xid + 1, last)

LoadsInOrder == NoLoadLate(loadOrder)

VARIABLES txnsLeft, subxidsLeft, snapshotsLeft, importsLeft, newXid, previous, 
          previousCount, imported, entry, copied, toCopy, members, cleared, 
          vacuums, oldest, visited

vars == << xidGenLock, nextXid, exclusive, sharers, latestCompletedXid, 
           completionCount, procXid, procSubxids, procNsubxids, procXmin, 
           knownAssigned, knownArray, group, sem, cacheLock, cacheValid, 
           cache, mem, snapshot, request, status, oldestInUse, horizon, 
           filler, loadOrder, pc, txnsLeft, subxidsLeft, snapshotsLeft, 
           importsLeft, newXid, previous, previousCount, imported, entry, 
           copied, toCopy, members, cleared, vacuums, oldest, visited >>

ProcSet == (Backends) \cup (Vacuums) \cup (Startups) \cup (Hardware)

Init == (* Global variables *)
        /\ xidGenLock = None
        /\ nextXid = 1
        /\ exclusive = None
        /\ sharers = {}
        /\ latestCompletedXid = None
        /\ completionCount = 1
        /\ procXid = [e \in Entries |-> None]
        /\ procSubxids = [e \in Entries |-> [slot \in 1..NSubxids |-> None]]
        /\ procNsubxids = [e \in Entries |-> 0]
        /\ procXmin = [e \in Entries |-> None]
        /\ knownAssigned = {}
        /\ knownArray = [head |-> 0, xid |-> [slot \in KnownSlots |-> None], removed |-> {}]
        /\ group = <<>>
        /\ sem = [b \in Backends |-> 0]
        /\ cacheLock = None
        /\ cacheValid = FALSE
        /\ cache = [xmin |-> None, xmax |-> None, xcnt |-> 0, xip |-> [slot \in XipSlots |-> None]]
        /\ mem = EmptyMemory(Cpus)
        /\ snapshot = [b \in Backends |-> Blank]
        /\ request = [p \in Backends \cup Startups |-> NoCall]
        /\ status = [xid \in Xids |-> "in progress"]
        /\ oldestInUse = [b \in Backends |-> Infinity]
        /\ horizon = None
        /\ filler = None
        /\ loadOrder = NoLoads(Cpus)
        (* Process Backend *)
        /\ txnsLeft = [self \in Backends |-> IF Standby THEN 0 ELSE Dealt(NTxns, self)]
        /\ subxidsLeft = [self \in Backends |-> Dealt(NSubxids, self)]
        /\ snapshotsLeft = [self \in Backends |-> Dealt(NSnapshots, NBackends + 1 - self)]
        /\ importsLeft = [self \in Backends |-> Dealt(NImports, self)]
        /\ newXid = [self \in Backends |-> None]
        /\ previous = [self \in Backends |-> Blank]
        /\ previousCount = [self \in Backends |-> 0]
        /\ imported = [self \in Backends |-> None]
        /\ entry = [self \in Backends |-> None]
        /\ copied = [self \in Backends |-> 0]
        /\ toCopy = [self \in Backends |-> 0]
        /\ members = [self \in Backends |-> <<>>]
        /\ cleared = [self \in Backends |-> <<>>]
        (* Process Vacuum *)
        /\ vacuums = [self \in Vacuums |-> 0]
        /\ oldest = [self \in Vacuums |-> None]
        /\ visited = [self \in Vacuums |-> None]
        /\ pc = [self \in ProcSet |-> CASE self \in Backends -> "Call"
                                        [] self \in Vacuums -> "HorizonLock"
                                        [] self \in Startups -> "ReadRecord"
                                        [] self \in Hardware -> "Drain"]

Call(self) == /\ pc[self] = "Call"
              /\ Drained(mem, self)
              /\ \E op \in Choices(self, txnsLeft[self], subxidsLeft[self], snapshotsLeft[self], importsLeft[self]):
                   /\ request' = [request EXCEPT ![self] = [op |-> op, done |-> FALSE,
                                                            xids |-> CASE op \in Outcomes \cup {"snapshot"} -> XidsOf(self)
                                                                       [] op \in PreparedOutcomes -> XidsOf(Dummy(self))
                                                                       [] op = "rollback" -> {procSubxids[self][procNsubxids[self]]}
                                                                       [] OTHER -> {}]]
                   /\ IF op \in Outcomes \cup {"release", "prepare"}
                         THEN /\ oldestInUse' = [oldestInUse EXCEPT ![self] = Infinity]
                         ELSE /\ TRUE
                              /\ UNCHANGED oldestInUse
                   /\ IF op = "snapshot"
                         THEN /\ snapshotsLeft' = [snapshotsLeft EXCEPT ![self] = snapshotsLeft[self] - 1]
                              /\ pc' = [pc EXCEPT ![self] = "ShareLock"]
                              /\ UNCHANGED << txnsLeft, subxidsLeft, 
                                              importsLeft >>
                         ELSE /\ IF op = "release"
                                    THEN /\ pc' = [pc EXCEPT ![self] = "ResetXmin"]
                                         /\ UNCHANGED << txnsLeft, subxidsLeft, 
                                                         importsLeft >>
                                    ELSE /\ IF op = "import"
                                               THEN /\ importsLeft' = [importsLeft EXCEPT ![self] = importsLeft[self] - 1]
                                                    /\ pc' = [pc EXCEPT ![self] = "ReadExport"]
                                                    /\ UNCHANGED << txnsLeft, 
                                                                    subxidsLeft >>
                                               ELSE /\ IF op = "begin"
                                                          THEN /\ txnsLeft' = [txnsLeft EXCEPT ![self] = txnsLeft[self] - 1]
                                                               /\ pc' = [pc EXCEPT ![self] = "NewXid"]
                                                               /\ UNCHANGED subxidsLeft
                                                          ELSE /\ IF op = "savepoint"
                                                                     THEN /\ subxidsLeft' = [subxidsLeft EXCEPT ![self] = subxidsLeft[self] - 1]
                                                                          /\ pc' = [pc EXCEPT ![self] = "NewXid"]
                                                                     ELSE /\ IF op \in Outcomes /\ Groups
                                                                                THEN /\ pc' = [pc EXCEPT ![self] = "TryLock"]
                                                                                ELSE /\ IF op = "exit"
                                                                                           THEN /\ pc' = [pc EXCEPT ![self] = "Done"]
                                                                                           ELSE /\ pc' = [pc EXCEPT ![self] = "Lock"]
                                                                          /\ UNCHANGED subxidsLeft
                                                               /\ UNCHANGED txnsLeft
                                                    /\ UNCHANGED importsLeft
                              /\ UNCHANGED snapshotsLeft
              /\ UNCHANGED << xidGenLock, nextXid, exclusive, sharers, 
                              latestCompletedXid, completionCount, procXid, 
                              procSubxids, procNsubxids, procXmin, 
                              knownAssigned, knownArray, group, sem, cacheLock, 
                              cacheValid, cache, mem, snapshot, status, 
                              horizon, filler, loadOrder, newXid, previous, 
                              previousCount, imported, entry, copied, toCopy, 
                              members, cleared, vacuums, oldest, visited >>

ShareLock(self) == /\ pc[self] = "ShareLock"
                   /\ exclusive = None
                   /\ sharers' = (sharers \cup {self})
                   /\ Drained(mem, self)
                   /\ mem' = ReadBarrier(mem, self)
                   /\ loadOrder' = AfterBarrier(loadOrder, self)
                   /\ IF Design = "shared-cache"
                         THEN /\ pc' = [pc EXCEPT ![self] = "TestValid"]
                         ELSE /\ IF Design = "scan"
                                    THEN /\ pc' = [pc EXCEPT ![self] = "ReadXmax"]
                                    ELSE /\ pc' = [pc EXCEPT ![self] = "TestCount"]
                   /\ UNCHANGED << xidGenLock, nextXid, exclusive, 
                                   latestCompletedXid, completionCount, 
                                   procXid, procSubxids, procNsubxids, 
                                   procXmin, knownAssigned, knownArray, group, 
                                   sem, cacheLock, cacheValid, cache, snapshot, 
                                   request, status, oldestInUse, horizon, 
                                   filler, txnsLeft, subxidsLeft, 
                                   snapshotsLeft, importsLeft, newXid, 
                                   previous, previousCount, imported, entry, 
                                   copied, toCopy, members, cleared, vacuums, 
                                   oldest, visited >>

TestCount(self) == /\ pc[self] = "TestCount"
                   /\ IF previousCount[self] = completionCount
                         THEN /\ snapshot' = [snapshot EXCEPT ![self] = previous[self]]
                              /\ pc' = [pc EXCEPT ![self] = "Publish"]
                         ELSE /\ pc' = [pc EXCEPT ![self] = "ReadXmax"]
                              /\ UNCHANGED snapshot
                   /\ UNCHANGED << xidGenLock, nextXid, exclusive, sharers, 
                                   latestCompletedXid, completionCount, 
                                   procXid, procSubxids, procNsubxids, 
                                   procXmin, knownAssigned, knownArray, group, 
                                   sem, cacheLock, cacheValid, cache, mem, 
                                   request, status, oldestInUse, horizon, 
                                   filler, loadOrder, txnsLeft, subxidsLeft, 
                                   snapshotsLeft, importsLeft, newXid, 
                                   previous, previousCount, imported, entry, 
                                   copied, toCopy, members, cleared, vacuums, 
                                   oldest, visited >>

ReadXmax(self) == /\ pc[self] = "ReadXmax"
                  /\ snapshot' = [snapshot EXCEPT ![self] = [xmin |-> Min({latestCompletedXid + 1, procXid[self]} \ {None}),
                                                             xmax |-> latestCompletedXid + 1, xip |-> <<>>]]
                  /\ IF Standby
                        THEN /\ pc' = [pc EXCEPT ![self] = "ScanKnown"]
                             /\ entry' = entry
                        ELSE /\ entry' = [entry EXCEPT ![self] = NextEntry(0, {self})]
                             /\ IF entry'[self] # None
                                   THEN /\ pc' = [pc EXCEPT ![self] = "ScanXid"]
                                   ELSE /\ IF Design = "shared-cache"
                                              THEN /\ pc' = [pc EXCEPT ![self] = "TestInvalid"]
                                              ELSE /\ pc' = [pc EXCEPT ![self] = "Publish"]
                  /\ UNCHANGED << xidGenLock, nextXid, exclusive, sharers, 
                                  latestCompletedXid, completionCount, procXid, 
                                  procSubxids, procNsubxids, procXmin, 
                                  knownAssigned, knownArray, group, sem, 
                                  cacheLock, cacheValid, cache, mem, request, 
                                  status, oldestInUse, horizon, filler, 
                                  loadOrder, txnsLeft, subxidsLeft, 
                                  snapshotsLeft, importsLeft, newXid, previous, 
                                  previousCount, imported, copied, toCopy, 
                                  members, cleared, vacuums, oldest, visited >>

ScanXid(self) == /\ pc[self] = "ScanXid"
                 /\ \E load \in Load(self, "procXid", entry[self]):
                      /\ mem' = load.mem
                      /\ IF load.value # None /\ load.value < snapshot[self].xmax
                            THEN /\ snapshot' = [snapshot EXCEPT ![self] = [snapshot[self] EXCEPT !.xmin = Min({@, load.value}), !.xip = Append(@, load.value)]]
                                 /\ pc' = [pc EXCEPT ![self] = "ScanCount"]
                                 /\ entry' = entry
                            ELSE /\ entry' = [entry EXCEPT ![self] = NextEntry(entry[self], {self})]
                                 /\ IF entry'[self] # None
                                       THEN /\ pc' = [pc EXCEPT ![self] = "ScanXid"]
                                       ELSE /\ IF Design = "shared-cache"
                                                  THEN /\ pc' = [pc EXCEPT ![self] = "TestInvalid"]
                                                  ELSE /\ pc' = [pc EXCEPT ![self] = "Publish"]
                                 /\ UNCHANGED snapshot
                 /\ UNCHANGED << xidGenLock, nextXid, exclusive, sharers, 
                                 latestCompletedXid, completionCount, procXid, 
                                 procSubxids, procNsubxids, procXmin, 
                                 knownAssigned, knownArray, group, sem, 
                                 cacheLock, cacheValid, cache, request, status, 
                                 oldestInUse, horizon, filler, loadOrder, 
                                 txnsLeft, subxidsLeft, snapshotsLeft, 
                                 importsLeft, newXid, previous, previousCount, 
                                 imported, copied, toCopy, members, cleared, 
                                 vacuums, oldest, visited >>

ScanCount(self) == /\ pc[self] = "ScanCount"
                   /\ \E load \in Load(self, "procNsubxids", entry[self]):
                        /\ mem' = (IF load.value > 0 /\ Has("subxid-read-barrier") THEN ReadBarrier(load.mem, self) ELSE load.mem)
                        /\ toCopy' = [toCopy EXCEPT ![self] = load.value]
                   /\ IF toCopy'[self] = 0
                         THEN /\ entry' = [entry EXCEPT ![self] = NextEntry(entry[self], {self})]
                              /\ IF entry'[self] # None
                                    THEN /\ pc' = [pc EXCEPT ![self] = "ScanXid"]
                                    ELSE /\ IF Design = "shared-cache"
                                               THEN /\ pc' = [pc EXCEPT ![self] = "TestInvalid"]
                                               ELSE /\ pc' = [pc EXCEPT ![self] = "Publish"]
                         ELSE /\ pc' = [pc EXCEPT ![self] = "ScanSubxid"]
                              /\ entry' = entry
                   /\ UNCHANGED << xidGenLock, nextXid, exclusive, sharers, 
                                   latestCompletedXid, completionCount, 
                                   procXid, procSubxids, procNsubxids, 
                                   procXmin, knownAssigned, knownArray, group, 
                                   sem, cacheLock, cacheValid, cache, snapshot, 
                                   request, status, oldestInUse, horizon, 
                                   filler, loadOrder, txnsLeft, subxidsLeft, 
                                   snapshotsLeft, importsLeft, newXid, 
                                   previous, previousCount, imported, copied, 
                                   members, cleared, vacuums, oldest, visited >>

ScanSubxid(self) == /\ pc[self] = "ScanSubxid"
                    /\ LET place == SubxidPlace(entry[self], copied[self] + 1) IN
                         \E load \in Load(self, "procSubxids", place):
                           /\ mem' = load.mem
                           /\ loadOrder' = AfterLoad(loadOrder, self, <<"procSubxids", place>>)
                           /\ snapshot' = [snapshot EXCEPT ![self].xip = Append(snapshot[self].xip, load.value)]
                    /\ IF copied[self] + 1 < toCopy[self]
                          THEN /\ copied' = [copied EXCEPT ![self] = copied[self] + 1]
                               /\ pc' = [pc EXCEPT ![self] = "ScanSubxid"]
                               /\ UNCHANGED << entry, toCopy >>
                          ELSE /\ copied' = [copied EXCEPT ![self] = 0]
                               /\ toCopy' = [toCopy EXCEPT ![self] = 0]
                               /\ entry' = [entry EXCEPT ![self] = NextEntry(entry[self], {self})]
                               /\ IF entry'[self] # None
                                     THEN /\ pc' = [pc EXCEPT ![self] = "ScanXid"]
                                     ELSE /\ IF Design = "shared-cache"
                                                THEN /\ pc' = [pc EXCEPT ![self] = "TestInvalid"]
                                                ELSE /\ pc' = [pc EXCEPT ![self] = "Publish"]
                    /\ UNCHANGED << xidGenLock, nextXid, exclusive, sharers, 
                                    latestCompletedXid, completionCount, 
                                    procXid, procSubxids, procNsubxids, 
                                    procXmin, knownAssigned, knownArray, group, 
                                    sem, cacheLock, cacheValid, cache, request, 
                                    status, oldestInUse, horizon, filler, 
                                    txnsLeft, subxidsLeft, snapshotsLeft, 
                                    importsLeft, newXid, previous, 
                                    previousCount, imported, members, cleared, 
                                    vacuums, oldest, visited >>

ScanKnown(self) == /\ pc[self] = "ScanKnown"
                   /\ \E list \in KnownLists(mem, self, "known-read-barrier"):
                        snapshot' = [snapshot EXCEPT ![self] = [snapshot[self] EXCEPT !.xmin = Min(First(list) \cup {@}), !.xip = Below(list, snapshot[self].xmax)]]
                   /\ IF Design # "shared-cache"
                         THEN /\ pc' = [pc EXCEPT ![self] = "Publish"]
                         ELSE /\ pc' = [pc EXCEPT ![self] = "TestInvalid"]
                   /\ UNCHANGED << xidGenLock, nextXid, exclusive, sharers, 
                                   latestCompletedXid, completionCount, 
                                   procXid, procSubxids, procNsubxids, 
                                   procXmin, knownAssigned, knownArray, group, 
                                   sem, cacheLock, cacheValid, cache, mem, 
                                   request, status, oldestInUse, horizon, 
                                   filler, loadOrder, txnsLeft, subxidsLeft, 
                                   snapshotsLeft, importsLeft, newXid, 
                                   previous, previousCount, imported, entry, 
                                   copied, toCopy, members, cleared, vacuums, 
                                   oldest, visited >>

TestInvalid(self) == /\ pc[self] = "TestInvalid"
                     /\ \E load \in Load(self, "valid", 0):
                          /\ mem' = load.mem
                          /\ IF load.value = 1
                                THEN /\ pc' = [pc EXCEPT ![self] = "Publish"]
                                ELSE /\ pc' = [pc EXCEPT ![self] = "TryCacheLock"]
                     /\ UNCHANGED << xidGenLock, nextXid, exclusive, sharers, 
                                     latestCompletedXid, completionCount, 
                                     procXid, procSubxids, procNsubxids, 
                                     procXmin, knownAssigned, knownArray, 
                                     group, sem, cacheLock, cacheValid, cache, 
                                     snapshot, request, status, oldestInUse, 
                                     horizon, filler, loadOrder, txnsLeft, 
                                     subxidsLeft, snapshotsLeft, importsLeft, 
                                     newXid, previous, previousCount, imported, 
                                     entry, copied, toCopy, members, cleared, 
                                     vacuums, oldest, visited >>

TryCacheLock(self) == /\ pc[self] = "TryCacheLock"
                      /\ Drained(mem, self)
                      /\ mem' = ReadBarrier(mem, self)
                      /\ loadOrder' = AfterBarrier(loadOrder, self)
                      /\ IF cacheLock # None
                            THEN /\ pc' = [pc EXCEPT ![self] = "Publish"]
                                 /\ UNCHANGED cacheLock
                            ELSE /\ cacheLock' = self
                                 /\ IF ~Has("recheck")
                                       THEN /\ IF StaleHeader
                                                  THEN /\ pc' = [pc EXCEPT ![self] = "StaleXmin"]
                                                  ELSE /\ pc' = [pc EXCEPT ![self] = "FillXmin"]
                                       ELSE /\ pc' = [pc EXCEPT ![self] = "Recheck"]
                      /\ UNCHANGED << xidGenLock, nextXid, exclusive, sharers, 
                                      latestCompletedXid, completionCount, 
                                      procXid, procSubxids, procNsubxids, 
                                      procXmin, knownAssigned, knownArray, 
                                      group, sem, cacheValid, cache, snapshot, 
                                      request, status, oldestInUse, horizon, 
                                      filler, txnsLeft, subxidsLeft, 
                                      snapshotsLeft, importsLeft, newXid, 
                                      previous, previousCount, imported, entry, 
                                      copied, toCopy, members, cleared, 
                                      vacuums, oldest, visited >>

Recheck(self) == /\ pc[self] = "Recheck"
                 /\ \E load \in Load(self, "valid", 0):
                      /\ mem' = load.mem
                      /\ IF load.value = 1
                            THEN /\ pc' = [pc EXCEPT ![self] = "CacheUnlock"]
                            ELSE /\ IF StaleHeader
                                       THEN /\ pc' = [pc EXCEPT ![self] = "StaleXmin"]
                                       ELSE /\ pc' = [pc EXCEPT ![self] = "FillXmin"]
                 /\ UNCHANGED << xidGenLock, nextXid, exclusive, sharers, 
                                 latestCompletedXid, completionCount, procXid, 
                                 procSubxids, procNsubxids, procXmin, 
                                 knownAssigned, knownArray, group, sem, 
                                 cacheLock, cacheValid, cache, snapshot, 
                                 request, status, oldestInUse, horizon, filler, 
                                 loadOrder, txnsLeft, subxidsLeft, 
                                 snapshotsLeft, importsLeft, newXid, previous, 
                                 previousCount, imported, entry, copied, 
                                 toCopy, members, cleared, vacuums, oldest, 
                                 visited >>

StaleXmin(self) == /\ pc[self] = "StaleXmin"
                   /\ IF Memory = "sc"
                         THEN /\ cache' = [cache EXCEPT !.xmin = previous[self].xmin]
                              /\ UNCHANGED << mem, loadOrder >>
                         ELSE /\ mem' = Buffered(IF FALSE THEN WriteBarrier(mem, self) ELSE mem, self, <<"xmin", 0>>, (previous[self].xmin))
                              /\ loadOrder' = AfterStore(IF FALSE THEN AfterBarrier(loadOrder, self) ELSE loadOrder, self, <<"xmin", 0>>)
                              /\ cache' = cache
                   /\ pc' = [pc EXCEPT ![self] = "StaleXmax"]
                   /\ UNCHANGED << xidGenLock, nextXid, exclusive, sharers, 
                                   latestCompletedXid, completionCount, 
                                   procXid, procSubxids, procNsubxids, 
                                   procXmin, knownAssigned, knownArray, group, 
                                   sem, cacheLock, cacheValid, snapshot, 
                                   request, status, oldestInUse, horizon, 
                                   filler, txnsLeft, subxidsLeft, 
                                   snapshotsLeft, importsLeft, newXid, 
                                   previous, previousCount, imported, entry, 
                                   copied, toCopy, members, cleared, vacuums, 
                                   oldest, visited >>

StaleXmax(self) == /\ pc[self] = "StaleXmax"
                   /\ IF Memory = "sc"
                         THEN /\ cache' = [cache EXCEPT !.xmax = previous[self].xmax]
                              /\ UNCHANGED << mem, loadOrder >>
                         ELSE /\ mem' = Buffered(IF FALSE THEN WriteBarrier(mem, self) ELSE mem, self, <<"xmax", 0>>, (previous[self].xmax))
                              /\ loadOrder' = AfterStore(IF FALSE THEN AfterBarrier(loadOrder, self) ELSE loadOrder, self, <<"xmax", 0>>)
                              /\ cache' = cache
                   /\ pc' = [pc EXCEPT ![self] = "StaleCount"]
                   /\ UNCHANGED << xidGenLock, nextXid, exclusive, sharers, 
                                   latestCompletedXid, completionCount, 
                                   procXid, procSubxids, procNsubxids, 
                                   procXmin, knownAssigned, knownArray, group, 
                                   sem, cacheLock, cacheValid, snapshot, 
                                   request, status, oldestInUse, horizon, 
                                   filler, txnsLeft, subxidsLeft, 
                                   snapshotsLeft, importsLeft, newXid, 
                                   previous, previousCount, imported, entry, 
                                   copied, toCopy, members, cleared, vacuums, 
                                   oldest, visited >>

StaleCount(self) == /\ pc[self] = "StaleCount"
                    /\ IF Memory = "sc"
                          THEN /\ cache' = [cache EXCEPT !.xcnt = Len(previous[self].xip)]
                               /\ UNCHANGED << mem, loadOrder >>
                          ELSE /\ mem' = Buffered(IF FALSE THEN WriteBarrier(mem, self) ELSE mem, self, <<"xcnt", 0>>, (Len(previous[self].xip)))
                               /\ loadOrder' = AfterStore(IF FALSE THEN AfterBarrier(loadOrder, self) ELSE loadOrder, self, <<"xcnt", 0>>)
                               /\ cache' = cache
                    /\ pc' = [pc EXCEPT ![self] = "FillXmin"]
                    /\ UNCHANGED << xidGenLock, nextXid, exclusive, sharers, 
                                    latestCompletedXid, completionCount, 
                                    procXid, procSubxids, procNsubxids, 
                                    procXmin, knownAssigned, knownArray, group, 
                                    sem, cacheLock, cacheValid, snapshot, 
                                    request, status, oldestInUse, horizon, 
                                    filler, txnsLeft, subxidsLeft, 
                                    snapshotsLeft, importsLeft, newXid, 
                                    previous, previousCount, imported, entry, 
                                    copied, toCopy, members, cleared, vacuums, 
                                    oldest, visited >>

FillXmin(self) == /\ pc[self] = "FillXmin"
                  /\ IF Memory = "sc"
                        THEN /\ cache' = [cache EXCEPT !.xmin = snapshot[self].xmin]
                             /\ UNCHANGED << mem, loadOrder >>
                        ELSE /\ mem' = Buffered(IF FALSE THEN WriteBarrier(mem, self) ELSE mem, self, <<"xmin", 0>>, (snapshot[self].xmin))
                             /\ loadOrder' = AfterStore(IF FALSE THEN AfterBarrier(loadOrder, self) ELSE loadOrder, self, <<"xmin", 0>>)
                             /\ cache' = cache
                  /\ pc' = [pc EXCEPT ![self] = "FillXmax"]
                  /\ UNCHANGED << xidGenLock, nextXid, exclusive, sharers, 
                                  latestCompletedXid, completionCount, procXid, 
                                  procSubxids, procNsubxids, procXmin, 
                                  knownAssigned, knownArray, group, sem, 
                                  cacheLock, cacheValid, snapshot, request, 
                                  status, oldestInUse, horizon, filler, 
                                  txnsLeft, subxidsLeft, snapshotsLeft, 
                                  importsLeft, newXid, previous, previousCount, 
                                  imported, entry, copied, toCopy, members, 
                                  cleared, vacuums, oldest, visited >>

FillXmax(self) == /\ pc[self] = "FillXmax"
                  /\ IF Memory = "sc"
                        THEN /\ cache' = [cache EXCEPT !.xmax = snapshot[self].xmax]
                             /\ UNCHANGED << mem, loadOrder >>
                        ELSE /\ mem' = Buffered(IF FALSE THEN WriteBarrier(mem, self) ELSE mem, self, <<"xmax", 0>>, (snapshot[self].xmax))
                             /\ loadOrder' = AfterStore(IF FALSE THEN AfterBarrier(loadOrder, self) ELSE loadOrder, self, <<"xmax", 0>>)
                             /\ cache' = cache
                  /\ IF ToCache(self) = <<>>
                        THEN /\ pc' = [pc EXCEPT ![self] = "FillCount"]
                        ELSE /\ pc' = [pc EXCEPT ![self] = "FillXip"]
                  /\ UNCHANGED << xidGenLock, nextXid, exclusive, sharers, 
                                  latestCompletedXid, completionCount, procXid, 
                                  procSubxids, procNsubxids, procXmin, 
                                  knownAssigned, knownArray, group, sem, 
                                  cacheLock, cacheValid, snapshot, request, 
                                  status, oldestInUse, horizon, filler, 
                                  txnsLeft, subxidsLeft, snapshotsLeft, 
                                  importsLeft, newXid, previous, previousCount, 
                                  imported, entry, copied, toCopy, members, 
                                  cleared, vacuums, oldest, visited >>

FillXip(self) == /\ pc[self] = "FillXip"
                 /\ LET xip == ToCache(self) IN
                      LET slot == copied[self] + 1 IN
                        /\ IF Memory = "sc"
                              THEN /\ cache' = [cache EXCEPT !.xip[slot] = xip[slot]]
                                   /\ UNCHANGED << mem, loadOrder >>
                              ELSE /\ mem' = Buffered(IF FALSE THEN WriteBarrier(mem, self) ELSE mem, self, <<"xip", slot>>, (xip[slot]))
                                   /\ loadOrder' = AfterStore(IF FALSE THEN AfterBarrier(loadOrder, self) ELSE loadOrder, self, <<"xip", slot>>)
                                   /\ cache' = cache
                        /\ IF slot < Len(xip)
                              THEN /\ copied' = [copied EXCEPT ![self] = slot]
                                   /\ pc' = [pc EXCEPT ![self] = "FillXip"]
                              ELSE /\ copied' = [copied EXCEPT ![self] = 0]
                                   /\ pc' = [pc EXCEPT ![self] = "FillCount"]
                 /\ UNCHANGED << xidGenLock, nextXid, exclusive, sharers, 
                                 latestCompletedXid, completionCount, procXid, 
                                 procSubxids, procNsubxids, procXmin, 
                                 knownAssigned, knownArray, group, sem, 
                                 cacheLock, cacheValid, snapshot, request, 
                                 status, oldestInUse, horizon, filler, 
                                 txnsLeft, subxidsLeft, snapshotsLeft, 
                                 importsLeft, newXid, previous, previousCount, 
                                 imported, entry, toCopy, members, cleared, 
                                 vacuums, oldest, visited >>

FillCount(self) == /\ pc[self] = "FillCount"
                   /\ IF Memory = "sc"
                         THEN /\ cache' = [cache EXCEPT !.xcnt = Len(ToCache(self))]
                              /\ UNCHANGED << mem, loadOrder >>
                         ELSE /\ mem' = Buffered(IF FALSE THEN WriteBarrier(mem, self) ELSE mem, self, <<"xcnt", 0>>, (Len(ToCache(self))))
                              /\ loadOrder' = AfterStore(IF FALSE THEN AfterBarrier(loadOrder, self) ELSE loadOrder, self, <<"xcnt", 0>>)
                              /\ cache' = cache
                   /\ IF ~Has("valid-before-unlock")
                         THEN /\ pc' = [pc EXCEPT ![self] = "EarlyCacheUnlock"]
                         ELSE /\ pc' = [pc EXCEPT ![self] = "SetValid"]
                   /\ UNCHANGED << xidGenLock, nextXid, exclusive, sharers, 
                                   latestCompletedXid, completionCount, 
                                   procXid, procSubxids, procNsubxids, 
                                   procXmin, knownAssigned, knownArray, group, 
                                   sem, cacheLock, cacheValid, snapshot, 
                                   request, status, oldestInUse, horizon, 
                                   filler, txnsLeft, subxidsLeft, 
                                   snapshotsLeft, importsLeft, newXid, 
                                   previous, previousCount, imported, entry, 
                                   copied, toCopy, members, cleared, vacuums, 
                                   oldest, visited >>

SetValid(self) == /\ pc[self] = "SetValid"
                  /\ filler' = self
                  /\ IF Memory = "sc"
                        THEN /\ cacheValid' = TRUE
                             /\ UNCHANGED << mem, loadOrder >>
                        ELSE /\ mem' = Buffered(IF (Has("write-barrier")) THEN WriteBarrier(mem, self) ELSE mem, self, <<"valid", 0>>, 1)
                             /\ loadOrder' = AfterStore(IF (Has("write-barrier")) THEN AfterBarrier(loadOrder, self) ELSE loadOrder, self, <<"valid", 0>>)
                             /\ UNCHANGED cacheValid
                  /\ IF ~Has("valid-before-unlock")
                        THEN /\ pc' = [pc EXCEPT ![self] = "Publish"]
                        ELSE /\ pc' = [pc EXCEPT ![self] = "CacheUnlock"]
                  /\ UNCHANGED << xidGenLock, nextXid, exclusive, sharers, 
                                  latestCompletedXid, completionCount, procXid, 
                                  procSubxids, procNsubxids, procXmin, 
                                  knownAssigned, knownArray, group, sem, 
                                  cacheLock, cache, snapshot, request, status, 
                                  oldestInUse, horizon, txnsLeft, subxidsLeft, 
                                  snapshotsLeft, importsLeft, newXid, previous, 
                                  previousCount, imported, entry, copied, 
                                  toCopy, members, cleared, vacuums, oldest, 
                                  visited >>

CacheUnlock(self) == /\ pc[self] = "CacheUnlock"
                     /\ cacheLock' = None
                     /\ Drained(mem, self)
                     /\ mem' = ReadBarrier(mem, self)
                     /\ loadOrder' = AfterBarrier(loadOrder, self)
                     /\ pc' = [pc EXCEPT ![self] = "Publish"]
                     /\ UNCHANGED << xidGenLock, nextXid, exclusive, sharers, 
                                     latestCompletedXid, completionCount, 
                                     procXid, procSubxids, procNsubxids, 
                                     procXmin, knownAssigned, knownArray, 
                                     group, sem, cacheValid, cache, snapshot, 
                                     request, status, oldestInUse, horizon, 
                                     filler, txnsLeft, subxidsLeft, 
                                     snapshotsLeft, importsLeft, newXid, 
                                     previous, previousCount, imported, entry, 
                                     copied, toCopy, members, cleared, vacuums, 
                                     oldest, visited >>

EarlyCacheUnlock(self) == /\ pc[self] = "EarlyCacheUnlock"
                          /\ cacheLock' = None
                          /\ Drained(mem, self)
                          /\ mem' = ReadBarrier(mem, self)
                          /\ loadOrder' = AfterBarrier(loadOrder, self)
                          /\ pc' = [pc EXCEPT ![self] = "SetValid"]
                          /\ UNCHANGED << xidGenLock, nextXid, exclusive, 
                                          sharers, latestCompletedXid, 
                                          completionCount, procXid, 
                                          procSubxids, procNsubxids, procXmin, 
                                          knownAssigned, knownArray, group, 
                                          sem, cacheValid, cache, snapshot, 
                                          request, status, oldestInUse, 
                                          horizon, filler, txnsLeft, 
                                          subxidsLeft, snapshotsLeft, 
                                          importsLeft, newXid, previous, 
                                          previousCount, imported, entry, 
                                          copied, toCopy, members, cleared, 
                                          vacuums, oldest, visited >>

TestValid(self) == /\ pc[self] = "TestValid"
                   /\ \E load \in Load(self, "valid", 0):
                        /\ mem' = (IF load.value = 1 /\ Has("read-barrier") THEN ReadBarrier(load.mem, self) ELSE load.mem)
                        /\ IF load.value = 0
                              THEN /\ pc' = [pc EXCEPT ![self] = "ReadXmax"]
                              ELSE /\ pc' = [pc EXCEPT ![self] = "CopyXmin"]
                   /\ UNCHANGED << xidGenLock, nextXid, exclusive, sharers, 
                                   latestCompletedXid, completionCount, 
                                   procXid, procSubxids, procNsubxids, 
                                   procXmin, knownAssigned, knownArray, group, 
                                   sem, cacheLock, cacheValid, cache, snapshot, 
                                   request, status, oldestInUse, horizon, 
                                   filler, loadOrder, txnsLeft, subxidsLeft, 
                                   snapshotsLeft, importsLeft, newXid, 
                                   previous, previousCount, imported, entry, 
                                   copied, toCopy, members, cleared, vacuums, 
                                   oldest, visited >>

CopyXmin(self) == /\ pc[self] = "CopyXmin"
                  /\ \E load \in Load(self, "xmin", 0):
                       /\ mem' = load.mem
                       /\ loadOrder' = AfterLoad(loadOrder, self, <<"xmin", 0>>)
                       /\ snapshot' = [snapshot EXCEPT ![self].xmin = load.value]
                  /\ pc' = [pc EXCEPT ![self] = "CopyXmax"]
                  /\ UNCHANGED << xidGenLock, nextXid, exclusive, sharers, 
                                  latestCompletedXid, completionCount, procXid, 
                                  procSubxids, procNsubxids, procXmin, 
                                  knownAssigned, knownArray, group, sem, 
                                  cacheLock, cacheValid, cache, request, 
                                  status, oldestInUse, horizon, filler, 
                                  txnsLeft, subxidsLeft, snapshotsLeft, 
                                  importsLeft, newXid, previous, previousCount, 
                                  imported, entry, copied, toCopy, members, 
                                  cleared, vacuums, oldest, visited >>

CopyXmax(self) == /\ pc[self] = "CopyXmax"
                  /\ \E load \in Load(self, "xmax", 0):
                       /\ mem' = load.mem
                       /\ loadOrder' = AfterLoad(loadOrder, self, <<"xmax", 0>>)
                       /\ snapshot' = [snapshot EXCEPT ![self].xmax = load.value]
                  /\ pc' = [pc EXCEPT ![self] = "CopyCount"]
                  /\ UNCHANGED << xidGenLock, nextXid, exclusive, sharers, 
                                  latestCompletedXid, completionCount, procXid, 
                                  procSubxids, procNsubxids, procXmin, 
                                  knownAssigned, knownArray, group, sem, 
                                  cacheLock, cacheValid, cache, request, 
                                  status, oldestInUse, horizon, filler, 
                                  txnsLeft, subxidsLeft, snapshotsLeft, 
                                  importsLeft, newXid, previous, previousCount, 
                                  imported, entry, copied, toCopy, members, 
                                  cleared, vacuums, oldest, visited >>

CopyCount(self) == /\ pc[self] = "CopyCount"
                   /\ \E load \in Load(self, "xcnt", 0):
                        /\ mem' = load.mem
                        /\ loadOrder' = AfterLoad(loadOrder, self, <<"xcnt", 0>>)
                        /\ toCopy' = [toCopy EXCEPT ![self] = load.value]
                   /\ IF toCopy'[self] = 0
                         THEN /\ pc' = [pc EXCEPT ![self] = "Publish"]
                         ELSE /\ pc' = [pc EXCEPT ![self] = "CopyXip"]
                   /\ UNCHANGED << xidGenLock, nextXid, exclusive, sharers, 
                                   latestCompletedXid, completionCount, 
                                   procXid, procSubxids, procNsubxids, 
                                   procXmin, knownAssigned, knownArray, group, 
                                   sem, cacheLock, cacheValid, cache, snapshot, 
                                   request, status, oldestInUse, horizon, 
                                   filler, txnsLeft, subxidsLeft, 
                                   snapshotsLeft, importsLeft, newXid, 
                                   previous, previousCount, imported, entry, 
                                   copied, members, cleared, vacuums, oldest, 
                                   visited >>

CopyXip(self) == /\ pc[self] = "CopyXip"
                 /\ LET slot == Len(snapshot[self].xip) + 1 IN
                      \E load \in Load(self, "xip", slot):
                        /\ mem' = load.mem
                        /\ loadOrder' = AfterLoad(loadOrder, self, <<"xip", slot>>)
                        /\ snapshot' = [snapshot EXCEPT ![self].xip = Append(snapshot[self].xip, load.value)]
                 /\ IF Len(snapshot'[self].xip) < toCopy[self]
                       THEN /\ pc' = [pc EXCEPT ![self] = "CopyXip"]
                            /\ UNCHANGED toCopy
                       ELSE /\ toCopy' = [toCopy EXCEPT ![self] = 0]
                            /\ pc' = [pc EXCEPT ![self] = "Publish"]
                 /\ UNCHANGED << xidGenLock, nextXid, exclusive, sharers, 
                                 latestCompletedXid, completionCount, procXid, 
                                 procSubxids, procNsubxids, procXmin, 
                                 knownAssigned, knownArray, group, sem, 
                                 cacheLock, cacheValid, cache, request, status, 
                                 oldestInUse, horizon, filler, txnsLeft, 
                                 subxidsLeft, snapshotsLeft, importsLeft, 
                                 newXid, previous, previousCount, imported, 
                                 entry, copied, members, cleared, vacuums, 
                                 oldest, visited >>

Publish(self) == /\ pc[self] = "Publish"
                 /\ IF Has("xmin-before-unlock")
                       THEN /\ IF procXmin[self] = None
                                  THEN /\ IF Memory = "sc"
                                             THEN /\ procXmin' = [procXmin EXCEPT ![self] = snapshot[self].xmin]
                                                  /\ UNCHANGED << mem, 
                                                                  loadOrder >>
                                             ELSE /\ mem' = Buffered(IF FALSE THEN WriteBarrier(mem, self) ELSE mem, self, <<"procXmin", self>>, (snapshot[self].xmin))
                                                  /\ loadOrder' = AfterStore(IF FALSE THEN AfterBarrier(loadOrder, self) ELSE loadOrder, self, <<"procXmin", self>>)
                                                  /\ UNCHANGED procXmin
                                  ELSE /\ TRUE
                                       /\ UNCHANGED << procXmin, mem, 
                                                       loadOrder >>
                       ELSE /\ TRUE
                            /\ UNCHANGED << procXmin, mem, loadOrder >>
                 /\ previousCount' = [previousCount EXCEPT ![self] = IF Design = "completion-count" /\ snapshotsLeft[self] > 0 THEN completionCount ELSE 0]
                 /\ request' = [request EXCEPT ![self].done = TRUE]
                 /\ pc' = [pc EXCEPT ![self] = "ShareUnlock"]
                 /\ UNCHANGED << xidGenLock, nextXid, exclusive, sharers, 
                                 latestCompletedXid, completionCount, procXid, 
                                 procSubxids, procNsubxids, knownAssigned, 
                                 knownArray, group, sem, cacheLock, cacheValid, 
                                 cache, snapshot, status, oldestInUse, horizon, 
                                 filler, txnsLeft, subxidsLeft, snapshotsLeft, 
                                 importsLeft, newXid, previous, imported, 
                                 entry, copied, toCopy, members, cleared, 
                                 vacuums, oldest, visited >>

ShareUnlock(self) == /\ pc[self] = "ShareUnlock"
                     /\ sharers' = sharers \ {self}
                     /\ Drained(mem, self)
                     /\ mem' = ReadBarrier(mem, self)
                     /\ loadOrder' = AfterBarrier(loadOrder, self)
                     /\ IF Has("xmin-before-unlock")
                           THEN /\ oldestInUse' = [oldestInUse EXCEPT ![self] = Min({oldestInUse[self], snapshot[self].xmin})]
                                /\ IF snapshotsLeft[self] > 0 /\ Design # "scan"
                                      THEN /\ previous' = [previous EXCEPT ![self] = snapshot[self]]
                                      ELSE /\ previous' = [previous EXCEPT ![self] = Blank]
                                /\ snapshot' = [snapshot EXCEPT ![self] = Blank]
                                /\ request' = [request EXCEPT ![self] = NoCall]
                                /\ pc' = [pc EXCEPT ![self] = "Call"]
                           ELSE /\ pc' = [pc EXCEPT ![self] = "LatePublish"]
                                /\ UNCHANGED << snapshot, request, oldestInUse, 
                                                previous >>
                     /\ UNCHANGED << xidGenLock, nextXid, exclusive, 
                                     latestCompletedXid, completionCount, 
                                     procXid, procSubxids, procNsubxids, 
                                     procXmin, knownAssigned, knownArray, 
                                     group, sem, cacheLock, cacheValid, cache, 
                                     status, horizon, filler, txnsLeft, 
                                     subxidsLeft, snapshotsLeft, importsLeft, 
                                     newXid, previousCount, imported, entry, 
                                     copied, toCopy, members, cleared, vacuums, 
                                     oldest, visited >>

LatePublish(self) == /\ pc[self] = "LatePublish"
                     /\ IF procXmin[self] = None
                           THEN /\ IF Memory = "sc"
                                      THEN /\ procXmin' = [procXmin EXCEPT ![self] = snapshot[self].xmin]
                                           /\ UNCHANGED << mem, loadOrder >>
                                      ELSE /\ mem' = Buffered(IF FALSE THEN WriteBarrier(mem, self) ELSE mem, self, <<"procXmin", self>>, (snapshot[self].xmin))
                                           /\ loadOrder' = AfterStore(IF FALSE THEN AfterBarrier(loadOrder, self) ELSE loadOrder, self, <<"procXmin", self>>)
                                           /\ UNCHANGED procXmin
                           ELSE /\ TRUE
                                /\ UNCHANGED << procXmin, mem, loadOrder >>
                     /\ oldestInUse' = [oldestInUse EXCEPT ![self] = Min({oldestInUse[self], snapshot[self].xmin})]
                     /\ IF snapshotsLeft[self] > 0 /\ Design # "scan"
                           THEN /\ previous' = [previous EXCEPT ![self] = snapshot[self]]
                           ELSE /\ previous' = [previous EXCEPT ![self] = Blank]
                     /\ snapshot' = [snapshot EXCEPT ![self] = Blank]
                     /\ request' = [request EXCEPT ![self] = NoCall]
                     /\ pc' = [pc EXCEPT ![self] = "Call"]
                     /\ UNCHANGED << xidGenLock, nextXid, exclusive, sharers, 
                                     latestCompletedXid, completionCount, 
                                     procXid, procSubxids, procNsubxids, 
                                     knownAssigned, knownArray, group, sem, 
                                     cacheLock, cacheValid, cache, status, 
                                     horizon, filler, txnsLeft, subxidsLeft, 
                                     snapshotsLeft, importsLeft, newXid, 
                                     previousCount, imported, entry, copied, 
                                     toCopy, members, cleared, vacuums, oldest, 
                                     visited >>

NewXid(self) == /\ pc[self] = "NewXid"
                /\ xidGenLock = None
                /\ xidGenLock' = self
                /\ Drained(mem, self)
                /\ mem' = ReadBarrier(mem, self)
                /\ loadOrder' = AfterBarrier(loadOrder, self)
                /\ newXid' = [newXid EXCEPT ![self] = nextXid]
                /\ nextXid' = nextXid + 1
                /\ IF ~Has("xid-before-unlock")
                      THEN /\ pc' = [pc EXCEPT ![self] = "XidUnlock"]
                      ELSE /\ IF procXid[self] # None
                                 THEN /\ IF Has("subxid-before-count")
                                            THEN /\ pc' = [pc EXCEPT ![self] = "StoreSubxid"]
                                            ELSE /\ pc' = [pc EXCEPT ![self] = "CountSubxid"]
                                 ELSE /\ pc' = [pc EXCEPT ![self] = "StoreXid"]
                /\ UNCHANGED << exclusive, sharers, latestCompletedXid, 
                                completionCount, procXid, procSubxids, 
                                procNsubxids, procXmin, knownAssigned, 
                                knownArray, group, sem, cacheLock, cacheValid, 
                                cache, snapshot, request, status, oldestInUse, 
                                horizon, filler, txnsLeft, subxidsLeft, 
                                snapshotsLeft, importsLeft, previous, 
                                previousCount, imported, entry, copied, toCopy, 
                                members, cleared, vacuums, oldest, visited >>

StoreXid(self) == /\ pc[self] = "StoreXid"
                  /\ IF Memory = "sc"
                        THEN /\ procXid' = [procXid EXCEPT ![self] = newXid[self]]
                             /\ UNCHANGED << mem, loadOrder >>
                        ELSE /\ mem' = Buffered(IF FALSE THEN WriteBarrier(mem, self) ELSE mem, self, <<"procXid", self>>, newXid[self])
                             /\ loadOrder' = AfterStore(IF FALSE THEN AfterBarrier(loadOrder, self) ELSE loadOrder, self, <<"procXid", self>>)
                             /\ UNCHANGED procXid
                  /\ newXid' = [newXid EXCEPT ![self] = None]
                  /\ IF Has("xid-before-unlock")
                        THEN /\ pc' = [pc EXCEPT ![self] = "XidUnlock"]
                             /\ UNCHANGED request
                        ELSE /\ request' = [request EXCEPT ![self] = NoCall]
                             /\ pc' = [pc EXCEPT ![self] = "Call"]
                  /\ UNCHANGED << xidGenLock, nextXid, exclusive, sharers, 
                                  latestCompletedXid, completionCount, 
                                  procSubxids, procNsubxids, procXmin, 
                                  knownAssigned, knownArray, group, sem, 
                                  cacheLock, cacheValid, cache, snapshot, 
                                  status, oldestInUse, horizon, filler, 
                                  txnsLeft, subxidsLeft, snapshotsLeft, 
                                  importsLeft, previous, previousCount, 
                                  imported, entry, copied, toCopy, members, 
                                  cleared, vacuums, oldest, visited >>

StoreSubxid(self) == /\ pc[self] = "StoreSubxid"
                     /\ LET slot == Own(self, "procNsubxids", self) + Bit(Has("subxid-before-count")) IN
                          IF Memory = "sc"
                             THEN /\ procSubxids' = [procSubxids EXCEPT ![self][slot] = newXid[self]]
                                  /\ UNCHANGED << mem, loadOrder >>
                             ELSE /\ mem' = Buffered(IF FALSE THEN WriteBarrier(mem, self) ELSE mem, self, <<"procSubxids", (SubxidPlace(self, slot))>>, newXid[self])
                                  /\ loadOrder' = AfterStore(IF FALSE THEN AfterBarrier(loadOrder, self) ELSE loadOrder, self, <<"procSubxids", (SubxidPlace(self, slot))>>)
                                  /\ UNCHANGED procSubxids
                     /\ newXid' = [newXid EXCEPT ![self] = None]
                     /\ IF ~Has("subxid-before-count")
                           THEN /\ IF Has("xid-before-unlock")
                                      THEN /\ pc' = [pc EXCEPT ![self] = "XidUnlock"]
                                           /\ UNCHANGED request
                                      ELSE /\ request' = [request EXCEPT ![self] = NoCall]
                                           /\ pc' = [pc EXCEPT ![self] = "Call"]
                           ELSE /\ pc' = [pc EXCEPT ![self] = "CountSubxid"]
                                /\ UNCHANGED request
                     /\ UNCHANGED << xidGenLock, nextXid, exclusive, sharers, 
                                     latestCompletedXid, completionCount, 
                                     procXid, procNsubxids, procXmin, 
                                     knownAssigned, knownArray, group, sem, 
                                     cacheLock, cacheValid, cache, snapshot, 
                                     status, oldestInUse, horizon, filler, 
                                     txnsLeft, subxidsLeft, snapshotsLeft, 
                                     importsLeft, previous, previousCount, 
                                     imported, entry, copied, toCopy, members, 
                                     cleared, vacuums, oldest, visited >>

CountSubxid(self) == /\ pc[self] = "CountSubxid"
                     /\ IF Memory = "sc"
                           THEN /\ procNsubxids' = [procNsubxids EXCEPT ![self] = procNsubxids[self] + 1]
                                /\ UNCHANGED << mem, loadOrder >>
                           ELSE /\ mem' = Buffered(IF (Has("subxid-write-barrier")) THEN WriteBarrier(mem, self) ELSE mem, self, <<"procNsubxids", self>>, (procNsubxids[self] + 1))
                                /\ loadOrder' = AfterStore(IF (Has("subxid-write-barrier")) THEN AfterBarrier(loadOrder, self) ELSE loadOrder, self, <<"procNsubxids", self>>)
                                /\ UNCHANGED procNsubxids
                     /\ IF Has("subxid-before-count")
                           THEN /\ IF Has("xid-before-unlock")
                                      THEN /\ pc' = [pc EXCEPT ![self] = "XidUnlock"]
                                           /\ UNCHANGED request
                                      ELSE /\ request' = [request EXCEPT ![self] = NoCall]
                                           /\ pc' = [pc EXCEPT ![self] = "Call"]
                           ELSE /\ pc' = [pc EXCEPT ![self] = "StoreSubxid"]
                                /\ UNCHANGED request
                     /\ UNCHANGED << xidGenLock, nextXid, exclusive, sharers, 
                                     latestCompletedXid, completionCount, 
                                     procXid, procSubxids, procXmin, 
                                     knownAssigned, knownArray, group, sem, 
                                     cacheLock, cacheValid, cache, snapshot, 
                                     status, oldestInUse, horizon, filler, 
                                     txnsLeft, subxidsLeft, snapshotsLeft, 
                                     importsLeft, newXid, previous, 
                                     previousCount, imported, entry, copied, 
                                     toCopy, members, cleared, vacuums, oldest, 
                                     visited >>

XidUnlock(self) == /\ pc[self] = "XidUnlock"
                   /\ xidGenLock' = None
                   /\ Drained(mem, self)
                   /\ mem' = ReadBarrier(mem, self)
                   /\ loadOrder' = AfterBarrier(loadOrder, self)
                   /\ IF Has("xid-before-unlock")
                         THEN /\ request' = [request EXCEPT ![self] = NoCall]
                              /\ pc' = [pc EXCEPT ![self] = "Call"]
                         ELSE /\ IF procXid[self] = None
                                    THEN /\ pc' = [pc EXCEPT ![self] = "StoreXid"]
                                    ELSE /\ IF Has("subxid-before-count")
                                               THEN /\ pc' = [pc EXCEPT ![self] = "StoreSubxid"]
                                               ELSE /\ pc' = [pc EXCEPT ![self] = "CountSubxid"]
                              /\ UNCHANGED request
                   /\ UNCHANGED << nextXid, exclusive, sharers, 
                                   latestCompletedXid, completionCount, 
                                   procXid, procSubxids, procNsubxids, 
                                   procXmin, knownAssigned, knownArray, group, 
                                   sem, cacheLock, cacheValid, cache, snapshot, 
                                   status, oldestInUse, horizon, filler, 
                                   txnsLeft, subxidsLeft, snapshotsLeft, 
                                   importsLeft, newXid, previous, 
                                   previousCount, imported, entry, copied, 
                                   toCopy, members, cleared, vacuums, oldest, 
                                   visited >>

Lock(self) == /\ pc[self] = "Lock"
              /\ Free
              /\ exclusive' = self
              /\ Drained(mem, self)
              /\ mem' = ReadBarrier(mem, self)
              /\ loadOrder' = AfterBarrier(loadOrder, self)
              /\ IF request[self].op = "rollback"
                    THEN /\ pc' = [pc EXCEPT ![self] = "RemoveSubxid"]
                    ELSE /\ IF request[self].op \in PreparedOutcomes
                               THEN /\ pc' = [pc EXCEPT ![self] = "RemoveDummy"]
                               ELSE /\ IF request[self].op = "prepare"
                                          THEN /\ pc' = [pc EXCEPT ![self] = "AddDummy"]
                                          ELSE /\ pc' = [pc EXCEPT ![self] = "EndTransaction"]
              /\ UNCHANGED << xidGenLock, nextXid, sharers, latestCompletedXid, 
                              completionCount, procXid, procSubxids, 
                              procNsubxids, procXmin, knownAssigned, 
                              knownArray, group, sem, cacheLock, cacheValid, 
                              cache, snapshot, request, status, oldestInUse, 
                              horizon, filler, txnsLeft, subxidsLeft, 
                              snapshotsLeft, importsLeft, newXid, previous, 
                              previousCount, imported, entry, copied, toCopy, 
                              members, cleared, vacuums, oldest, visited >>

EndTransaction(self) == /\ pc[self] = "EndTransaction"
                        /\ procXid' = [procXid EXCEPT ![self] = None]
                        /\ procNsubxids' = [procNsubxids EXCEPT ![self] = 0]
                        /\ procXmin' = [procXmin EXCEPT ![self] = None]
                        /\ latestCompletedXid' = Max(request[self].xids \cup {latestCompletedXid})
                        /\ status' = [xid \in Xids |-> IF xid \in request[self].xids THEN StatusAfter(request[self].op) ELSE status[xid]]
                        /\ request' = [request EXCEPT ![self].done = TRUE]
                        /\ IF Has("invalidate-end") /\ Design = "shared-cache"
                              THEN /\ filler' = None
                                   /\ IF Memory = "sc"
                                         THEN /\ cacheValid' = FALSE
                                              /\ UNCHANGED << mem, loadOrder >>
                                         ELSE /\ mem' = Buffered(IF FALSE THEN WriteBarrier(mem, self) ELSE mem, self, <<"valid", 0>>, 0)
                                              /\ loadOrder' = AfterStore(IF FALSE THEN AfterBarrier(loadOrder, self) ELSE loadOrder, self, <<"valid", 0>>)
                                              /\ UNCHANGED cacheValid
                                   /\ UNCHANGED completionCount
                              ELSE /\ IF Has("invalidate-end") /\ Design = "completion-count"
                                         THEN /\ completionCount' = completionCount + 1
                                         ELSE /\ TRUE
                                              /\ UNCHANGED completionCount
                                   /\ UNCHANGED << cacheValid, mem, filler, 
                                                   loadOrder >>
                        /\ pc' = [pc EXCEPT ![self] = "Unlock"]
                        /\ UNCHANGED << xidGenLock, nextXid, exclusive, 
                                        sharers, procSubxids, knownAssigned, 
                                        knownArray, group, sem, cacheLock, 
                                        cache, snapshot, oldestInUse, horizon, 
                                        txnsLeft, subxidsLeft, snapshotsLeft, 
                                        importsLeft, newXid, previous, 
                                        previousCount, imported, entry, copied, 
                                        toCopy, members, cleared, vacuums, 
                                        oldest, visited >>

RemoveSubxid(self) == /\ pc[self] = "RemoveSubxid"
                      /\ procNsubxids' = [procNsubxids EXCEPT ![self] = procNsubxids[self] - 1]
                      /\ latestCompletedXid' = Max(request[self].xids \cup {latestCompletedXid})
                      /\ status' = [xid \in Xids |-> IF xid \in request[self].xids THEN StatusAfter(request[self].op) ELSE status[xid]]
                      /\ request' = [request EXCEPT ![self].done = TRUE]
                      /\ IF Has("increment-subabort") /\ Design = "completion-count"
                            THEN /\ completionCount' = completionCount + 1
                            ELSE /\ TRUE
                                 /\ UNCHANGED completionCount
                      /\ pc' = [pc EXCEPT ![self] = "Unlock"]
                      /\ UNCHANGED << xidGenLock, nextXid, exclusive, sharers, 
                                      procXid, procSubxids, procXmin, 
                                      knownAssigned, knownArray, group, sem, 
                                      cacheLock, cacheValid, cache, mem, 
                                      snapshot, oldestInUse, horizon, filler, 
                                      loadOrder, txnsLeft, subxidsLeft, 
                                      snapshotsLeft, importsLeft, newXid, 
                                      previous, previousCount, imported, entry, 
                                      copied, toCopy, members, cleared, 
                                      vacuums, oldest, visited >>

RemoveDummy(self) == /\ pc[self] = "RemoveDummy"
                     /\ procXid' = [procXid EXCEPT ![(Dummy(self))] = None]
                     /\ procNsubxids' = [procNsubxids EXCEPT ![(Dummy(self))] = 0]
                     /\ procXmin' = [procXmin EXCEPT ![(Dummy(self))] = None]
                     /\ latestCompletedXid' = Max(request[self].xids \cup {latestCompletedXid})
                     /\ status' = [xid \in Xids |-> IF xid \in request[self].xids THEN StatusAfter(request[self].op) ELSE status[xid]]
                     /\ request' = [request EXCEPT ![self].done = TRUE]
                     /\ IF Has("invalidate-remove") /\ Design = "shared-cache"
                           THEN /\ filler' = None
                                /\ IF Memory = "sc"
                                      THEN /\ cacheValid' = FALSE
                                           /\ UNCHANGED << mem, loadOrder >>
                                      ELSE /\ mem' = Buffered(IF FALSE THEN WriteBarrier(mem, self) ELSE mem, self, <<"valid", 0>>, 0)
                                           /\ loadOrder' = AfterStore(IF FALSE THEN AfterBarrier(loadOrder, self) ELSE loadOrder, self, <<"valid", 0>>)
                                           /\ UNCHANGED cacheValid
                                /\ UNCHANGED completionCount
                           ELSE /\ IF Has("invalidate-remove") /\ Design = "completion-count"
                                      THEN /\ completionCount' = completionCount + 1
                                      ELSE /\ TRUE
                                           /\ UNCHANGED completionCount
                                /\ UNCHANGED << cacheValid, mem, filler, 
                                                loadOrder >>
                     /\ pc' = [pc EXCEPT ![self] = "Unlock"]
                     /\ UNCHANGED << xidGenLock, nextXid, exclusive, sharers, 
                                     procSubxids, knownAssigned, knownArray, 
                                     group, sem, cacheLock, cache, snapshot, 
                                     oldestInUse, horizon, txnsLeft, 
                                     subxidsLeft, snapshotsLeft, importsLeft, 
                                     newXid, previous, previousCount, imported, 
                                     entry, copied, toCopy, members, cleared, 
                                     vacuums, oldest, visited >>

Unlock(self) == /\ pc[self] = "Unlock"
                /\ exclusive' = None
                /\ Drained(mem, self)
                /\ mem' = ReadBarrier(mem, self)
                /\ loadOrder' = AfterBarrier(loadOrder, self)
                /\ request' = [request EXCEPT ![self] = NoCall]
                /\ pc' = [pc EXCEPT ![self] = "Call"]
                /\ UNCHANGED << xidGenLock, nextXid, sharers, 
                                latestCompletedXid, completionCount, procXid, 
                                procSubxids, procNsubxids, procXmin, 
                                knownAssigned, knownArray, group, sem, 
                                cacheLock, cacheValid, cache, snapshot, status, 
                                oldestInUse, horizon, filler, txnsLeft, 
                                subxidsLeft, snapshotsLeft, importsLeft, 
                                newXid, previous, previousCount, imported, 
                                entry, copied, toCopy, members, cleared, 
                                vacuums, oldest, visited >>

UnlockShared(self) == /\ pc[self] = "UnlockShared"
                      /\ sharers' = sharers \ {self}
                      /\ Drained(mem, self)
                      /\ mem' = ReadBarrier(mem, self)
                      /\ loadOrder' = AfterBarrier(loadOrder, self)
                      /\ request' = [request EXCEPT ![self] = NoCall]
                      /\ pc' = [pc EXCEPT ![self] = "Call"]
                      /\ UNCHANGED << xidGenLock, nextXid, exclusive, 
                                      latestCompletedXid, completionCount, 
                                      procXid, procSubxids, procNsubxids, 
                                      procXmin, knownAssigned, knownArray, 
                                      group, sem, cacheLock, cacheValid, cache, 
                                      snapshot, status, oldestInUse, horizon, 
                                      filler, txnsLeft, subxidsLeft, 
                                      snapshotsLeft, importsLeft, newXid, 
                                      previous, previousCount, imported, entry, 
                                      copied, toCopy, members, cleared, 
                                      vacuums, oldest, visited >>

ReadExport(self) == /\ pc[self] = "ReadExport"
                    /\ \E source \in Backends \ {self}:
                         \E xmin \in 1..oldestInUse[self]:
                           /\ entry' = [entry EXCEPT ![self] = source]
                           /\ imported' = [imported EXCEPT ![self] = xmin]
                    /\ pc' = [pc EXCEPT ![self] = "ImportLock"]
                    /\ UNCHANGED << xidGenLock, nextXid, exclusive, sharers, 
                                    latestCompletedXid, completionCount, 
                                    procXid, procSubxids, procNsubxids, 
                                    procXmin, knownAssigned, knownArray, group, 
                                    sem, cacheLock, cacheValid, cache, mem, 
                                    snapshot, request, status, oldestInUse, 
                                    horizon, filler, loadOrder, txnsLeft, 
                                    subxidsLeft, snapshotsLeft, importsLeft, 
                                    newXid, previous, previousCount, copied, 
                                    toCopy, members, cleared, vacuums, oldest, 
                                    visited >>

ImportLock(self) == /\ pc[self] = "ImportLock"
                    /\ IF Has("import-exclusive")
                          THEN /\ Free
                               /\ exclusive' = self
                               /\ Drained(mem, self)
                               /\ mem' = ReadBarrier(mem, self)
                               /\ loadOrder' = AfterBarrier(loadOrder, self)
                               /\ UNCHANGED sharers
                          ELSE /\ exclusive = None
                               /\ sharers' = (sharers \cup {self})
                               /\ Drained(mem, self)
                               /\ mem' = ReadBarrier(mem, self)
                               /\ loadOrder' = AfterBarrier(loadOrder, self)
                               /\ UNCHANGED exclusive
                    /\ pc' = [pc EXCEPT ![self] = "TestSource"]
                    /\ UNCHANGED << xidGenLock, nextXid, latestCompletedXid, 
                                    completionCount, procXid, procSubxids, 
                                    procNsubxids, procXmin, knownAssigned, 
                                    knownArray, group, sem, cacheLock, 
                                    cacheValid, cache, snapshot, request, 
                                    status, oldestInUse, horizon, filler, 
                                    txnsLeft, subxidsLeft, snapshotsLeft, 
                                    importsLeft, newXid, previous, 
                                    previousCount, imported, entry, copied, 
                                    toCopy, members, cleared, vacuums, oldest, 
                                    visited >>

TestSource(self) == /\ pc[self] = "TestSource"
                    /\ \E load \in Load(self, "procXmin", entry[self]):
                         LET sourceXmin == load.value IN
                           /\ mem' = load.mem
                           /\ entry' = [entry EXCEPT ![self] = None]
                           /\ IF sourceXmin = None \/ sourceXmin > imported[self]
                                 THEN /\ imported' = [imported EXCEPT ![self] = None]
                                      /\ IF Has("import-exclusive")
                                            THEN /\ pc' = [pc EXCEPT ![self] = "Unlock"]
                                            ELSE /\ pc' = [pc EXCEPT ![self] = "UnlockShared"]
                                 ELSE /\ pc' = [pc EXCEPT ![self] = "InstallImported"]
                                      /\ UNCHANGED imported
                    /\ UNCHANGED << xidGenLock, nextXid, exclusive, sharers, 
                                    latestCompletedXid, completionCount, 
                                    procXid, procSubxids, procNsubxids, 
                                    procXmin, knownAssigned, knownArray, group, 
                                    sem, cacheLock, cacheValid, cache, 
                                    snapshot, request, status, oldestInUse, 
                                    horizon, filler, loadOrder, txnsLeft, 
                                    subxidsLeft, snapshotsLeft, importsLeft, 
                                    newXid, previous, previousCount, copied, 
                                    toCopy, members, cleared, vacuums, oldest, 
                                    visited >>

InstallImported(self) == /\ pc[self] = "InstallImported"
                         /\ IF Memory = "sc"
                               THEN /\ procXmin' = [procXmin EXCEPT ![self] = imported[self]]
                                    /\ UNCHANGED << mem, loadOrder >>
                               ELSE /\ mem' = Buffered(IF FALSE THEN WriteBarrier(mem, self) ELSE mem, self, <<"procXmin", self>>, imported[self])
                                    /\ loadOrder' = AfterStore(IF FALSE THEN AfterBarrier(loadOrder, self) ELSE loadOrder, self, <<"procXmin", self>>)
                                    /\ UNCHANGED procXmin
                         /\ oldestInUse' = [oldestInUse EXCEPT ![self] = imported[self]]
                         /\ imported' = [imported EXCEPT ![self] = None]
                         /\ IF Has("import-exclusive")
                               THEN /\ pc' = [pc EXCEPT ![self] = "Unlock"]
                               ELSE /\ pc' = [pc EXCEPT ![self] = "UnlockShared"]
                         /\ UNCHANGED << xidGenLock, nextXid, exclusive, 
                                         sharers, latestCompletedXid, 
                                         completionCount, procXid, procSubxids, 
                                         procNsubxids, knownAssigned, 
                                         knownArray, group, sem, cacheLock, 
                                         cacheValid, cache, snapshot, request, 
                                         status, horizon, filler, txnsLeft, 
                                         subxidsLeft, snapshotsLeft, 
                                         importsLeft, newXid, previous, 
                                         previousCount, entry, copied, toCopy, 
                                         members, cleared, vacuums, oldest, 
                                         visited >>

AddDummy(self) == /\ pc[self] = "AddDummy"
                  /\ procXid' = [procXid EXCEPT ![Dummy(self)] = procXid[self]]
                  /\ procSubxids' = [procSubxids EXCEPT ![Dummy(self)] =                           [slot \in 1..NSubxids |->
                                                                         procSubxids[IF slot <= procNsubxids[self] THEN self ELSE Dummy(self)][slot]]]
                  /\ procNsubxids' = [procNsubxids EXCEPT ![Dummy(self)] = procNsubxids[self]]
                  /\ pc' = [pc EXCEPT ![self] = "AddUnlock"]
                  /\ UNCHANGED << xidGenLock, nextXid, exclusive, sharers, 
                                  latestCompletedXid, completionCount, 
                                  procXmin, knownAssigned, knownArray, group, 
                                  sem, cacheLock, cacheValid, cache, mem, 
                                  snapshot, request, status, oldestInUse, 
                                  horizon, filler, loadOrder, txnsLeft, 
                                  subxidsLeft, snapshotsLeft, importsLeft, 
                                  newXid, previous, previousCount, imported, 
                                  entry, copied, toCopy, members, cleared, 
                                  vacuums, oldest, visited >>

AddUnlock(self) == /\ pc[self] = "AddUnlock"
                   /\ exclusive' = None
                   /\ Drained(mem, self)
                   /\ mem' = ReadBarrier(mem, self)
                   /\ loadOrder' = AfterBarrier(loadOrder, self)
                   /\ IF Design # "completion-count"
                         THEN /\ pc' = [pc EXCEPT ![self] = "DisownXid"]
                         ELSE /\ pc' = [pc EXCEPT ![self] = "ClearLock"]
                   /\ UNCHANGED << xidGenLock, nextXid, sharers, 
                                   latestCompletedXid, completionCount, 
                                   procXid, procSubxids, procNsubxids, 
                                   procXmin, knownAssigned, knownArray, group, 
                                   sem, cacheLock, cacheValid, cache, snapshot, 
                                   request, status, oldestInUse, horizon, 
                                   filler, txnsLeft, subxidsLeft, 
                                   snapshotsLeft, importsLeft, newXid, 
                                   previous, previousCount, imported, entry, 
                                   copied, toCopy, members, cleared, vacuums, 
                                   oldest, visited >>

ClearLock(self) == /\ pc[self] = "ClearLock"
                   /\ IF Has("increment-exclusive")
                         THEN /\ Free
                              /\ exclusive' = self
                              /\ Drained(mem, self)
                              /\ mem' = ReadBarrier(mem, self)
                              /\ loadOrder' = AfterBarrier(loadOrder, self)
                              /\ UNCHANGED sharers
                         ELSE /\ exclusive = None
                              /\ sharers' = (sharers \cup {self})
                              /\ Drained(mem, self)
                              /\ mem' = ReadBarrier(mem, self)
                              /\ loadOrder' = AfterBarrier(loadOrder, self)
                              /\ UNCHANGED exclusive
                   /\ pc' = [pc EXCEPT ![self] = "ClearTransaction"]
                   /\ UNCHANGED << xidGenLock, nextXid, latestCompletedXid, 
                                   completionCount, procXid, procSubxids, 
                                   procNsubxids, procXmin, knownAssigned, 
                                   knownArray, group, sem, cacheLock, 
                                   cacheValid, cache, snapshot, request, 
                                   status, oldestInUse, horizon, filler, 
                                   txnsLeft, subxidsLeft, snapshotsLeft, 
                                   importsLeft, newXid, previous, 
                                   previousCount, imported, entry, copied, 
                                   toCopy, members, cleared, vacuums, oldest, 
                                   visited >>

ClearTransaction(self) == /\ pc[self] = "ClearTransaction"
                          /\ procXid' = [procXid EXCEPT ![self] = None]
                          /\ procNsubxids' = [procNsubxids EXCEPT ![self] = 0]
                          /\ procXmin' = [procXmin EXCEPT ![self] = None]
                          /\ IF Has("increment-prepare") /\ Design = "completion-count"
                                THEN /\ completionCount' = completionCount + 1
                                ELSE /\ TRUE
                                     /\ UNCHANGED completionCount
                          /\ IF Has("increment-exclusive")
                                THEN /\ pc' = [pc EXCEPT ![self] = "Unlock"]
                                ELSE /\ pc' = [pc EXCEPT ![self] = "UnlockShared"]
                          /\ UNCHANGED << xidGenLock, nextXid, exclusive, 
                                          sharers, latestCompletedXid, 
                                          procSubxids, knownAssigned, 
                                          knownArray, group, sem, cacheLock, 
                                          cacheValid, cache, mem, snapshot, 
                                          request, status, oldestInUse, 
                                          horizon, filler, loadOrder, txnsLeft, 
                                          subxidsLeft, snapshotsLeft, 
                                          importsLeft, newXid, previous, 
                                          previousCount, imported, entry, 
                                          copied, toCopy, members, cleared, 
                                          vacuums, oldest, visited >>

DisownXid(self) == /\ pc[self] = "DisownXid"
                   /\ IF Memory = "sc"
                         THEN /\ procXid' = [procXid EXCEPT ![self] = None]
                              /\ UNCHANGED << mem, loadOrder >>
                         ELSE /\ mem' = Buffered(IF FALSE THEN WriteBarrier(mem, self) ELSE mem, self, <<"procXid", self>>, None)
                              /\ loadOrder' = AfterStore(IF FALSE THEN AfterBarrier(loadOrder, self) ELSE loadOrder, self, <<"procXid", self>>)
                              /\ UNCHANGED procXid
                   /\ pc' = [pc EXCEPT ![self] = "DisownSubxids"]
                   /\ UNCHANGED << xidGenLock, nextXid, exclusive, sharers, 
                                   latestCompletedXid, completionCount, 
                                   procSubxids, procNsubxids, procXmin, 
                                   knownAssigned, knownArray, group, sem, 
                                   cacheLock, cacheValid, cache, snapshot, 
                                   request, status, oldestInUse, horizon, 
                                   filler, txnsLeft, subxidsLeft, 
                                   snapshotsLeft, importsLeft, newXid, 
                                   previous, previousCount, imported, entry, 
                                   copied, toCopy, members, cleared, vacuums, 
                                   oldest, visited >>

DisownSubxids(self) == /\ pc[self] = "DisownSubxids"
                       /\ IF Memory = "sc"
                             THEN /\ procNsubxids' = [procNsubxids EXCEPT ![self] = 0]
                                  /\ UNCHANGED << mem, loadOrder >>
                             ELSE /\ mem' = Buffered(IF FALSE THEN WriteBarrier(mem, self) ELSE mem, self, <<"procNsubxids", self>>, 0)
                                  /\ loadOrder' = AfterStore(IF FALSE THEN AfterBarrier(loadOrder, self) ELSE loadOrder, self, <<"procNsubxids", self>>)
                                  /\ UNCHANGED procNsubxids
                       /\ pc' = [pc EXCEPT ![self] = "ResetXmin"]
                       /\ UNCHANGED << xidGenLock, nextXid, exclusive, sharers, 
                                       latestCompletedXid, completionCount, 
                                       procXid, procSubxids, procXmin, 
                                       knownAssigned, knownArray, group, sem, 
                                       cacheLock, cacheValid, cache, snapshot, 
                                       request, status, oldestInUse, horizon, 
                                       filler, txnsLeft, subxidsLeft, 
                                       snapshotsLeft, importsLeft, newXid, 
                                       previous, previousCount, imported, 
                                       entry, copied, toCopy, members, cleared, 
                                       vacuums, oldest, visited >>

ResetXmin(self) == /\ pc[self] = "ResetXmin"
                   /\ IF Memory = "sc"
                         THEN /\ procXmin' = [procXmin EXCEPT ![self] = None]
                              /\ UNCHANGED << mem, loadOrder >>
                         ELSE /\ mem' = Buffered(IF FALSE THEN WriteBarrier(mem, self) ELSE mem, self, <<"procXmin", self>>, None)
                              /\ loadOrder' = AfterStore(IF FALSE THEN AfterBarrier(loadOrder, self) ELSE loadOrder, self, <<"procXmin", self>>)
                              /\ UNCHANGED procXmin
                   /\ request' = [request EXCEPT ![self] = NoCall]
                   /\ pc' = [pc EXCEPT ![self] = "Call"]
                   /\ UNCHANGED << xidGenLock, nextXid, exclusive, sharers, 
                                   latestCompletedXid, completionCount, 
                                   procXid, procSubxids, procNsubxids, 
                                   knownAssigned, knownArray, group, sem, 
                                   cacheLock, cacheValid, cache, snapshot, 
                                   status, oldestInUse, horizon, filler, 
                                   txnsLeft, subxidsLeft, snapshotsLeft, 
                                   importsLeft, newXid, previous, 
                                   previousCount, imported, entry, copied, 
                                   toCopy, members, cleared, vacuums, oldest, 
                                   visited >>

TryLock(self) == /\ pc[self] = "TryLock"
                 /\ IF Free
                       THEN /\ Free
                            /\ exclusive' = self
                            /\ Drained(mem, self)
                            /\ mem' = ReadBarrier(mem, self)
                            /\ loadOrder' = AfterBarrier(loadOrder, self)
                            /\ pc' = [pc EXCEPT ![self] = "EndTransaction"]
                       ELSE /\ Drained(mem, self)
                            /\ mem' = ReadBarrier(mem, self)
                            /\ loadOrder' = AfterBarrier(loadOrder, self)
                            /\ pc' = [pc EXCEPT ![self] = "Join"]
                            /\ UNCHANGED exclusive
                 /\ UNCHANGED << xidGenLock, nextXid, sharers, 
                                 latestCompletedXid, completionCount, procXid, 
                                 procSubxids, procNsubxids, procXmin, 
                                 knownAssigned, knownArray, group, sem, 
                                 cacheLock, cacheValid, cache, snapshot, 
                                 request, status, oldestInUse, horizon, filler, 
                                 txnsLeft, subxidsLeft, snapshotsLeft, 
                                 importsLeft, newXid, previous, previousCount, 
                                 imported, entry, copied, toCopy, members, 
                                 cleared, vacuums, oldest, visited >>

Join(self) == /\ pc[self] = "Join"
              /\ group' = <<self>> \o group
              /\ IF Len(group') = 1
                    THEN /\ pc' = [pc EXCEPT ![self] = "LeaderLock"]
                    ELSE /\ pc' = [pc EXCEPT ![self] = "Sleep"]
              /\ UNCHANGED << xidGenLock, nextXid, exclusive, sharers, 
                              latestCompletedXid, completionCount, procXid, 
                              procSubxids, procNsubxids, procXmin, 
                              knownAssigned, knownArray, sem, cacheLock, 
                              cacheValid, cache, mem, snapshot, request, 
                              status, oldestInUse, horizon, filler, loadOrder, 
                              txnsLeft, subxidsLeft, snapshotsLeft, 
                              importsLeft, newXid, previous, previousCount, 
                              imported, entry, copied, toCopy, members, 
                              cleared, vacuums, oldest, visited >>

Sleep(self) == /\ pc[self] = "Sleep"
               /\ sem[self] > 0
               /\ sem' = [sem EXCEPT ![self] = sem[self] - 1]
               /\ request' = [request EXCEPT ![self] = NoCall]
               /\ pc' = [pc EXCEPT ![self] = "Call"]
               /\ UNCHANGED << xidGenLock, nextXid, exclusive, sharers, 
                               latestCompletedXid, completionCount, procXid, 
                               procSubxids, procNsubxids, procXmin, 
                               knownAssigned, knownArray, group, cacheLock, 
                               cacheValid, cache, mem, snapshot, status, 
                               oldestInUse, horizon, filler, loadOrder, 
                               txnsLeft, subxidsLeft, snapshotsLeft, 
                               importsLeft, newXid, previous, previousCount, 
                               imported, entry, copied, toCopy, members, 
                               cleared, vacuums, oldest, visited >>

LeaderLock(self) == /\ pc[self] = "LeaderLock"
                    /\ Free
                    /\ exclusive' = self
                    /\ Drained(mem, self)
                    /\ mem' = ReadBarrier(mem, self)
                    /\ loadOrder' = AfterBarrier(loadOrder, self)
                    /\ pc' = [pc EXCEPT ![self] = "Detach"]
                    /\ UNCHANGED << xidGenLock, nextXid, sharers, 
                                    latestCompletedXid, completionCount, 
                                    procXid, procSubxids, procNsubxids, 
                                    procXmin, knownAssigned, knownArray, group, 
                                    sem, cacheLock, cacheValid, cache, 
                                    snapshot, request, status, oldestInUse, 
                                    horizon, filler, txnsLeft, subxidsLeft, 
                                    snapshotsLeft, importsLeft, newXid, 
                                    previous, previousCount, imported, entry, 
                                    copied, toCopy, members, cleared, vacuums, 
                                    oldest, visited >>

Detach(self) == /\ pc[self] = "Detach"
                /\ members' = [members EXCEPT ![self] = group]
                /\ group' = <<>>
                /\ pc' = [pc EXCEPT ![self] = "ClearMember"]
                /\ UNCHANGED << xidGenLock, nextXid, exclusive, sharers, 
                                latestCompletedXid, completionCount, procXid, 
                                procSubxids, procNsubxids, procXmin, 
                                knownAssigned, knownArray, sem, cacheLock, 
                                cacheValid, cache, mem, snapshot, request, 
                                status, oldestInUse, horizon, filler, 
                                loadOrder, txnsLeft, subxidsLeft, 
                                snapshotsLeft, importsLeft, newXid, previous, 
                                previousCount, imported, entry, copied, toCopy, 
                                cleared, vacuums, oldest, visited >>

ClearMember(self) == /\ pc[self] = "ClearMember"
                     /\ procXid' = [procXid EXCEPT ![(Head(members[self]))] = None]
                     /\ procNsubxids' = [procNsubxids EXCEPT ![(Head(members[self]))] = 0]
                     /\ procXmin' = [procXmin EXCEPT ![(Head(members[self]))] = None]
                     /\ latestCompletedXid' = Max(request[(Head(members[self]))].xids \cup {latestCompletedXid})
                     /\ status' = [xid \in Xids |-> IF xid \in request[(Head(members[self]))].xids THEN StatusAfter(request[(Head(members[self]))].op) ELSE status[xid]]
                     /\ request' = [request EXCEPT ![(Head(members[self]))].done = TRUE]
                     /\ IF Has("invalidate-group") /\ Design = "shared-cache"
                           THEN /\ filler' = None
                                /\ IF Memory = "sc"
                                      THEN /\ cacheValid' = FALSE
                                           /\ UNCHANGED << mem, loadOrder >>
                                      ELSE /\ mem' = Buffered(IF FALSE THEN WriteBarrier(mem, self) ELSE mem, self, <<"valid", 0>>, 0)
                                           /\ loadOrder' = AfterStore(IF FALSE THEN AfterBarrier(loadOrder, self) ELSE loadOrder, self, <<"valid", 0>>)
                                           /\ UNCHANGED cacheValid
                                /\ UNCHANGED completionCount
                           ELSE /\ IF Has("invalidate-group") /\ Design = "completion-count"
                                      THEN /\ completionCount' = completionCount + 1
                                      ELSE /\ TRUE
                                           /\ UNCHANGED completionCount
                                /\ UNCHANGED << cacheValid, mem, filler, 
                                                loadOrder >>
                     /\ IF Head(members[self]) # self
                           THEN /\ cleared' = [cleared EXCEPT ![self] = Append(cleared[self], Head(members[self]))]
                           ELSE /\ TRUE
                                /\ UNCHANGED cleared
                     /\ members' = [members EXCEPT ![self] = Tail(members[self])]
                     /\ IF members'[self] # <<>>
                           THEN /\ pc' = [pc EXCEPT ![self] = "ClearMember"]
                           ELSE /\ pc' = [pc EXCEPT ![self] = "LeaderUnlock"]
                     /\ UNCHANGED << xidGenLock, nextXid, exclusive, sharers, 
                                     procSubxids, knownAssigned, knownArray, 
                                     group, sem, cacheLock, cache, snapshot, 
                                     oldestInUse, horizon, txnsLeft, 
                                     subxidsLeft, snapshotsLeft, importsLeft, 
                                     newXid, previous, previousCount, imported, 
                                     entry, copied, toCopy, vacuums, oldest, 
                                     visited >>

LeaderUnlock(self) == /\ pc[self] = "LeaderUnlock"
                      /\ exclusive' = None
                      /\ Drained(mem, self)
                      /\ mem' = ReadBarrier(mem, self)
                      /\ loadOrder' = AfterBarrier(loadOrder, self)
                      /\ IF cleared[self] = <<>>
                            THEN /\ request' = [request EXCEPT ![self] = NoCall]
                                 /\ pc' = [pc EXCEPT ![self] = "Call"]
                            ELSE /\ pc' = [pc EXCEPT ![self] = "Wake"]
                                 /\ UNCHANGED request
                      /\ UNCHANGED << xidGenLock, nextXid, sharers, 
                                      latestCompletedXid, completionCount, 
                                      procXid, procSubxids, procNsubxids, 
                                      procXmin, knownAssigned, knownArray, 
                                      group, sem, cacheLock, cacheValid, cache, 
                                      snapshot, status, oldestInUse, horizon, 
                                      filler, txnsLeft, subxidsLeft, 
                                      snapshotsLeft, importsLeft, newXid, 
                                      previous, previousCount, imported, entry, 
                                      copied, toCopy, members, cleared, 
                                      vacuums, oldest, visited >>

Wake(self) == /\ pc[self] = "Wake"
              /\ sem' = [sem EXCEPT ![Head(cleared[self])] = sem[Head(cleared[self])] + 1]
              /\ cleared' = [cleared EXCEPT ![self] = Tail(cleared[self])]
              /\ IF cleared'[self] # <<>>
                    THEN /\ pc' = [pc EXCEPT ![self] = "Wake"]
                         /\ UNCHANGED request
                    ELSE /\ request' = [request EXCEPT ![self] = NoCall]
                         /\ pc' = [pc EXCEPT ![self] = "Call"]
              /\ UNCHANGED << xidGenLock, nextXid, exclusive, sharers, 
                              latestCompletedXid, completionCount, procXid, 
                              procSubxids, procNsubxids, procXmin, 
                              knownAssigned, knownArray, group, cacheLock, 
                              cacheValid, cache, mem, snapshot, status, 
                              oldestInUse, horizon, filler, loadOrder, 
                              txnsLeft, subxidsLeft, snapshotsLeft, 
                              importsLeft, newXid, previous, previousCount, 
                              imported, entry, copied, toCopy, members, 
                              vacuums, oldest, visited >>

Backend(self) == Call(self) \/ ShareLock(self) \/ TestCount(self)
                    \/ ReadXmax(self) \/ ScanXid(self) \/ ScanCount(self)
                    \/ ScanSubxid(self) \/ ScanKnown(self)
                    \/ TestInvalid(self) \/ TryCacheLock(self)
                    \/ Recheck(self) \/ StaleXmin(self) \/ StaleXmax(self)
                    \/ StaleCount(self) \/ FillXmin(self) \/ FillXmax(self)
                    \/ FillXip(self) \/ FillCount(self) \/ SetValid(self)
                    \/ CacheUnlock(self) \/ EarlyCacheUnlock(self)
                    \/ TestValid(self) \/ CopyXmin(self) \/ CopyXmax(self)
                    \/ CopyCount(self) \/ CopyXip(self) \/ Publish(self)
                    \/ ShareUnlock(self) \/ LatePublish(self)
                    \/ NewXid(self) \/ StoreXid(self) \/ StoreSubxid(self)
                    \/ CountSubxid(self) \/ XidUnlock(self) \/ Lock(self)
                    \/ EndTransaction(self) \/ RemoveSubxid(self)
                    \/ RemoveDummy(self) \/ Unlock(self)
                    \/ UnlockShared(self) \/ ReadExport(self)
                    \/ ImportLock(self) \/ TestSource(self)
                    \/ InstallImported(self) \/ AddDummy(self)
                    \/ AddUnlock(self) \/ ClearLock(self)
                    \/ ClearTransaction(self) \/ DisownXid(self)
                    \/ DisownSubxids(self) \/ ResetXmin(self)
                    \/ TryLock(self) \/ Join(self) \/ Sleep(self)
                    \/ LeaderLock(self) \/ Detach(self)
                    \/ ClearMember(self) \/ LeaderUnlock(self)
                    \/ Wake(self)

HorizonLock(self) == /\ pc[self] = "HorizonLock"
                     /\ exclusive = None
                     /\ sharers' = (sharers \cup {self})
                     /\ Drained(mem, self)
                     /\ mem' = ReadBarrier(mem, self)
                     /\ loadOrder' = AfterBarrier(loadOrder, self)
                     /\ visited' = [visited EXCEPT ![self] = 1]
                     /\ IF Has("horizon-read-barrier")
                           THEN /\ \E list \in KnownLists(mem', self, "horizon-read-barrier"):
                                     oldest' = [oldest EXCEPT ![self] = Min(({latestCompletedXid + 1} \cup First(list)) \ {None})]
                                /\ pc' = [pc EXCEPT ![self] = "HorizonXid"]
                           ELSE /\ pc' = [pc EXCEPT ![self] = "HorizonKnown"]
                                /\ UNCHANGED oldest
                     /\ UNCHANGED << xidGenLock, nextXid, exclusive, 
                                     latestCompletedXid, completionCount, 
                                     procXid, procSubxids, procNsubxids, 
                                     procXmin, knownAssigned, knownArray, 
                                     group, sem, cacheLock, cacheValid, cache, 
                                     snapshot, request, status, oldestInUse, 
                                     horizon, filler, txnsLeft, subxidsLeft, 
                                     snapshotsLeft, importsLeft, newXid, 
                                     previous, previousCount, imported, entry, 
                                     copied, toCopy, members, cleared, vacuums >>

HorizonKnown(self) == /\ pc[self] = "HorizonKnown"
                      /\ \E list \in KnownLists(mem, self, "horizon-read-barrier"):
                           oldest' = [oldest EXCEPT ![self] = Min(({latestCompletedXid + 1} \cup First(list)) \ {None})]
                      /\ pc' = [pc EXCEPT ![self] = "HorizonXid"]
                      /\ UNCHANGED << xidGenLock, nextXid, exclusive, sharers, 
                                      latestCompletedXid, completionCount, 
                                      procXid, procSubxids, procNsubxids, 
                                      procXmin, knownAssigned, knownArray, 
                                      group, sem, cacheLock, cacheValid, cache, 
                                      mem, snapshot, request, status, 
                                      oldestInUse, horizon, filler, loadOrder, 
                                      txnsLeft, subxidsLeft, snapshotsLeft, 
                                      importsLeft, newXid, previous, 
                                      previousCount, imported, entry, copied, 
                                      toCopy, members, cleared, vacuums, 
                                      visited >>

HorizonXid(self) == /\ pc[self] = "HorizonXid"
                    /\ \E load \in Load(self, "procXid", visited[self]):
                         /\ mem' = load.mem
                         /\ oldest' = [oldest EXCEPT ![self] = Min({oldest[self], load.value} \ {None})]
                    /\ pc' = [pc EXCEPT ![self] = "HorizonXmin"]
                    /\ UNCHANGED << xidGenLock, nextXid, exclusive, sharers, 
                                    latestCompletedXid, completionCount, 
                                    procXid, procSubxids, procNsubxids, 
                                    procXmin, knownAssigned, knownArray, group, 
                                    sem, cacheLock, cacheValid, cache, 
                                    snapshot, request, status, oldestInUse, 
                                    horizon, filler, loadOrder, txnsLeft, 
                                    subxidsLeft, snapshotsLeft, importsLeft, 
                                    newXid, previous, previousCount, imported, 
                                    entry, copied, toCopy, members, cleared, 
                                    vacuums, visited >>

HorizonXmin(self) == /\ pc[self] = "HorizonXmin"
                     /\ \E load \in Load(self, "procXmin", visited[self]):
                          /\ mem' = load.mem
                          /\ oldest' = [oldest EXCEPT ![self] = Min({oldest[self], load.value} \ {None})]
                     /\ visited' = [visited EXCEPT ![self] = NextEntry(visited[self], {})]
                     /\ IF visited'[self] # None
                           THEN /\ pc' = [pc EXCEPT ![self] = "HorizonXid"]
                           ELSE /\ pc' = [pc EXCEPT ![self] = "HorizonUnlock"]
                     /\ UNCHANGED << xidGenLock, nextXid, exclusive, sharers, 
                                     latestCompletedXid, completionCount, 
                                     procXid, procSubxids, procNsubxids, 
                                     procXmin, knownAssigned, knownArray, 
                                     group, sem, cacheLock, cacheValid, cache, 
                                     snapshot, request, status, oldestInUse, 
                                     horizon, filler, loadOrder, txnsLeft, 
                                     subxidsLeft, snapshotsLeft, importsLeft, 
                                     newXid, previous, previousCount, imported, 
                                     entry, copied, toCopy, members, cleared, 
                                     vacuums >>

HorizonUnlock(self) == /\ pc[self] = "HorizonUnlock"
                       /\ sharers' = sharers \ {self}
                       /\ Drained(mem, self)
                       /\ mem' = ReadBarrier(mem, self)
                       /\ loadOrder' = AfterBarrier(loadOrder, self)
                       /\ horizon' = Max({horizon, oldest[self]})
                       /\ oldest' = [oldest EXCEPT ![self] = None]
                       /\ vacuums' = [vacuums EXCEPT ![self] = vacuums[self] + 1]
                       /\ IF vacuums'[self] < NVacuums
                             THEN /\ pc' = [pc EXCEPT ![self] = "HorizonLock"]
                             ELSE /\ pc' = [pc EXCEPT ![self] = "Done"]
                       /\ UNCHANGED << xidGenLock, nextXid, exclusive, 
                                       latestCompletedXid, completionCount, 
                                       procXid, procSubxids, procNsubxids, 
                                       procXmin, knownAssigned, knownArray, 
                                       group, sem, cacheLock, cacheValid, 
                                       cache, snapshot, request, status, 
                                       oldestInUse, filler, txnsLeft, 
                                       subxidsLeft, snapshotsLeft, importsLeft, 
                                       newXid, previous, previousCount, 
                                       imported, entry, copied, toCopy, 
                                       members, cleared, visited >>

Vacuum(self) == HorizonLock(self) \/ HorizonKnown(self) \/ HorizonXid(self)
                   \/ HorizonXmin(self) \/ HorizonUnlock(self)

ReadRecord(self) == /\ pc[self] = "ReadRecord"
                    /\ \E xid \in {xid \in Xids : status[xid] = "in progress"}:
                         \E op \in Outcomes \cup (IF xid >= nextXid THEN {"write"} ELSE {}):
                           /\ request' = [request EXCEPT ![self] = [op |-> op, xids |-> {xid}, done |-> FALSE]]
                           /\ IF xid < nextXid
                                 THEN /\ pc' = [pc EXCEPT ![self] = "ReplayLock"]
                                 ELSE /\ pc' = [pc EXCEPT ![self] = "AddKnown"]
                    /\ UNCHANGED << xidGenLock, nextXid, exclusive, sharers, 
                                    latestCompletedXid, completionCount, 
                                    procXid, procSubxids, procNsubxids, 
                                    procXmin, knownAssigned, knownArray, group, 
                                    sem, cacheLock, cacheValid, cache, mem, 
                                    snapshot, status, oldestInUse, horizon, 
                                    filler, loadOrder, txnsLeft, subxidsLeft, 
                                    snapshotsLeft, importsLeft, newXid, 
                                    previous, previousCount, imported, entry, 
                                    copied, toCopy, members, cleared, vacuums, 
                                    oldest, visited >>

AddKnown(self) == /\ pc[self] = "AddKnown"
                  /\ knownAssigned' = (knownAssigned \cup {xid \in Xids : xid >= nextXid /\ xid <= Max(request[self].xids)})
                  /\ IF Memory # "sc"
                        THEN /\ mem' = Noted(mem, self, Own(self, "knownHead", 0), nextXid, Max(request[self].xids))
                        ELSE /\ TRUE
                             /\ mem' = mem
                  /\ nextXid' = Max(request[self].xids) + 1
                  /\ IF request[self].op = "write"
                        THEN /\ request' = [request EXCEPT ![self] = NoCall]
                             /\ pc' = [pc EXCEPT ![self] = "ReadRecord"]
                        ELSE /\ pc' = [pc EXCEPT ![self] = "ReplayLock"]
                             /\ UNCHANGED request
                  /\ UNCHANGED << xidGenLock, exclusive, sharers, 
                                  latestCompletedXid, completionCount, procXid, 
                                  procSubxids, procNsubxids, procXmin, 
                                  knownArray, group, sem, cacheLock, 
                                  cacheValid, cache, snapshot, status, 
                                  oldestInUse, horizon, filler, loadOrder, 
                                  txnsLeft, subxidsLeft, snapshotsLeft, 
                                  importsLeft, newXid, previous, previousCount, 
                                  imported, entry, copied, toCopy, members, 
                                  cleared, vacuums, oldest, visited >>

ReplayLock(self) == /\ pc[self] = "ReplayLock"
                    /\ Free
                    /\ exclusive' = self
                    /\ Drained(mem, self)
                    /\ mem' = ReadBarrier(mem, self)
                    /\ loadOrder' = AfterBarrier(loadOrder, self)
                    /\ pc' = [pc EXCEPT ![self] = "ExpireKnown"]
                    /\ UNCHANGED << xidGenLock, nextXid, sharers, 
                                    latestCompletedXid, completionCount, 
                                    procXid, procSubxids, procNsubxids, 
                                    procXmin, knownAssigned, knownArray, group, 
                                    sem, cacheLock, cacheValid, cache, 
                                    snapshot, request, status, oldestInUse, 
                                    horizon, filler, txnsLeft, subxidsLeft, 
                                    snapshotsLeft, importsLeft, newXid, 
                                    previous, previousCount, imported, entry, 
                                    copied, toCopy, members, cleared, vacuums, 
                                    oldest, visited >>

ExpireKnown(self) == /\ pc[self] = "ExpireKnown"
                     /\ knownAssigned' = knownAssigned \ request[self].xids
                     /\ IF Memory # "sc"
                           THEN /\ knownArray' = (     IF knownAssigned' = {} THEN [knownArray EXCEPT !.head = 0, !.removed = {}]
                                                  ELSE [knownArray EXCEPT !.removed = @ \cup {Max(request[self].xids) - knownArray.xid[1] + 1}])
                           ELSE /\ TRUE
                                /\ UNCHANGED knownArray
                     /\ latestCompletedXid' = Max(request[self].xids \cup {latestCompletedXid})
                     /\ status' = [xid \in Xids |-> IF xid \in request[self].xids THEN StatusAfter(request[self].op) ELSE status[xid]]
                     /\ request' = [request EXCEPT ![self].done = TRUE]
                     /\ IF Has("invalidate-replay") /\ Design = "shared-cache"
                           THEN /\ filler' = None
                                /\ IF Memory = "sc"
                                      THEN /\ cacheValid' = FALSE
                                           /\ UNCHANGED << mem, loadOrder >>
                                      ELSE /\ mem' = Buffered(IF FALSE THEN WriteBarrier(mem, self) ELSE mem, self, <<"valid", 0>>, 0)
                                           /\ loadOrder' = AfterStore(IF FALSE THEN AfterBarrier(loadOrder, self) ELSE loadOrder, self, <<"valid", 0>>)
                                           /\ UNCHANGED cacheValid
                                /\ UNCHANGED completionCount
                           ELSE /\ IF Has("invalidate-replay") /\ Design = "completion-count"
                                      THEN /\ completionCount' = completionCount + 1
                                      ELSE /\ TRUE
                                           /\ UNCHANGED completionCount
                                /\ UNCHANGED << cacheValid, mem, filler, 
                                                loadOrder >>
                     /\ pc' = [pc EXCEPT ![self] = "ReplayUnlock"]
                     /\ UNCHANGED << xidGenLock, nextXid, exclusive, sharers, 
                                     procXid, procSubxids, procNsubxids, 
                                     procXmin, group, sem, cacheLock, cache, 
                                     snapshot, oldestInUse, horizon, txnsLeft, 
                                     subxidsLeft, snapshotsLeft, importsLeft, 
                                     newXid, previous, previousCount, imported, 
                                     entry, copied, toCopy, members, cleared, 
                                     vacuums, oldest, visited >>

ReplayUnlock(self) == /\ pc[self] = "ReplayUnlock"
                      /\ exclusive' = None
                      /\ Drained(mem, self)
                      /\ mem' = ReadBarrier(mem, self)
                      /\ loadOrder' = AfterBarrier(loadOrder, self)
                      /\ request' = [request EXCEPT ![self] = NoCall]
                      /\ IF \E xid \in Xids : status[xid] = "in progress"
                            THEN /\ pc' = [pc EXCEPT ![self] = "ReadRecord"]
                            ELSE /\ pc' = [pc EXCEPT ![self] = "Done"]
                      /\ UNCHANGED << xidGenLock, nextXid, sharers, 
                                      latestCompletedXid, completionCount, 
                                      procXid, procSubxids, procNsubxids, 
                                      procXmin, knownAssigned, knownArray, 
                                      group, sem, cacheLock, cacheValid, cache, 
                                      snapshot, status, oldestInUse, horizon, 
                                      filler, txnsLeft, subxidsLeft, 
                                      snapshotsLeft, importsLeft, newXid, 
                                      previous, previousCount, imported, entry, 
                                      copied, toCopy, members, cleared, 
                                      vacuums, oldest, visited >>

Startup(self) == ReadRecord(self) \/ AddKnown(self) \/ ReplayLock(self)
                    \/ ExpireKnown(self) \/ ReplayUnlock(self)

Drain(self) == /\ pc[self] = "Drain"
               /\ \/ /\ \E b \in Storers:
                          \E i \in Drainable(mem, b):
                            LET field == mem[b].stores[i].place[1] IN
                              LET slot == mem[b].stores[i].place[2] IN
                                LET value == mem[b].stores[i].value IN
                                  /\ mem' = AfterDrain(mem, b, i, InMemory(field, slot), {q \in Backends \cup Vacuums : pc[q] # "Done"})
                                  /\ loadOrder' = AfterOverwrite(loadOrder, b, <<field, slot>>)
                                  /\ IF field = "procXid"
                                        THEN /\ procXid' = [procXid EXCEPT ![slot] = value]
                                             /\ UNCHANGED << procSubxids, 
                                                             procNsubxids, 
                                                             procXmin, 
                                                             knownArray, 
                                                             cacheValid, cache >>
                                        ELSE /\ IF field = "procXmin"
                                                   THEN /\ procXmin' = [procXmin EXCEPT ![slot] = value]
                                                        /\ UNCHANGED << procSubxids, 
                                                                        procNsubxids, 
                                                                        knownArray, 
                                                                        cacheValid, 
                                                                        cache >>
                                                   ELSE /\ IF field = "procNsubxids"
                                                              THEN /\ procNsubxids' = [procNsubxids EXCEPT ![slot] = value]
                                                                   /\ UNCHANGED << procSubxids, 
                                                                                   knownArray, 
                                                                                   cacheValid, 
                                                                                   cache >>
                                                              ELSE /\ IF field = "procSubxids"
                                                                         THEN /\ procSubxids' = [procSubxids EXCEPT ![b][slot - SubxidPlace(b, 0)] = value]
                                                                              /\ UNCHANGED << knownArray, 
                                                                                              cacheValid, 
                                                                                              cache >>
                                                                         ELSE /\ IF field = "knownHead"
                                                                                    THEN /\ knownArray' = [knownArray EXCEPT !.head = value]
                                                                                         /\ UNCHANGED << cacheValid, 
                                                                                                         cache >>
                                                                                    ELSE /\ IF field = "knownXid"
                                                                                               THEN /\ knownArray' = [knownArray EXCEPT !.xid[slot] = value]
                                                                                                    /\ UNCHANGED << cacheValid, 
                                                                                                                    cache >>
                                                                                               ELSE /\ IF field = "valid"
                                                                                                          THEN /\ cacheValid' = (value = 1)
                                                                                                               /\ cache' = cache
                                                                                                          ELSE /\ IF field = "xmin"
                                                                                                                     THEN /\ cache' = [cache EXCEPT !.xmin = value]
                                                                                                                     ELSE /\ IF field = "xmax"
                                                                                                                                THEN /\ cache' = [cache EXCEPT !.xmax = value]
                                                                                                                                ELSE /\ IF field = "xcnt"
                                                                                                                                           THEN /\ cache' = [cache EXCEPT !.xcnt = value]
                                                                                                                                           ELSE /\ cache' = [cache EXCEPT !.xip[slot] = value]
                                                                                                               /\ UNCHANGED cacheValid
                                                                                                    /\ UNCHANGED knownArray
                                                                              /\ UNCHANGED procSubxids
                                                                   /\ UNCHANGED procNsubxids
                                                        /\ UNCHANGED procXmin
                                             /\ UNCHANGED procXid
                                  /\ pc' = [pc EXCEPT ![self] = "Drain"]
                  \/ /\ \A b \in Storers : pc[b] = "Done" /\ Drained(mem, b)
                     /\ pc' = [pc EXCEPT ![self] = "Done"]
                     /\ UNCHANGED <<procXid, procSubxids, procNsubxids, procXmin, knownArray, cacheValid, cache, mem, loadOrder>>
               /\ UNCHANGED << xidGenLock, nextXid, exclusive, sharers, 
                               latestCompletedXid, completionCount, 
                               knownAssigned, group, sem, cacheLock, snapshot, 
                               request, status, oldestInUse, horizon, filler, 
                               txnsLeft, subxidsLeft, snapshotsLeft, 
                               importsLeft, newXid, previous, previousCount, 
                               imported, entry, copied, toCopy, members, 
                               cleared, vacuums, oldest, visited >>

StoreBuffers(self) == Drain(self)

(* Allow infinite stuttering to prevent deadlock on termination. *)
Terminating == /\ \A self \in ProcSet: pc[self] = "Done"
               /\ UNCHANGED vars

Next == (\E self \in Backends: Backend(self))
           \/ (\E self \in Vacuums: Vacuum(self))
           \/ (\E self \in Startups: Startup(self))
           \/ (\E self \in Hardware: StoreBuffers(self))
           \/ Terminating

Spec == /\ Init /\ [][Next]_vars
        /\ \A self \in Backends : WF_vars((pc[self] # "Call") /\ Backend(self))
        /\ \A self \in Vacuums : WF_vars(Vacuum(self))
        /\ \A self \in Startups : WF_vars((pc[self] # "ReadRecord") /\ Startup(self))
        /\ \A self \in Hardware : WF_vars(StoreBuffers(self))

Termination == <>(\A self \in ProcSet: pc[self] = "Done")

\* END TRANSLATION

-----------------------------------------------------------------------------
(* The refinement.                                                          *)

Atomic == INSTANCE AtomicSnapshots
  WITH Procs <- Backends \cup Startups, call <- [p \in Backends \cup Startups |-> CallOf(p)]

\* Atomic!Spec, with the cheap case first: most steps leave the abstract state alone.
Unobserved == UNCHANGED <<status, request>> /\ \A b \in Backends : HasResult(b) => UNCHANGED snapshot[b]
Linearizable == Atomic!Init /\ [][Unobserved \/ [Atomic!Next]_Atomic!vars]_<<status, request, snapshot>>

-----------------------------------------------------------------------------
(* What the spec itself rests on.                                           *)

TypeOK ==
  LET Xid == 0 .. NTxns + NSubxids  \* or None
      Bound == 0 .. NTxns + NSubxids + 1
      Holder == ProcSet \cup {None}
      IsList(list, set, most) == Len(list) <= most /\ Range(list) \subseteq set
      IsSnapshot(s) == {s.xmin, s.xmax} \subseteq Bound /\ IsList(s.xip, Xids, Cardinality(XipSlots))
  IN
  /\ {xidGenLock, exclusive, cacheLock, filler} \subseteq Holder /\ sharers \subseteq ProcSet
  /\ {nextXid, horizon, cache.xmin, cache.xmax} \subseteq Bound
  /\ latestCompletedXid \in Xid /\ completionCount \in Nat /\ knownAssigned \subseteq Xids
  /\ procXid \in [Entries -> Xid] /\ procXmin \in [Entries -> Bound]
  /\ procSubxids \in [Entries -> [1..NSubxids -> Xid]] /\ procNsubxids \in [Entries -> 0..NSubxids]
  /\ IsList(group, Backends, NBackends) /\ sem \in [Backends -> {0, 1}]
  /\ cacheValid \in BOOLEAN /\ cache.xcnt \in XipSlots \cup {0} /\ cache.xip \in [XipSlots -> Xid]
  /\ IsMemory(mem, Cpus) /\ knownArray.head \in 0..NTxns
  /\ status \in [Xids -> {"in progress", "committed", "aborted"}]
  /\ \A p \in Storers : request[p].xids \subseteq Xids /\ request[p].done \in BOOLEAN
  /\ \A b \in Backends :
       /\ IsSnapshot(snapshot[b]) /\ IsSnapshot(previous[b]) /\ oldestInUse[b] \in 1..Infinity
       /\ {txnsLeft[b], subxidsLeft[b], snapshotsLeft[b], importsLeft[b], previousCount[b]} \subseteq Nat
       /\ newXid[b] \in Xid /\ imported[b] \in Bound /\ entry[b] \in Entries \cup {None}
       /\ {copied[b], toCopy[b]} \subseteq XipSlots \cup {0}
       /\ IsList(members[b], Backends, NBackends) /\ IsList(cleared[b], Backends, NBackends)
  /\ \A v \in Vacuums : vacuums[v] \in 0..NVacuums /\ oldest[v] \in Bound /\ visited[v] \in Entries \cup {None}

UnderSharedLock ==
  {"TestCount", "ReadXmax", "ScanXid", "ScanCount", "ScanSubxid", "ScanKnown", "TestInvalid", "TryCacheLock",
   "TestValid", "CopyXmin", "CopyXmax", "CopyCount", "CopyXip", "Publish", "ShareUnlock",
   "HorizonKnown", "HorizonXid", "HorizonXmin", "HorizonUnlock"}
UnderCacheLock ==
  {"Recheck", "StaleXmin", "StaleXmax", "StaleCount", "FillXmin", "FillXmax", "FillXip", "FillCount",
   "SetValid", "CacheUnlock"}
UnderExclusiveLock ==
  {"EndTransaction", "RemoveSubxid", "RemoveDummy", "Unlock", "AddDummy", "AddUnlock", "ClearTransaction",
   "TestSource", "InstallImported", "ClearMember", "LeaderUnlock", "ExpireKnown", "ReplayUnlock"}
UnderXidGenLock == {"StoreXid", "StoreSubxid", "CountSubxid", "XidUnlock"}

Shares(p) == p \in sharers /\ exclusive = None
Excludes(p) == exclusive = p /\ sharers = {}

MayTakeStep(p) ==
  CASE pc[p] \in UnderSharedLock -> Shares(p)
    [] pc[p] \in UnderCacheLock -> Shares(p) /\ cacheLock = p
    [] pc[p] \in UnderExclusiveLock -> Excludes(p)
    [] pc[p] \in UnderXidGenLock -> xidGenLock = p
    [] pc[p] = "HorizonLock" -> Shares(p)'
    [] OTHER -> TRUE

MayStore(p) ==
  /\ UNCHANGED <<latestCompletedXid, completionCount, status>> \/ Excludes(p)
  /\ UNCHANGED nextXid \/ p \in Startups \/ (xidGenLock \in {None, p} /\ xidGenLock' = p)
  /\ UNCHANGED <<cache, cacheValid>> \/ IF cacheValid /\ ~cacheValid' THEN Excludes(p) ELSE cacheLock = p

\* An xmin holds vacuum back as a lock would.
HoldsNothing(p) ==
  /\ p \notin {xidGenLock, exclusive, cacheLock} \cup sharers
  /\ p \in Backends /\ Drained(mem, p) =>
       /\ sem[p] = 0
       /\ oldestInUse[p] = Infinity => procXmin[p] = None
       /\ \A e \in Entries \cap {p, Dummy(p)} : procXid[e] = None => procNsubxids[e] = 0

\* Each step has the locks that its label counts on, and those of whatever it stores to.
\* No call leaves a lock, a post, an xmin or an ended transaction's subxids behind.
StepsUnderLock ==
  [][\A p \in ProcSet : pc'[p] # pc[p] =>
       /\ MayTakeStep(p) /\ MayStore(p)
       /\ pc'[p] \in {"Call", "HorizonLock", "ReadRecord", "Done"} => HoldsNothing(p)']_vars
=============================================================================
