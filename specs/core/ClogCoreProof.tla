---------------------------- MODULE ClogCoreProof ---------------------------
(* The proof of record of ClogCore, for TLAPS. *)
EXTENDS ClogCore, TLAPS

ASSUME Intact == Omit = {}

USE Marks, Intact, SMTT("r5") DEF Has, Inv, Link, Walking, Waking, Leading, Go, Point, Alone, outside, list, ghosts

\* Most steps need only this much of TypeOK, which costs TLAPS less.
Typed ==
  /\ DOMAIN pc = Backends /\ DOMAIN nextidx = Backends /\ DOMAIN wakeidx = Backends /\ DOMAIN groupNext = Backends
  /\ DOMAIN groupMember = Backends /\ DOMAIN leader = Backends /\ DOMAIN rank = Backends /\ DOMAIN call = Backends
  /\ groupFirst \in Link /\ (groupFirst # None => leader[groupFirst] \in Link) /\ \A m \in Backends : rank[m] \in Nat

LEMMA Types == TypeOK => Typed
  BY DEF TypeOK, Typed

LEMMA Initial == Init => Inv
  BY DEF Init, Atomic!Idle, Joining, Statuses, TypeOK, OnItsOwn, MembersWait, OneOpenGroup, Ranked, Linked, DoneIfPassed

LEMMA Claim == Inv => Safe
  BY DEF Safe, TypeOK, OnItsOwn, Ranked, Passed, DoneIfPassed

-----------------------------------------------------------------------------
(* A backend that is in no group, and joins none, disturbs none.            *)

Aside(b) ==
  /\ leader[b] = None /\ pc'[b] \notin Leading /\ UNCHANGED <<groupFirst, wakeidx, ghosts>>
  /\ \A m \in Backends \ {b} :
       /\ pc'[m] = pc[m] /\ call'[m] = call[m] /\ nextidx'[m] = nextidx[m]
       /\ groupNext'[m] = groupNext[m] /\ groupMember'[m] = groupMember[m]

LEMMA AsideKeeps == ASSUME Inv, NEW b \in Backends, Aside(b), TypeOK', OnItsOwn' PROVE Inv'
<1> USE DEF Aside
<1> pc[b] \notin Leading /\ \A m \in Backends : leader[m] # b  BY DEF MembersWait
<1> groupFirst \in Link /\ \A m \in Backends : leader[m] \in Link  BY DEF TypeOK
<1>1. MembersWait' /\ OneOpenGroup'  BY DEF MembersWait, OneOpenGroup
<1>2. Ranked'  BY DEF Newest, Ranked
<1>3. Linked' /\ DoneIfPassed'  BY DEF After, Linked, Passed, DoneIfPassed
<1> QED BY <1>1, <1>2, <1>3

LEMMA OwnStepsKeep ==
  ASSUME Inv, NEW b \in Backends,
         \/ Call(b) \/ GetStatus(b) \/ Update(b) \/ Return(b)
         \/ Announce(b) \/ ReadFirst(b) \/ Leave(b) \/ SetLink(b) \/ CheckFlag(b)
  PROVE Inv'
<1> SUFFICES Aside(b) /\ TypeOK' /\ OnItsOwn'  BY AsideKeeps
<1> pc[b] \notin Leading /\ (pc[b] = "Sleep" => ~groupMember[b]) => leader[b] = None  BY DEF TypeOK, MembersWait
<1> TypeOK'
  <2> USE DEF TypeOK, Statuses, Joining
  <2>1. CASE Call(b) \/ Return(b)  BY <2>1 DEF Call, Return, Atomic!Idle
  <2>2. CASE GetStatus(b)  BY <2>2 DEF GetStatus
  <2>3. CASE Update(b)  BY <2>3 DEF Update, SetPageStatus
  <2> QED BY <2>1, <2>2, <2>3 DEF Announce, ReadFirst, Leave, SetLink, CheckFlag
<1> USE Types DEF Typed, Aside, OnItsOwn, Joining
<1>1. CASE Call(b)  BY <1>1 DEF Call
<1>2. CASE GetStatus(b) \/ Update(b)  BY <1>2 DEF GetStatus, Update, SetPageStatus, TypeOK
<1>3. CASE Return(b)  BY <1>3 DEF Return, Atomic!Idle
<1>4. CASE Announce(b) \/ ReadFirst(b) \/ CheckFlag(b)  BY <1>4 DEF Announce, ReadFirst, CheckFlag
<1>5. CASE Leave(b) \/ SetLink(b)  BY <1>5 DEF Leave, SetLink
<1> QED BY <1>1, <1>2, <1>3, <1>4, <1>5

-----------------------------------------------------------------------------
(* Joining a group, and leading one.                                        *)

LEMMA Pointers == ASSUME Inv, NEW b \in Backends
  PROVE /\ pc[b] \in Leading => leader[b] = b /\ rank[b] = 0 /\ Newest(b) \in Backends /\ leader[Newest(b)] = b
        /\ pc[b] \in Walking => nextidx[b] \in Backends /\ leader[nextidx[b]] = b
  BY DEF TypeOK, MembersWait, Newest, Ranked

LEMMA Ranks == Inv => Ranked!3 /\ Ranked!4 /\ \A m, b \in Backends : leader[m] = b => pc[b] \in Leading
  BY DEF Ranked, MembersWait

LEMMA PushKeeps == ASSUME Inv, NEW b \in Backends, Push(b) PROVE Inv'
<1> Typed  BY Types
<1> pc[b] = "Push" /\ leader[b] = None /\ \A m \in Backends : leader[m] # b  BY DEF Push, TypeOK, MembersWait
<1> groupMember[b] /\ groupNext[b] = nextidx[b] /\ call[b].phase = "pending"  BY DEF OnItsOwn, Joining
<1> USE DEF Typed
<1> groupFirst # None => leader[groupFirst] \in Backends  BY DEF OneOpenGroup
<1> TypeOK'  BY DEF Push, TypeOK, Joining
<1> OnItsOwn'  BY DEF Push, OnItsOwn, Joining
<1>1. CASE groupFirst # nextidx[b]  BY <1>1, AsideKeeps DEF Push, Aside
<1>2. CASE groupFirst = nextidx[b] /\ groupFirst = None  \* It starts a group.
  <2> USE <1>2 DEF Push
  <2> \A c \in Backends : pc[c] # "Detach"  BY DEF OneOpenGroup
  <2>1. MembersWait' /\ OneOpenGroup'  BY DEF MembersWait, OneOpenGroup
  <2>2. Ranked!1' /\ Ranked!2'  BY Pointers DEF Newest
  <2>3. Ranked!3' /\ Ranked!4'  BY Pointers, Ranks DEF Newest
  <2>4. Linked'  BY DEF After, Linked
  <2>5. DoneIfPassed'  BY Pointers DEF Passed, DoneIfPassed
  <2> QED BY <2>1, <2>2, <2>3, <2>4, <2>5 DEF Ranked
<1>3. CASE groupFirst = nextidx[b] /\ groupFirst # None  \* It joins the open one, with the highest rank.
  <2> USE <1>3 DEF Push
  <2> pc[leader[groupFirst]] = "Detach" /\ \A c \in Backends : pc[c] = "Detach" => c = leader[groupFirst]
    BY DEF OneOpenGroup
  <2> \A m \in Backends : leader[m] = leader[groupFirst] => rank[m] <= rank[groupFirst]  BY DEF Newest, Ranked
  <2>1. MembersWait' /\ OneOpenGroup'  BY DEF MembersWait, OneOpenGroup
  <2>2. Ranked!1' /\ Ranked!2'  BY Pointers DEF Newest
  <2>3. Ranked!3' /\ Ranked!4'  BY Pointers, Ranks DEF Newest
  <2>4. Linked'  BY DEF After, Linked
  <2>5. DoneIfPassed'  BY Pointers DEF Passed, DoneIfPassed
  <2> QED BY <2>1, <2>2, <2>3, <2>4, <2>5 DEF Ranked
<1> QED BY <1>1, <1>2, <1>3

LEMMA DetachKeeps == ASSUME Inv, NEW b \in Backends, Detach(b) PROVE Inv'
<1> USE Types DEF Typed, Detach
<1> groupFirst \in Backends /\ leader[groupFirst] = b /\ \A c \in Backends : pc[c] = "Detach" => c = b
  BY DEF OneOpenGroup
<1> \A m \in Backends : leader[m] = b => rank[m] <= rank[groupFirst]  BY DEF Newest, Ranked
<1> TypeOK'  BY DEF TypeOK
<1>1. OnItsOwn'  BY DEF OnItsOwn, Joining
<1>2. MembersWait' /\ OneOpenGroup'  BY DEF MembersWait, OneOpenGroup
<1>3. Ranked'  BY DEF Newest, Ranked
<1>4. Linked' /\ DoneIfPassed'  BY DEF After, Linked, Passed, DoneIfPassed
<1> QED BY <1>1, <1>2, <1>3, <1>4

LEMMA ApplyKeeps == ASSUME Inv, NEW b \in Backends, Apply(b) PROVE Inv'
<1> USE Types DEF Typed, Apply
<1> nextidx[b] \in Backends /\ leader[nextidx[b]] = b  BY Pointers
<1> nextidx[b] = b \/ pc[nextidx[b]] = "Sleep"  BY DEF MembersWait
<1> TypeOK' /\ call'[nextidx[b]].phase = "done" /\ \A m \in Backends \ {nextidx[b]} : call'[m] = call[m]
  BY DEF TypeOK, SetPageStatus
<1>1. OnItsOwn'  BY DEF OnItsOwn, Joining
<1>2. MembersWait' /\ OneOpenGroup'  BY DEF MembersWait, OneOpenGroup
<1>3. Ranked'  BY DEF Newest, Ranked
<1>4. Linked' /\ DoneIfPassed'  BY DEF After, Linked, Passed, DoneIfPassed
<1> QED BY <1>1, <1>2, <1>3, <1>4

LEMMA AdvanceKeeps == ASSUME Inv, NEW b \in Backends, Advance(b) PROVE Inv'
<1> USE Types DEF Typed, Advance
<1> DEFINE at == nextidx[b]  to == groupNext[at]
<1> at \in Backends /\ leader[at] = b /\ rank[b] = 0 /\ to \in Link  BY Pointers DEF TypeOK
<1> (to = None <=> at = b) /\ (to # None => leader[to] = b /\ rank[at] = rank[to] + 1)  BY DEF After, Linked
<1> \A m \in Backends : leader[m] = b /\ rank[m] = rank[at] => m = at  BY DEF Ranked
<1> TypeOK'  BY DEF TypeOK
<1>1. OnItsOwn'  BY DEF OnItsOwn, Joining
<1>2. MembersWait' /\ OneOpenGroup'  BY DEF MembersWait, OneOpenGroup
<1>3. Ranked'  BY DEF Newest, Ranked
<1>4. Linked' /\ DoneIfPassed'  BY DEF After, Linked, Passed, DoneIfPassed
<1> QED BY <1>1, <1>2, <1>3, <1>4

LEMMA LinkStepsKeep == ASSUME Inv, NEW b \in Backends, ReadLink(b) \/ ResetLink(b) PROVE Inv'
<1> USE Types DEF Typed, ReadLink, ResetLink
<1> wakeidx[b] \in Backends /\ leader[wakeidx[b]] = b  BY Pointers DEF Newest
<1> wakeidx[b] = b \/ pc[wakeidx[b]] = "Sleep"  BY DEF MembersWait
<1> TypeOK'  BY DEF TypeOK
<1>1. OnItsOwn'  BY DEF OnItsOwn, Joining
<1>2. MembersWait' /\ OneOpenGroup'  BY DEF MembersWait, OneOpenGroup
<1>3. Ranked'  BY DEF Newest, Ranked
<1>4. Linked' /\ DoneIfPassed'  BY DEF After, Linked, Passed, DoneIfPassed
<1> QED BY <1>1, <1>2, <1>3, <1>4

\* The member that goes has the highest rank, so no link leads to it. The leader goes last.
LEMMA ClearFlagKeeps == ASSUME Inv, NEW b \in Backends, ClearFlag(b) PROVE Inv'
<1> USE Types DEF Typed, ClearFlag
<1> DEFINE at == wakeidx[b]  to == nextidx[b]
<1> at \in Backends /\ leader[at] = b /\ leader[b] = b /\ rank[b] = 0  BY Pointers DEF Newest
<1> at = b \/ pc[at] = "Sleep"  BY DEF MembersWait
<1> to \in Link  BY DEF TypeOK
<1> TypeOK'  BY DEF TypeOK
<1> (to = None <=> at = b) /\ (to # None => leader[to] = b /\ rank[at] = rank[to] + 1)  BY DEF After, Linked
<1> \A m \in Backends \ {at} : leader[m] = b => rank[m] < rank[at]  BY DEF Newest, Ranked
<1> call[at].phase = "done"  BY DEF Passed, DoneIfPassed
<1>1. OnItsOwn'  BY DEF OnItsOwn, Joining
<1>2. MembersWait' /\ OneOpenGroup'  BY DEF MembersWait, OneOpenGroup
<1>3. Ranked!1' /\ Ranked!2'  BY Pointers DEF Newest
<1>4. Ranked!3' /\ Ranked!4'  BY Pointers, Ranks DEF Newest
<1>5. Linked'  BY DEF After, Linked
<1>6. DoneIfPassed'  BY Pointers DEF Passed, DoneIfPassed
<1> QED BY <1>1, <1>2, <1>3, <1>4, <1>5, <1>6 DEF Ranked

LEMMA Inductive == Inv /\ [Next]_vars => Inv'
<1>1. Inv /\ UNCHANGED vars => Inv'
  BY DEF vars, TypeOK, OnItsOwn, MembersWait, OneOpenGroup, Newest, Ranked, After, Linked, Passed, DoneIfPassed
<1> QED BY <1>1, OwnStepsKeep, PushKeeps, DetachKeeps, ApplyKeeps, AdvanceKeeps, LinkStepsKeep, ClearFlagKeeps
  DEF Next, WakeEarly

-----------------------------------------------------------------------------
(* The refinement. Only five actions touch what AtomicClog sees.            *)

LEMMA Starts == Init => StartsRight
  BY Zenon DEF Init, StartsRight, Atomic!Init

LEMMA Steps == Inv /\ [Next]_vars => [StepsRight]_vars
<1> SUFFICES ASSUME Inv, NEW b \in Backends, Call(b) \/ GetStatus(b) \/ Update(b) \/ Return(b) \/ Apply(b)
             PROVE Atomic!Next
  BY DEF StepsRight, Next, vars, Announce, ReadFirst, Leave, SetLink, Push, CheckFlag, Detach, Advance, ReadLink,
    ResetLink, ClearFlag, WakeEarly
<1> DEFINE Only(m) == \A q \in Backends : q = m \/ call'[q] = call[q]
<1>1. CASE Call(b)
  <2>1. Only(b) /\ Atomic!Call(call[b], call'[b])  BY <1>1 DEF Call, TypeOK, OnItsOwn, Atomic!Call
  <2> QED BY <2>1 DEF Atomic!Next
<1>2. CASE GetStatus(b)
  <2>1. Only(b) /\ Atomic!GetStatus(call[b], call'[b])  BY <1>2 DEF GetStatus, TypeOK, OnItsOwn, Atomic!GetStatus
  <2> QED BY <2>1 DEF Atomic!Next
<1>3. CASE Return(b)
  <2>1. Only(b) /\ Atomic!Return(call[b], call'[b])  BY <1>3 DEF Return, TypeOK, OnItsOwn, Atomic!Return
  <2> QED BY <2>1 DEF Atomic!Next
<1>4. ASSUME NEW m \in Backends, call[m].phase = "pending", pc[m] # "Lookup", SetPageStatus(m) PROVE Atomic!Next
  <2>1. Only(m) /\ Atomic!SetStatus(call[m], call'[m])  BY <1>4 DEF SetPageStatus, TypeOK, OnItsOwn, Atomic!SetStatus
  <2> QED BY <2>1 DEF Atomic!Next
<1>5. CASE Update(b)  BY <1>4, <1>5 DEF Update, OnItsOwn
<1>6. CASE Apply(b)  BY <1>4, <1>6, Claim, Pointers DEF Apply, Safe, MembersWait
<1> QED BY <1>1, <1>2, <1>3, <1>5, <1>6

THEOREM Safety == Init /\ [][Next]_vars => StartsRight /\ [][StepsRight]_vars /\ []Safe
<1> HIDE DEF Inv
<1> QED BY Initial, Inductive, Claim, Starts, Steps, PTL
=============================================================================
