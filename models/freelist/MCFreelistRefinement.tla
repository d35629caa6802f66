------------------------ MODULE MCFreelistRefinement ------------------------
(* Freelist, seen as FreelistCore. `core` only saves working that out anew. *)
EXTENDS MCFreelist

VARIABLE core

RECURSIVE Rank(_, _)
Rank(b, fuel) == IF b \notin Buffers \/ fuel = 0 THEN 0 ELSE 1 + Rank(freeNext[b], fuel - 1)

\* From its test to its pin, a victim's header is locked.
Doing(p) ==
  CASE pc[p] \in {"SetLatch", "TestPopped"} /\ buf[p] # None -> <<"popped", buf[p]>>
    [] HasVictim(p) -> <<"victim", buf[p]>>
    [] pc[p] \in {"Modify", "MarkDirty", "Unpin"} -> <<"pinned", buf[p]>>
    [] pc[p] \in {"SyncWrite", "SyncClean", "SyncUnpin"} -> <<"pinned", target[p]>>
    [] pc[p] \in {"PeekLink", "AppendTail"} -> <<"offering", target[p]>>
    [] pc[p] = "PushHead" -> <<"pushing", doomed[p]>>
    [] OTHER -> <<"idle", NotInList>>

Mapped ==
  [first |-> firstFreeBuffer, last |-> lastFreeBuffer, next |-> freeNext,
   pc |-> [p \in ProcSet |-> Doing(p)[1]], buf |-> [p \in ProcSet |-> Doing(p)[2]],
   rank |-> [b \in Buffers |-> IF freeNext[b] = NotInList THEN 0 ELSE Rank(b, NBuffers)]]

Core == INSTANCE FreelistCore WITH
  Procs <- ProcSet, Omit <- {}, firstFreeBuffer <- core.first, lastFreeBuffer <- core.last, freeNext <- core.next,
  pc <- core.pc, buf <- core.buf, rank <- core.rank

MappedSpec == Init /\ core = Mapped /\ [][Next /\ core' = Mapped']_<<vars, core>>

\* The spec may start with buffers listed, which is as good as the core's start if it satisfies Inv.
CoreInvariant == Core!Inv
CoreImpliesClaim == Core!Safe => NoDuplicate /\ NoCycle
RefinesCore == [][Core!Next]_core
=============================================================================
