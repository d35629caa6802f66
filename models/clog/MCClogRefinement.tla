-------------------------- MODULE MCClogRefinement --------------------------
(* ClogGroup, seen as ClogCore. `core` only saves working that out anew.    *)
EXTENDS MCClogGroup

VARIABLE core

Callers == Backends \cup Readers

Label(p) ==
  CASE pc[p] \in {"Call", "Lookup", "Done"} -> "Idle"
    [] pc[p] \in {"ShareLock", "ReadStatus"} -> "Lookup"
    [] pc[p] \in {"TryLock", "Announce", "Leave", "Lock", "Update"} -> "Called"
    [] pc[p] = "CheckPage" -> "Link"
    [] pc[p] = "CheckFlag" -> "Sleep"
    [] pc[p] = "LeaderLock" -> "Detach"
    [] pc[p] \in {"CheckBank", "SwitchBank"} -> "Apply"
    [] pc[p] = "LeaderUnlock" -> "ReadLink"
    [] pc[p] = "Post" -> IF nextidx[p] = None THEN "Return" ELSE "ReadLink"
    [] pc[p] \in {"Repost", "Unlock", "ShareUnlock"} -> "Return"
    [] OTHER -> pc[p]

ToWake(b) == IF head[b] # None THEN head[b] ELSE IF pc[b] = "Post" THEN nextidx[b] ELSE wakeidx[b]

RECURSIVE Chain(_, _)
Chain(m, fuel) == IF m = None \/ fuel = 0 THEN <<>> ELSE Append(Chain(groupNext[m], fuel - 1), m)

\* Those that b leads, and has yet to let go, in the order in which they joined.
Group(b) ==
  CASE Label(b) = "Detach" -> Chain(groupFirst, NBackends)
    [] pc[b] \in {"ResetLink", "ClearFlag"} -> Append(Chain(nextidx[b], NBackends), wakeidx[b])
    [] OTHER -> Chain(ToWake(b), NBackends)

Mapped ==
  LET places == UNION {LET group == Group(b) IN {<<group[i], b, i - 1>> : i \in DOMAIN group} : b \in Backends}
      Place(p) == IF \E place \in places : place[1] = p THEN CHOOSE place \in places : place[1] = p ELSE <<p, None, 0>>
      Joined(p) == p \in Backends /\ pc[p] # "Leave"
  IN [clog |-> clog, first |-> groupFirst,
      call |-> [p \in Callers |-> CallOf(p)],
      next |-> [p \in Callers |-> IF Joined(p) THEN groupNext[p] ELSE None],
      member |-> [p \in Callers |-> Joined(p) /\ groupMember[p]],
      pc |-> [p \in Callers |-> Label(p)],
      nextidx |-> [p \in Callers |-> IF p \in Backends THEN nextidx[p] ELSE None],
      wakeidx |-> [p \in Callers |-> IF p \in Backends THEN ToWake(p) ELSE None],
      leader |-> [p \in Callers |-> Place(p)[2]],
      rank |-> [p \in Callers |-> Place(p)[3]]]

Core == INSTANCE ClogCore WITH
  Backends <- Callers, Omit <- {}, clog <- core.clog, call <- core.call,
  groupFirst <- core.first, groupNext <- core.next, groupMember <- core.member,
  pc <- core.pc, nextidx <- core.nextidx, wakeidx <- core.wakeidx, leader <- core.leader, rank <- core.rank

MappedSpec == Init /\ core = Mapped /\ [][Next /\ core' = Mapped']_<<vars, core>>

CoreInvariant == Core!Inv
CoreImpliesClaim == [][Core!StepsRight => [Atomic!Next]_Atomic!vars]_Observable
RefinesCore == Core!Init /\ [][Core!Next]_core
=============================================================================
