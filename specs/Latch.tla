-------------------------------- MODULE Latch -------------------------------
(***************************************************************************)
(* PostgreSQL's latch, as in latch.c and waiteventset.c on master.         *)
(*                                                                         *)
(* A setter posts work, with no lock, and sets the latch. It sends a signal*)
(* only if the latch was clear and its owner may be sleeping. The owner    *)
(* resets the latch, looks for work, and waits. Four times a process stores*)
(* to one place and then loads another, and each needs a full barrier.     *)
(*                                                                         *)
(* Left out: time-outs and other events; a change of owner; a setter in a  *)
(* signal handler; kqueue, the self-pipe and Windows. A signal is pending  *)
(* until the owner takes it, as with signalfd, and is no barrier.          *)
(*                                                                         *)
(* To break it, put one of `Safeguards` in `Omit`.                         *)
(***************************************************************************)
EXTENDS Integers, WeakMemory

CONSTANTS
  NSetters,
  NPosts,  \* By each setter
  Omit

Safeguards == {
  "set-barrier",     \* between posting work and testing is_set
  "signal-barrier",  \* between setting is_set and testing maybe_sleeping
  "reset-barrier",   \* between clearing is_set and looking for work
  "sleep-barrier",   \* between setting maybe_sleeping and testing is_set again
  "recheck"          \* That second test
}
Has(safeguard) == safeguard \notin Omit
Barrier(safeguard) == IF Has(safeguard) THEN "full" ELSE "none"

ASSUME KnownSafeguards == Omit \subseteq Safeguards
ASSUME EveryoneWorks == NSetters >= 1 /\ NPosts >= 1

Setters == 1..NSetters
TheOwner == NSetters + 1

Work(s) == <<"work", s>>
IsSet == <<"is_set", 1>>
MaybeSleeping == <<"maybe_sleeping", 1>>

(* --algorithm Latch {
variables
  mem = NewMemory(1..TheOwner, [work |-> [s \in Setters |-> 0], is_set |-> <<0>>, maybe_sleeping |-> <<0>>]),
  signalled = FALSE,               \* In the kernel
  posted = [s \in Setters |-> 0],  \* Private to each setter,
  found = [s \in Setters |-> 0];   \* and to the owner

define {
  INSTANCE SharedMemory

  \* THE CLAIM. Unless a call of SetLatch is under way, the owner sleeps only
  \* when it has found all the work that was posted.
  Asleep == pc[TheOwner] = "Sleep" /\ ~signalled
  NoLostWakeup == Asleep /\ (\A s \in Setters : pc[s] \in {"Post", "Done"}) => found = posted
}

macro Return() { if (posted[self] < NPosts) { goto Post } else { goto Done } }

fair process (Setter \in Setters) {
Post:
  posted[self] := posted[self] + 1;
  mem := Store(self, "none", Work(self), posted[self]);

  (*** SetLatch ***)
TestSet:
  with (load \in Test(self, Barrier("set-barrier"), IsSet)) {
    mem := load.mem;
    if (load.value = 1) { Return() }
  };
Set:
  mem := Store(self, "none", IsSet, 1);
TestSleeping:
  with (load \in Test(self, Barrier("signal-barrier"), MaybeSleeping)) {
    mem := load.mem;
    if (load.value = 0) { Return() }
  };
Signal:
  signalled := TRUE;
  Return();
}

fair process (Owner \in {TheOwner})
variables
  setter = 1,  \* Whose work it looks for next
  seen = 0;    \* is_set, as it last saw it
{
Reset:  \* ResetLatch, whose barrier is in the next step
  mem := Store(self, "none", IsSet, 0);
  seen := 0;
FindWork:
  with (load \in Test(self, IF setter = 1 THEN Barrier("reset-barrier") ELSE "none", Work(setter))) {
    mem := load.mem;
    found[setter] := load.value
  };
  if (setter < NSetters) { setter := setter + 1; goto FindWork }
  else { setter := 1; if (\A s \in Setters : found[s] = NPosts) { goto Done } };

  (*** WaitLatch ***)
TestLatch:
  with (load \in Test(self, "none", IsSet)) { mem := load.mem; seen := load.value };
  if (seen = 1) { goto Retract };
Announce:
  mem := Store(self, "none", MaybeSleeping, 1);
  if (~Has("recheck")) { goto Sleep };
Recheck:
  with (load \in Test(self, Barrier("sleep-barrier"), IsSet)) { mem := load.mem; seen := load.value };
  if (seen = 1) { goto Retract };
Sleep:
  await signalled;
  signalled := FALSE;
TestWoken:  \* The signal may be left over from an earlier wait.
  with (load \in Test(self, "none", IsSet)) { mem := load.mem; seen := load.value };
Retract:
  mem := Store(self, "none", MaybeSleeping, 0);
  if (seen = 1) { goto Reset } else { goto TestLatch };
}

fair process (StoreBuffers \in HardwareAfter(TheOwner)) {
Drain:
  either with (next \in Drains) { mem := next; goto Drain } or await Settled;
}
} *)
\* BEGIN TRANSLATION (chksum(pcal) = "554026d0" /\ chksum(tla) = "5c3fdcfb")
VARIABLES mem, signalled, posted, found, pc

(* define statement *)
INSTANCE SharedMemory



Asleep == pc[TheOwner] = "Sleep" /\ ~signalled
NoLostWakeup == Asleep /\ (\A s \in Setters : pc[s] \in {"Post", "Done"}) => found = posted

VARIABLES setter, seen

vars == << mem, signalled, posted, found, pc, setter, seen >>

ProcSet == (Setters) \cup ({TheOwner}) \cup (HardwareAfter(TheOwner))

Init == (* Global variables *)
        /\ mem = NewMemory(1..TheOwner, [work |-> [s \in Setters |-> 0], is_set |-> <<0>>, maybe_sleeping |-> <<0>>])
        /\ signalled = FALSE
        /\ posted = [s \in Setters |-> 0]
        /\ found = [s \in Setters |-> 0]
        (* Process Owner *)
        /\ setter = [self \in {TheOwner} |-> 1]
        /\ seen = [self \in {TheOwner} |-> 0]
        /\ pc = [self \in ProcSet |-> CASE self \in Setters -> "Post"
                                        [] self \in {TheOwner} -> "Reset"
                                        [] self \in HardwareAfter(TheOwner) -> "Drain"]

Post(self) == /\ pc[self] = "Post"
              /\ posted' = [posted EXCEPT ![self] = posted[self] + 1]
              /\ mem' = Store(self, "none", Work(self), posted'[self])
              /\ pc' = [pc EXCEPT ![self] = "TestSet"]
              /\ UNCHANGED << signalled, found, setter, seen >>

TestSet(self) == /\ pc[self] = "TestSet"
                 /\ \E load \in Test(self, Barrier("set-barrier"), IsSet):
                      /\ mem' = load.mem
                      /\ IF load.value = 1
                            THEN /\ IF posted[self] < NPosts
                                       THEN /\ pc' = [pc EXCEPT ![self] = "Post"]
                                       ELSE /\ pc' = [pc EXCEPT ![self] = "Done"]
                            ELSE /\ pc' = [pc EXCEPT ![self] = "Set"]
                 /\ UNCHANGED << signalled, posted, found, setter, seen >>

Set(self) == /\ pc[self] = "Set"
             /\ mem' = Store(self, "none", IsSet, 1)
             /\ pc' = [pc EXCEPT ![self] = "TestSleeping"]
             /\ UNCHANGED << signalled, posted, found, setter, seen >>

TestSleeping(self) == /\ pc[self] = "TestSleeping"
                      /\ \E load \in Test(self, Barrier("signal-barrier"), MaybeSleeping):
                           /\ mem' = load.mem
                           /\ IF load.value = 0
                                 THEN /\ IF posted[self] < NPosts
                                            THEN /\ pc' = [pc EXCEPT ![self] = "Post"]
                                            ELSE /\ pc' = [pc EXCEPT ![self] = "Done"]
                                 ELSE /\ pc' = [pc EXCEPT ![self] = "Signal"]
                      /\ UNCHANGED << signalled, posted, found, setter, seen >>

Signal(self) == /\ pc[self] = "Signal"
                /\ signalled' = TRUE
                /\ IF posted[self] < NPosts
                      THEN /\ pc' = [pc EXCEPT ![self] = "Post"]
                      ELSE /\ pc' = [pc EXCEPT ![self] = "Done"]
                /\ UNCHANGED << mem, posted, found, setter, seen >>

Setter(self) == Post(self) \/ TestSet(self) \/ Set(self)
                   \/ TestSleeping(self) \/ Signal(self)

Reset(self) == /\ pc[self] = "Reset"
               /\ mem' = Store(self, "none", IsSet, 0)
               /\ seen' = [seen EXCEPT ![self] = 0]
               /\ pc' = [pc EXCEPT ![self] = "FindWork"]
               /\ UNCHANGED << signalled, posted, found, setter >>

FindWork(self) == /\ pc[self] = "FindWork"
                  /\ \E load \in Test(self, IF setter[self] = 1 THEN Barrier("reset-barrier") ELSE "none", Work(setter[self])):
                       /\ mem' = load.mem
                       /\ found' = [found EXCEPT ![setter[self]] = load.value]
                  /\ IF setter[self] < NSetters
                        THEN /\ setter' = [setter EXCEPT ![self] = setter[self] + 1]
                             /\ pc' = [pc EXCEPT ![self] = "FindWork"]
                        ELSE /\ setter' = [setter EXCEPT ![self] = 1]
                             /\ IF \A s \in Setters : found'[s] = NPosts
                                   THEN /\ pc' = [pc EXCEPT ![self] = "Done"]
                                   ELSE /\ pc' = [pc EXCEPT ![self] = "TestLatch"]
                  /\ UNCHANGED << signalled, posted, seen >>

TestLatch(self) == /\ pc[self] = "TestLatch"
                   /\ \E load \in Test(self, "none", IsSet):
                        /\ mem' = load.mem
                        /\ seen' = [seen EXCEPT ![self] = load.value]
                   /\ IF seen'[self] = 1
                         THEN /\ pc' = [pc EXCEPT ![self] = "Retract"]
                         ELSE /\ pc' = [pc EXCEPT ![self] = "Announce"]
                   /\ UNCHANGED << signalled, posted, found, setter >>

Announce(self) == /\ pc[self] = "Announce"
                  /\ mem' = Store(self, "none", MaybeSleeping, 1)
                  /\ IF ~Has("recheck")
                        THEN /\ pc' = [pc EXCEPT ![self] = "Sleep"]
                        ELSE /\ pc' = [pc EXCEPT ![self] = "Recheck"]
                  /\ UNCHANGED << signalled, posted, found, setter, seen >>

Recheck(self) == /\ pc[self] = "Recheck"
                 /\ \E load \in Test(self, Barrier("sleep-barrier"), IsSet):
                      /\ mem' = load.mem
                      /\ seen' = [seen EXCEPT ![self] = load.value]
                 /\ IF seen'[self] = 1
                       THEN /\ pc' = [pc EXCEPT ![self] = "Retract"]
                       ELSE /\ pc' = [pc EXCEPT ![self] = "Sleep"]
                 /\ UNCHANGED << signalled, posted, found, setter >>

Sleep(self) == /\ pc[self] = "Sleep"
               /\ signalled
               /\ signalled' = FALSE
               /\ pc' = [pc EXCEPT ![self] = "TestWoken"]
               /\ UNCHANGED << mem, posted, found, setter, seen >>

TestWoken(self) == /\ pc[self] = "TestWoken"
                   /\ \E load \in Test(self, "none", IsSet):
                        /\ mem' = load.mem
                        /\ seen' = [seen EXCEPT ![self] = load.value]
                   /\ pc' = [pc EXCEPT ![self] = "Retract"]
                   /\ UNCHANGED << signalled, posted, found, setter >>

Retract(self) == /\ pc[self] = "Retract"
                 /\ mem' = Store(self, "none", MaybeSleeping, 0)
                 /\ IF seen[self] = 1
                       THEN /\ pc' = [pc EXCEPT ![self] = "Reset"]
                       ELSE /\ pc' = [pc EXCEPT ![self] = "TestLatch"]
                 /\ UNCHANGED << signalled, posted, found, setter, seen >>

Owner(self) == Reset(self) \/ FindWork(self) \/ TestLatch(self)
                  \/ Announce(self) \/ Recheck(self) \/ Sleep(self)
                  \/ TestWoken(self) \/ Retract(self)

Drain(self) == /\ pc[self] = "Drain"
               /\ \/ /\ \E next \in Drains:
                          /\ mem' = next
                          /\ pc' = [pc EXCEPT ![self] = "Drain"]
                  \/ /\ Settled
                     /\ pc' = [pc EXCEPT ![self] = "Done"]
                     /\ mem' = mem
               /\ UNCHANGED << signalled, posted, found, setter, seen >>

StoreBuffers(self) == Drain(self)

(* Allow infinite stuttering to prevent deadlock on termination. *)
Terminating == /\ \A self \in ProcSet: pc[self] = "Done"
               /\ UNCHANGED vars

Next == (\E self \in Setters: Setter(self))
           \/ (\E self \in {TheOwner}: Owner(self))
           \/ (\E self \in HardwareAfter(TheOwner): StoreBuffers(self))
           \/ Terminating

Spec == /\ Init /\ [][Next]_vars
        /\ \A self \in Setters : WF_vars(Setter(self))
        /\ \A self \in {TheOwner} : WF_vars(Owner(self))
        /\ \A self \in HardwareAfter(TheOwner) : WF_vars(StoreBuffers(self))

Termination == <>(\A self \in ProcSet: pc[self] = "Done")

\* END TRANSLATION 
=============================================================================
