--------------------------- MODULE MCBatchedSweep ---------------------------
(* What shows that a model of BatchedSweep is not vacuous. *)
EXTENDS BatchedSweep

IdleActions ==
  (IF Hand = "batched" /\ NBuffers % BatchSize # 0 THEN {} ELSE {"CountSpan"})
  \cup (IF NSyncs > 0 THEN {} ELSE {"SyncStart"})

BatchSpansWrap == nextVictimBuffer \in (NBuffers + 1)..(NBuffers + BatchSize - 1) /\ ticks = nextVictimBuffer
FailedWrap == \E p \in Backends : pc[p] = "WrapOnce" /\ current[p] # nextVictimBuffer
WrappedByAnother == \E p \in Backends : pc[p] = "Reread" /\ nextVictimBuffer < NBuffers
WrapRemovesTwoLaps == nextVictimBuffer - nextVictimBuffer' >= 2 * NBuffers
=============================================================================
