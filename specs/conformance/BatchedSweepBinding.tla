------------------------- MODULE BatchedSweepBinding ------------------------
(* What c_reference/clocksweep shows of BatchedSweep. *)
EXTENDS BatchedSweep

Reported(p) ==
  CASE pc[p] = "SyncStart" -> <<nextVictimBuffer, completePasses>>
    [] pc[p] = "CountSpan" -> <<completePasses'>>
    [] OTHER -> <<nextVictimBuffer>>

Shared == [nextVictimBuffer |-> <<nextVictimBuffer>>, completePasses |-> <<completePasses>>,
           strategyLock |-> <<strategyLock>>]
=============================================================================
