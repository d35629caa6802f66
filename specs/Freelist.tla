------------------------------ MODULE Freelist ------------------------------
(***************************************************************************)
(* Buffer replacement in PostgreSQL's freelist.c and bufmgr.c, as debated  *)
(* in "Move unused buffers to freelist" (2013-05-14).                      *)
(*                                                                         *)
(* A backend that needs a buffer pops the freelist, or else runs the clock *)
(* sweep. A listed buffer keeps its page and the sweep unlinks nothing, so *)
(* anyone may pin a listed buffer, or offer it to the list a second time.  *)
(*                                                                         *)
(*   "tail-append"  May 2013. One lock covers the list and the sweep. The  *)
(*                  bgwriter and the checkpointer append unused buffers.   *)
(*   "split-lock"   August 2013. The list has its own lock and a length.   *)
(*                  Below the low watermark a latch wakes the bgwriter,    *)
(*                  which sweeps and appends up to the high one.           *)
(*   "atomic-hand"  9.5 to 18. The sweep takes no lock; nobody appends.    *)
(*                                                                         *)
(* A step takes at most one lock, and takes it first. It may go on to use  *)
(* what its locks hide, make one access that they do not hide, and release *)
(* locks. Nobody can tell that from the same things done one by one.       *)
(*                                                                         *)
(* Left out: private rings; mapping partitions, which share one lock here; *)
(* WAL and hint bits; the wait for a page that is being read in, so a page *)
(* arrives with its tag; the bgwriter's pacing, and its hibernation.       *)
(*                                                                         *)
(* To break it, put one of `Safeguards` in `Omit`.                         *)
(***************************************************************************)
EXTENDS Integers, FiniteSets, WeakMemory

CONSTANTS
  Design,
  Retest,         \* Whether a writer locks the header again before it appends
  LowWatermark,   \* "split-lock": the thread has NBuffers / 6
  HighWatermark,  \* and NBuffers / 3
  CountLaps,      \* "atomic-hand": a wrap counts every lap that it removes. PostgreSQL counts one.

  NBuffers,
  NFree,          \* The last NFree buffers start empty and listed. Each other buffer b holds page b,
  InitialUsage,   \* with this usage count,
  NDirty,         \* and the first NDirty are dirty.

  NBackends,
  NReads,         \* Calls of ReadBuffer in all, dealt to the backends in turn
  NHot,           \* They ask for pages 1..NHot,
  NCold,          \* and for NCold pages that start in no buffer.
  NUpdaters,      \* The first NUpdaters backends change every page that they read
  NDrops,         \* Calls of InvalidateBuffer, by one more backend
  NWriters,       \* The first is the bgwriter, the second the checkpointer
  NRounds,        \* How often a writer wakes by the clock,
  NScans,         \* and how many buffers it then visits, from the hand on
  Audit,          \* Whether to keep the ghost `passed`. The C then checks it, and the lap count.
  Omit

Safeguards == {
  "not-in-list-test",     \* A buffer is added only if its link says NOT_IN_LIST
  "test-under-lock",      \* and that is tested under the list's lock
  "count-inside-test",    \* and only then is it counted
  "empty-test",           \* An append believes lastFreeBuffer only if the list is not empty
  "push-sets-tail",       \* A push on an empty list sets lastFreeBuffer
  "unlock-before-append", \* Nobody waits for the list while holding a header
  "test-after-pop",       \* A popped buffer is used only if both its counts are zero
  "pin-under-lock",       \* The header stays locked from that test to the pin
  "claim-pin-test",       \* A victim gets its new page only if nobody else has pinned it
  "claim-dirty-test",     \* or dirtied it
  "clean-under-lock",     \* The checkpointer keeps changes out from its write until it clears the dirty flag
  "drop-under-lock",      \* A buffer is invalidated under the mapping lock
  "reset-before-test",    \* The bgwriter resets its latch before it reads the length
  "lap-limit",            \* and gives up after one lap
  "wrap-cas",             \* The hand is wrapped by compare-and-swap
  "spinlock-barrier"      \* StrategySyncStart's load of it stays behind the spinlock
}
Has(safeguard) == safeguard \notin Omit

ASSUME KnownSafeguards == Omit \subseteq Safeguards
ASSUME KnownDesign == Design \in {"tail-append", "split-lock", "atomic-hand"}
ASSUME SoundPool ==
  /\ NBuffers >= 1 /\ NFree \in 0..NBuffers /\ NDirty \in 0 .. NBuffers - NFree /\ NHot \in 0..NBuffers
  /\ InitialUsage \in 0..5 /\ 0 <= LowWatermark /\ LowWatermark <= HighWatermark
ASSUME EveryoneWorks ==
  NBackends >= 1 /\ NReads >= NBackends /\ NHot + NCold >= 1 /\ NWriters \in 0..2 /\ NRounds >= 1

None == 0  \* No process, no buffer and no page
EndOfList == -1
NotInList == -2
MaxUsage == 5  \* BM_MAX_USAGE_COUNT

Backends == 1..NBackends
Writers == NBackends + 1 .. NBackends + NWriters
Bgwriter == NBackends + 1
Droppers == IF NDrops = 0 THEN {} ELSE {NBackends + NWriters + 1}

Buffers == 1..NBuffers
Pages == 1 .. NBuffers + NCold
WantedPages == (1..NHot) \cup (NBuffers + 1 .. NBuffers + NCold)
StartsFree(b) == b > NBuffers - NFree
Bit(flag) == IF flag THEN 1 ELSE 0

OneLock == Design = "tail-append"
SplitLock == Design = "split-lock"
AtomicHand == Design = "atomic-hand"
Refills(writer) == SplitLock /\ writer = Bgwriter
Appends(writer) == OneLock \/ Refills(writer)

\* Only "atomic-hand" loads these without a lock. Their stores are atomic or under the spinlock, and
\* are taken to arrive at once. The latch and PeekLink's load are not reordered.
WeakVariables == {"hand", "firstFreeBuffer"}
Cpus == IF Memory = "weak" THEN Backends \cup Writers \cup Droppers ELSE {}

(* --algorithm Freelist {
variables
  \* Guarded by listLock: BufFreelistLock in "tail-append", otherwise a spinlock
  listLock = None,
  firstFreeBuffer = IF NFree = 0 THEN EndOfList ELSE NBuffers - NFree + 1,
  lastFreeBuffer = NBuffers,  \* A pop leaves it alone, so it is stale while the list is empty
  freeNext = [b \in Buffers |-> IF ~StartsFree(b) THEN NotInList ELSE IF b = NBuffers THEN EndOfList ELSE b + 1],
  numFree = IF SplitLock THEN NFree ELSE 0,
  completePasses = 0,         \* Kept only in "atomic-hand"

  sweepLock = None,           \* "split-lock": what is left of BufFreelistLock
  hand = 0,                   \* nextVictimBuffer. It points at buffer (hand % NBuffers) + 1.
  latch = FALSE,
  running = NBackends,        \* "split-lock": the bgwriter ends after the last backend

  \* Each buffer's header, guarded by its lock. A tag changes only under the mapping lock too.
  headerLock = [b \in Buffers |-> None],
  tag = [b \in Buffers |-> IF StartsFree(b) THEN None ELSE b],
  refcount = [b \in Buffers |-> 0],
  usage = [b \in Buffers |-> IF StartsFree(b) THEN 0 ELSE InitialUsage],
  dirty = [b \in Buffers |-> b <= NDirty],

  mappingLock = None,
  mappingSharers = {},

  \* The contents of a page are the number of changes made to it.
  contentLock = [b \in Buffers |-> None],
  contentSharers = [b \in Buffers |-> {}],
  contents = [b \in Buffers |-> Bit(b <= NDirty)],
  disk = [p \in Pages |-> 0],

  mem = EmptyMemory(Cpus),

  \* Ghosts: the properties read them, the algorithm does not.
  latest = [p \in Pages |-> Bit(p <= NDirty)],  \* What a reader of the page must see
  ticks = 0,                                    \* Of the atomic hand
  passed = [p \in Backends |-> {}],             \* The pinned buffers that trycounter has counted
  shortage = FALSE;  \* An allocation has left the list low since the bgwriter last looked at a buffer

define {
  \* THE CLAIM: duplicate safety. The first three say together that following the
  \* links from the head visits each marked buffer once, and no other. Three more
  \* properties read the processes' own variables, and so are at the end of the file.

  Marked == {b \in Buffers : freeNext[b] # NotInList}
  LinksTo(b) == Bit(firstFreeBuffer = b) + Cardinality({a \in Buffers : freeNext[a] = b})

  NoDuplicate == \A b \in Buffers : LinksTo(b) <= 1

  \* A cycle is a set of buffers that no link leads out of.
  NoCycle == \A cycle \in SUBSET Marked : cycle = {} \/ \E b \in cycle : freeNext[b] \notin cycle

  MarkedIffLinked == Marked = ({firstFreeBuffer} \cup {freeNext[b] : b \in Marked}) \ {EndOfList}

  TailIsLast == firstFreeBuffer # EndOfList => freeNext[lastFreeBuffer] = EndOfList

  LengthExact == SplitLock => numFree = Cardinality(Marked)

  \* What the list and the sweep are for.

  Cached(p) == \E b \in Buffers : tag[b] = p
  NoLostUpdate ==
    /\ \A b \in Buffers : tag[b] # None => contents[b] = latest[tag[b]]
    /\ \A p \in Pages : disk[p] = latest[p] \/ Cached(p)

  \* It needs Audit, and fails without it rather than pass for no reason.
  ErrorOnlyIfAllPinned == \A p \in Backends : pc[p] = "Fail" => passed[p] = Buffers

  \* But for the unpin, which a backend may put off for ever.
  EveryReadReturns == \A p \in Backends : []<>(pc[p] \in {"Call", "Unpin", "Done"})

  \* The atomic hand.

  BuffersInTurn == AtomicHand => hand % NBuffers = ticks % NBuffers

  EveryLapCounted ==
    AtomicHand /\ (\A p \in Backends : pc[p] # "Wrap") => completePasses * NBuffers + hand = ticks

  \* The watermarks.

  ShortageAnswered == []<>(~shortage \/ numFree >= LowWatermark)

  BgwriterRests == <>[](pc[Bgwriter] \in {"WaitLatch", "Done"})

  \* What the algorithm needs.

  BufferOf(p) == CHOOSE b \in Buffers : tag[b] = p
  Unused(b) == refcount[b] = 0 /\ usage[b] = 0
  HandLock == IF SplitLock THEN sweepLock ELSE listLock
  MayAdd(b) == Has("not-in-list-test") => freeNext[b] = NotInList

  Load(p, name, current) == IF p \in Cpus THEN {load.value : load \in Loads(mem, p, <<name, 0>>, current)} ELSE {current}
}

\* A store to a weak variable. Taking any lock is a read barrier, so only a process
\* that is at one of `labels` could load the old value before its next one.
macro Overwrite(variable, name, value, labels) {
  if (AtomicHand /\ Memory = "weak") {
    mem := AfterDrain(Buffered(mem, self, <<name, 0>>, value), self, 1, variable, {p \in Cpus : pc[p] \in labels})
  };
  variable := value
}
macro SetHand(value) { Overwrite(hand, "hand", value, {"WaitLatch", "SyncStart"}) }
macro SetFirstFree(value) { Overwrite(firstFreeBuffer, "firstFreeBuffer", value, {"Peek"}) }

\* The header is locked and unlocked within this step.
macro InHeader(b) { await headerLock[b] = None }

macro LockMappingTable() { await mappingLock = None /\ mappingSharers = {}; mappingLock := self }

macro ReleaseSweep() { if (OneLock) { listLock := None } else if (SplitLock) { sweepLock := None } }

macro Count(added) { if (SplitLock /\ (added \/ ~Has("count-inside-test"))) { numFree := numFree + 1 } }

\* FlushBuffer. The shared lock keeps the contents still, and the pin keeps the page here.
macro WritePage(b) { contentSharers[b] := contentSharers[b] \cup {self}; disk[tag[b]] := contents[b] }
macro MarkClean(b) { InHeader(b); dirty[b] := FALSE; contentSharers[b] := contentSharers[b] \ {self} }

macro GetBuffer() { if (AtomicHand) { goto Peek } else { goto Pop } }

\* StrategyGetBuffer returns `buf` with its header locked.
macro Found() { if (Has("pin-under-lock")) { headerLock[buf] := self }; goto PinVictim }

macro Return() {
  page := None;
  buf := None;
  nth := nth + NBackends;
  if (nth <= NReads) { goto Call } else if (SplitLock) { goto Exit } else { goto Done }
}

macro Use() { if (self <= NUpdaters) { goto Modify } else { goto Unpin } }

macro Rest() {
  target := None;
  scans := 0;
  if (Refills(self) /\ ~Has("reset-before-test")) { goto ResetLatch }
  else if (Refills(self) \/ rounds < NRounds) { goto WaitLatch } else { goto Done }
}

macro NextBuffer() {
  if (Refills(self) /\ ~Has("lap-limit")) { target := None; goto TestLength }
  else if (scans = 1) { Rest() }
  else if (Refills(self)) { target := None; scans := scans - 1; goto TestLength }
  else { target := (target % NBuffers) + 1; scans := scans - 1; goto Inspect }
}

macro Offer() { if (Has("test-under-lock")) { goto AppendTail } else { goto PeekLink } }

macro Synced(wasReusable) {
  if (~(wasReusable /\ Appends(self))) { NextBuffer() } else if (Retest) { goto TestAgain } else { Offer() }
}

macro NextDrop() { doomed := None; if (drops < NDrops) { goto Drop } else { goto Done } }

fair process (Backend \in Backends)
variables
  nth = self,      \* Which of the NReads calls this is
  page = None,
  buf = None,      \* The candidate, then the victim, then the page's buffer
  trycounter = 0,
  expected = 0;    \* The hand, as the backend that must wrap it last saw it
{
Call:-  \* ReadBuffer
  with (wanted \in WantedPages) { page := wanted };
Lookup:  \* On a miss the shared lock is released at once.
  await mappingLock = None;
  if (Cached(page)) { mappingSharers := mappingSharers \cup {self}; goto Pin } else { GetBuffer() };

  (*** Finding a victim: StrategyGetBuffer ***)
Peek:  \* With no lock, so a push can be missed.
  with (first \in Load(self, "firstFreeBuffer", firstFreeBuffer)) {
    mem := ReadBarrier(mem, self);  \* Either next step has one.
    if (first = EndOfList) { trycounter := NBuffers; goto Tick }
  };
Pop:  \* Only "tail-append" keeps the lock beyond this step.
  await listLock \in {None, self};
  if (OneLock) { listLock := self };
  if (firstFreeBuffer = EndOfList) { trycounter := NBuffers }
  else {
    buf := firstFreeBuffer;
    SetFirstFree(freeNext[buf]);
    freeNext[buf] := NotInList;
    if (SplitLock) { numFree := numFree - 1 }
  };
  if (SplitLock /\ numFree < LowWatermark) { shortage := TRUE }
  else if (buf = None) { goto Tick } else { goto TestPopped };
SetLatch:
  latch := TRUE;
  if (buf = None) { goto Tick };
TestPopped:  \* A buffer that is in use again just stays off the list.
  InHeader(buf);
  if (Unused(buf) \/ ~Has("test-after-pop")) { Found() } else { buf := None; goto Pop };

Tick:
  buf := (hand % NBuffers) + 1;
  if (AtomicHand) {  \* Fetch-and-add. Whoever begins a lap wraps the hand.
    if (hand >= NBuffers /\ buf = 1) { expected := hand + 1 };
    SetHand(hand + 1);
    ticks := ticks + 1
  } else {
    await HandLock \in {None, self};
    if (SplitLock) { sweepLock := self };
    hand := (hand + 1) % NBuffers
  };
  if (expected = 0) { goto TestSwept };
Wrap:  \* Fails if another backend has ticked since.
  await listLock = None;
  if (hand = expected \/ ~Has("wrap-cas")) {
    SetHand(expected % NBuffers);
    completePasses := completePasses + (IF CountLaps THEN expected \div NBuffers ELSE 1);
    expected := 0
  } else { expected := hand; goto Wrap };
TestSwept:
  InHeader(buf);
  if (Unused(buf)) { trycounter := 0; passed[self] := {}; Found() }
  else {
    if (refcount[buf] = 0) { usage[buf] := usage[buf] - 1; trycounter := NBuffers; passed[self] := {} }
    else { trycounter := trycounter - 1; if (Audit) { passed[self] := passed[self] \cup {buf} } };
    buf := None;
    if (trycounter > 0) { goto Tick }
  };
Fail:  \* "no unpinned buffers available"
  ReleaseSweep();
  passed[self] := {};
  Return();

  (*** Claiming it: BufferAlloc. Until Claim, others can still find it by its old page. ***)
PinVictim:
  await headerLock[buf] \in {None, self};
  refcount[buf] := refcount[buf] + 1;
  headerLock[buf] := None;
  if (HandLock = self) { ReleaseSweep() };
  if (~dirty[buf]) { goto LockMapping };
WriteVictim:  \* To wait for this lock could be to wait for ever.
  if (contentLock[buf] = None) { WritePage(buf) } else { goto GiveUp };
CleanVictim:
  MarkClean(buf);
LockMapping:  \* Another backend may have read the page in meanwhile.
  LockMappingTable();
  if (Cached(page)) { goto GiveUp };
Claim:
  InHeader(buf);
  mappingLock := None;
  if ((Has("claim-pin-test") => refcount[buf] = 1) /\ (Has("claim-dirty-test") => ~dirty[buf])) {
    tag[buf] := page;
    usage[buf] := 1;
    dirty[buf] := FALSE;
    contents[buf] := disk[page];
    Use()
  };
GiveUp:
  InHeader(buf);
  refcount[buf] := refcount[buf] - 1;
  buf := None;
  if (mappingLock # self) { GetBuffer() };

  (*** Using a page ***)
Pin:  \* and release the mapping lock, in whichever mode it is held
  buf := BufferOf(page);
  InHeader(buf);
  refcount[buf] := refcount[buf] + 1;
  if (usage[buf] < MaxUsage) { usage[buf] := usage[buf] + 1 };
  if (mappingLock = self) { mappingLock := None } else { mappingSharers := mappingSharers \ {self} };
  Use();
Modify:
  await contentLock[buf] = None /\ contentSharers[buf] = {};
  contentLock[buf] := self;
  contents[buf] := contents[buf] + 1;
  latest[page] := latest[page] + 1;
MarkDirty:
  InHeader(buf);
  dirty[buf] := TRUE;
  contentLock[buf] := None;
Unpin:-  \* A backend may keep its pin for ever.
  InHeader(buf);
  refcount[buf] := refcount[buf] - 1;
  Return();
Exit:
  running := running - 1;
}

\* The bgwriter and the checkpointer
fair process (Writer \in Writers)
variables
  rounds = 0,
  scans = 0,         \* Buffers left to visit in this round
  target = None,
  writing = None,    \* The page that it has pinned
  reusable = FALSE,  \* BUF_REUSABLE, from before the write
  position = 0;      \* "atomic-hand": how far the sweep had come at the last look
{
WaitLatch:  \* Any other writer's wait ends with a time-out.
  if (~Refills(self)) { goto SyncStart }
  else {
    await latch \/ running = 0;
    if (~latch) { goto Done }
    else { scans := NBuffers; if (~Has("reset-before-test")) { goto TestLength } }
  };
ResetLatch:
  latch := FALSE;
  if (~Has("reset-before-test")) { goto WaitLatch };
TestLength:
  await listLock = None;
  if (numFree >= HighWatermark) { Rest() };
AdvanceHand:
  await sweepLock = None;
  target := hand + 1;
  hand := (hand + 1) % NBuffers;
  goto Inspect;

SyncStart:  \* StrategySyncStart
  await HandLock = None;
  rounds := rounds + 1;
  with (seen \in IF Has("spinlock-barrier") THEN {hand} ELSE Load(self, "hand", hand)) {
    mem := ReadBarrier(mem, self);
    if (AtomicHand) { position := completePasses * NBuffers + seen };
    if (NScans = 0) { Rest() } else { target := (seen % NBuffers) + 1; scans := NScans }
  };

Inspect:  \* SyncOneBuffer. The bgwriter writes only what is unused.
  InHeader(target);
  if (Refills(self)) { shortage := FALSE };
  with (unused = Unused(target)) {
    if (Refills(self) /\ refcount[target] = 0 /\ ~unused) { usage[target] := usage[target] - 1 };
    if (dirty[target] /\ (unused \/ self # Bgwriter)) {
      refcount[target] := refcount[target] + 1;
      writing := tag[target];
      reusable := unused /\ Appends(self)
    } else { Synced(unused) }
  };
SyncWrite:
  await contentLock[target] = None;
  if (Has("clean-under-lock") \/ self = Bgwriter) { WritePage(target) }
  else { disk[tag[target]] := contents[target] };
SyncClean:
  MarkClean(target);
SyncUnpin:
  InHeader(target);
  refcount[target] := refcount[target] - 1;
  writing := None;
  with (wasReusable = reusable) { reusable := FALSE; Synced(wasReusable) };

TestAgain:  \* The answer is stale again as soon as the header is unlocked.
  InHeader(target);
  if (~Unused(target)) { NextBuffer() }
  else { if (~Has("unlock-before-append")) { headerLock[target] := self }; Offer() };
PeekLink:  \* Only without "test-under-lock".
  if (~MayAdd(target)) { NextBuffer() };
AppendTail:  \* StrategyMoveBufferToFreeListEnd
  await listLock = None;
  with (added = MayAdd(target) \/ ~Has("test-under-lock")) {
    if (added) {
      if (firstFreeBuffer = EndOfList /\ Has("empty-test")) {
        freeNext[target] := EndOfList;
        firstFreeBuffer := target
      } else { freeNext := [freeNext EXCEPT ![target] = EndOfList, ![lastFreeBuffer] = target] };
      lastFreeBuffer := target
    };
    Count(added)
  };
  if (headerLock[target] = self) { headerLock[target] := None };
  NextBuffer();
}

\* A backend that drops a relation, and with it any changes not yet written
fair process (Dropper \in Droppers)
variables drops = 0, doomed = None;
{
Drop:-  \* InvalidateBuffer
  with (b \in Buffers) { doomed := b };
  drops := drops + 1;
DropLock:
  if (Has("drop-under-lock")) { LockMappingTable() };
Invalidate:  \* PostgreSQL tries a pinned buffer again, which is the same as a later call.
  InHeader(doomed);
  if (Has("drop-under-lock")) { mappingLock := None };
  if (tag[doomed] = None \/ refcount[doomed] > 0) { NextDrop() }
  else {
    latest[tag[doomed]] := disk[tag[doomed]];
    tag[doomed] := None;
    usage[doomed] := 0;
    dirty[doomed] := FALSE;
    contents[doomed] := 0
  };
PushHead:  \* StrategyFreeBuffer. By now the buffer may hold another page.
  await listLock = None;
  with (added = MayAdd(doomed)) {
    if (added) {
      freeNext[doomed] := firstFreeBuffer;
      if (firstFreeBuffer = EndOfList /\ Has("push-sets-tail")) { lastFreeBuffer := doomed };
      SetFirstFree(doomed)
    };
    Count(added)
  };
  NextDrop();
}
} *)
\* BEGIN TRANSLATION
VARIABLES listLock, firstFreeBuffer, lastFreeBuffer, freeNext, numFree, 
          completePasses, sweepLock, hand, latch, running, headerLock, tag, 
          refcount, usage, dirty, mappingLock, mappingSharers, contentLock, 
          contentSharers, contents, disk, mem, latest, ticks, passed, 
          shortage, pc

(* define statement *)
Marked == {b \in Buffers : freeNext[b] # NotInList}
LinksTo(b) == Bit(firstFreeBuffer = b) + Cardinality({a \in Buffers : freeNext[a] = b})

NoDuplicate == \A b \in Buffers : LinksTo(b) <= 1


NoCycle == \A cycle \in SUBSET Marked : cycle = {} \/ \E b \in cycle : freeNext[b] \notin cycle

MarkedIffLinked == Marked = ({firstFreeBuffer} \cup {freeNext[b] : b \in Marked}) \ {EndOfList}

TailIsLast == firstFreeBuffer # EndOfList => freeNext[lastFreeBuffer] = EndOfList

LengthExact == SplitLock => numFree = Cardinality(Marked)



Cached(p) == \E b \in Buffers : tag[b] = p
NoLostUpdate ==
  /\ \A b \in Buffers : tag[b] # None => contents[b] = latest[tag[b]]
  /\ \A p \in Pages : disk[p] = latest[p] \/ Cached(p)


ErrorOnlyIfAllPinned == \A p \in Backends : pc[p] = "Fail" => passed[p] = Buffers


EveryReadReturns == \A p \in Backends : []<>(pc[p] \in {"Call", "Unpin", "Done"})



BuffersInTurn == AtomicHand => hand % NBuffers = ticks % NBuffers

EveryLapCounted ==
  AtomicHand /\ (\A p \in Backends : pc[p] # "Wrap") => completePasses * NBuffers + hand = ticks



ShortageAnswered == []<>(~shortage \/ numFree >= LowWatermark)

BgwriterRests == <>[](pc[Bgwriter] \in {"WaitLatch", "Done"})



BufferOf(p) == CHOOSE b \in Buffers : tag[b] = p
Unused(b) == refcount[b] = 0 /\ usage[b] = 0
HandLock == IF SplitLock THEN sweepLock ELSE listLock
MayAdd(b) == Has("not-in-list-test") => freeNext[b] = NotInList

Load(p, name, current) == IF p \in Cpus THEN {load.value : load \in Loads(mem, p, <<name, 0>>, current)} ELSE {current}

VARIABLES nth, page, buf, trycounter, expected, rounds, scans, target, 
          writing, reusable, position, drops, doomed

vars == << listLock, firstFreeBuffer, lastFreeBuffer, freeNext, numFree, 
           completePasses, sweepLock, hand, latch, running, headerLock, tag, 
           refcount, usage, dirty, mappingLock, mappingSharers, contentLock, 
           contentSharers, contents, disk, mem, latest, ticks, passed, 
           shortage, pc, nth, page, buf, trycounter, expected, rounds, scans, 
           target, writing, reusable, position, drops, doomed >>

ProcSet == (Backends) \cup (Writers) \cup (Droppers)

Init == (* Global variables *)
        /\ listLock = None
        /\ firstFreeBuffer = (IF NFree = 0 THEN EndOfList ELSE NBuffers - NFree + 1)
        /\ lastFreeBuffer = NBuffers
        /\ freeNext = [b \in Buffers |-> IF ~StartsFree(b) THEN NotInList ELSE IF b = NBuffers THEN EndOfList ELSE b + 1]
        /\ numFree = IF SplitLock THEN NFree ELSE 0
        /\ completePasses = 0
        /\ sweepLock = None
        /\ hand = 0
        /\ latch = FALSE
        /\ running = NBackends
        /\ headerLock = [b \in Buffers |-> None]
        /\ tag = [b \in Buffers |-> IF StartsFree(b) THEN None ELSE b]
        /\ refcount = [b \in Buffers |-> 0]
        /\ usage = [b \in Buffers |-> IF StartsFree(b) THEN 0 ELSE InitialUsage]
        /\ dirty = [b \in Buffers |-> b <= NDirty]
        /\ mappingLock = None
        /\ mappingSharers = {}
        /\ contentLock = [b \in Buffers |-> None]
        /\ contentSharers = [b \in Buffers |-> {}]
        /\ contents = [b \in Buffers |-> Bit(b <= NDirty)]
        /\ disk = [p \in Pages |-> 0]
        /\ mem = EmptyMemory(Cpus)
        /\ latest = [p \in Pages |-> Bit(p <= NDirty)]
        /\ ticks = 0
        /\ passed = [p \in Backends |-> {}]
        /\ shortage = FALSE
        (* Process Backend *)
        /\ nth = [self \in Backends |-> self]
        /\ page = [self \in Backends |-> None]
        /\ buf = [self \in Backends |-> None]
        /\ trycounter = [self \in Backends |-> 0]
        /\ expected = [self \in Backends |-> 0]
        (* Process Writer *)
        /\ rounds = [self \in Writers |-> 0]
        /\ scans = [self \in Writers |-> 0]
        /\ target = [self \in Writers |-> None]
        /\ writing = [self \in Writers |-> None]
        /\ reusable = [self \in Writers |-> FALSE]
        /\ position = [self \in Writers |-> 0]
        (* Process Dropper *)
        /\ drops = [self \in Droppers |-> 0]
        /\ doomed = [self \in Droppers |-> None]
        /\ pc = [self \in ProcSet |-> CASE self \in Backends -> "Call"
                                        [] self \in Writers -> "WaitLatch"
                                        [] self \in Droppers -> "Drop"]

Call(self) == /\ pc[self] = "Call"
              /\ \E wanted \in WantedPages:
                   page' = [page EXCEPT ![self] = wanted]
              /\ pc' = [pc EXCEPT ![self] = "Lookup"]
              /\ UNCHANGED << listLock, firstFreeBuffer, lastFreeBuffer, 
                              freeNext, numFree, completePasses, sweepLock, 
                              hand, latch, running, headerLock, tag, refcount, 
                              usage, dirty, mappingLock, mappingSharers, 
                              contentLock, contentSharers, contents, disk, mem, 
                              latest, ticks, passed, shortage, nth, buf, 
                              trycounter, expected, rounds, scans, target, 
                              writing, reusable, position, drops, doomed >>

Lookup(self) == /\ pc[self] = "Lookup"
                /\ mappingLock = None
                /\ IF Cached(page[self])
                      THEN /\ mappingSharers' = (mappingSharers \cup {self})
                           /\ pc' = [pc EXCEPT ![self] = "Pin"]
                      ELSE /\ IF AtomicHand
                                 THEN /\ pc' = [pc EXCEPT ![self] = "Peek"]
                                 ELSE /\ pc' = [pc EXCEPT ![self] = "Pop"]
                           /\ UNCHANGED mappingSharers
                /\ UNCHANGED << listLock, firstFreeBuffer, lastFreeBuffer, 
                                freeNext, numFree, completePasses, sweepLock, 
                                hand, latch, running, headerLock, tag, 
                                refcount, usage, dirty, mappingLock, 
                                contentLock, contentSharers, contents, disk, 
                                mem, latest, ticks, passed, shortage, nth, 
                                page, buf, trycounter, expected, rounds, scans, 
                                target, writing, reusable, position, drops, 
                                doomed >>

Peek(self) == /\ pc[self] = "Peek"
              /\ \E first \in Load(self, "firstFreeBuffer", firstFreeBuffer):
                   /\ mem' = ReadBarrier(mem, self)
                   /\ IF first = EndOfList
                         THEN /\ trycounter' = [trycounter EXCEPT ![self] = NBuffers]
                              /\ pc' = [pc EXCEPT ![self] = "Tick"]
                         ELSE /\ pc' = [pc EXCEPT ![self] = "Pop"]
                              /\ UNCHANGED trycounter
              /\ UNCHANGED << listLock, firstFreeBuffer, lastFreeBuffer, 
                              freeNext, numFree, completePasses, sweepLock, 
                              hand, latch, running, headerLock, tag, refcount, 
                              usage, dirty, mappingLock, mappingSharers, 
                              contentLock, contentSharers, contents, disk, 
                              latest, ticks, passed, shortage, nth, page, buf, 
                              expected, rounds, scans, target, writing, 
                              reusable, position, drops, doomed >>

Pop(self) == /\ pc[self] = "Pop"
             /\ listLock \in {None, self}
             /\ IF OneLock
                   THEN /\ listLock' = self
                   ELSE /\ TRUE
                        /\ UNCHANGED listLock
             /\ IF firstFreeBuffer = EndOfList
                   THEN /\ trycounter' = [trycounter EXCEPT ![self] = NBuffers]
                        /\ UNCHANGED << firstFreeBuffer, freeNext, numFree, 
                                        mem, buf >>
                   ELSE /\ buf' = [buf EXCEPT ![self] = firstFreeBuffer]
                        /\ IF AtomicHand /\ Memory = "weak"
                              THEN /\ mem' = AfterDrain(Buffered(mem, self, <<"firstFreeBuffer", 0>>, (freeNext[buf'[self]])), self, 1, firstFreeBuffer, {p \in Cpus : pc[p] \in ({"Peek"})})
                              ELSE /\ TRUE
                                   /\ mem' = mem
                        /\ firstFreeBuffer' = freeNext[buf'[self]]
                        /\ freeNext' = [freeNext EXCEPT ![buf'[self]] = NotInList]
                        /\ IF SplitLock
                              THEN /\ numFree' = numFree - 1
                              ELSE /\ TRUE
                                   /\ UNCHANGED numFree
                        /\ UNCHANGED trycounter
             /\ IF SplitLock /\ numFree' < LowWatermark
                   THEN /\ shortage' = TRUE
                        /\ pc' = [pc EXCEPT ![self] = "SetLatch"]
                   ELSE /\ IF buf'[self] = None
                              THEN /\ pc' = [pc EXCEPT ![self] = "Tick"]
                              ELSE /\ pc' = [pc EXCEPT ![self] = "TestPopped"]
                        /\ UNCHANGED shortage
             /\ UNCHANGED << lastFreeBuffer, completePasses, sweepLock, hand, 
                             latch, running, headerLock, tag, refcount, usage, 
                             dirty, mappingLock, mappingSharers, contentLock, 
                             contentSharers, contents, disk, latest, ticks, 
                             passed, nth, page, expected, rounds, scans, 
                             target, writing, reusable, position, drops, 
                             doomed >>

SetLatch(self) == /\ pc[self] = "SetLatch"
                  /\ latch' = TRUE
                  /\ IF buf[self] = None
                        THEN /\ pc' = [pc EXCEPT ![self] = "Tick"]
                        ELSE /\ pc' = [pc EXCEPT ![self] = "TestPopped"]
                  /\ UNCHANGED << listLock, firstFreeBuffer, lastFreeBuffer, 
                                  freeNext, numFree, completePasses, sweepLock, 
                                  hand, running, headerLock, tag, refcount, 
                                  usage, dirty, mappingLock, mappingSharers, 
                                  contentLock, contentSharers, contents, disk, 
                                  mem, latest, ticks, passed, shortage, nth, 
                                  page, buf, trycounter, expected, rounds, 
                                  scans, target, writing, reusable, position, 
                                  drops, doomed >>

TestPopped(self) == /\ pc[self] = "TestPopped"
                    /\ headerLock[buf[self]] = None
                    /\ IF Unused(buf[self]) \/ ~Has("test-after-pop")
                          THEN /\ IF Has("pin-under-lock")
                                     THEN /\ headerLock' = [headerLock EXCEPT ![buf[self]] = self]
                                     ELSE /\ TRUE
                                          /\ UNCHANGED headerLock
                               /\ pc' = [pc EXCEPT ![self] = "PinVictim"]
                               /\ buf' = buf
                          ELSE /\ buf' = [buf EXCEPT ![self] = None]
                               /\ pc' = [pc EXCEPT ![self] = "Pop"]
                               /\ UNCHANGED headerLock
                    /\ UNCHANGED << listLock, firstFreeBuffer, lastFreeBuffer, 
                                    freeNext, numFree, completePasses, 
                                    sweepLock, hand, latch, running, tag, 
                                    refcount, usage, dirty, mappingLock, 
                                    mappingSharers, contentLock, 
                                    contentSharers, contents, disk, mem, 
                                    latest, ticks, passed, shortage, nth, page, 
                                    trycounter, expected, rounds, scans, 
                                    target, writing, reusable, position, drops, 
                                    doomed >>

Tick(self) == /\ pc[self] = "Tick"
              /\ buf' = [buf EXCEPT ![self] = (hand % NBuffers) + 1]
              /\ IF AtomicHand
                    THEN /\ IF hand >= NBuffers /\ buf'[self] = 1
                               THEN /\ expected' = [expected EXCEPT ![self] = hand + 1]
                               ELSE /\ TRUE
                                    /\ UNCHANGED expected
                         /\ IF AtomicHand /\ Memory = "weak"
                               THEN /\ mem' = AfterDrain(Buffered(mem, self, <<"hand", 0>>, (hand + 1)), self, 1, hand, {p \in Cpus : pc[p] \in ({"WaitLatch", "SyncStart"})})
                               ELSE /\ TRUE
                                    /\ mem' = mem
                         /\ hand' = hand + 1
                         /\ ticks' = ticks + 1
                         /\ UNCHANGED sweepLock
                    ELSE /\ HandLock \in {None, self}
                         /\ IF SplitLock
                               THEN /\ sweepLock' = self
                               ELSE /\ TRUE
                                    /\ UNCHANGED sweepLock
                         /\ hand' = (hand + 1) % NBuffers
                         /\ UNCHANGED << mem, ticks, expected >>
              /\ IF expected'[self] = 0
                    THEN /\ pc' = [pc EXCEPT ![self] = "TestSwept"]
                    ELSE /\ pc' = [pc EXCEPT ![self] = "Wrap"]
              /\ UNCHANGED << listLock, firstFreeBuffer, lastFreeBuffer, 
                              freeNext, numFree, completePasses, latch, 
                              running, headerLock, tag, refcount, usage, dirty, 
                              mappingLock, mappingSharers, contentLock, 
                              contentSharers, contents, disk, latest, passed, 
                              shortage, nth, page, trycounter, rounds, scans, 
                              target, writing, reusable, position, drops, 
                              doomed >>

Wrap(self) == /\ pc[self] = "Wrap"
              /\ listLock = None
              /\ IF hand = expected[self] \/ ~Has("wrap-cas")
                    THEN /\ IF AtomicHand /\ Memory = "weak"
                               THEN /\ mem' = AfterDrain(Buffered(mem, self, <<"hand", 0>>, (expected[self] % NBuffers)), self, 1, hand, {p \in Cpus : pc[p] \in ({"WaitLatch", "SyncStart"})})
                               ELSE /\ TRUE
                                    /\ mem' = mem
                         /\ hand' = expected[self] % NBuffers
                         /\ completePasses' = completePasses + (IF CountLaps THEN expected[self] \div NBuffers ELSE 1)
                         /\ expected' = [expected EXCEPT ![self] = 0]
                         /\ pc' = [pc EXCEPT ![self] = "TestSwept"]
                    ELSE /\ expected' = [expected EXCEPT ![self] = hand]
                         /\ pc' = [pc EXCEPT ![self] = "Wrap"]
                         /\ UNCHANGED << completePasses, hand, mem >>
              /\ UNCHANGED << listLock, firstFreeBuffer, lastFreeBuffer, 
                              freeNext, numFree, sweepLock, latch, running, 
                              headerLock, tag, refcount, usage, dirty, 
                              mappingLock, mappingSharers, contentLock, 
                              contentSharers, contents, disk, latest, ticks, 
                              passed, shortage, nth, page, buf, trycounter, 
                              rounds, scans, target, writing, reusable, 
                              position, drops, doomed >>

TestSwept(self) == /\ pc[self] = "TestSwept"
                   /\ headerLock[buf[self]] = None
                   /\ IF Unused(buf[self])
                         THEN /\ trycounter' = [trycounter EXCEPT ![self] = 0]
                              /\ passed' = [passed EXCEPT ![self] = {}]
                              /\ IF Has("pin-under-lock")
                                    THEN /\ headerLock' = [headerLock EXCEPT ![buf[self]] = self]
                                    ELSE /\ TRUE
                                         /\ UNCHANGED headerLock
                              /\ pc' = [pc EXCEPT ![self] = "PinVictim"]
                              /\ UNCHANGED << usage, buf >>
                         ELSE /\ IF refcount[buf[self]] = 0
                                    THEN /\ usage' = [usage EXCEPT ![buf[self]] = usage[buf[self]] - 1]
                                         /\ trycounter' = [trycounter EXCEPT ![self] = NBuffers]
                                         /\ passed' = [passed EXCEPT ![self] = {}]
                                    ELSE /\ trycounter' = [trycounter EXCEPT ![self] = trycounter[self] - 1]
                                         /\ IF Audit
                                               THEN /\ passed' = [passed EXCEPT ![self] = passed[self] \cup {buf[self]}]
                                               ELSE /\ TRUE
                                                    /\ UNCHANGED passed
                                         /\ usage' = usage
                              /\ buf' = [buf EXCEPT ![self] = None]
                              /\ IF trycounter'[self] > 0
                                    THEN /\ pc' = [pc EXCEPT ![self] = "Tick"]
                                    ELSE /\ pc' = [pc EXCEPT ![self] = "Fail"]
                              /\ UNCHANGED headerLock
                   /\ UNCHANGED << listLock, firstFreeBuffer, lastFreeBuffer, 
                                   freeNext, numFree, completePasses, 
                                   sweepLock, hand, latch, running, tag, 
                                   refcount, dirty, mappingLock, 
                                   mappingSharers, contentLock, contentSharers, 
                                   contents, disk, mem, latest, ticks, 
                                   shortage, nth, page, expected, rounds, 
                                   scans, target, writing, reusable, position, 
                                   drops, doomed >>

Fail(self) == /\ pc[self] = "Fail"
              /\ IF OneLock
                    THEN /\ listLock' = None
                         /\ UNCHANGED sweepLock
                    ELSE /\ IF SplitLock
                               THEN /\ sweepLock' = None
                               ELSE /\ TRUE
                                    /\ UNCHANGED sweepLock
                         /\ UNCHANGED listLock
              /\ passed' = [passed EXCEPT ![self] = {}]
              /\ page' = [page EXCEPT ![self] = None]
              /\ buf' = [buf EXCEPT ![self] = None]
              /\ nth' = [nth EXCEPT ![self] = nth[self] + NBackends]
              /\ IF nth'[self] <= NReads
                    THEN /\ pc' = [pc EXCEPT ![self] = "Call"]
                    ELSE /\ IF SplitLock
                               THEN /\ pc' = [pc EXCEPT ![self] = "Exit"]
                               ELSE /\ pc' = [pc EXCEPT ![self] = "Done"]
              /\ UNCHANGED << firstFreeBuffer, lastFreeBuffer, freeNext, 
                              numFree, completePasses, hand, latch, running, 
                              headerLock, tag, refcount, usage, dirty, 
                              mappingLock, mappingSharers, contentLock, 
                              contentSharers, contents, disk, mem, latest, 
                              ticks, shortage, trycounter, expected, rounds, 
                              scans, target, writing, reusable, position, 
                              drops, doomed >>

PinVictim(self) == /\ pc[self] = "PinVictim"
                   /\ headerLock[buf[self]] \in {None, self}
                   /\ refcount' = [refcount EXCEPT ![buf[self]] = refcount[buf[self]] + 1]
                   /\ headerLock' = [headerLock EXCEPT ![buf[self]] = None]
                   /\ IF HandLock = self
                         THEN /\ IF OneLock
                                    THEN /\ listLock' = None
                                         /\ UNCHANGED sweepLock
                                    ELSE /\ IF SplitLock
                                               THEN /\ sweepLock' = None
                                               ELSE /\ TRUE
                                                    /\ UNCHANGED sweepLock
                                         /\ UNCHANGED listLock
                         ELSE /\ TRUE
                              /\ UNCHANGED << listLock, sweepLock >>
                   /\ IF ~dirty[buf[self]]
                         THEN /\ pc' = [pc EXCEPT ![self] = "LockMapping"]
                         ELSE /\ pc' = [pc EXCEPT ![self] = "WriteVictim"]
                   /\ UNCHANGED << firstFreeBuffer, lastFreeBuffer, freeNext, 
                                   numFree, completePasses, hand, latch, 
                                   running, tag, usage, dirty, mappingLock, 
                                   mappingSharers, contentLock, contentSharers, 
                                   contents, disk, mem, latest, ticks, passed, 
                                   shortage, nth, page, buf, trycounter, 
                                   expected, rounds, scans, target, writing, 
                                   reusable, position, drops, doomed >>

WriteVictim(self) == /\ pc[self] = "WriteVictim"
                     /\ IF contentLock[buf[self]] = None
                           THEN /\ contentSharers' = [contentSharers EXCEPT ![buf[self]] = contentSharers[buf[self]] \cup {self}]
                                /\ disk' = [disk EXCEPT ![tag[buf[self]]] = contents[buf[self]]]
                                /\ pc' = [pc EXCEPT ![self] = "CleanVictim"]
                           ELSE /\ pc' = [pc EXCEPT ![self] = "GiveUp"]
                                /\ UNCHANGED << contentSharers, disk >>
                     /\ UNCHANGED << listLock, firstFreeBuffer, lastFreeBuffer, 
                                     freeNext, numFree, completePasses, 
                                     sweepLock, hand, latch, running, 
                                     headerLock, tag, refcount, usage, dirty, 
                                     mappingLock, mappingSharers, contentLock, 
                                     contents, mem, latest, ticks, passed, 
                                     shortage, nth, page, buf, trycounter, 
                                     expected, rounds, scans, target, writing, 
                                     reusable, position, drops, doomed >>

CleanVictim(self) == /\ pc[self] = "CleanVictim"
                     /\ headerLock[buf[self]] = None
                     /\ dirty' = [dirty EXCEPT ![buf[self]] = FALSE]
                     /\ contentSharers' = [contentSharers EXCEPT ![buf[self]] = contentSharers[buf[self]] \ {self}]
                     /\ pc' = [pc EXCEPT ![self] = "LockMapping"]
                     /\ UNCHANGED << listLock, firstFreeBuffer, lastFreeBuffer, 
                                     freeNext, numFree, completePasses, 
                                     sweepLock, hand, latch, running, 
                                     headerLock, tag, refcount, usage, 
                                     mappingLock, mappingSharers, contentLock, 
                                     contents, disk, mem, latest, ticks, 
                                     passed, shortage, nth, page, buf, 
                                     trycounter, expected, rounds, scans, 
                                     target, writing, reusable, position, 
                                     drops, doomed >>

LockMapping(self) == /\ pc[self] = "LockMapping"
                     /\ mappingLock = None /\ mappingSharers = {}
                     /\ mappingLock' = self
                     /\ IF Cached(page[self])
                           THEN /\ pc' = [pc EXCEPT ![self] = "GiveUp"]
                           ELSE /\ pc' = [pc EXCEPT ![self] = "Claim"]
                     /\ UNCHANGED << listLock, firstFreeBuffer, lastFreeBuffer, 
                                     freeNext, numFree, completePasses, 
                                     sweepLock, hand, latch, running, 
                                     headerLock, tag, refcount, usage, dirty, 
                                     mappingSharers, contentLock, 
                                     contentSharers, contents, disk, mem, 
                                     latest, ticks, passed, shortage, nth, 
                                     page, buf, trycounter, expected, rounds, 
                                     scans, target, writing, reusable, 
                                     position, drops, doomed >>

Claim(self) == /\ pc[self] = "Claim"
               /\ headerLock[buf[self]] = None
               /\ mappingLock' = None
               /\ IF (Has("claim-pin-test") => refcount[buf[self]] = 1) /\ (Has("claim-dirty-test") => ~dirty[buf[self]])
                     THEN /\ tag' = [tag EXCEPT ![buf[self]] = page[self]]
                          /\ usage' = [usage EXCEPT ![buf[self]] = 1]
                          /\ dirty' = [dirty EXCEPT ![buf[self]] = FALSE]
                          /\ contents' = [contents EXCEPT ![buf[self]] = disk[page[self]]]
                          /\ IF self <= NUpdaters
                                THEN /\ pc' = [pc EXCEPT ![self] = "Modify"]
                                ELSE /\ pc' = [pc EXCEPT ![self] = "Unpin"]
                     ELSE /\ pc' = [pc EXCEPT ![self] = "GiveUp"]
                          /\ UNCHANGED << tag, usage, dirty, contents >>
               /\ UNCHANGED << listLock, firstFreeBuffer, lastFreeBuffer, 
                               freeNext, numFree, completePasses, sweepLock, 
                               hand, latch, running, headerLock, refcount, 
                               mappingSharers, contentLock, contentSharers, 
                               disk, mem, latest, ticks, passed, shortage, nth, 
                               page, buf, trycounter, expected, rounds, scans, 
                               target, writing, reusable, position, drops, 
                               doomed >>

GiveUp(self) == /\ pc[self] = "GiveUp"
                /\ headerLock[buf[self]] = None
                /\ refcount' = [refcount EXCEPT ![buf[self]] = refcount[buf[self]] - 1]
                /\ buf' = [buf EXCEPT ![self] = None]
                /\ IF mappingLock # self
                      THEN /\ IF AtomicHand
                                 THEN /\ pc' = [pc EXCEPT ![self] = "Peek"]
                                 ELSE /\ pc' = [pc EXCEPT ![self] = "Pop"]
                      ELSE /\ pc' = [pc EXCEPT ![self] = "Pin"]
                /\ UNCHANGED << listLock, firstFreeBuffer, lastFreeBuffer, 
                                freeNext, numFree, completePasses, sweepLock, 
                                hand, latch, running, headerLock, tag, usage, 
                                dirty, mappingLock, mappingSharers, 
                                contentLock, contentSharers, contents, disk, 
                                mem, latest, ticks, passed, shortage, nth, 
                                page, trycounter, expected, rounds, scans, 
                                target, writing, reusable, position, drops, 
                                doomed >>

Pin(self) == /\ pc[self] = "Pin"
             /\ buf' = [buf EXCEPT ![self] = BufferOf(page[self])]
             /\ headerLock[buf'[self]] = None
             /\ refcount' = [refcount EXCEPT ![buf'[self]] = refcount[buf'[self]] + 1]
             /\ IF usage[buf'[self]] < MaxUsage
                   THEN /\ usage' = [usage EXCEPT ![buf'[self]] = usage[buf'[self]] + 1]
                   ELSE /\ TRUE
                        /\ usage' = usage
             /\ IF mappingLock = self
                   THEN /\ mappingLock' = None
                        /\ UNCHANGED mappingSharers
                   ELSE /\ mappingSharers' = mappingSharers \ {self}
                        /\ UNCHANGED mappingLock
             /\ IF self <= NUpdaters
                   THEN /\ pc' = [pc EXCEPT ![self] = "Modify"]
                   ELSE /\ pc' = [pc EXCEPT ![self] = "Unpin"]
             /\ UNCHANGED << listLock, firstFreeBuffer, lastFreeBuffer, 
                             freeNext, numFree, completePasses, sweepLock, 
                             hand, latch, running, headerLock, tag, dirty, 
                             contentLock, contentSharers, contents, disk, mem, 
                             latest, ticks, passed, shortage, nth, page, 
                             trycounter, expected, rounds, scans, target, 
                             writing, reusable, position, drops, doomed >>

Modify(self) == /\ pc[self] = "Modify"
                /\ contentLock[buf[self]] = None /\ contentSharers[buf[self]] = {}
                /\ contentLock' = [contentLock EXCEPT ![buf[self]] = self]
                /\ contents' = [contents EXCEPT ![buf[self]] = contents[buf[self]] + 1]
                /\ latest' = [latest EXCEPT ![page[self]] = latest[page[self]] + 1]
                /\ pc' = [pc EXCEPT ![self] = "MarkDirty"]
                /\ UNCHANGED << listLock, firstFreeBuffer, lastFreeBuffer, 
                                freeNext, numFree, completePasses, sweepLock, 
                                hand, latch, running, headerLock, tag, 
                                refcount, usage, dirty, mappingLock, 
                                mappingSharers, contentSharers, disk, mem, 
                                ticks, passed, shortage, nth, page, buf, 
                                trycounter, expected, rounds, scans, target, 
                                writing, reusable, position, drops, doomed >>

MarkDirty(self) == /\ pc[self] = "MarkDirty"
                   /\ headerLock[buf[self]] = None
                   /\ dirty' = [dirty EXCEPT ![buf[self]] = TRUE]
                   /\ contentLock' = [contentLock EXCEPT ![buf[self]] = None]
                   /\ pc' = [pc EXCEPT ![self] = "Unpin"]
                   /\ UNCHANGED << listLock, firstFreeBuffer, lastFreeBuffer, 
                                   freeNext, numFree, completePasses, 
                                   sweepLock, hand, latch, running, headerLock, 
                                   tag, refcount, usage, mappingLock, 
                                   mappingSharers, contentSharers, contents, 
                                   disk, mem, latest, ticks, passed, shortage, 
                                   nth, page, buf, trycounter, expected, 
                                   rounds, scans, target, writing, reusable, 
                                   position, drops, doomed >>

Unpin(self) == /\ pc[self] = "Unpin"
               /\ headerLock[buf[self]] = None
               /\ refcount' = [refcount EXCEPT ![buf[self]] = refcount[buf[self]] - 1]
               /\ page' = [page EXCEPT ![self] = None]
               /\ buf' = [buf EXCEPT ![self] = None]
               /\ nth' = [nth EXCEPT ![self] = nth[self] + NBackends]
               /\ IF nth'[self] <= NReads
                     THEN /\ pc' = [pc EXCEPT ![self] = "Call"]
                     ELSE /\ IF SplitLock
                                THEN /\ pc' = [pc EXCEPT ![self] = "Exit"]
                                ELSE /\ pc' = [pc EXCEPT ![self] = "Done"]
               /\ UNCHANGED << listLock, firstFreeBuffer, lastFreeBuffer, 
                               freeNext, numFree, completePasses, sweepLock, 
                               hand, latch, running, headerLock, tag, usage, 
                               dirty, mappingLock, mappingSharers, contentLock, 
                               contentSharers, contents, disk, mem, latest, 
                               ticks, passed, shortage, trycounter, expected, 
                               rounds, scans, target, writing, reusable, 
                               position, drops, doomed >>

Exit(self) == /\ pc[self] = "Exit"
              /\ running' = running - 1
              /\ pc' = [pc EXCEPT ![self] = "Done"]
              /\ UNCHANGED << listLock, firstFreeBuffer, lastFreeBuffer, 
                              freeNext, numFree, completePasses, sweepLock, 
                              hand, latch, headerLock, tag, refcount, usage, 
                              dirty, mappingLock, mappingSharers, contentLock, 
                              contentSharers, contents, disk, mem, latest, 
                              ticks, passed, shortage, nth, page, buf, 
                              trycounter, expected, rounds, scans, target, 
                              writing, reusable, position, drops, doomed >>

Backend(self) == Call(self) \/ Lookup(self) \/ Peek(self) \/ Pop(self)
                    \/ SetLatch(self) \/ TestPopped(self) \/ Tick(self)
                    \/ Wrap(self) \/ TestSwept(self) \/ Fail(self)
                    \/ PinVictim(self) \/ WriteVictim(self)
                    \/ CleanVictim(self) \/ LockMapping(self)
                    \/ Claim(self) \/ GiveUp(self) \/ Pin(self)
                    \/ Modify(self) \/ MarkDirty(self) \/ Unpin(self)
                    \/ Exit(self)

WaitLatch(self) == /\ pc[self] = "WaitLatch"
                   /\ IF ~Refills(self)
                         THEN /\ pc' = [pc EXCEPT ![self] = "SyncStart"]
                              /\ scans' = scans
                         ELSE /\ latch \/ running = 0
                              /\ IF ~latch
                                    THEN /\ pc' = [pc EXCEPT ![self] = "Done"]
                                         /\ scans' = scans
                                    ELSE /\ scans' = [scans EXCEPT ![self] = NBuffers]
                                         /\ IF ~Has("reset-before-test")
                                               THEN /\ pc' = [pc EXCEPT ![self] = "TestLength"]
                                               ELSE /\ pc' = [pc EXCEPT ![self] = "ResetLatch"]
                   /\ UNCHANGED << listLock, firstFreeBuffer, lastFreeBuffer, 
                                   freeNext, numFree, completePasses, 
                                   sweepLock, hand, latch, running, headerLock, 
                                   tag, refcount, usage, dirty, mappingLock, 
                                   mappingSharers, contentLock, contentSharers, 
                                   contents, disk, mem, latest, ticks, passed, 
                                   shortage, nth, page, buf, trycounter, 
                                   expected, rounds, target, writing, reusable, 
                                   position, drops, doomed >>

ResetLatch(self) == /\ pc[self] = "ResetLatch"
                    /\ latch' = FALSE
                    /\ IF ~Has("reset-before-test")
                          THEN /\ pc' = [pc EXCEPT ![self] = "WaitLatch"]
                          ELSE /\ pc' = [pc EXCEPT ![self] = "TestLength"]
                    /\ UNCHANGED << listLock, firstFreeBuffer, lastFreeBuffer, 
                                    freeNext, numFree, completePasses, 
                                    sweepLock, hand, running, headerLock, tag, 
                                    refcount, usage, dirty, mappingLock, 
                                    mappingSharers, contentLock, 
                                    contentSharers, contents, disk, mem, 
                                    latest, ticks, passed, shortage, nth, page, 
                                    buf, trycounter, expected, rounds, scans, 
                                    target, writing, reusable, position, drops, 
                                    doomed >>

TestLength(self) == /\ pc[self] = "TestLength"
                    /\ listLock = None
                    /\ IF numFree >= HighWatermark
                          THEN /\ target' = [target EXCEPT ![self] = None]
                               /\ scans' = [scans EXCEPT ![self] = 0]
                               /\ IF Refills(self) /\ ~Has("reset-before-test")
                                     THEN /\ pc' = [pc EXCEPT ![self] = "ResetLatch"]
                                     ELSE /\ IF Refills(self) \/ rounds[self] < NRounds
                                                THEN /\ pc' = [pc EXCEPT ![self] = "WaitLatch"]
                                                ELSE /\ pc' = [pc EXCEPT ![self] = "Done"]
                          ELSE /\ pc' = [pc EXCEPT ![self] = "AdvanceHand"]
                               /\ UNCHANGED << scans, target >>
                    /\ UNCHANGED << listLock, firstFreeBuffer, lastFreeBuffer, 
                                    freeNext, numFree, completePasses, 
                                    sweepLock, hand, latch, running, 
                                    headerLock, tag, refcount, usage, dirty, 
                                    mappingLock, mappingSharers, contentLock, 
                                    contentSharers, contents, disk, mem, 
                                    latest, ticks, passed, shortage, nth, page, 
                                    buf, trycounter, expected, rounds, writing, 
                                    reusable, position, drops, doomed >>

AdvanceHand(self) == /\ pc[self] = "AdvanceHand"
                     /\ sweepLock = None
                     /\ target' = [target EXCEPT ![self] = hand + 1]
                     /\ hand' = (hand + 1) % NBuffers
                     /\ pc' = [pc EXCEPT ![self] = "Inspect"]
                     /\ UNCHANGED << listLock, firstFreeBuffer, lastFreeBuffer, 
                                     freeNext, numFree, completePasses, 
                                     sweepLock, latch, running, headerLock, 
                                     tag, refcount, usage, dirty, mappingLock, 
                                     mappingSharers, contentLock, 
                                     contentSharers, contents, disk, mem, 
                                     latest, ticks, passed, shortage, nth, 
                                     page, buf, trycounter, expected, rounds, 
                                     scans, writing, reusable, position, drops, 
                                     doomed >>

SyncStart(self) == /\ pc[self] = "SyncStart"
                   /\ HandLock = None
                   /\ rounds' = [rounds EXCEPT ![self] = rounds[self] + 1]
                   /\ \E seen \in IF Has("spinlock-barrier") THEN {hand} ELSE Load(self, "hand", hand):
                        /\ mem' = ReadBarrier(mem, self)
                        /\ IF AtomicHand
                              THEN /\ position' = [position EXCEPT ![self] = completePasses * NBuffers + seen]
                              ELSE /\ TRUE
                                   /\ UNCHANGED position
                        /\ IF NScans = 0
                              THEN /\ target' = [target EXCEPT ![self] = None]
                                   /\ scans' = [scans EXCEPT ![self] = 0]
                                   /\ IF Refills(self) /\ ~Has("reset-before-test")
                                         THEN /\ pc' = [pc EXCEPT ![self] = "ResetLatch"]
                                         ELSE /\ IF Refills(self) \/ rounds'[self] < NRounds
                                                    THEN /\ pc' = [pc EXCEPT ![self] = "WaitLatch"]
                                                    ELSE /\ pc' = [pc EXCEPT ![self] = "Done"]
                              ELSE /\ target' = [target EXCEPT ![self] = (seen % NBuffers) + 1]
                                   /\ scans' = [scans EXCEPT ![self] = NScans]
                                   /\ pc' = [pc EXCEPT ![self] = "Inspect"]
                   /\ UNCHANGED << listLock, firstFreeBuffer, lastFreeBuffer, 
                                   freeNext, numFree, completePasses, 
                                   sweepLock, hand, latch, running, headerLock, 
                                   tag, refcount, usage, dirty, mappingLock, 
                                   mappingSharers, contentLock, contentSharers, 
                                   contents, disk, latest, ticks, passed, 
                                   shortage, nth, page, buf, trycounter, 
                                   expected, writing, reusable, drops, doomed >>

Inspect(self) == /\ pc[self] = "Inspect"
                 /\ headerLock[target[self]] = None
                 /\ IF Refills(self)
                       THEN /\ shortage' = FALSE
                       ELSE /\ TRUE
                            /\ UNCHANGED shortage
                 /\ LET unused == Unused(target[self]) IN
                      /\ IF Refills(self) /\ refcount[target[self]] = 0 /\ ~unused
                            THEN /\ usage' = [usage EXCEPT ![target[self]] = usage[target[self]] - 1]
                            ELSE /\ TRUE
                                 /\ usage' = usage
                      /\ IF dirty[target[self]] /\ (unused \/ self # Bgwriter)
                            THEN /\ refcount' = [refcount EXCEPT ![target[self]] = refcount[target[self]] + 1]
                                 /\ writing' = [writing EXCEPT ![self] = tag[target[self]]]
                                 /\ reusable' = [reusable EXCEPT ![self] = unused /\ Appends(self)]
                                 /\ pc' = [pc EXCEPT ![self] = "SyncWrite"]
                                 /\ UNCHANGED << scans, target >>
                            ELSE /\ IF ~(unused /\ Appends(self))
                                       THEN /\ IF Refills(self) /\ ~Has("lap-limit")
                                                  THEN /\ target' = [target EXCEPT ![self] = None]
                                                       /\ pc' = [pc EXCEPT ![self] = "TestLength"]
                                                       /\ scans' = scans
                                                  ELSE /\ IF scans[self] = 1
                                                             THEN /\ target' = [target EXCEPT ![self] = None]
                                                                  /\ scans' = [scans EXCEPT ![self] = 0]
                                                                  /\ IF Refills(self) /\ ~Has("reset-before-test")
                                                                        THEN /\ pc' = [pc EXCEPT ![self] = "ResetLatch"]
                                                                        ELSE /\ IF Refills(self) \/ rounds[self] < NRounds
                                                                                   THEN /\ pc' = [pc EXCEPT ![self] = "WaitLatch"]
                                                                                   ELSE /\ pc' = [pc EXCEPT ![self] = "Done"]
                                                             ELSE /\ IF Refills(self)
                                                                        THEN /\ target' = [target EXCEPT ![self] = None]
                                                                             /\ scans' = [scans EXCEPT ![self] = scans[self] - 1]
                                                                             /\ pc' = [pc EXCEPT ![self] = "TestLength"]
                                                                        ELSE /\ target' = [target EXCEPT ![self] = (target[self] % NBuffers) + 1]
                                                                             /\ scans' = [scans EXCEPT ![self] = scans[self] - 1]
                                                                             /\ pc' = [pc EXCEPT ![self] = "Inspect"]
                                       ELSE /\ IF Retest
                                                  THEN /\ pc' = [pc EXCEPT ![self] = "TestAgain"]
                                                  ELSE /\ IF Has("test-under-lock")
                                                             THEN /\ pc' = [pc EXCEPT ![self] = "AppendTail"]
                                                             ELSE /\ pc' = [pc EXCEPT ![self] = "PeekLink"]
                                            /\ UNCHANGED << scans, target >>
                                 /\ UNCHANGED << refcount, writing, reusable >>
                 /\ UNCHANGED << listLock, firstFreeBuffer, lastFreeBuffer, 
                                 freeNext, numFree, completePasses, sweepLock, 
                                 hand, latch, running, headerLock, tag, dirty, 
                                 mappingLock, mappingSharers, contentLock, 
                                 contentSharers, contents, disk, mem, latest, 
                                 ticks, passed, nth, page, buf, trycounter, 
                                 expected, rounds, position, drops, doomed >>

SyncWrite(self) == /\ pc[self] = "SyncWrite"
                   /\ contentLock[target[self]] = None
                   /\ IF Has("clean-under-lock") \/ self = Bgwriter
                         THEN /\ contentSharers' = [contentSharers EXCEPT ![target[self]] = contentSharers[target[self]] \cup {self}]
                              /\ disk' = [disk EXCEPT ![tag[target[self]]] = contents[target[self]]]
                         ELSE /\ disk' = [disk EXCEPT ![tag[target[self]]] = contents[target[self]]]
                              /\ UNCHANGED contentSharers
                   /\ pc' = [pc EXCEPT ![self] = "SyncClean"]
                   /\ UNCHANGED << listLock, firstFreeBuffer, lastFreeBuffer, 
                                   freeNext, numFree, completePasses, 
                                   sweepLock, hand, latch, running, headerLock, 
                                   tag, refcount, usage, dirty, mappingLock, 
                                   mappingSharers, contentLock, contents, mem, 
                                   latest, ticks, passed, shortage, nth, page, 
                                   buf, trycounter, expected, rounds, scans, 
                                   target, writing, reusable, position, drops, 
                                   doomed >>

SyncClean(self) == /\ pc[self] = "SyncClean"
                   /\ headerLock[target[self]] = None
                   /\ dirty' = [dirty EXCEPT ![target[self]] = FALSE]
                   /\ contentSharers' = [contentSharers EXCEPT ![target[self]] = contentSharers[target[self]] \ {self}]
                   /\ pc' = [pc EXCEPT ![self] = "SyncUnpin"]
                   /\ UNCHANGED << listLock, firstFreeBuffer, lastFreeBuffer, 
                                   freeNext, numFree, completePasses, 
                                   sweepLock, hand, latch, running, headerLock, 
                                   tag, refcount, usage, mappingLock, 
                                   mappingSharers, contentLock, contents, disk, 
                                   mem, latest, ticks, passed, shortage, nth, 
                                   page, buf, trycounter, expected, rounds, 
                                   scans, target, writing, reusable, position, 
                                   drops, doomed >>

SyncUnpin(self) == /\ pc[self] = "SyncUnpin"
                   /\ headerLock[target[self]] = None
                   /\ refcount' = [refcount EXCEPT ![target[self]] = refcount[target[self]] - 1]
                   /\ writing' = [writing EXCEPT ![self] = None]
                   /\ LET wasReusable == reusable[self] IN
                        /\ reusable' = [reusable EXCEPT ![self] = FALSE]
                        /\ IF ~(wasReusable /\ Appends(self))
                              THEN /\ IF Refills(self) /\ ~Has("lap-limit")
                                         THEN /\ target' = [target EXCEPT ![self] = None]
                                              /\ pc' = [pc EXCEPT ![self] = "TestLength"]
                                              /\ scans' = scans
                                         ELSE /\ IF scans[self] = 1
                                                    THEN /\ target' = [target EXCEPT ![self] = None]
                                                         /\ scans' = [scans EXCEPT ![self] = 0]
                                                         /\ IF Refills(self) /\ ~Has("reset-before-test")
                                                               THEN /\ pc' = [pc EXCEPT ![self] = "ResetLatch"]
                                                               ELSE /\ IF Refills(self) \/ rounds[self] < NRounds
                                                                          THEN /\ pc' = [pc EXCEPT ![self] = "WaitLatch"]
                                                                          ELSE /\ pc' = [pc EXCEPT ![self] = "Done"]
                                                    ELSE /\ IF Refills(self)
                                                               THEN /\ target' = [target EXCEPT ![self] = None]
                                                                    /\ scans' = [scans EXCEPT ![self] = scans[self] - 1]
                                                                    /\ pc' = [pc EXCEPT ![self] = "TestLength"]
                                                               ELSE /\ target' = [target EXCEPT ![self] = (target[self] % NBuffers) + 1]
                                                                    /\ scans' = [scans EXCEPT ![self] = scans[self] - 1]
                                                                    /\ pc' = [pc EXCEPT ![self] = "Inspect"]
                              ELSE /\ IF Retest
                                         THEN /\ pc' = [pc EXCEPT ![self] = "TestAgain"]
                                         ELSE /\ IF Has("test-under-lock")
                                                    THEN /\ pc' = [pc EXCEPT ![self] = "AppendTail"]
                                                    ELSE /\ pc' = [pc EXCEPT ![self] = "PeekLink"]
                                   /\ UNCHANGED << scans, target >>
                   /\ UNCHANGED << listLock, firstFreeBuffer, lastFreeBuffer, 
                                   freeNext, numFree, completePasses, 
                                   sweepLock, hand, latch, running, headerLock, 
                                   tag, usage, dirty, mappingLock, 
                                   mappingSharers, contentLock, contentSharers, 
                                   contents, disk, mem, latest, ticks, passed, 
                                   shortage, nth, page, buf, trycounter, 
                                   expected, rounds, position, drops, doomed >>

TestAgain(self) == /\ pc[self] = "TestAgain"
                   /\ headerLock[target[self]] = None
                   /\ IF ~Unused(target[self])
                         THEN /\ IF Refills(self) /\ ~Has("lap-limit")
                                    THEN /\ target' = [target EXCEPT ![self] = None]
                                         /\ pc' = [pc EXCEPT ![self] = "TestLength"]
                                         /\ scans' = scans
                                    ELSE /\ IF scans[self] = 1
                                               THEN /\ target' = [target EXCEPT ![self] = None]
                                                    /\ scans' = [scans EXCEPT ![self] = 0]
                                                    /\ IF Refills(self) /\ ~Has("reset-before-test")
                                                          THEN /\ pc' = [pc EXCEPT ![self] = "ResetLatch"]
                                                          ELSE /\ IF Refills(self) \/ rounds[self] < NRounds
                                                                     THEN /\ pc' = [pc EXCEPT ![self] = "WaitLatch"]
                                                                     ELSE /\ pc' = [pc EXCEPT ![self] = "Done"]
                                               ELSE /\ IF Refills(self)
                                                          THEN /\ target' = [target EXCEPT ![self] = None]
                                                               /\ scans' = [scans EXCEPT ![self] = scans[self] - 1]
                                                               /\ pc' = [pc EXCEPT ![self] = "TestLength"]
                                                          ELSE /\ target' = [target EXCEPT ![self] = (target[self] % NBuffers) + 1]
                                                               /\ scans' = [scans EXCEPT ![self] = scans[self] - 1]
                                                               /\ pc' = [pc EXCEPT ![self] = "Inspect"]
                              /\ UNCHANGED headerLock
                         ELSE /\ IF ~Has("unlock-before-append")
                                    THEN /\ headerLock' = [headerLock EXCEPT ![target[self]] = self]
                                    ELSE /\ TRUE
                                         /\ UNCHANGED headerLock
                              /\ IF Has("test-under-lock")
                                    THEN /\ pc' = [pc EXCEPT ![self] = "AppendTail"]
                                    ELSE /\ pc' = [pc EXCEPT ![self] = "PeekLink"]
                              /\ UNCHANGED << scans, target >>
                   /\ UNCHANGED << listLock, firstFreeBuffer, lastFreeBuffer, 
                                   freeNext, numFree, completePasses, 
                                   sweepLock, hand, latch, running, tag, 
                                   refcount, usage, dirty, mappingLock, 
                                   mappingSharers, contentLock, contentSharers, 
                                   contents, disk, mem, latest, ticks, passed, 
                                   shortage, nth, page, buf, trycounter, 
                                   expected, rounds, writing, reusable, 
                                   position, drops, doomed >>

PeekLink(self) == /\ pc[self] = "PeekLink"
                  /\ IF ~MayAdd(target[self])
                        THEN /\ IF Refills(self) /\ ~Has("lap-limit")
                                   THEN /\ target' = [target EXCEPT ![self] = None]
                                        /\ pc' = [pc EXCEPT ![self] = "TestLength"]
                                        /\ scans' = scans
                                   ELSE /\ IF scans[self] = 1
                                              THEN /\ target' = [target EXCEPT ![self] = None]
                                                   /\ scans' = [scans EXCEPT ![self] = 0]
                                                   /\ IF Refills(self) /\ ~Has("reset-before-test")
                                                         THEN /\ pc' = [pc EXCEPT ![self] = "ResetLatch"]
                                                         ELSE /\ IF Refills(self) \/ rounds[self] < NRounds
                                                                    THEN /\ pc' = [pc EXCEPT ![self] = "WaitLatch"]
                                                                    ELSE /\ pc' = [pc EXCEPT ![self] = "Done"]
                                              ELSE /\ IF Refills(self)
                                                         THEN /\ target' = [target EXCEPT ![self] = None]
                                                              /\ scans' = [scans EXCEPT ![self] = scans[self] - 1]
                                                              /\ pc' = [pc EXCEPT ![self] = "TestLength"]
                                                         ELSE /\ target' = [target EXCEPT ![self] = (target[self] % NBuffers) + 1]
                                                              /\ scans' = [scans EXCEPT ![self] = scans[self] - 1]
                                                              /\ pc' = [pc EXCEPT ![self] = "Inspect"]
                        ELSE /\ pc' = [pc EXCEPT ![self] = "AppendTail"]
                             /\ UNCHANGED << scans, target >>
                  /\ UNCHANGED << listLock, firstFreeBuffer, lastFreeBuffer, 
                                  freeNext, numFree, completePasses, sweepLock, 
                                  hand, latch, running, headerLock, tag, 
                                  refcount, usage, dirty, mappingLock, 
                                  mappingSharers, contentLock, contentSharers, 
                                  contents, disk, mem, latest, ticks, passed, 
                                  shortage, nth, page, buf, trycounter, 
                                  expected, rounds, writing, reusable, 
                                  position, drops, doomed >>

AppendTail(self) == /\ pc[self] = "AppendTail"
                    /\ listLock = None
                    /\ LET added == MayAdd(target[self]) \/ ~Has("test-under-lock") IN
                         /\ IF added
                               THEN /\ IF firstFreeBuffer = EndOfList /\ Has("empty-test")
                                          THEN /\ freeNext' = [freeNext EXCEPT ![target[self]] = EndOfList]
                                               /\ firstFreeBuffer' = target[self]
                                          ELSE /\ freeNext' = [freeNext EXCEPT ![target[self]] = EndOfList, ![lastFreeBuffer] = target[self]]
                                               /\ UNCHANGED firstFreeBuffer
                                    /\ lastFreeBuffer' = target[self]
                               ELSE /\ TRUE
                                    /\ UNCHANGED << firstFreeBuffer, 
                                                    lastFreeBuffer, freeNext >>
                         /\ IF SplitLock /\ (added \/ ~Has("count-inside-test"))
                               THEN /\ numFree' = numFree + 1
                               ELSE /\ TRUE
                                    /\ UNCHANGED numFree
                    /\ IF headerLock[target[self]] = self
                          THEN /\ headerLock' = [headerLock EXCEPT ![target[self]] = None]
                          ELSE /\ TRUE
                               /\ UNCHANGED headerLock
                    /\ IF Refills(self) /\ ~Has("lap-limit")
                          THEN /\ target' = [target EXCEPT ![self] = None]
                               /\ pc' = [pc EXCEPT ![self] = "TestLength"]
                               /\ scans' = scans
                          ELSE /\ IF scans[self] = 1
                                     THEN /\ target' = [target EXCEPT ![self] = None]
                                          /\ scans' = [scans EXCEPT ![self] = 0]
                                          /\ IF Refills(self) /\ ~Has("reset-before-test")
                                                THEN /\ pc' = [pc EXCEPT ![self] = "ResetLatch"]
                                                ELSE /\ IF Refills(self) \/ rounds[self] < NRounds
                                                           THEN /\ pc' = [pc EXCEPT ![self] = "WaitLatch"]
                                                           ELSE /\ pc' = [pc EXCEPT ![self] = "Done"]
                                     ELSE /\ IF Refills(self)
                                                THEN /\ target' = [target EXCEPT ![self] = None]
                                                     /\ scans' = [scans EXCEPT ![self] = scans[self] - 1]
                                                     /\ pc' = [pc EXCEPT ![self] = "TestLength"]
                                                ELSE /\ target' = [target EXCEPT ![self] = (target[self] % NBuffers) + 1]
                                                     /\ scans' = [scans EXCEPT ![self] = scans[self] - 1]
                                                     /\ pc' = [pc EXCEPT ![self] = "Inspect"]
                    /\ UNCHANGED << listLock, completePasses, sweepLock, hand, 
                                    latch, running, tag, refcount, usage, 
                                    dirty, mappingLock, mappingSharers, 
                                    contentLock, contentSharers, contents, 
                                    disk, mem, latest, ticks, passed, shortage, 
                                    nth, page, buf, trycounter, expected, 
                                    rounds, writing, reusable, position, drops, 
                                    doomed >>

Writer(self) == WaitLatch(self) \/ ResetLatch(self) \/ TestLength(self)
                   \/ AdvanceHand(self) \/ SyncStart(self) \/ Inspect(self)
                   \/ SyncWrite(self) \/ SyncClean(self) \/ SyncUnpin(self)
                   \/ TestAgain(self) \/ PeekLink(self) \/ AppendTail(self)

Drop(self) == /\ pc[self] = "Drop"
              /\ \E b \in Buffers:
                   doomed' = [doomed EXCEPT ![self] = b]
              /\ drops' = [drops EXCEPT ![self] = drops[self] + 1]
              /\ pc' = [pc EXCEPT ![self] = "DropLock"]
              /\ UNCHANGED << listLock, firstFreeBuffer, lastFreeBuffer, 
                              freeNext, numFree, completePasses, sweepLock, 
                              hand, latch, running, headerLock, tag, refcount, 
                              usage, dirty, mappingLock, mappingSharers, 
                              contentLock, contentSharers, contents, disk, mem, 
                              latest, ticks, passed, shortage, nth, page, buf, 
                              trycounter, expected, rounds, scans, target, 
                              writing, reusable, position >>

DropLock(self) == /\ pc[self] = "DropLock"
                  /\ IF Has("drop-under-lock")
                        THEN /\ mappingLock = None /\ mappingSharers = {}
                             /\ mappingLock' = self
                        ELSE /\ TRUE
                             /\ UNCHANGED mappingLock
                  /\ pc' = [pc EXCEPT ![self] = "Invalidate"]
                  /\ UNCHANGED << listLock, firstFreeBuffer, lastFreeBuffer, 
                                  freeNext, numFree, completePasses, sweepLock, 
                                  hand, latch, running, headerLock, tag, 
                                  refcount, usage, dirty, mappingSharers, 
                                  contentLock, contentSharers, contents, disk, 
                                  mem, latest, ticks, passed, shortage, nth, 
                                  page, buf, trycounter, expected, rounds, 
                                  scans, target, writing, reusable, position, 
                                  drops, doomed >>

Invalidate(self) == /\ pc[self] = "Invalidate"
                    /\ headerLock[doomed[self]] = None
                    /\ IF Has("drop-under-lock")
                          THEN /\ mappingLock' = None
                          ELSE /\ TRUE
                               /\ UNCHANGED mappingLock
                    /\ IF tag[doomed[self]] = None \/ refcount[doomed[self]] > 0
                          THEN /\ doomed' = [doomed EXCEPT ![self] = None]
                               /\ IF drops[self] < NDrops
                                     THEN /\ pc' = [pc EXCEPT ![self] = "Drop"]
                                     ELSE /\ pc' = [pc EXCEPT ![self] = "Done"]
                               /\ UNCHANGED << tag, usage, dirty, contents, 
                                               latest >>
                          ELSE /\ latest' = [latest EXCEPT ![tag[doomed[self]]] = disk[tag[doomed[self]]]]
                               /\ tag' = [tag EXCEPT ![doomed[self]] = None]
                               /\ usage' = [usage EXCEPT ![doomed[self]] = 0]
                               /\ dirty' = [dirty EXCEPT ![doomed[self]] = FALSE]
                               /\ contents' = [contents EXCEPT ![doomed[self]] = 0]
                               /\ pc' = [pc EXCEPT ![self] = "PushHead"]
                               /\ UNCHANGED doomed
                    /\ UNCHANGED << listLock, firstFreeBuffer, lastFreeBuffer, 
                                    freeNext, numFree, completePasses, 
                                    sweepLock, hand, latch, running, 
                                    headerLock, refcount, mappingSharers, 
                                    contentLock, contentSharers, disk, mem, 
                                    ticks, passed, shortage, nth, page, buf, 
                                    trycounter, expected, rounds, scans, 
                                    target, writing, reusable, position, drops >>

PushHead(self) == /\ pc[self] = "PushHead"
                  /\ listLock = None
                  /\ LET added == MayAdd(doomed[self]) IN
                       /\ IF added
                             THEN /\ freeNext' = [freeNext EXCEPT ![doomed[self]] = firstFreeBuffer]
                                  /\ IF firstFreeBuffer = EndOfList /\ Has("push-sets-tail")
                                        THEN /\ lastFreeBuffer' = doomed[self]
                                        ELSE /\ TRUE
                                             /\ UNCHANGED lastFreeBuffer
                                  /\ IF AtomicHand /\ Memory = "weak"
                                        THEN /\ mem' = AfterDrain(Buffered(mem, self, <<"firstFreeBuffer", 0>>, doomed[self]), self, 1, firstFreeBuffer, {p \in Cpus : pc[p] \in ({"Peek"})})
                                        ELSE /\ TRUE
                                             /\ mem' = mem
                                  /\ firstFreeBuffer' = doomed[self]
                             ELSE /\ TRUE
                                  /\ UNCHANGED << firstFreeBuffer, 
                                                  lastFreeBuffer, freeNext, 
                                                  mem >>
                       /\ IF SplitLock /\ (added \/ ~Has("count-inside-test"))
                             THEN /\ numFree' = numFree + 1
                             ELSE /\ TRUE
                                  /\ UNCHANGED numFree
                  /\ doomed' = [doomed EXCEPT ![self] = None]
                  /\ IF drops[self] < NDrops
                        THEN /\ pc' = [pc EXCEPT ![self] = "Drop"]
                        ELSE /\ pc' = [pc EXCEPT ![self] = "Done"]
                  /\ UNCHANGED << listLock, completePasses, sweepLock, hand, 
                                  latch, running, headerLock, tag, refcount, 
                                  usage, dirty, mappingLock, mappingSharers, 
                                  contentLock, contentSharers, contents, disk, 
                                  latest, ticks, passed, shortage, nth, page, 
                                  buf, trycounter, expected, rounds, scans, 
                                  target, writing, reusable, position, drops >>

Dropper(self) == Drop(self) \/ DropLock(self) \/ Invalidate(self)
                    \/ PushHead(self)

(* Allow infinite stuttering to prevent deadlock on termination. *)
Terminating == /\ \A self \in ProcSet: pc[self] = "Done"
               /\ UNCHANGED vars

Next == (\E self \in Backends: Backend(self))
           \/ (\E self \in Writers: Writer(self))
           \/ (\E self \in Droppers: Dropper(self))
           \/ Terminating

Spec == /\ Init /\ [][Next]_vars
        /\ \A self \in Backends : WF_vars((pc[self] \notin {"Call", "Unpin"}) /\ Backend(self))
        /\ \A self \in Writers : WF_vars(Writer(self))
        /\ \A self \in Droppers : WF_vars((pc[self] # "Drop") /\ Dropper(self))

Termination == <>(\A self \in ProcSet: pc[self] = "Done")

\* END TRANSLATION

-----------------------------------------------------------------------------
(* The rest of the claim.                                                   *)

HasVictim(p) == pc[p] \in {"PinVictim", "WriteVictim", "CleanVictim", "LockMapping", "Claim", "GiveUp"}
NoSharedVictim == \A p, q \in Backends : p < q /\ HasVictim(p) /\ HasVictim(q) => buf[p] # buf[q]

PinnedPageStays ==
  /\ \A p \in Backends : pc[p] \in {"Modify", "MarkDirty", "Unpin"} => tag[buf[p]] = page[p]
  /\ \A p \in Writers : writing[p] # None => tag[target[p]] = writing[p]

\* BgBufferSync asserts this: strategy_delta >= 0.
SweepNeverRetreats == [][\A p \in Writers : position'[p] >= position[p]]_position

-----------------------------------------------------------------------------
(* What the spec itself rests on.                                           *)

TypeOK ==
  LET Holder == ProcSet \cup {None}
      Buffer == Buffers \cup {None}
      Page == Pages \cup {None}
      Changes == 0 .. NReads + 1
  IN
  /\ {listLock, sweepLock, mappingLock} \subseteq Holder /\ mappingSharers \subseteq ProcSet
  /\ firstFreeBuffer \in Buffers \cup {EndOfList} /\ lastFreeBuffer \in Buffers
  /\ numFree \in 0..NBuffers /\ running \in 0..NBackends /\ {latch, shortage} \subseteq BOOLEAN
  /\ {hand, completePasses, ticks} \subseteq Nat /\ (~AtomicHand => hand < NBuffers)
  /\ \A b \in Buffers :
       /\ freeNext[b] \in Buffers \cup {EndOfList, NotInList}
       /\ {headerLock[b], contentLock[b]} \subseteq Holder /\ contentSharers[b] \subseteq ProcSet
       /\ tag[b] \in Page /\ dirty[b] \in BOOLEAN /\ contents[b] \in Changes
       /\ refcount[b] \in 0 .. NBackends + NWriters /\ usage[b] \in 0..MaxUsage
  /\ {disk, latest} \subseteq [Pages -> Changes]
  /\ \A p \in Backends :
       /\ page[p] \in Page /\ buf[p] \in Buffer /\ passed[p] \subseteq Buffers
       /\ trycounter[p] \in 0..NBuffers /\ {nth[p], expected[p]} \subseteq Nat
  /\ \A p \in Writers :
       /\ target[p] \in Buffer /\ writing[p] \in Page /\ reusable[p] \in BOOLEAN
       /\ rounds[p] \in 0..NRounds /\ {scans[p], position[p]} \subseteq Nat
  /\ \A p \in Droppers : drops[p] \in 0..NDrops /\ doomed[p] \in Buffer

\* A lock that a step takes and releases does not show in a state. It is enough that nobody else has it.
CanHave(p, lock) == lock \in {None, p}
AtHand(p) == IF p \in Backends THEN buf[p] ELSE IF p \in Writers THEN target[p] ELSE doomed[p]
HoldsMapping(p) == mappingLock = p /\ mappingSharers = {}

MayTakeStep(p) ==
  LET at == pc[p]  b == AtHand(p) IN
  /\ at \in {"Pop", "Wrap", "TestLength", "AppendTail", "PushHead"} => CanHave(p, listLock)
  /\ at \in {"AdvanceHand", "SyncStart"} => CanHave(p, HandLock)
  /\ at \in {"TestSwept", "Fail"} /\ ~AtomicHand => HandLock = p
  /\ at \in {"TestPopped", "TestSwept", "CleanVictim", "Claim", "GiveUp", "MarkDirty", "Unpin",
             "Inspect", "SyncClean", "SyncUnpin", "TestAgain", "Invalidate"} => CanHave(p, headerLock[b])
  /\ at = "PinVictim" => headerLock[b] = p
  /\ at = "Lookup" => mappingLock = None
  /\ at = "Pin" => HoldsMapping(p) \/ (p \in mappingSharers /\ mappingLock = None)
  /\ at \in {"Claim", "Invalidate"} => HoldsMapping(p)
  /\ at \in {"CleanVictim", "SyncClean"} => p \in contentSharers[b] /\ contentLock[b] = None
  /\ at = "MarkDirty" => contentLock[b] = p /\ contentSharers[b] = {}
  /\ at \in {"WriteVictim", "CleanVictim", "Claim", "Modify", "MarkDirty", "SyncWrite", "SyncClean"} => refcount[b] > 0

MayStore(p) ==
  /\ UNCHANGED <<firstFreeBuffer, lastFreeBuffer, freeNext, numFree, completePasses>> \/ CanHave(p, listLock)
  /\ UNCHANGED hand \/ AtomicHand \/ CanHave(p, HandLock)
  /\ UNCHANGED tag \/ HoldsMapping(p)
  /\ UNCHANGED <<tag, refcount, usage, dirty, contents>> \/ \A b \in Buffers :
       /\ UNCHANGED <<tag[b], refcount[b], usage[b], dirty[b]>> \/ CanHave(p, headerLock[b])
       /\ UNCHANGED contents[b] \/ (CanHave(p, contentLock[b]) /\ contentSharers[b] = {})

HoldsNothing(p) ==
  /\ p \notin {listLock, sweepLock, mappingLock} \cup mappingSharers
  /\ \A b \in Buffers :
       /\ p \notin {headerLock[b], contentLock[b]} \cup contentSharers[b]
       /\ refcount[b] <= Cardinality({other \in Backends \cup Writers : AtHand(other) = b})

\* Each step has the locks and the pin that its label counts on, and the locks of whatever
\* it stores to. No call leaves a lock or a pin behind.
StepsUnderLock ==
  [][\A p \in ProcSet : pc'[p] # pc[p] =>
       /\ MayTakeStep(p) /\ MayStore(p)
       /\ pc'[p] \in {"Call", "WaitLatch", "Drop", "Done"} => HoldsNothing(p)']_vars
=============================================================================
