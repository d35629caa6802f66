---------------------------- MODULE SharedMemory ----------------------------
(***************************************************************************)
(* Ready-made loads, stores and barriers. Latch.tla is the example, and    *)
(* docs/weak-memory.md the manual.                                         *)
(*                                                                         *)
(* A spec extends WeakMemory, keeps all that is accessed without a lock in *)
(* `mem`, and has INSTANCE SharedMemory in its `define`. A step assigns    *)
(* `mem` once, by one of the operators below. A place is <<name, index>>,  *)
(* and its value in main memory is mem.main[name][index].                  *)
(***************************************************************************)
EXTENDS WeakMemory, LoadOrder, TLC

VARIABLES mem, pc

\* `values` is a record of sequences of integers, such as [flag |-> <<0>>].
NewMemory(procs, values) == [main |-> values, cpus |-> EmptyMemory(procs), loads |-> NoLoads(procs)]

InMain(m, place) == m.main[place[1]][place[2]]

(***************************************************************************)
(* A barrier shares a step with the access after it, but may have run long *)
(* before: a read barrier just after the previous access, and a full one   *)
(* as soon as the stores had drained too. So each stale value lists the    *)
(* barriers that it `survives`, by having been overwritten since then.     *)
(***************************************************************************)
Aged(m, p, barriers) ==
  [m EXCEPT !.cpus[p].stale = TLCEval([i \in 1..Len(@) |-> [@[i] EXCEPT !.survives = @ \ barriers]])]
Accessed(m, p) == Aged(m, p, {"read", "full"})

\* p's i-th store reaches main memory. A process that has ended keeps no stale values.
Committed(m, p, i) ==
  LET store == m.cpus[p].stores[i]
      cpus == AfterDrain(m.cpus, p, i, InMain(m, store.place), DOMAIN m.cpus)
      Dated(stale) == TLCEval([n \in 1..Len(stale) |-> stale[n] @@ [survives |-> {"read", "full"}]])
      Kept(q) == [cpus[q] EXCEPT !.stale = IF pc[q] = "Done" THEN <<>> ELSE Dated(@)]
  IN Aged([main |-> [m.main EXCEPT ![store.place[1]][store.place[2]] = store.value],
           cpus |-> TLCEval([q \in DOMAIN cpus |-> Kept(q)]),
           loads |-> AfterOverwrite(m.loads, p, store.place)], p, {"full"})

RECURSIVE Flushed(_, _)
Flushed(m, p) == IF Drained(m.cpus, p) THEN m ELSE Flushed(TLCEval(Committed(m, p, 1)), p)

Fenced(m, p, barrier) ==
  LET ordered == [m EXCEPT !.loads = AfterBarrier(@, p)]
      Survives(entry) == barrier \in entry.survives
  IN CASE barrier = "none" -> m
       [] barrier = "write" -> [ordered EXCEPT !.cpus = WriteBarrier(@, p)]
       [] barrier = "read" -> [ordered EXCEPT !.cpus[p].stale = SelectSeq(@, Survives)]
       [] barrier = "full" -> [Flushed(ordered, p) EXCEPT !.cpus[p].stale = SelectSeq(@, Survives)]
       [] OTHER -> Assert(FALSE, <<"a barrier is none, read, write or full, and not", barrier>>)

-----------------------------------------------------------------------------
(* Plain accesses. `barrier` comes first: "none", "read", "write" or "full". *)

Store(p, barrier, place, value) ==
  LET before == Accessed(Fenced(mem, p, barrier), p)
      after == [before EXCEPT !.cpus = Buffered(@, p, place, value), !.loads = AfterStore(@, p, place)]
  IN IF Memory = "sc" THEN [before EXCEPT !.main[place[1]][place[2]] = value] ELSE after

\* A load, as the set of each [value, mem] that it may give. To use Test is to promise,
\* unchecked, that the compiled code branches on the value before its next store.
\* Use Load if a spinlock comes next, for a branch does not hold back the loads under it.
Test(p, barrier, place) ==
  LET before == Accessed(Fenced(mem, p, barrier), p)
  IN {[value |-> load.value, mem |-> [before EXCEPT !.cpus = load.mem]] :
        load \in Loads(before.cpus, p, place, InMain(before, place))}

\* Any other load, which a later store could pass.
Load(p, barrier, place) == {[load EXCEPT !.mem.loads = AfterLoad(@, p, place)] : load \in Test(p, barrier, place)}

\* An invariant. If it holds, no store that passed a load would change anything.
LoadsInOrder == NoLoadLate(mem.loads)

-----------------------------------------------------------------------------
(* Locks and atomic operations.                                             *)

\* For a step on an LWLock, which is an ordinary variable.
AsFullBarrier(p) == Fenced(Accessed(mem, p), p, "full")

\* A spinlock is a place that has its holder, or 0. This is the set of memories in which p has
\* taken it, and so is empty while it must wait. Only on x86 do earlier stores come first.
SpinLockAcquire(p, lock) ==
  LET m == Fenced(Accessed(mem, p), p, IF Memory = "tso" THEN "full" ELSE "read")
      before == [m EXCEPT !.loads = AfterStore(mem.loads, p, lock)]
      releases == {i \in Positions(m.cpus[p].stores, lock) : m.cpus[p].stores[i].value = 0}
  IN IF InMain(m, lock) = 0 THEN {[before EXCEPT !.main[lock[1]][lock[2]] = p]}
     ELSE {[before EXCEPT !.cpus[p].stores[i].value = p] : i \in releases}  \* Nobody saw it free.

\* A store that arrives after those before it, and holds back nothing.
SpinLockRelease(p, lock) ==
  IF Memory = "sc" THEN Store(p, "none", lock, 0)
  ELSE LET m == Store(p, "none", lock, 0)
       IN [m EXCEPT !.cpus[p].stores[Len(m.cpus[p].stores)] = @ @@ [releases |-> TRUE], !.loads = mem.loads]

\* An atomic read-modify-write, which is a full barrier too, finds Latest and leaves `value`.
Latest(p, place) == InMain(Flushed(mem, p), place)
Exchange(p, place, value) == Fenced(Accessed(Store(p, "full", place, value), p), p, "full")

-----------------------------------------------------------------------------
(* The draining process.                                                    *)

\* Each memory in which one more store has reached main memory.
Drains ==
  LET Ready(p) == {i \in Drainable(mem.cpus, p) : i = 1 \/ "releases" \notin DOMAIN mem.cpus[p].stores[i]}
  IN UNION {{Committed(mem, p, i) : i \in Ready(p)} : p \in DOMAIN mem.cpus}

Settled == \A p \in DOMAIN mem.cpus : pc[p] = "Done" /\ Drained(mem.cpus, p)

\* Its id, if there is any need of it.
HardwareAfter(last) == IF Memory = "sc" THEN {} ELSE {last + 1}
=============================================================================
