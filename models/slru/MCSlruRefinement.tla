-------------------------- MODULE MCSlruRefinement --------------------------
(* SlruReplacement, seen as SlruCore. `core` only saves working that out anew. *)
EXTENDS MCSlruReplacement

VARIABLE core

AtIO(p) == slotno[p] # None /\ ioLock[slotno[p]] = p

Mapped ==
  [status |-> status, dirty |-> dirty, buffer |-> buffer, ioLock |-> ioLock, disk |-> disk, lastValue |-> lastValue,
   pageNumber |-> [s \in Slots |-> IF pageNumber[s] = None THEN 1 ELSE pageNumber[s]],
   slotno |-> [p \in Procs |-> IF AtIO(p) THEN slotno[p] ELSE None],
   pc |-> [p \in Procs |-> CASE ~AtIO(p) -> "idle"
                             [] pc[p] \in {"FinishRead", "FinishWrite"} -> IF failed[p] THEN "failed" ELSE "done"
                             [] OTHER -> "io"]]

Core == INSTANCE SlruCore WITH
  Contents <- {Junk} \cup {100 * p + updates : p \in 0..NPages, updates \in 0 .. NCalls + 1},
  NoProc <- None, NoSlot <- None, Omit <- {},
  status <- core.status, pageNumber <- core.pageNumber, dirty <- core.dirty, buffer <- core.buffer,
  ioLock <- core.ioLock, disk <- core.disk, pc <- core.pc, slotno <- core.slotno, lastValue <- core.lastValue

MappedSpec == Init /\ core = Mapped /\ [][Next /\ core' = Mapped']_<<vars, core>>

\* The spec may start with pages cached, which is as good as the core's start if it satisfies Inv.
CoreInvariant == Core!Inv
CoreImpliesClaim == Core!Safe => OneSlotPerPage /\ NoLostUpdate
RefinesCore == [][Core!Next]_core
=============================================================================
