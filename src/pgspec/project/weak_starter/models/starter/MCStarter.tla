--------------------------- MODULE MCStarter ---------------------------
(* What shows that a model of Starter is not vacuous. *)
EXTENDS Starter

\* The labels that the constants rule out. Every other one must be reached.
IdleActions == IF Memory = "sc" THEN {"Drain"} ELSE {}

\* A witness: a state, or a step, that must be reachable.
ReadDuringAppend == pc[TheWriter] = "StoreCount" /\ \E r \in Readers : pc[r] = "ReadItem"
=============================================================================
