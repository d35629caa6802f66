---------------------------- MODULE BatchedSweep ----------------------------
(***************************************************************************)
(* ClockSweep's hand under the patch "Batch the clock sweep to reduce      *)
(* nextVictimBuffer atomic contention" (2026-07-06). A backend claims      *)
(* BatchSize ticks with one fetch-and-add, and goes through them by        *)
(* itself, which takes no step here.                                       *)
(***************************************************************************)
EXTENDS Integers

CONSTANTS
  Hand,       \* "batched", as posted; or "batched-mended", where only a wrap counts, every lap that it removes
  BatchSize,
  NBuffers,
  NBackends,
  NCalls,     \* Batches, by each backend
  NSyncs,     \* The bgwriter's looks at the hand
  Omit        \* Always empty

ASSUME KnownHand == Hand \in {"batched", "batched-mended"} /\ Omit = {}
ASSUME BatchFitsPool == BatchSize \in 1..NBuffers
ASSUME EveryoneWorks == NBackends >= 1 /\ NCalls >= 1

None == 0
Backends == 1..NBackends
Bgwriters == IF NSyncs > 0 THEN {NBackends + 1} ELSE {}

(* --algorithm BatchedSweep {
variables
  nextVictimBuffer = 0,
  completePasses = 0,
  strategyLock = None,
  ticks = 0;  \* Claimed so far. Only the properties read it.

define {
  \* What StrategySyncStart reports, as one number.
  Position == completePasses * NBuffers + nextVictimBuffer
  Laps(hand) == IF Hand = "batched-mended" THEN hand \div NBuffers ELSE 1
}

macro Return() {
  calls := calls + 1;
  if (calls = NCalls) { goto Done } else { goto ClaimBatch }
}

fair process (Backend \in Backends)
variables calls = 0, current = 0;
{
ClaimBatch:
  with (start = nextVictimBuffer) {
    nextVictimBuffer := start + BatchSize;
    ticks := ticks + BatchSize;
    if (start >= NBuffers) { goto Reread }
    else if (start + BatchSize > NBuffers /\ Hand = "batched") { goto CountSpan }
    else { Return() }
  };
CountSpan:  \* The batch spans the end of the pool.
  await strategyLock = None;
  completePasses := completePasses + 1;
  Return();
Reread:  \* Another backend may have wrapped the hand.
  await strategyLock = None;
  if (nextVictimBuffer < NBuffers) { Return() } else { strategyLock := self; current := nextVictimBuffer };
WrapOnce:  \* If another backend has claimed a batch since, the wrap is left to it.
  if (nextVictimBuffer = current) {
    nextVictimBuffer := current % NBuffers;
    completePasses := completePasses + Laps(current)
  };
  strategyLock := None;
  current := 0;
  Return();
}

fair process (Bgwriter \in Bgwriters)
variables syncs = 0, previous = 0, retreat = 0;
{
SyncStart:
  await strategyLock = None;
  retreat := IF Position < previous THEN previous - Position ELSE 0;
  syncs := syncs + 1;
  if (syncs < NSyncs) { previous := Position; goto SyncStart } else { previous := 0 };
}
} *)
\* BEGIN TRANSLATION
VARIABLES nextVictimBuffer, completePasses, strategyLock, ticks, pc

(* define statement *)
Position == completePasses * NBuffers + nextVictimBuffer
Laps(hand) == IF Hand = "batched-mended" THEN hand \div NBuffers ELSE 1

VARIABLES calls, current, syncs, previous, retreat

vars == << nextVictimBuffer, completePasses, strategyLock, ticks, pc, calls, 
           current, syncs, previous, retreat >>

ProcSet == (Backends) \cup (Bgwriters)

Init == (* Global variables *)
        /\ nextVictimBuffer = 0
        /\ completePasses = 0
        /\ strategyLock = None
        /\ ticks = 0
        (* Process Backend *)
        /\ calls = [self \in Backends |-> 0]
        /\ current = [self \in Backends |-> 0]
        (* Process Bgwriter *)
        /\ syncs = [self \in Bgwriters |-> 0]
        /\ previous = [self \in Bgwriters |-> 0]
        /\ retreat = [self \in Bgwriters |-> 0]
        /\ pc = [self \in ProcSet |-> CASE self \in Backends -> "ClaimBatch"
                                        [] self \in Bgwriters -> "SyncStart"]

ClaimBatch(self) == /\ pc[self] = "ClaimBatch"
                    /\ LET start == nextVictimBuffer IN
                         /\ nextVictimBuffer' = start + BatchSize
                         /\ ticks' = ticks + BatchSize
                         /\ IF start >= NBuffers
                               THEN /\ pc' = [pc EXCEPT ![self] = "Reread"]
                                    /\ calls' = calls
                               ELSE /\ IF start + BatchSize > NBuffers /\ Hand = "batched"
                                          THEN /\ pc' = [pc EXCEPT ![self] = "CountSpan"]
                                               /\ calls' = calls
                                          ELSE /\ calls' = [calls EXCEPT ![self] = calls[self] + 1]
                                               /\ IF calls'[self] = NCalls
                                                     THEN /\ pc' = [pc EXCEPT ![self] = "Done"]
                                                     ELSE /\ pc' = [pc EXCEPT ![self] = "ClaimBatch"]
                    /\ UNCHANGED << completePasses, strategyLock, current, 
                                    syncs, previous, retreat >>

CountSpan(self) == /\ pc[self] = "CountSpan"
                   /\ strategyLock = None
                   /\ completePasses' = completePasses + 1
                   /\ calls' = [calls EXCEPT ![self] = calls[self] + 1]
                   /\ IF calls'[self] = NCalls
                         THEN /\ pc' = [pc EXCEPT ![self] = "Done"]
                         ELSE /\ pc' = [pc EXCEPT ![self] = "ClaimBatch"]
                   /\ UNCHANGED << nextVictimBuffer, strategyLock, ticks, 
                                   current, syncs, previous, retreat >>

Reread(self) == /\ pc[self] = "Reread"
                /\ strategyLock = None
                /\ IF nextVictimBuffer < NBuffers
                      THEN /\ calls' = [calls EXCEPT ![self] = calls[self] + 1]
                           /\ IF calls'[self] = NCalls
                                 THEN /\ pc' = [pc EXCEPT ![self] = "Done"]
                                 ELSE /\ pc' = [pc EXCEPT ![self] = "ClaimBatch"]
                           /\ UNCHANGED << strategyLock, current >>
                      ELSE /\ strategyLock' = self
                           /\ current' = [current EXCEPT ![self] = nextVictimBuffer]
                           /\ pc' = [pc EXCEPT ![self] = "WrapOnce"]
                           /\ calls' = calls
                /\ UNCHANGED << nextVictimBuffer, completePasses, ticks, syncs, 
                                previous, retreat >>

WrapOnce(self) == /\ pc[self] = "WrapOnce"
                  /\ IF nextVictimBuffer = current[self]
                        THEN /\ nextVictimBuffer' = current[self] % NBuffers
                             /\ completePasses' = completePasses + Laps(current[self])
                        ELSE /\ TRUE
                             /\ UNCHANGED << nextVictimBuffer, completePasses >>
                  /\ strategyLock' = None
                  /\ current' = [current EXCEPT ![self] = 0]
                  /\ calls' = [calls EXCEPT ![self] = calls[self] + 1]
                  /\ IF calls'[self] = NCalls
                        THEN /\ pc' = [pc EXCEPT ![self] = "Done"]
                        ELSE /\ pc' = [pc EXCEPT ![self] = "ClaimBatch"]
                  /\ UNCHANGED << ticks, syncs, previous, retreat >>

Backend(self) == ClaimBatch(self) \/ CountSpan(self) \/ Reread(self)
                    \/ WrapOnce(self)

SyncStart(self) == /\ pc[self] = "SyncStart"
                   /\ strategyLock = None
                   /\ retreat' = [retreat EXCEPT ![self] = IF Position < previous[self] THEN previous[self] - Position ELSE 0]
                   /\ syncs' = [syncs EXCEPT ![self] = syncs[self] + 1]
                   /\ IF syncs'[self] < NSyncs
                         THEN /\ previous' = [previous EXCEPT ![self] = Position]
                              /\ pc' = [pc EXCEPT ![self] = "SyncStart"]
                         ELSE /\ previous' = [previous EXCEPT ![self] = 0]
                              /\ pc' = [pc EXCEPT ![self] = "Done"]
                   /\ UNCHANGED << nextVictimBuffer, completePasses, 
                                   strategyLock, ticks, calls, current >>

Bgwriter(self) == SyncStart(self)

(* Allow infinite stuttering to prevent deadlock on termination. *)
Terminating == /\ \A self \in ProcSet: pc[self] = "Done"
               /\ UNCHANGED vars

Next == (\E self \in Backends: Backend(self))
           \/ (\E self \in Bgwriters: Bgwriter(self))
           \/ Terminating

Spec == /\ Init /\ [][Next]_vars
        /\ \A self \in Backends : WF_vars(Backend(self))
        /\ \A self \in Bgwriters : WF_vars(Bgwriter(self))

Termination == <>(\A self \in ProcSet: pc[self] = "Done")

\* END TRANSLATION

BuffersInTurn == nextVictimBuffer % NBuffers = ticks % NBuffers

EveryLapCounted == (\A p \in Backends : pc[p] \in {"ClaimBatch", "Done"}) => Position = ticks

\* Assert(strategy_delta >= 0) in BgBufferSync
SweepNeverRetreats == \A p \in Bgwriters : retreat[p] = 0
=============================================================================
