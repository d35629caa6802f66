---------------------------- MODULE Starter ----------------------------
(***************************************************************************)
(* A writer appends to a queue that others read with no lock, as a backend *)
(* does with its subxids. Put your own algorithm in its place, and then    *)
(* run `pgspec translate`.                                                 *)
(*                                                                         *)
(* A label is one access to shared memory, with any barrier before it, and *)
(* one STEP in the C. SharedMemory.tla has the loads, stores and barriers. *)
(***************************************************************************)
EXTENDS Integers, WeakMemory

CONSTANTS
  NReaders,
  NItems,
  Omit

\* The parts that exist only for correctness. Each has a model that omits it.
Safeguards == {
  "write-barrier",  \* between storing an item and counting it
  "read-barrier"    \* between loading the count and loading an item
}
Has(safeguard) == safeguard \notin Omit
Barrier(kind, safeguard) == IF Has(safeguard) THEN kind ELSE "none"

ASSUME KnownSafeguards == Omit \subseteq Safeguards
ASSUME EveryoneWorks == NReaders >= 1 /\ NItems >= 1

Readers == 1..NReaders  \* Process ids are 1..n, with no gaps.
TheWriter == NReaders + 1

Count == <<"count", 1>>
Item(n) == <<"items", n>>

(* --algorithm Queue {
\* Only what is in `mem` is reordered, so it has all that is accessed without a lock.
variables mem = NewMemory(1..TheWriter, [count |-> <<0>>, items |-> [n \in 1..NItems |-> 0]]);

define { INSTANCE SharedMemory }

fair process (Reader \in Readers)
variables count = 0, item = 0;
{
ReadCount:  \* Test is for a load that is branched on at once,
  with (load \in Test(self, "none", Count)) { mem := load.mem; count := load.value };
  if (count = 0) { goto Done };
ReadItem:   \* and Load for any other.
  with (load \in Load(self, Barrier("read", "read-barrier"), Item(count))) { mem := load.mem; item := load.value };
}

fair process (Writer \in {TheWriter})
variables added = 0;
{
StoreItem:
  added := added + 1;
  mem := Store(self, "none", Item(added), added);
StoreCount:
  mem := Store(self, Barrier("write", "write-barrier"), Count, added);
  if (added < NItems) { goto StoreItem };
}

\* The hardware, which has no hook in the C
fair process (StoreBuffers \in HardwareAfter(TheWriter)) {
Drain:
  either with (next \in Drains) { mem := next; goto Drain } or await Settled;
}
} *)
\* BEGIN TRANSLATION (chksum(pcal) = "fff8931" /\ chksum(tla) = "47afaa2b")
VARIABLES mem, pc

(* define statement *)
INSTANCE SharedMemory

VARIABLES count, item, added

vars == << mem, pc, count, item, added >>

ProcSet == (Readers) \cup ({TheWriter}) \cup (HardwareAfter(TheWriter))

Init == (* Global variables *)
        /\ mem = NewMemory(1..TheWriter, [count |-> <<0>>, items |-> [n \in 1..NItems |-> 0]])
        (* Process Reader *)
        /\ count = [self \in Readers |-> 0]
        /\ item = [self \in Readers |-> 0]
        (* Process Writer *)
        /\ added = [self \in {TheWriter} |-> 0]
        /\ pc = [self \in ProcSet |-> CASE self \in Readers -> "ReadCount"
                                        [] self \in {TheWriter} -> "StoreItem"
                                        [] self \in HardwareAfter(TheWriter) -> "Drain"]

ReadCount(self) == /\ pc[self] = "ReadCount"
                   /\ \E load \in Test(self, "none", Count):
                        /\ mem' = load.mem
                        /\ count' = [count EXCEPT ![self] = load.value]
                   /\ IF count'[self] = 0
                         THEN /\ pc' = [pc EXCEPT ![self] = "Done"]
                         ELSE /\ pc' = [pc EXCEPT ![self] = "ReadItem"]
                   /\ UNCHANGED << item, added >>

ReadItem(self) == /\ pc[self] = "ReadItem"
                  /\ \E load \in Load(self, Barrier("read", "read-barrier"), Item(count[self])):
                       /\ mem' = load.mem
                       /\ item' = [item EXCEPT ![self] = load.value]
                  /\ pc' = [pc EXCEPT ![self] = "Done"]
                  /\ UNCHANGED << count, added >>

Reader(self) == ReadCount(self) \/ ReadItem(self)

StoreItem(self) == /\ pc[self] = "StoreItem"
                   /\ added' = [added EXCEPT ![self] = added[self] + 1]
                   /\ mem' = Store(self, "none", Item(added'[self]), added'[self])
                   /\ pc' = [pc EXCEPT ![self] = "StoreCount"]
                   /\ UNCHANGED << count, item >>

StoreCount(self) == /\ pc[self] = "StoreCount"
                    /\ mem' = Store(self, Barrier("write", "write-barrier"), Count, added[self])
                    /\ IF added[self] < NItems
                          THEN /\ pc' = [pc EXCEPT ![self] = "StoreItem"]
                          ELSE /\ pc' = [pc EXCEPT ![self] = "Done"]
                    /\ UNCHANGED << count, item, added >>

Writer(self) == StoreItem(self) \/ StoreCount(self)

Drain(self) == /\ pc[self] = "Drain"
               /\ \/ /\ \E next \in Drains:
                          /\ mem' = next
                          /\ pc' = [pc EXCEPT ![self] = "Drain"]
                  \/ /\ Settled
                     /\ pc' = [pc EXCEPT ![self] = "Done"]
                     /\ mem' = mem
               /\ UNCHANGED << count, item, added >>

StoreBuffers(self) == Drain(self)

(* Allow infinite stuttering to prevent deadlock on termination. *)
Terminating == /\ \A self \in ProcSet: pc[self] = "Done"
               /\ UNCHANGED vars

Next == (\E self \in Readers: Reader(self))
           \/ (\E self \in {TheWriter}: Writer(self))
           \/ (\E self \in HardwareAfter(TheWriter): StoreBuffers(self))
           \/ Terminating

Spec == /\ Init /\ [][Next]_vars
        /\ \A self \in Readers : WF_vars(Reader(self))
        /\ \A self \in {TheWriter} : WF_vars(Writer(self))
        /\ \A self \in HardwareAfter(TheWriter) : WF_vars(StoreBuffers(self))

Termination == <>(\A self \in ProcSet: pc[self] = "Done")

\* END TRANSLATION 

NoGarbage == \A r \in Readers : pc[r] = "Done" => item[r] = count[r]
=============================================================================
