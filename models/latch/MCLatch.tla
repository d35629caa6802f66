------------------------------- MODULE MCLatch ------------------------------
(* What shows that a model of Latch is not vacuous.                         *)
EXTENDS Latch

\* The labels that these constants rule out. Every other one must be reached.
IdleActions == (IF Memory = "sc" THEN {"Drain"} ELSE {}) \cup (IF Has("recheck") THEN {} ELSE {"Recheck"})

-----------------------------------------------------------------------------
(* Witnesses: states, or steps, that must be reachable.                     *)

QuickExit == \E s \in Setters : pc[s] = "TestSet" /\ pc'[s] \in {"Post", "Done"}

SavedByRecheck == pc[TheOwner] = "Recheck" /\ pc'[TheOwner] = "Retract"

LeftOverSignal == pc[TheOwner] = "Retract" /\ seen[TheOwner] = 0

\* One setter has returned at once, and counts on another that has yet to signal.
SignalOwed == Asleep /\ \E s, t \in Setters : pc[s] = "Done" /\ found[s] < posted[s] /\ pc[t] = "Signal"

\* The signal has come, but the owner still sees the latch clear.
StaleAfterSignal == pc[TheOwner] = "TestWoken" /\ mem.main.is_set[1] = 1 /\ seen'[TheOwner] = 0 /\ pc'[TheOwner] = "Retract"
=============================================================================
