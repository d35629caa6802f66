----------------------------- MODULE ClockSweep -----------------------------
(***************************************************************************)
(* How a backend finds a buffer for a page, as in freelist.c and bufmgr.c  *)
(* since PostgreSQL 19. There is no freelist. A hand goes round the pool   *)
(* by fetch-and-add, and a victim is pinned by compare-and-swap, with no   *)
(* header lock. It loses its page only if nobody has used it meanwhile.    *)
(*                                                                         *)
(* A label is one access to the hand or to a buffer's state word. It may   *)
(* take a lock before that, use what its locks and its pin hide, and       *)
(* release a lock after. A loop that only retries an update is one step.   *)
(* Buffers are numbered from 1, and each page has its own mapping lock.    *)
(* The properties end the file. docs/clocksweep.md says what is left out.  *)
(***************************************************************************)
EXTENDS Integers, FiniteSets

CONSTANTS
  Hand,          \* "master"; or "count-laps", where a wrap counts every lap that it removes
  HandOnly,      \* Backends call ClockSweepTick, not ReadBuffer
  NBuffers,      \* Buffer b starts with page b
  InitialHand,
  InitialUsage,
  NDirty,        \* The first buffers start dirty
  NBackends,
  NCalls,        \* By each backend
  NHot,          \* A call asks for one of the first NHot pages,
  NCold,         \* or for one of NCold that start on disk
  NUpdaters,     \* The first backends change their pages
  NRecent,       \* The last backends have seen each hot page in its buffer, and try ReadRecentBuffer
  NSyncs,        \* The bgwriter's looks at the hand
  NDrops,        \* Attempts to drop the last buffer's page, which nobody asks for
  Omit

Safeguards == {
  "wrap-cas",       \* The hand is wrapped by compare-and-swap
  "sweep-cas",      \* A victim is pinned by compare-and-swap
  "sweep-waits",    \* and not while its header is locked
  "pin-cas",        \* PinBuffer pins by compare-and-swap
  "pin-waits",      \* and not while the header is locked
  "recheck-valid",  \* After that wait, it tests BM_VALID again
  "recheck-tag",    \* ReadRecentBuffer tests the tag again once it has the pin
  "pin-test",       \* A victim keeps its page if someone else has pinned it,
  "dirty-test",     \* or has dirtied it
  "mapping-first",  \* Its mapping lock is taken before its header lock, as PinBuffer's callers do
  "atomic-unlock",  \* The header is unlocked by an atomic update, since others unpin meanwhile
  "drop-recheck"    \* InvalidateBuffer tests the tag again under its locks
}
Has(safeguard) == safeguard \notin Omit

ASSUME KnownSafeguards == Omit \subseteq Safeguards
ASSUME KnownHand == Hand \in {"master", "count-laps"}
ASSUME HandInFirstLap == InitialHand \in 0..NBuffers
ASSUME EveryoneWorks == NBuffers >= 1 /\ NBackends >= 1 /\ NCalls >= 1 /\ NHot + NCold >= 1
ASSUME NobodyWantsDroppedPage == NHot <= (IF NDrops > 0 THEN NBuffers - 1 ELSE NBuffers)

None == 0
MaxUsage == 5
Buffers == 1..NBuffers
Pages == 1..(NBuffers + NCold)
Wanted == {p \in Pages : p <= NHot \/ p > NBuffers}
Doomed == NBuffers  \* The page, and the buffer that it was seen in

Backends == 1..NBackends
Bgwriters == IF NSyncs > 0 THEN {NBackends + 1} ELSE {}
Droppers == IF NDrops > 0 THEN {NBackends + Cardinality(Bgwriters) + 1} ELSE {}

\* BufferDesc.state. `content` is the content lock, in either of the modes that exclude each other.
Zero == [refcount |-> 0, usage |-> 0, locked |-> FALSE, content |-> FALSE,
         tagValid |-> FALSE, valid |-> FALSE, dirty |-> FALSE]
Cleared(s) == [s EXCEPT !.usage = 0, !.tagValid = FALSE, !.valid = FALSE, !.dirty = FALSE]

(* --algorithm ClockSweep {
variables
  nextVictimBuffer = InitialHand,
  completePasses = 0,
  state = [b \in Buffers |-> [Zero EXCEPT !.usage = InitialUsage, !.tagValid = TRUE, !.valid = TRUE,
                                          !.dirty = (b <= NDirty)]],
  tag = [b \in Buffers |-> b],
  table = [p \in Pages |-> IF p \in Buffers THEN p ELSE None],
  mappingLock = [p \in Pages |-> None],
  mappingSharers = [p \in Pages |-> {}],
  \* A page is the count of its changes.
  contents = [b \in Buffers |-> IF b <= NDirty THEN 1 ELSE 0],
  disk = [p \in Pages |-> 0],
  \* Only the properties read these two.
  latest = [p \in Pages |-> IF p \in Buffers /\ p <= NDirty THEN 1 ELSE 0],
  ticks = InitialHand;

define {
  \* What StrategySyncStart reports, as one number.
  Position == completePasses * NBuffers + nextVictimBuffer
  Laps(hand) == IF Hand = "count-laps" THEN hand \div NBuffers ELSE 1
  MappingFree(p) == mappingLock[p] = None /\ mappingSharers[p] = {}
}

macro LockMapping(p) { await MappingFree(p); mappingLock[p] := self }

macro LockBufHdr(b, seen) {
  await ~state[b].locked;
  seen := state[b];
  state[b].locked := TRUE
}

\* UnlockBufHdr and UnlockBufHdrExt. `changed` is an expression in s.
macro UnlockBufHdr(b, seen, changed) {
  with (s = IF Has("atomic-unlock") THEN state[b] ELSE seen) { state[b] := [changed EXCEPT !.locked = FALSE] };
  seen := Zero
}

macro UnpinBuffer() { state[buf].refcount := state[buf].refcount - 1 }

macro Return() {
  page := None;
  buf := None;
  calls := calls + 1;
  if (calls = NCalls) { goto Done } else if (HandOnly) { goto Tick } else { goto Call }
}

\* ClockSweepTick returns.
macro Ticked(victim) {
  if (HandOnly) { Return() } else { buf := (victim % NBuffers) + 1; goto SweepLoad }
}

\* The top of StrategyGetBuffer's inner loop, with the state just read.
macro Consider() {
  with (s = state[buf]) {
    if (s.refcount # 0) {
      oldState := Zero;
      trycounter := trycounter - 1;
      if (trycounter = 0) { Return() } else { buf := None; goto Tick }  \* "no unpinned buffers available"
    } else if (s.locked /\ Has("sweep-waits")) {
      oldState := Zero;
      goto SweepWait
    } else {
      oldState := s;
      if (s.usage # 0) { goto Age } else { goto PinVictim }
    }
  }
}

\* The top of PinBuffer's loop, likewise.
macro ConsiderPin(testValid) {
  with (s = state[buf]) {
    if (recent /\ testValid /\ ~s.valid) { oldState := Zero; recent := FALSE; buf := None; goto Lookup }
    else if (s.locked /\ Has("pin-waits")) { oldState := Zero; goto PinWait }
    else { oldState := s; goto PinSwap }
  }
}

macro UsePage() { if (self <= NUpdaters) { goto Modify } else { goto Release } }

fair process (Backend \in Backends)
variables calls = 0, page = None, buf = None, oldState = Zero, oldTag = None,
          recent = FALSE, trycounter = 0, expected = 0;
{
Call:
  if (HandOnly) { goto Tick } else {
    with (p \in Wanted) { page := p };
    if (self > NBackends - NRecent /\ page <= NHot) { recent := TRUE; buf := page; goto PinLoad }
  };
Lookup:  \* BufferAlloc. On a miss the shared lock is released at once.
  await mappingLock[page] = None;
  if (table[page] = None) { trycounter := NBuffers; goto Tick }
  else { buf := table[page]; mappingSharers[page] := mappingSharers[page] \cup {self} };

  (*** PinBuffer. For ReadRecentBuffer it has no mapping lock, and skips a buffer that is not valid. ***)
PinLoad:
  ConsiderPin(TRUE);
PinWait:
  await ~state[buf].locked;
  ConsiderPin(Has("recheck-valid"));
PinSwap:
  if (state[buf] # oldState /\ Has("pin-cas")) { ConsiderPin(TRUE) } else {
    state[buf] := [oldState EXCEPT !.refcount = @ + 1, !.usage = IF @ < MaxUsage THEN @ + 1 ELSE @];
    oldState := Zero;
    if (recent) { recent := FALSE } else {
      mappingSharers[page] := mappingSharers[page] \ {self};
      mappingLock[page] := None;
      if (state[buf].valid) { UsePage() } else { goto WaitIO }
    }
  };
RecheckTag:  \* ReadRecentBuffer
  if (tag[buf] # page /\ Has("recheck-tag")) { UnpinBuffer(); buf := None; goto Lookup } else { UsePage() };

  (*** ClockSweepTick ***)
Tick:  \* Fetch-and-add. Whoever begins a lap wraps the hand.
  with (victim = nextVictimBuffer) {
    nextVictimBuffer := victim + 1;
    ticks := ticks + 1;
    if (victim >= NBuffers /\ victim % NBuffers = 0) { expected := victim + 1 } else { Ticked(victim) }
  };
Wrap:  \* Under buffer_strategy_lock. Fails if another backend has moved the hand since.
  if (nextVictimBuffer # expected /\ Has("wrap-cas")) { expected := nextVictimBuffer; goto Wrap } else {
    nextVictimBuffer := expected % NBuffers;
    completePasses := completePasses + Laps(expected);
    expected := 0;
    Ticked(0)
  };

  (*** StrategyGetBuffer ***)
SweepLoad:
  Consider();
SweepWait:
  await ~state[buf].locked;
  Consider();
Age:
  if (state[buf] # oldState) { Consider() } else {
    state[buf].usage := oldState.usage - 1;
    oldState := Zero;
    buf := None;
    trycounter := NBuffers;
    goto Tick
  };
PinVictim:  \* GetVictimBuffer goes by the flags that this saw.
  if (state[buf] # oldState /\ Has("sweep-cas")) { Consider() } else {
    state[buf] := [oldState EXCEPT !.refcount = 1];
    oldState := Zero;
    trycounter := 0;
    if (~state[buf].tagValid) { goto Insert } else {
      oldTag := tag[buf];
      if (~state[buf].dirty) { goto LockOldMapping }
    }
  };

  (*** GetVictimBuffer writes a dirty victim, if it need not wait for the content lock. ***)
Flush:
  if (state[buf].content) { goto GiveUp } else { state[buf].content := TRUE; disk[oldTag] := contents[buf] };
LockForIO:  \* TerminateBufferIO, which ends a read too
  LockBufHdr(buf, oldState);
EndIO:
  if (oldTag # None) { UnlockBufHdr(buf, oldState, [s EXCEPT !.dirty = FALSE]) }
  else { UnlockBufHdr(buf, oldState, [s EXCEPT !.valid = TRUE]); UsePage() };
UnlockContent:
  state[buf].content := FALSE;

  (*** InvalidateVictimBuffer ***)
LockOldMapping:
  if (Has("mapping-first")) { LockMapping(oldTag) };
LockVictim:
  LockBufHdr(buf, oldState);
Invalidate:
  if (Has("mapping-first")) { mappingLock[oldTag] := None };
  if ((oldState.refcount # 1 /\ Has("pin-test")) \/ (oldState.dirty /\ Has("dirty-test"))) {
    UnlockBufHdr(buf, oldState, s)
  } else {
    await Has("mapping-first") \/ MappingFree(oldTag);
    tag[buf] := None;
    UnlockBufHdr(buf, oldState, Cleared(s));
    table[oldTag] := None;
    oldTag := None;
    goto Insert
  };
GiveUp:
  UnpinBuffer();
  buf := None;
  oldTag := None;
  trycounter := NBuffers;
  goto Tick;

  (*** BufferAlloc gives the victim its new page. ***)
Insert:
  LockMapping(page);
  if (table[page] = None) { table[page] := buf; goto LockForTag };
Collide:  \* Another backend has brought the page in.
  UnpinBuffer();
  buf := table[page];
  goto PinLoad;
LockForTag:
  LockBufHdr(buf, oldState);
SetTag:
  tag[buf] := page;
  UnlockBufHdr(buf, oldState, [s EXCEPT !.tagValid = TRUE, !.usage = 1]);
  mappingLock[page] := None;
ReadIn:
  contents[buf] := disk[page];
  goto LockForIO;
WaitIO:
  await state[buf].valid;
  UsePage();

  (*** The caller has its page. ***)
Modify:  \* LockBuffer, which does not wait for the header lock
  await ~state[buf].content;
  state[buf].content := TRUE;
  contents[buf] := contents[buf] + 1;
  latest[page] := latest[page] + 1;
MarkDirty:
  await ~state[buf].locked;
  state[buf].dirty := TRUE;
Release:  \* ReleaseBuffer or UnlockReleaseBuffer: one subtraction, even while the header is locked
  state[buf] := [state[buf] EXCEPT !.refcount = @ - 1, !.content = @ /\ self > NUpdaters];
  Return();
}

fair process (Bgwriter \in Bgwriters)
variables syncs = 0, previous = 0, retreat = 0;
{
SyncStart:  \* Under buffer_strategy_lock
  retreat := IF Position < previous THEN previous - Position ELSE 0;
  syncs := syncs + 1;
  if (syncs < NSyncs) { previous := Position; goto SyncStart } else { previous := 0 };
}

\* InvalidateBuffer, for DROP or TRUNCATE
fair process (Dropper \in Droppers)
variables drops = 0, dropState = Zero;
{
DropLockMapping:
  LockMapping(Doomed);
DropLockHeader:
  LockBufHdr(Doomed, dropState);
Drop:  \* If the buffer is pinned, it tries again.
  mappingLock[Doomed] := None;
  drops := drops + 1;
  if (tag[Doomed] # Doomed /\ Has("drop-recheck")) { UnlockBufHdr(Doomed, dropState, s) }
  else if (dropState.refcount # 0) { UnlockBufHdr(Doomed, dropState, s); if (drops < NDrops) { goto DropLockMapping } }
  else { tag[Doomed] := None; UnlockBufHdr(Doomed, dropState, Cleared(s)); table[Doomed] := None };
}
} *)
\* BEGIN TRANSLATION
VARIABLES nextVictimBuffer, completePasses, state, tag, table, mappingLock, 
          mappingSharers, contents, disk, latest, ticks, pc

(* define statement *)
Position == completePasses * NBuffers + nextVictimBuffer
Laps(hand) == IF Hand = "count-laps" THEN hand \div NBuffers ELSE 1
MappingFree(p) == mappingLock[p] = None /\ mappingSharers[p] = {}

VARIABLES calls, page, buf, oldState, oldTag, recent, trycounter, expected, 
          syncs, previous, retreat, drops, dropState

vars == << nextVictimBuffer, completePasses, state, tag, table, mappingLock, 
           mappingSharers, contents, disk, latest, ticks, pc, calls, page, 
           buf, oldState, oldTag, recent, trycounter, expected, syncs, 
           previous, retreat, drops, dropState >>

ProcSet == (Backends) \cup (Bgwriters) \cup (Droppers)

Init == (* Global variables *)
        /\ nextVictimBuffer = InitialHand
        /\ completePasses = 0
        /\ state = [b \in Buffers |-> [Zero EXCEPT !.usage = InitialUsage, !.tagValid = TRUE, !.valid = TRUE,
                                                   !.dirty = (b <= NDirty)]]
        /\ tag = [b \in Buffers |-> b]
        /\ table = [p \in Pages |-> IF p \in Buffers THEN p ELSE None]
        /\ mappingLock = [p \in Pages |-> None]
        /\ mappingSharers = [p \in Pages |-> {}]
        /\ contents = [b \in Buffers |-> IF b <= NDirty THEN 1 ELSE 0]
        /\ disk = [p \in Pages |-> 0]
        /\ latest = [p \in Pages |-> IF p \in Buffers /\ p <= NDirty THEN 1 ELSE 0]
        /\ ticks = InitialHand
        (* Process Backend *)
        /\ calls = [self \in Backends |-> 0]
        /\ page = [self \in Backends |-> None]
        /\ buf = [self \in Backends |-> None]
        /\ oldState = [self \in Backends |-> Zero]
        /\ oldTag = [self \in Backends |-> None]
        /\ recent = [self \in Backends |-> FALSE]
        /\ trycounter = [self \in Backends |-> 0]
        /\ expected = [self \in Backends |-> 0]
        (* Process Bgwriter *)
        /\ syncs = [self \in Bgwriters |-> 0]
        /\ previous = [self \in Bgwriters |-> 0]
        /\ retreat = [self \in Bgwriters |-> 0]
        (* Process Dropper *)
        /\ drops = [self \in Droppers |-> 0]
        /\ dropState = [self \in Droppers |-> Zero]
        /\ pc = [self \in ProcSet |-> CASE self \in Backends -> "Call"
                                        [] self \in Bgwriters -> "SyncStart"
                                        [] self \in Droppers -> "DropLockMapping"]

Call(self) == /\ pc[self] = "Call"
              /\ IF HandOnly
                    THEN /\ pc' = [pc EXCEPT ![self] = "Tick"]
                         /\ UNCHANGED << page, buf, recent >>
                    ELSE /\ \E p \in Wanted:
                              page' = [page EXCEPT ![self] = p]
                         /\ IF self > NBackends - NRecent /\ page'[self] <= NHot
                               THEN /\ recent' = [recent EXCEPT ![self] = TRUE]
                                    /\ buf' = [buf EXCEPT ![self] = page'[self]]
                                    /\ pc' = [pc EXCEPT ![self] = "PinLoad"]
                               ELSE /\ pc' = [pc EXCEPT ![self] = "Lookup"]
                                    /\ UNCHANGED << buf, recent >>
              /\ UNCHANGED << nextVictimBuffer, completePasses, state, tag, 
                              table, mappingLock, mappingSharers, contents, 
                              disk, latest, ticks, calls, oldState, oldTag, 
                              trycounter, expected, syncs, previous, retreat, 
                              drops, dropState >>

Lookup(self) == /\ pc[self] = "Lookup"
                /\ mappingLock[page[self]] = None
                /\ IF table[page[self]] = None
                      THEN /\ trycounter' = [trycounter EXCEPT ![self] = NBuffers]
                           /\ pc' = [pc EXCEPT ![self] = "Tick"]
                           /\ UNCHANGED << mappingSharers, buf >>
                      ELSE /\ buf' = [buf EXCEPT ![self] = table[page[self]]]
                           /\ mappingSharers' = [mappingSharers EXCEPT ![page[self]] = mappingSharers[page[self]] \cup {self}]
                           /\ pc' = [pc EXCEPT ![self] = "PinLoad"]
                           /\ UNCHANGED trycounter
                /\ UNCHANGED << nextVictimBuffer, completePasses, state, tag, 
                                table, mappingLock, contents, disk, latest, 
                                ticks, calls, page, oldState, oldTag, recent, 
                                expected, syncs, previous, retreat, drops, 
                                dropState >>

PinLoad(self) == /\ pc[self] = "PinLoad"
                 /\ LET s == state[buf[self]] IN
                      IF recent[self] /\ TRUE /\ ~s.valid
                         THEN /\ oldState' = [oldState EXCEPT ![self] = Zero]
                              /\ recent' = [recent EXCEPT ![self] = FALSE]
                              /\ buf' = [buf EXCEPT ![self] = None]
                              /\ pc' = [pc EXCEPT ![self] = "Lookup"]
                         ELSE /\ IF s.locked /\ Has("pin-waits")
                                    THEN /\ oldState' = [oldState EXCEPT ![self] = Zero]
                                         /\ pc' = [pc EXCEPT ![self] = "PinWait"]
                                    ELSE /\ oldState' = [oldState EXCEPT ![self] = s]
                                         /\ pc' = [pc EXCEPT ![self] = "PinSwap"]
                              /\ UNCHANGED << buf, recent >>
                 /\ UNCHANGED << nextVictimBuffer, completePasses, state, tag, 
                                 table, mappingLock, mappingSharers, contents, 
                                 disk, latest, ticks, calls, page, oldTag, 
                                 trycounter, expected, syncs, previous, 
                                 retreat, drops, dropState >>

PinWait(self) == /\ pc[self] = "PinWait"
                 /\ ~state[buf[self]].locked
                 /\ LET s == state[buf[self]] IN
                      IF recent[self] /\ (Has("recheck-valid")) /\ ~s.valid
                         THEN /\ oldState' = [oldState EXCEPT ![self] = Zero]
                              /\ recent' = [recent EXCEPT ![self] = FALSE]
                              /\ buf' = [buf EXCEPT ![self] = None]
                              /\ pc' = [pc EXCEPT ![self] = "Lookup"]
                         ELSE /\ IF s.locked /\ Has("pin-waits")
                                    THEN /\ oldState' = [oldState EXCEPT ![self] = Zero]
                                         /\ pc' = [pc EXCEPT ![self] = "PinWait"]
                                    ELSE /\ oldState' = [oldState EXCEPT ![self] = s]
                                         /\ pc' = [pc EXCEPT ![self] = "PinSwap"]
                              /\ UNCHANGED << buf, recent >>
                 /\ UNCHANGED << nextVictimBuffer, completePasses, state, tag, 
                                 table, mappingLock, mappingSharers, contents, 
                                 disk, latest, ticks, calls, page, oldTag, 
                                 trycounter, expected, syncs, previous, 
                                 retreat, drops, dropState >>

PinSwap(self) == /\ pc[self] = "PinSwap"
                 /\ IF state[buf[self]] # oldState[self] /\ Has("pin-cas")
                       THEN /\ LET s == state[buf[self]] IN
                                 IF recent[self] /\ TRUE /\ ~s.valid
                                    THEN /\ oldState' = [oldState EXCEPT ![self] = Zero]
                                         /\ recent' = [recent EXCEPT ![self] = FALSE]
                                         /\ buf' = [buf EXCEPT ![self] = None]
                                         /\ pc' = [pc EXCEPT ![self] = "Lookup"]
                                    ELSE /\ IF s.locked /\ Has("pin-waits")
                                               THEN /\ oldState' = [oldState EXCEPT ![self] = Zero]
                                                    /\ pc' = [pc EXCEPT ![self] = "PinWait"]
                                               ELSE /\ oldState' = [oldState EXCEPT ![self] = s]
                                                    /\ pc' = [pc EXCEPT ![self] = "PinSwap"]
                                         /\ UNCHANGED << buf, recent >>
                            /\ UNCHANGED << state, mappingLock, mappingSharers >>
                       ELSE /\ state' = [state EXCEPT ![buf[self]] = [oldState[self] EXCEPT !.refcount = @ + 1, !.usage = IF @ < MaxUsage THEN @ + 1 ELSE @]]
                            /\ oldState' = [oldState EXCEPT ![self] = Zero]
                            /\ IF recent[self]
                                  THEN /\ recent' = [recent EXCEPT ![self] = FALSE]
                                       /\ pc' = [pc EXCEPT ![self] = "RecheckTag"]
                                       /\ UNCHANGED << mappingLock, 
                                                       mappingSharers >>
                                  ELSE /\ mappingSharers' = [mappingSharers EXCEPT ![page[self]] = mappingSharers[page[self]] \ {self}]
                                       /\ mappingLock' = [mappingLock EXCEPT ![page[self]] = None]
                                       /\ IF state'[buf[self]].valid
                                             THEN /\ IF self <= NUpdaters
                                                        THEN /\ pc' = [pc EXCEPT ![self] = "Modify"]
                                                        ELSE /\ pc' = [pc EXCEPT ![self] = "Release"]
                                             ELSE /\ pc' = [pc EXCEPT ![self] = "WaitIO"]
                                       /\ UNCHANGED recent
                            /\ buf' = buf
                 /\ UNCHANGED << nextVictimBuffer, completePasses, tag, table, 
                                 contents, disk, latest, ticks, calls, page, 
                                 oldTag, trycounter, expected, syncs, previous, 
                                 retreat, drops, dropState >>

RecheckTag(self) == /\ pc[self] = "RecheckTag"
                    /\ IF tag[buf[self]] # page[self] /\ Has("recheck-tag")
                          THEN /\ state' = [state EXCEPT ![buf[self]].refcount = state[buf[self]].refcount - 1]
                               /\ buf' = [buf EXCEPT ![self] = None]
                               /\ pc' = [pc EXCEPT ![self] = "Lookup"]
                          ELSE /\ IF self <= NUpdaters
                                     THEN /\ pc' = [pc EXCEPT ![self] = "Modify"]
                                     ELSE /\ pc' = [pc EXCEPT ![self] = "Release"]
                               /\ UNCHANGED << state, buf >>
                    /\ UNCHANGED << nextVictimBuffer, completePasses, tag, 
                                    table, mappingLock, mappingSharers, 
                                    contents, disk, latest, ticks, calls, page, 
                                    oldState, oldTag, recent, trycounter, 
                                    expected, syncs, previous, retreat, drops, 
                                    dropState >>

Tick(self) == /\ pc[self] = "Tick"
              /\ LET victim == nextVictimBuffer IN
                   /\ nextVictimBuffer' = victim + 1
                   /\ ticks' = ticks + 1
                   /\ IF victim >= NBuffers /\ victim % NBuffers = 0
                         THEN /\ expected' = [expected EXCEPT ![self] = victim + 1]
                              /\ pc' = [pc EXCEPT ![self] = "Wrap"]
                              /\ UNCHANGED << calls, page, buf >>
                         ELSE /\ IF HandOnly
                                    THEN /\ page' = [page EXCEPT ![self] = None]
                                         /\ buf' = [buf EXCEPT ![self] = None]
                                         /\ calls' = [calls EXCEPT ![self] = calls[self] + 1]
                                         /\ IF calls'[self] = NCalls
                                               THEN /\ pc' = [pc EXCEPT ![self] = "Done"]
                                               ELSE /\ IF HandOnly
                                                          THEN /\ pc' = [pc EXCEPT ![self] = "Tick"]
                                                          ELSE /\ pc' = [pc EXCEPT ![self] = "Call"]
                                    ELSE /\ buf' = [buf EXCEPT ![self] = (victim % NBuffers) + 1]
                                         /\ pc' = [pc EXCEPT ![self] = "SweepLoad"]
                                         /\ UNCHANGED << calls, page >>
                              /\ UNCHANGED expected
              /\ UNCHANGED << completePasses, state, tag, table, mappingLock, 
                              mappingSharers, contents, disk, latest, oldState, 
                              oldTag, recent, trycounter, syncs, previous, 
                              retreat, drops, dropState >>

Wrap(self) == /\ pc[self] = "Wrap"
              /\ IF nextVictimBuffer # expected[self] /\ Has("wrap-cas")
                    THEN /\ expected' = [expected EXCEPT ![self] = nextVictimBuffer]
                         /\ pc' = [pc EXCEPT ![self] = "Wrap"]
                         /\ UNCHANGED << nextVictimBuffer, completePasses, 
                                         calls, page, buf >>
                    ELSE /\ nextVictimBuffer' = expected[self] % NBuffers
                         /\ completePasses' = completePasses + Laps(expected[self])
                         /\ expected' = [expected EXCEPT ![self] = 0]
                         /\ IF HandOnly
                               THEN /\ page' = [page EXCEPT ![self] = None]
                                    /\ buf' = [buf EXCEPT ![self] = None]
                                    /\ calls' = [calls EXCEPT ![self] = calls[self] + 1]
                                    /\ IF calls'[self] = NCalls
                                          THEN /\ pc' = [pc EXCEPT ![self] = "Done"]
                                          ELSE /\ IF HandOnly
                                                     THEN /\ pc' = [pc EXCEPT ![self] = "Tick"]
                                                     ELSE /\ pc' = [pc EXCEPT ![self] = "Call"]
                               ELSE /\ buf' = [buf EXCEPT ![self] = (0 % NBuffers) + 1]
                                    /\ pc' = [pc EXCEPT ![self] = "SweepLoad"]
                                    /\ UNCHANGED << calls, page >>
              /\ UNCHANGED << state, tag, table, mappingLock, mappingSharers, 
                              contents, disk, latest, ticks, oldState, oldTag, 
                              recent, trycounter, syncs, previous, retreat, 
                              drops, dropState >>

SweepLoad(self) == /\ pc[self] = "SweepLoad"
                   /\ LET s == state[buf[self]] IN
                        IF s.refcount # 0
                           THEN /\ oldState' = [oldState EXCEPT ![self] = Zero]
                                /\ trycounter' = [trycounter EXCEPT ![self] = trycounter[self] - 1]
                                /\ IF trycounter'[self] = 0
                                      THEN /\ page' = [page EXCEPT ![self] = None]
                                           /\ buf' = [buf EXCEPT ![self] = None]
                                           /\ calls' = [calls EXCEPT ![self] = calls[self] + 1]
                                           /\ IF calls'[self] = NCalls
                                                 THEN /\ pc' = [pc EXCEPT ![self] = "Done"]
                                                 ELSE /\ IF HandOnly
                                                            THEN /\ pc' = [pc EXCEPT ![self] = "Tick"]
                                                            ELSE /\ pc' = [pc EXCEPT ![self] = "Call"]
                                      ELSE /\ buf' = [buf EXCEPT ![self] = None]
                                           /\ pc' = [pc EXCEPT ![self] = "Tick"]
                                           /\ UNCHANGED << calls, page >>
                           ELSE /\ IF s.locked /\ Has("sweep-waits")
                                      THEN /\ oldState' = [oldState EXCEPT ![self] = Zero]
                                           /\ pc' = [pc EXCEPT ![self] = "SweepWait"]
                                      ELSE /\ oldState' = [oldState EXCEPT ![self] = s]
                                           /\ IF s.usage # 0
                                                 THEN /\ pc' = [pc EXCEPT ![self] = "Age"]
                                                 ELSE /\ pc' = [pc EXCEPT ![self] = "PinVictim"]
                                /\ UNCHANGED << calls, page, buf, trycounter >>
                   /\ UNCHANGED << nextVictimBuffer, completePasses, state, 
                                   tag, table, mappingLock, mappingSharers, 
                                   contents, disk, latest, ticks, oldTag, 
                                   recent, expected, syncs, previous, retreat, 
                                   drops, dropState >>

SweepWait(self) == /\ pc[self] = "SweepWait"
                   /\ ~state[buf[self]].locked
                   /\ LET s == state[buf[self]] IN
                        IF s.refcount # 0
                           THEN /\ oldState' = [oldState EXCEPT ![self] = Zero]
                                /\ trycounter' = [trycounter EXCEPT ![self] = trycounter[self] - 1]
                                /\ IF trycounter'[self] = 0
                                      THEN /\ page' = [page EXCEPT ![self] = None]
                                           /\ buf' = [buf EXCEPT ![self] = None]
                                           /\ calls' = [calls EXCEPT ![self] = calls[self] + 1]
                                           /\ IF calls'[self] = NCalls
                                                 THEN /\ pc' = [pc EXCEPT ![self] = "Done"]
                                                 ELSE /\ IF HandOnly
                                                            THEN /\ pc' = [pc EXCEPT ![self] = "Tick"]
                                                            ELSE /\ pc' = [pc EXCEPT ![self] = "Call"]
                                      ELSE /\ buf' = [buf EXCEPT ![self] = None]
                                           /\ pc' = [pc EXCEPT ![self] = "Tick"]
                                           /\ UNCHANGED << calls, page >>
                           ELSE /\ IF s.locked /\ Has("sweep-waits")
                                      THEN /\ oldState' = [oldState EXCEPT ![self] = Zero]
                                           /\ pc' = [pc EXCEPT ![self] = "SweepWait"]
                                      ELSE /\ oldState' = [oldState EXCEPT ![self] = s]
                                           /\ IF s.usage # 0
                                                 THEN /\ pc' = [pc EXCEPT ![self] = "Age"]
                                                 ELSE /\ pc' = [pc EXCEPT ![self] = "PinVictim"]
                                /\ UNCHANGED << calls, page, buf, trycounter >>
                   /\ UNCHANGED << nextVictimBuffer, completePasses, state, 
                                   tag, table, mappingLock, mappingSharers, 
                                   contents, disk, latest, ticks, oldTag, 
                                   recent, expected, syncs, previous, retreat, 
                                   drops, dropState >>

Age(self) == /\ pc[self] = "Age"
             /\ IF state[buf[self]] # oldState[self]
                   THEN /\ LET s == state[buf[self]] IN
                             IF s.refcount # 0
                                THEN /\ oldState' = [oldState EXCEPT ![self] = Zero]
                                     /\ trycounter' = [trycounter EXCEPT ![self] = trycounter[self] - 1]
                                     /\ IF trycounter'[self] = 0
                                           THEN /\ page' = [page EXCEPT ![self] = None]
                                                /\ buf' = [buf EXCEPT ![self] = None]
                                                /\ calls' = [calls EXCEPT ![self] = calls[self] + 1]
                                                /\ IF calls'[self] = NCalls
                                                      THEN /\ pc' = [pc EXCEPT ![self] = "Done"]
                                                      ELSE /\ IF HandOnly
                                                                 THEN /\ pc' = [pc EXCEPT ![self] = "Tick"]
                                                                 ELSE /\ pc' = [pc EXCEPT ![self] = "Call"]
                                           ELSE /\ buf' = [buf EXCEPT ![self] = None]
                                                /\ pc' = [pc EXCEPT ![self] = "Tick"]
                                                /\ UNCHANGED << calls, page >>
                                ELSE /\ IF s.locked /\ Has("sweep-waits")
                                           THEN /\ oldState' = [oldState EXCEPT ![self] = Zero]
                                                /\ pc' = [pc EXCEPT ![self] = "SweepWait"]
                                           ELSE /\ oldState' = [oldState EXCEPT ![self] = s]
                                                /\ IF s.usage # 0
                                                      THEN /\ pc' = [pc EXCEPT ![self] = "Age"]
                                                      ELSE /\ pc' = [pc EXCEPT ![self] = "PinVictim"]
                                     /\ UNCHANGED << calls, page, buf, 
                                                     trycounter >>
                        /\ state' = state
                   ELSE /\ state' = [state EXCEPT ![buf[self]].usage = oldState[self].usage - 1]
                        /\ oldState' = [oldState EXCEPT ![self] = Zero]
                        /\ buf' = [buf EXCEPT ![self] = None]
                        /\ trycounter' = [trycounter EXCEPT ![self] = NBuffers]
                        /\ pc' = [pc EXCEPT ![self] = "Tick"]
                        /\ UNCHANGED << calls, page >>
             /\ UNCHANGED << nextVictimBuffer, completePasses, tag, table, 
                             mappingLock, mappingSharers, contents, disk, 
                             latest, ticks, oldTag, recent, expected, syncs, 
                             previous, retreat, drops, dropState >>

PinVictim(self) == /\ pc[self] = "PinVictim"
                   /\ IF state[buf[self]] # oldState[self] /\ Has("sweep-cas")
                         THEN /\ LET s == state[buf[self]] IN
                                   IF s.refcount # 0
                                      THEN /\ oldState' = [oldState EXCEPT ![self] = Zero]
                                           /\ trycounter' = [trycounter EXCEPT ![self] = trycounter[self] - 1]
                                           /\ IF trycounter'[self] = 0
                                                 THEN /\ page' = [page EXCEPT ![self] = None]
                                                      /\ buf' = [buf EXCEPT ![self] = None]
                                                      /\ calls' = [calls EXCEPT ![self] = calls[self] + 1]
                                                      /\ IF calls'[self] = NCalls
                                                            THEN /\ pc' = [pc EXCEPT ![self] = "Done"]
                                                            ELSE /\ IF HandOnly
                                                                       THEN /\ pc' = [pc EXCEPT ![self] = "Tick"]
                                                                       ELSE /\ pc' = [pc EXCEPT ![self] = "Call"]
                                                 ELSE /\ buf' = [buf EXCEPT ![self] = None]
                                                      /\ pc' = [pc EXCEPT ![self] = "Tick"]
                                                      /\ UNCHANGED << calls, 
                                                                      page >>
                                      ELSE /\ IF s.locked /\ Has("sweep-waits")
                                                 THEN /\ oldState' = [oldState EXCEPT ![self] = Zero]
                                                      /\ pc' = [pc EXCEPT ![self] = "SweepWait"]
                                                 ELSE /\ oldState' = [oldState EXCEPT ![self] = s]
                                                      /\ IF s.usage # 0
                                                            THEN /\ pc' = [pc EXCEPT ![self] = "Age"]
                                                            ELSE /\ pc' = [pc EXCEPT ![self] = "PinVictim"]
                                           /\ UNCHANGED << calls, page, buf, 
                                                           trycounter >>
                              /\ UNCHANGED << state, oldTag >>
                         ELSE /\ state' = [state EXCEPT ![buf[self]] = [oldState[self] EXCEPT !.refcount = 1]]
                              /\ oldState' = [oldState EXCEPT ![self] = Zero]
                              /\ trycounter' = [trycounter EXCEPT ![self] = 0]
                              /\ IF ~state'[buf[self]].tagValid
                                    THEN /\ pc' = [pc EXCEPT ![self] = "Insert"]
                                         /\ UNCHANGED oldTag
                                    ELSE /\ oldTag' = [oldTag EXCEPT ![self] = tag[buf[self]]]
                                         /\ IF ~state'[buf[self]].dirty
                                               THEN /\ pc' = [pc EXCEPT ![self] = "LockOldMapping"]
                                               ELSE /\ pc' = [pc EXCEPT ![self] = "Flush"]
                              /\ UNCHANGED << calls, page, buf >>
                   /\ UNCHANGED << nextVictimBuffer, completePasses, tag, 
                                   table, mappingLock, mappingSharers, 
                                   contents, disk, latest, ticks, recent, 
                                   expected, syncs, previous, retreat, drops, 
                                   dropState >>

Flush(self) == /\ pc[self] = "Flush"
               /\ IF state[buf[self]].content
                     THEN /\ pc' = [pc EXCEPT ![self] = "GiveUp"]
                          /\ UNCHANGED << state, disk >>
                     ELSE /\ state' = [state EXCEPT ![buf[self]].content = TRUE]
                          /\ disk' = [disk EXCEPT ![oldTag[self]] = contents[buf[self]]]
                          /\ pc' = [pc EXCEPT ![self] = "LockForIO"]
               /\ UNCHANGED << nextVictimBuffer, completePasses, tag, table, 
                               mappingLock, mappingSharers, contents, latest, 
                               ticks, calls, page, buf, oldState, oldTag, 
                               recent, trycounter, expected, syncs, previous, 
                               retreat, drops, dropState >>

LockForIO(self) == /\ pc[self] = "LockForIO"
                   /\ ~state[buf[self]].locked
                   /\ oldState' = [oldState EXCEPT ![self] = state[buf[self]]]
                   /\ state' = [state EXCEPT ![buf[self]].locked = TRUE]
                   /\ pc' = [pc EXCEPT ![self] = "EndIO"]
                   /\ UNCHANGED << nextVictimBuffer, completePasses, tag, 
                                   table, mappingLock, mappingSharers, 
                                   contents, disk, latest, ticks, calls, page, 
                                   buf, oldTag, recent, trycounter, expected, 
                                   syncs, previous, retreat, drops, dropState >>

EndIO(self) == /\ pc[self] = "EndIO"
               /\ IF oldTag[self] # None
                     THEN /\ LET s == IF Has("atomic-unlock") THEN state[buf[self]] ELSE oldState[self] IN
                               state' = [state EXCEPT ![buf[self]] = [([s EXCEPT !.dirty = FALSE]) EXCEPT !.locked = FALSE]]
                          /\ oldState' = [oldState EXCEPT ![self] = Zero]
                          /\ pc' = [pc EXCEPT ![self] = "UnlockContent"]
                     ELSE /\ LET s == IF Has("atomic-unlock") THEN state[buf[self]] ELSE oldState[self] IN
                               state' = [state EXCEPT ![buf[self]] = [([s EXCEPT !.valid = TRUE]) EXCEPT !.locked = FALSE]]
                          /\ oldState' = [oldState EXCEPT ![self] = Zero]
                          /\ IF self <= NUpdaters
                                THEN /\ pc' = [pc EXCEPT ![self] = "Modify"]
                                ELSE /\ pc' = [pc EXCEPT ![self] = "Release"]
               /\ UNCHANGED << nextVictimBuffer, completePasses, tag, table, 
                               mappingLock, mappingSharers, contents, disk, 
                               latest, ticks, calls, page, buf, oldTag, recent, 
                               trycounter, expected, syncs, previous, retreat, 
                               drops, dropState >>

UnlockContent(self) == /\ pc[self] = "UnlockContent"
                       /\ state' = [state EXCEPT ![buf[self]].content = FALSE]
                       /\ pc' = [pc EXCEPT ![self] = "LockOldMapping"]
                       /\ UNCHANGED << nextVictimBuffer, completePasses, tag, 
                                       table, mappingLock, mappingSharers, 
                                       contents, disk, latest, ticks, calls, 
                                       page, buf, oldState, oldTag, recent, 
                                       trycounter, expected, syncs, previous, 
                                       retreat, drops, dropState >>

LockOldMapping(self) == /\ pc[self] = "LockOldMapping"
                        /\ IF Has("mapping-first")
                              THEN /\ MappingFree(oldTag[self])
                                   /\ mappingLock' = [mappingLock EXCEPT ![oldTag[self]] = self]
                              ELSE /\ TRUE
                                   /\ UNCHANGED mappingLock
                        /\ pc' = [pc EXCEPT ![self] = "LockVictim"]
                        /\ UNCHANGED << nextVictimBuffer, completePasses, 
                                        state, tag, table, mappingSharers, 
                                        contents, disk, latest, ticks, calls, 
                                        page, buf, oldState, oldTag, recent, 
                                        trycounter, expected, syncs, previous, 
                                        retreat, drops, dropState >>

LockVictim(self) == /\ pc[self] = "LockVictim"
                    /\ ~state[buf[self]].locked
                    /\ oldState' = [oldState EXCEPT ![self] = state[buf[self]]]
                    /\ state' = [state EXCEPT ![buf[self]].locked = TRUE]
                    /\ pc' = [pc EXCEPT ![self] = "Invalidate"]
                    /\ UNCHANGED << nextVictimBuffer, completePasses, tag, 
                                    table, mappingLock, mappingSharers, 
                                    contents, disk, latest, ticks, calls, page, 
                                    buf, oldTag, recent, trycounter, expected, 
                                    syncs, previous, retreat, drops, dropState >>

Invalidate(self) == /\ pc[self] = "Invalidate"
                    /\ IF Has("mapping-first")
                          THEN /\ mappingLock' = [mappingLock EXCEPT ![oldTag[self]] = None]
                          ELSE /\ TRUE
                               /\ UNCHANGED mappingLock
                    /\ IF (oldState[self].refcount # 1 /\ Has("pin-test")) \/ (oldState[self].dirty /\ Has("dirty-test"))
                          THEN /\ LET s == IF Has("atomic-unlock") THEN state[buf[self]] ELSE oldState[self] IN
                                    state' = [state EXCEPT ![buf[self]] = [s EXCEPT !.locked = FALSE]]
                               /\ oldState' = [oldState EXCEPT ![self] = Zero]
                               /\ pc' = [pc EXCEPT ![self] = "GiveUp"]
                               /\ UNCHANGED << tag, table, oldTag >>
                          ELSE /\ Has("mapping-first") \/ MappingFree(oldTag[self])
                               /\ tag' = [tag EXCEPT ![buf[self]] = None]
                               /\ LET s == IF Has("atomic-unlock") THEN state[buf[self]] ELSE oldState[self] IN
                                    state' = [state EXCEPT ![buf[self]] = [(Cleared(s)) EXCEPT !.locked = FALSE]]
                               /\ oldState' = [oldState EXCEPT ![self] = Zero]
                               /\ table' = [table EXCEPT ![oldTag[self]] = None]
                               /\ oldTag' = [oldTag EXCEPT ![self] = None]
                               /\ pc' = [pc EXCEPT ![self] = "Insert"]
                    /\ UNCHANGED << nextVictimBuffer, completePasses, 
                                    mappingSharers, contents, disk, latest, 
                                    ticks, calls, page, buf, recent, 
                                    trycounter, expected, syncs, previous, 
                                    retreat, drops, dropState >>

GiveUp(self) == /\ pc[self] = "GiveUp"
                /\ state' = [state EXCEPT ![buf[self]].refcount = state[buf[self]].refcount - 1]
                /\ buf' = [buf EXCEPT ![self] = None]
                /\ oldTag' = [oldTag EXCEPT ![self] = None]
                /\ trycounter' = [trycounter EXCEPT ![self] = NBuffers]
                /\ pc' = [pc EXCEPT ![self] = "Tick"]
                /\ UNCHANGED << nextVictimBuffer, completePasses, tag, table, 
                                mappingLock, mappingSharers, contents, disk, 
                                latest, ticks, calls, page, oldState, recent, 
                                expected, syncs, previous, retreat, drops, 
                                dropState >>

Insert(self) == /\ pc[self] = "Insert"
                /\ MappingFree(page[self])
                /\ mappingLock' = [mappingLock EXCEPT ![page[self]] = self]
                /\ IF table[page[self]] = None
                      THEN /\ table' = [table EXCEPT ![page[self]] = buf[self]]
                           /\ pc' = [pc EXCEPT ![self] = "LockForTag"]
                      ELSE /\ pc' = [pc EXCEPT ![self] = "Collide"]
                           /\ table' = table
                /\ UNCHANGED << nextVictimBuffer, completePasses, state, tag, 
                                mappingSharers, contents, disk, latest, ticks, 
                                calls, page, buf, oldState, oldTag, recent, 
                                trycounter, expected, syncs, previous, retreat, 
                                drops, dropState >>

Collide(self) == /\ pc[self] = "Collide"
                 /\ state' = [state EXCEPT ![buf[self]].refcount = state[buf[self]].refcount - 1]
                 /\ buf' = [buf EXCEPT ![self] = table[page[self]]]
                 /\ pc' = [pc EXCEPT ![self] = "PinLoad"]
                 /\ UNCHANGED << nextVictimBuffer, completePasses, tag, table, 
                                 mappingLock, mappingSharers, contents, disk, 
                                 latest, ticks, calls, page, oldState, oldTag, 
                                 recent, trycounter, expected, syncs, previous, 
                                 retreat, drops, dropState >>

LockForTag(self) == /\ pc[self] = "LockForTag"
                    /\ ~state[buf[self]].locked
                    /\ oldState' = [oldState EXCEPT ![self] = state[buf[self]]]
                    /\ state' = [state EXCEPT ![buf[self]].locked = TRUE]
                    /\ pc' = [pc EXCEPT ![self] = "SetTag"]
                    /\ UNCHANGED << nextVictimBuffer, completePasses, tag, 
                                    table, mappingLock, mappingSharers, 
                                    contents, disk, latest, ticks, calls, page, 
                                    buf, oldTag, recent, trycounter, expected, 
                                    syncs, previous, retreat, drops, dropState >>

SetTag(self) == /\ pc[self] = "SetTag"
                /\ tag' = [tag EXCEPT ![buf[self]] = page[self]]
                /\ LET s == IF Has("atomic-unlock") THEN state[buf[self]] ELSE oldState[self] IN
                     state' = [state EXCEPT ![buf[self]] = [([s EXCEPT !.tagValid = TRUE, !.usage = 1]) EXCEPT !.locked = FALSE]]
                /\ oldState' = [oldState EXCEPT ![self] = Zero]
                /\ mappingLock' = [mappingLock EXCEPT ![page[self]] = None]
                /\ pc' = [pc EXCEPT ![self] = "ReadIn"]
                /\ UNCHANGED << nextVictimBuffer, completePasses, table, 
                                mappingSharers, contents, disk, latest, ticks, 
                                calls, page, buf, oldTag, recent, trycounter, 
                                expected, syncs, previous, retreat, drops, 
                                dropState >>

ReadIn(self) == /\ pc[self] = "ReadIn"
                /\ contents' = [contents EXCEPT ![buf[self]] = disk[page[self]]]
                /\ pc' = [pc EXCEPT ![self] = "LockForIO"]
                /\ UNCHANGED << nextVictimBuffer, completePasses, state, tag, 
                                table, mappingLock, mappingSharers, disk, 
                                latest, ticks, calls, page, buf, oldState, 
                                oldTag, recent, trycounter, expected, syncs, 
                                previous, retreat, drops, dropState >>

WaitIO(self) == /\ pc[self] = "WaitIO"
                /\ state[buf[self]].valid
                /\ IF self <= NUpdaters
                      THEN /\ pc' = [pc EXCEPT ![self] = "Modify"]
                      ELSE /\ pc' = [pc EXCEPT ![self] = "Release"]
                /\ UNCHANGED << nextVictimBuffer, completePasses, state, tag, 
                                table, mappingLock, mappingSharers, contents, 
                                disk, latest, ticks, calls, page, buf, 
                                oldState, oldTag, recent, trycounter, expected, 
                                syncs, previous, retreat, drops, dropState >>

Modify(self) == /\ pc[self] = "Modify"
                /\ ~state[buf[self]].content
                /\ state' = [state EXCEPT ![buf[self]].content = TRUE]
                /\ contents' = [contents EXCEPT ![buf[self]] = contents[buf[self]] + 1]
                /\ latest' = [latest EXCEPT ![page[self]] = latest[page[self]] + 1]
                /\ pc' = [pc EXCEPT ![self] = "MarkDirty"]
                /\ UNCHANGED << nextVictimBuffer, completePasses, tag, table, 
                                mappingLock, mappingSharers, disk, ticks, 
                                calls, page, buf, oldState, oldTag, recent, 
                                trycounter, expected, syncs, previous, retreat, 
                                drops, dropState >>

MarkDirty(self) == /\ pc[self] = "MarkDirty"
                   /\ ~state[buf[self]].locked
                   /\ state' = [state EXCEPT ![buf[self]].dirty = TRUE]
                   /\ pc' = [pc EXCEPT ![self] = "Release"]
                   /\ UNCHANGED << nextVictimBuffer, completePasses, tag, 
                                   table, mappingLock, mappingSharers, 
                                   contents, disk, latest, ticks, calls, page, 
                                   buf, oldState, oldTag, recent, trycounter, 
                                   expected, syncs, previous, retreat, drops, 
                                   dropState >>

Release(self) == /\ pc[self] = "Release"
                 /\ state' = [state EXCEPT ![buf[self]] = [state[buf[self]] EXCEPT !.refcount = @ - 1, !.content = @ /\ self > NUpdaters]]
                 /\ page' = [page EXCEPT ![self] = None]
                 /\ buf' = [buf EXCEPT ![self] = None]
                 /\ calls' = [calls EXCEPT ![self] = calls[self] + 1]
                 /\ IF calls'[self] = NCalls
                       THEN /\ pc' = [pc EXCEPT ![self] = "Done"]
                       ELSE /\ IF HandOnly
                                  THEN /\ pc' = [pc EXCEPT ![self] = "Tick"]
                                  ELSE /\ pc' = [pc EXCEPT ![self] = "Call"]
                 /\ UNCHANGED << nextVictimBuffer, completePasses, tag, table, 
                                 mappingLock, mappingSharers, contents, disk, 
                                 latest, ticks, oldState, oldTag, recent, 
                                 trycounter, expected, syncs, previous, 
                                 retreat, drops, dropState >>

Backend(self) == Call(self) \/ Lookup(self) \/ PinLoad(self)
                    \/ PinWait(self) \/ PinSwap(self) \/ RecheckTag(self)
                    \/ Tick(self) \/ Wrap(self) \/ SweepLoad(self)
                    \/ SweepWait(self) \/ Age(self) \/ PinVictim(self)
                    \/ Flush(self) \/ LockForIO(self) \/ EndIO(self)
                    \/ UnlockContent(self) \/ LockOldMapping(self)
                    \/ LockVictim(self) \/ Invalidate(self) \/ GiveUp(self)
                    \/ Insert(self) \/ Collide(self) \/ LockForTag(self)
                    \/ SetTag(self) \/ ReadIn(self) \/ WaitIO(self)
                    \/ Modify(self) \/ MarkDirty(self) \/ Release(self)

SyncStart(self) == /\ pc[self] = "SyncStart"
                   /\ retreat' = [retreat EXCEPT ![self] = IF Position < previous[self] THEN previous[self] - Position ELSE 0]
                   /\ syncs' = [syncs EXCEPT ![self] = syncs[self] + 1]
                   /\ IF syncs'[self] < NSyncs
                         THEN /\ previous' = [previous EXCEPT ![self] = Position]
                              /\ pc' = [pc EXCEPT ![self] = "SyncStart"]
                         ELSE /\ previous' = [previous EXCEPT ![self] = 0]
                              /\ pc' = [pc EXCEPT ![self] = "Done"]
                   /\ UNCHANGED << nextVictimBuffer, completePasses, state, 
                                   tag, table, mappingLock, mappingSharers, 
                                   contents, disk, latest, ticks, calls, page, 
                                   buf, oldState, oldTag, recent, trycounter, 
                                   expected, drops, dropState >>

Bgwriter(self) == SyncStart(self)

DropLockMapping(self) == /\ pc[self] = "DropLockMapping"
                         /\ MappingFree(Doomed)
                         /\ mappingLock' = [mappingLock EXCEPT ![Doomed] = self]
                         /\ pc' = [pc EXCEPT ![self] = "DropLockHeader"]
                         /\ UNCHANGED << nextVictimBuffer, completePasses, 
                                         state, tag, table, mappingSharers, 
                                         contents, disk, latest, ticks, calls, 
                                         page, buf, oldState, oldTag, recent, 
                                         trycounter, expected, syncs, previous, 
                                         retreat, drops, dropState >>

DropLockHeader(self) == /\ pc[self] = "DropLockHeader"
                        /\ ~state[Doomed].locked
                        /\ dropState' = [dropState EXCEPT ![self] = state[Doomed]]
                        /\ state' = [state EXCEPT ![Doomed].locked = TRUE]
                        /\ pc' = [pc EXCEPT ![self] = "Drop"]
                        /\ UNCHANGED << nextVictimBuffer, completePasses, tag, 
                                        table, mappingLock, mappingSharers, 
                                        contents, disk, latest, ticks, calls, 
                                        page, buf, oldState, oldTag, recent, 
                                        trycounter, expected, syncs, previous, 
                                        retreat, drops >>

Drop(self) == /\ pc[self] = "Drop"
              /\ mappingLock' = [mappingLock EXCEPT ![Doomed] = None]
              /\ drops' = [drops EXCEPT ![self] = drops[self] + 1]
              /\ IF tag[Doomed] # Doomed /\ Has("drop-recheck")
                    THEN /\ LET s == IF Has("atomic-unlock") THEN state[Doomed] ELSE dropState[self] IN
                              state' = [state EXCEPT ![Doomed] = [s EXCEPT !.locked = FALSE]]
                         /\ dropState' = [dropState EXCEPT ![self] = Zero]
                         /\ pc' = [pc EXCEPT ![self] = "Done"]
                         /\ UNCHANGED << tag, table >>
                    ELSE /\ IF dropState[self].refcount # 0
                               THEN /\ LET s == IF Has("atomic-unlock") THEN state[Doomed] ELSE dropState[self] IN
                                         state' = [state EXCEPT ![Doomed] = [s EXCEPT !.locked = FALSE]]
                                    /\ dropState' = [dropState EXCEPT ![self] = Zero]
                                    /\ IF drops'[self] < NDrops
                                          THEN /\ pc' = [pc EXCEPT ![self] = "DropLockMapping"]
                                          ELSE /\ pc' = [pc EXCEPT ![self] = "Done"]
                                    /\ UNCHANGED << tag, table >>
                               ELSE /\ tag' = [tag EXCEPT ![Doomed] = None]
                                    /\ LET s == IF Has("atomic-unlock") THEN state[Doomed] ELSE dropState[self] IN
                                         state' = [state EXCEPT ![Doomed] = [(Cleared(s)) EXCEPT !.locked = FALSE]]
                                    /\ dropState' = [dropState EXCEPT ![self] = Zero]
                                    /\ table' = [table EXCEPT ![Doomed] = None]
                                    /\ pc' = [pc EXCEPT ![self] = "Done"]
              /\ UNCHANGED << nextVictimBuffer, completePasses, mappingSharers, 
                              contents, disk, latest, ticks, calls, page, buf, 
                              oldState, oldTag, recent, trycounter, expected, 
                              syncs, previous, retreat >>

Dropper(self) == DropLockMapping(self) \/ DropLockHeader(self)
                    \/ Drop(self)

(* Allow infinite stuttering to prevent deadlock on termination. *)
Terminating == /\ \A self \in ProcSet: pc[self] = "Done"
               /\ UNCHANGED vars

Next == (\E self \in Backends: Backend(self))
           \/ (\E self \in Bgwriters: Bgwriter(self))
           \/ (\E self \in Droppers: Dropper(self))
           \/ Terminating

Spec == /\ Init /\ [][Next]_vars
        /\ \A self \in Backends : WF_vars(Backend(self))
        /\ \A self \in Bgwriters : WF_vars(Bgwriter(self))
        /\ \A self \in Droppers : WF_vars(Dropper(self))

Termination == <>(\A self \in ProcSet: pc[self] = "Done")

\* END TRANSLATION

-----------------------------------------------------------------------------
(* The hand *)

BuffersInTurn == nextVictimBuffer % NBuffers = ticks % NBuffers

EveryLapCounted == (\A p \in Backends : pc[p] # "Wrap") => Position = ticks

\* Assert(strategy_delta >= 0) in BgBufferSync
SweepNeverRetreats == \A p \in Bgwriters : retreat[p] = 0

-----------------------------------------------------------------------------
(* The buffers *)

Evicting(p) == oldTag[p] # None
Renaming(p) == pc[p] \in {"Insert", "Collide", "LockForTag", "SetTag"}
HasPage(p) == ~Evicting(p) /\ pc[p] \in {"ReadIn", "LockForIO", "EndIO", "WaitIO", "Modify", "MarkDirty", "Release"}
HasPin(p) == Evicting(p) \/ Renaming(p) \/ HasPage(p) \/ pc[p] = "RecheckTag"

PinsCounted == \A b \in Buffers : state[b].refcount = Cardinality({p \in Backends : HasPin(p) /\ buf[p] = b})

NoSharedVictim == \A b \in Buffers : Cardinality({p \in Backends : (Evicting(p) \/ Renaming(p)) /\ buf[p] = b}) <= 1

PinnedPageStays == \A p \in Backends :
  /\ HasPage(p) => tag[buf[p]] = page[p]
  /\ Evicting(p) => tag[buf[p]] = oldTag[p]

\* The assertions at the end of GetVictimBuffer, and in BufferAlloc
VictimIsPrivate == \A p \in Backends : Renaming(p) =>
  /\ \A q \in Backends \ {p} : ~(HasPin(q) /\ buf[q] = buf[p])
  /\ ~(state[buf[p]].tagValid \/ state[buf[p]].valid \/ state[buf[p]].dirty)

TableMatchesTags == \A p \in Pages : mappingLock[p] = None => \A b \in Buffers : (table[p] = b) = (tag[b] = p)

NoLostUpdate == \A p \in (IF NDrops > 0 THEN Pages \ {Doomed} ELSE Pages) :
  LET holders == {b \in Buffers : tag[b] = p /\ state[b].valid}
  IN IF holders = {} THEN disk[p] = latest[p] ELSE \A b \in holders : contents[b] = latest[p]
=============================================================================
