----------------------------- MODULE LoadOrder ------------------------------
(***************************************************************************)
(* ARM and POWER let a store pass an earlier load, and WeakMemory does not.*)
(* This ghost shows when that hides nothing.                               *)
(*                                                                         *)
(* A load is `open` until its process's next barrier: as compiled today,   *)
(* each of PostgreSQL's keeps later stores behind it. So does a branch on  *)
(* its value, and such a load is never opened. It is `passed` once the     *)
(* process stores to another place. If nobody overwrites what a passed     *)
(* load reads, it returns the same however late it runs.                   *)
(*                                                                         *)
(* The first load to run late and differ would have a store before it that *)
(* does not depend on its value. So that run begins as one of WeakMemory's *)
(* does, up to the overwriting, and `NoLoadLate` fails there.              *)
(***************************************************************************)
EXTENDS WeakMemory
LOCAL INSTANCE TLC

IfWeak(new, old) == IF Memory = "weak" THEN new ELSE old

NoLoads(procs) == IfWeak(TLCEval([p \in procs |-> [open |-> {}, passed |-> {}, late |-> {}]]), <<>>)

AfterLoad(loads, p, place) == IfWeak([loads EXCEPT ![p].open = @ \cup {place}], loads)

AfterStore(loads, p, place) == IfWeak([loads EXCEPT ![p].passed = @ \cup (loads[p].open \ {place})], loads)

AfterBarrier(loads, p) == IfWeak([loads EXCEPT ![p].open = {}, ![p].passed = {}], loads)

\* A store of p has reached main memory.
AfterOverwrite(loads, p, place) ==
  TLCEval([q \in DOMAIN loads |->
     IF q # p /\ place \in loads[q].passed THEN [loads[q] EXCEPT !.late = @ \cup {place}] ELSE loads[q]])

NoLoadLate(loads) == \A p \in DOMAIN loads : loads[p].late = {}
=============================================================================
