------------------------------ MODULE ClogCore ------------------------------
(***************************************************************************)
(* The CLOG group update, for any number of backends and transactions.     *)
(*                                                                         *)
(* A backend pushes itself on a lock-free list. The one that finds it      *)
(* empty leads: it detaches the list, walks it to set each member's        *)
(* status, and walks it again to wake them. Meanwhile new groups form, and *)
(* a member that is awake can join one, so a head that was read earlier    *)
(* may by now be the same backend in another group.                        *)
(*                                                                         *)
(* An action is one access to the list, or one update of a page under its  *)
(* lock. Anyone may wake at any time, so there are no semaphores. Pages,   *)
(* banks and weak memory are left to ClogGroup.tla.                        *)
(***************************************************************************)
EXTENDS Integers

CONSTANTS Backends, Xids, None, Omit

Safeguards == {
  "cas",                 \* The push is a compare-and-swap
  "update-before-wake",
  "link-before-wake",    \* A member's link is read before the member is released
  "member-flag"          \* A follower believes its flag, not its semaphore
}
Has(safeguard) == safeguard \notin Omit

ASSUME Marks == None \notin Backends

VARIABLES
  clog,
  call,                  \* Each backend's arguments. The phase is a ghost.
  groupFirst, groupNext, groupMember,
  pc, nextidx, wakeidx,
  leader, rank           \* Ghosts: whose group a backend is in, and how many joined it earlier
vars == <<clog, call, groupFirst, groupNext, groupMember, pc, nextidx, wakeidx, leader, rank>>

-----------------------------------------------------------------------------
(* The claim. Every update takes effect once, at one instant between its    *)
(* call and its return, whoever makes it, and look-ups see just that.       *)

Atomic == INSTANCE AtomicClog WITH Writers <- Backends, Readers <- Backends, status <- clog
StartsRight == Atomic!Init
StepsRight == [Atomic!Next]_<<clog, call>>

Safe == \A b \in Backends :
  /\ pc[b] = "Apply" => nextidx[b] \in Backends /\ call[nextidx[b]].phase = "pending"
  /\ pc[b] = "Return" => call[b].phase = "done"

-----------------------------------------------------------------------------
Joining == {"ReadFirst", "Link", "Push"}
Walking == {"Apply", "Advance"}
Waking == {"ReadLink", "ResetLink", "ClearFlag"}
Leading == {"Detach"} \cup Walking \cup Waking
Statuses == {"none", "in progress", "committed", "aborted"}
Link == Backends \cup {None}

TypeOK ==
  /\ clog \in [Xids -> Statuses]
  /\ call \in [Backends -> [phase : {"idle", "pending", "done"}, xids : SUBSET Xids, status : Statuses]]
  /\ groupFirst \in Link /\ groupNext \in [Backends -> Link] /\ groupMember \in [Backends -> BOOLEAN]
  /\ pc \in [Backends -> {"Idle", "Lookup", "Called", "Sleep", "Return"} \cup Joining \cup Leading]
  /\ nextidx \in [Backends -> Link] /\ wakeidx \in [Backends -> Link]
  /\ leader \in [Backends -> Link] /\ rank \in [Backends -> Nat]

Init ==
  /\ clog = [xid \in Xids |-> "in progress"] /\ call = [b \in Backends |-> Atomic!Idle]
  /\ groupFirst = None /\ groupNext = [b \in Backends |-> None] /\ groupMember = [b \in Backends |-> FALSE]
  /\ pc = [b \in Backends |-> "Idle"] /\ nextidx = groupNext /\ wakeidx = groupNext
  /\ leader = groupNext /\ rank = [b \in Backends |-> 0]

outside == <<clog, call>>
list == <<groupFirst, groupNext, groupMember>>
\* @type: <<Int -> Int, Int -> Int>>;
ghosts == <<leader, rank>>
Go(b, from, to) == pc[b] = from /\ pc' = [pc EXCEPT ![b] = to]
Point(b, at) == nextidx' = [nextidx EXCEPT ![b] = at]
Alone(b, from, to) == Go(b, from, to) /\ UNCHANGED <<list, nextidx, wakeidx, ghosts>>

SetPageStatus(m) ==
  /\ clog' = [xid \in Xids |-> IF xid \in call[m].xids THEN call[m].status ELSE clog[xid]]
  /\ call' = [call EXCEPT ![m].phase = "done"]

(* Calls that need no group: TransactionIdGetStatus, and an update that gets the lock for itself. *)
Call(b) ==
  /\ \E status \in {"none", "committed", "aborted"} :
       /\ Alone(b, "Idle", IF status = "none" THEN "Lookup" ELSE "Called")
       /\ \E xids \in SUBSET Xids : call' = [call EXCEPT ![b] = [phase |-> "pending", xids |-> xids, status |-> status]]
  /\ UNCHANGED clog
GetStatus(b) ==
  /\ Alone(b, "Lookup", "Return") /\ UNCHANGED clog
  /\ \E xid \in call[b].xids : call' = [call EXCEPT ![b].phase = "done", ![b].status = clog[xid]]
Update(b) == Alone(b, "Called", "Return") /\ SetPageStatus(b)
Return(b) == Alone(b, "Return", "Idle") /\ call' = [call EXCEPT ![b] = Atomic!Idle] /\ UNCHANGED clog

(* Joining: TransactionGroupUpdateXidStatus *)
Announce(b) ==
  /\ Go(b, "Called", "ReadFirst") /\ groupMember' = [groupMember EXCEPT ![b] = TRUE]
  /\ UNCHANGED <<outside, groupFirst, groupNext, nextidx, wakeidx, ghosts>>
ReadFirst(b) == Go(b, "ReadFirst", "Link") /\ Point(b, groupFirst) /\ UNCHANGED <<outside, list, wakeidx, ghosts>>
Leave(b) ==  \* The head seems to be for another page.
  /\ Go(b, "Link", "Called") /\ Point(b, None) /\ UNCHANGED <<outside, groupFirst, wakeidx, ghosts>>
  /\ groupMember' = [groupMember EXCEPT ![b] = FALSE] /\ groupNext' = [groupNext EXCEPT ![b] = None]
SetLink(b) ==
  /\ Go(b, "Link", "Push") /\ groupNext' = [groupNext EXCEPT ![b] = nextidx[b]]
  /\ UNCHANGED <<outside, groupFirst, groupMember, nextidx, wakeidx, ghosts>>
Push(b) ==
  /\ IF groupFirst = nextidx[b] \/ ~Has("cas")
     THEN /\ Go(b, "Push", IF nextidx[b] = None THEN "Detach" ELSE "Sleep") /\ Point(b, None) /\ groupFirst' = b
          /\ leader' = [leader EXCEPT ![b] = IF nextidx[b] = None THEN b ELSE leader[nextidx[b]]]
          /\ rank' = [rank EXCEPT ![b] = IF nextidx[b] = None THEN 0 ELSE rank[nextidx[b]] + 1]
     ELSE Go(b, "Push", "Link") /\ Point(b, groupFirst) /\ UNCHANGED <<groupFirst, ghosts>>
  /\ UNCHANGED <<outside, groupNext, groupMember, wakeidx>>
CheckFlag(b) == Alone(b, "Sleep", "Return") /\ (Has("member-flag") => ~groupMember[b]) /\ UNCHANGED outside

(* Leading. The leader joined first, so it is the last on its list. *)
Detach(b) ==
  /\ Go(b, "Detach", "Apply") /\ Point(b, groupFirst) /\ wakeidx' = [wakeidx EXCEPT ![b] = groupFirst]
  /\ groupFirst' = None /\ UNCHANGED <<outside, groupNext, groupMember, ghosts>>
Apply(b) == Alone(b, "Apply", "Advance") /\ nextidx[b] # None /\ SetPageStatus(nextidx[b])
Advance(b) ==
  /\ pc[b] = "Advance" /\ Go(b, "Advance", IF groupNext[nextidx[b]] = None THEN "ReadLink" ELSE "Apply")
  /\ Point(b, groupNext[nextidx[b]]) /\ UNCHANGED <<outside, list, wakeidx, ghosts>>
ReadLink(b) ==
  Go(b, "ReadLink", "ResetLink") /\ Point(b, groupNext[wakeidx[b]]) /\ UNCHANGED <<outside, list, wakeidx, ghosts>>
ResetLink(b) ==
  /\ Go(b, "ResetLink", "ClearFlag") /\ groupNext' = [groupNext EXCEPT ![wakeidx[b]] = None]
  /\ UNCHANGED <<outside, groupFirst, groupMember, nextidx, wakeidx, ghosts>>
ClearFlag(b) ==  \* From here on the member may return, and join another group.
  /\ Go(b, "ClearFlag", IF nextidx[b] = None THEN "Return" ELSE "ReadLink")
  /\ groupMember' = [groupMember EXCEPT ![wakeidx[b]] = FALSE] /\ wakeidx' = [wakeidx EXCEPT ![b] = nextidx[b]]
  /\ leader' = [leader EXCEPT ![wakeidx[b]] = None] /\ rank' = [rank EXCEPT ![wakeidx[b]] = 0]
  /\ UNCHANGED <<outside, groupFirst, groupNext, nextidx>>
WakeEarly(b) ==
  /\ \E m \in Backends :
       /\ \/ ~Has("update-before-wake") /\ pc[b] = "Apply" /\ m = nextidx[b]
          \/ ~Has("link-before-wake") /\ pc[b] = "ReadLink" /\ m = wakeidx[b]
       /\ groupMember' = [groupMember EXCEPT ![m] = FALSE]
  /\ UNCHANGED <<outside, groupFirst, groupNext, pc, nextidx, wakeidx, ghosts>>

Next == \E b \in Backends :
  \/ Call(b) \/ GetStatus(b) \/ Update(b) \/ Return(b)
  \/ Announce(b) \/ ReadFirst(b) \/ Leave(b) \/ SetLink(b) \/ Push(b) \/ CheckFlag(b)
  \/ Detach(b) \/ Apply(b) \/ Advance(b) \/ ReadLink(b) \/ ResetLink(b) \/ ClearFlag(b) \/ WakeEarly(b)

Spec == Init /\ [][Next]_vars

-----------------------------------------------------------------------------
(* Why it holds.                                                            *)

\* Outside a group, a backend's own place says how far its call has come. Nobody else writes its link.
OnItsOwn == \A b \in Backends :
  /\ pc[b] = "Idle" => call[b] = Atomic!Idle
  /\ pc[b] \in {"Lookup", "Called"} \cup Joining => call[b].phase = "pending"
  /\ pc[b] = "Return" \/ (pc[b] = "Sleep" /\ leader[b] = None) => call[b].phase = "done"
  /\ call[b].phase = "pending" => (call[b].status = "none" <=> pc[b] = "Lookup")
  /\ pc[b] \in Joining => groupMember[b]
  /\ pc[b] = "Push" => groupNext[b] = nextidx[b]

\* A member stays where it is, with its flag set, until its leader lets it go.
MembersWait ==
  /\ \A b \in Backends : leader[b] = b <=> pc[b] \in Leading
  /\ \A m, b \in Backends : leader[m] = b => pc[b] \in Leading /\ groupMember[m] /\ (m # b => pc[m] = "Sleep")

\* The list that backends can join has one leader, who has yet to detach it.
OneOpenGroup ==
  /\ groupFirst # None => leader[groupFirst] # None /\ pc[leader[groupFirst]] = "Detach"
  /\ \A b \in Backends : pc[b] = "Detach" => groupFirst # None /\ leader[groupFirst] = b

\* Ranks number a group from its leader up to its head, and a leader points only into its own group.
Newest(b) == IF pc[b] = "Detach" THEN groupFirst ELSE wakeidx[b]
Ranked ==
  /\ \A b \in Backends : pc[b] \in Leading => rank[b] = 0 /\ Newest(b) # None /\ leader[Newest(b)] = b
  /\ \A b \in Backends : pc[b] \in Walking => nextidx[b] # None /\ leader[nextidx[b]] = b
  /\ \A m, b \in Backends : leader[m] = b => rank[m] <= rank[Newest(b)]
  /\ \A m, n \in Backends : leader[m] # None /\ leader[m] = leader[n] /\ rank[m] = rank[n] => m = n

\* Each member leads to the one before it. The leader keeps a copy of a link that it resets.
After(m, b) == IF pc[b] \in {"ResetLink", "ClearFlag"} /\ m = wakeidx[b] THEN nextidx[b] ELSE groupNext[m]
Linked ==
  /\ \A m, b \in Backends : leader[m] = b => (After(m, b) = None <=> m = b)
  /\ \A m, n, b \in Backends : leader[m] = b /\ After(m, b) = n => leader[n] = b /\ rank[m] = rank[n] + 1

\* The walk has done just the members that it has passed, and so all of them before it wakes any.
Passed(m, b) ==
  pc[b] \in Waking \/ (pc[b] \in Walking /\ (rank[m] > rank[nextidx[b]] \/ (m = nextidx[b] /\ pc[b] = "Advance")))
DoneIfPassed == \A m, b \in Backends : leader[m] = b => call[m].phase = IF Passed(m, b) THEN "done" ELSE "pending"

Inv == TypeOK /\ OnItsOwn /\ MembersWait /\ OneOpenGroup /\ Ranked /\ Linked /\ DoneIfPassed
=============================================================================
