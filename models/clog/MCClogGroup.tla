----------------------------- MODULE MCClogGroup ----------------------------
(* What shows that a model of ClogGroup is not vacuous.                     *)
EXTENDS ClogGroup

\* For deep/lost-member.cfg, whose states are many. Every conditional acquire
\* fails, as if a process outside the model held the lock just then, and stray
\* posts go to the backend that comes back for a second transaction.
Never(bank) == FALSE
FirstBackend == {1}

Unless(condition, labels) == IF condition THEN {} ELSE labels

\* On weak memory, a third backend can load the page that the head had at first.
PageTestCanFail == NPages > 1 \/ (Memory = "weak" /\ NBackends > 2)

\* The labels that these constants rule out. Every other one must be reached.
IdleActions ==
  Unless(~Has("first-wait"), {"PeekFlag"})
    \cup Unless(~Has("update-before-wake"), {"WakeEarly"})
    \cup Unless(PageTestCanFail, {"Leave"})
    \cup Unless(PageTestCanFail \/ NSubxids > 0, {"Lock"})
    \cup Unless(NBanks > 1, {"CheckBank", "SwitchBank"})
    \cup Unless(NStrays > 0, {"StrayPost", "Repost"})
    \cup Unless(NReaders > 0, {"Lookup", "ShareLock", "ReadStatus", "ShareUnlock"})
    \cup Unless(Memory # "sc", {"Drain"})

-----------------------------------------------------------------------------
(* Witnesses: states, or steps, that must be reachable.                     *)

GroupOfThree ==
  /\ groupFirst # None
  /\ groupNext[groupFirst] # None
  /\ groupNext[groupNext[groupFirst]] # None

FailedCas == \E b \in Backends : pc[b] = "Push" /\ pc'[b] \in {"Link", "CheckPage"}

LeavesWithLinkSet == \E b \in Backends : pc[b] = "Leave" /\ groupNext[b] # None

GroupSpansTwoPages ==
  \E b \in Backends : pc[b] = "Apply" /\ memberPage[nextidx[b]] # CalledPage(b)

LeaderWaitsForSecondBank == \E b \in Backends : pc[b] = "SwitchBank" /\ ~Free(BankOf(memberPage[nextidx[b]]))

\* One is still walking or waking its group while another has the lock for the next.
TwoLeaders ==
  \E a, b \in Backends : a # b /\ pc[a] = "Apply" /\ (head[b] # None \/ wakeidx[b] # None)

ExtraWait == \E b \in Backends : extraWaits[b] > 0

\* A member is in its next call while its old leader has yet to post to it.
BackBeforePost ==
  \E b \in Backends : pc[b] = "Post" /\ wakeidx[b] # b /\ pc[wakeidx[b]] = "TryLock"

ReaderSeesUpdateBeforeReturn ==
  \E r \in Readers, b \in Backends :
    answer[r] \in Outcomes /\ asked[r] = request[b].xid /\ pc[b] = "Sleep"

CommitAndAbortInOneGroup ==
  groupFirst # None /\ groupNext[groupFirst] # None
    /\ memberStatus[groupFirst] # memberStatus[groupNext[groupFirst]]

LeaderSetsFollowersSubxids ==
  \E b \in Backends : pc[b] = "Apply" /\ nextidx[b] # b /\ procSubxids[nextidx[b]] # {}

SavepointRollback == \E b \in Backends : request[b] # NoCall /\ request[b].xid # procXid[b]

FlagBufferedBehindLink == \E b \in Backends : pc[b] = "Post" /\ wakeidx[b] # b /\ Len(mem[b].stores) > 1

\* A store has overtaken an earlier one of the same backend.
StoresReordered == \E b \in Backends : Len(mem[b].stores) > 1 /\ mem'[b].stores = <<mem[b].stores[1]>>
=============================================================================
