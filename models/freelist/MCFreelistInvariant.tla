------------------------ MODULE MCFreelistInvariant ------------------------
(* For TLC to check the inductive invariant, so that it cannot rot unseen.  *)
EXTENDS MCFreelist, FreelistInvariant

\* With one lock, nobody adds to the list while a backend that found it empty sweeps.
SweepsOnlyIfListEmpty == OneLock /\ (\E p \in Backends : pc[p] \in {"Tick", "TestSwept"}) => Marked = {}
=============================================================================
