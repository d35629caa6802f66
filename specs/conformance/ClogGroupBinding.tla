-------------------------- MODULE ClogGroupBinding --------------------------
(* What c_reference/clog shows of ClogGroup. The C speaks only integers.    *)
EXTENDS ClogGroup

Code(status) == CASE status = "committed" -> 1 [] status = "aborted" -> 2 [] OTHER -> 0

\* What p's load has returned. Each value leaves another `mem` behind.
Loaded(p, field, b) == (CHOOSE load \in Load(p, field, b) : load.mem = mem').value

\* The values that the hook reports when p takes its step.
Reported(p) ==
  CASE pc[p] = "Call" ->
         <<PageOf(request'[p].xid), Bit(request'[p].xid # procXid'[p]), Code(request'[p].status)>>
    [] pc[p] = "TryLock" -> <<Bit(pc'[p] = "Update")>>
    [] pc[p] \in {"ReadFirst", "Advance", "ReadLink"} -> <<nextidx'[p]>>
    [] pc[p] = "CheckPage" -> <<Loaded(p, "memberPage", nextidx[p])>>
    [] pc[p] = "Push" -> IF pc'[p] \in {"Link", "CheckPage"} THEN <<0, groupFirst>> ELSE <<1, nextidx[p]>>
    [] pc[p] \in {"PeekFlag", "CheckFlag"} -> <<Loaded(p, "groupMember", p)>>
    [] pc[p] = "Detach" -> <<groupFirst>>
    [] pc[p] = "CheckBank" -> <<Bit(pc'[p] = "SwitchBank")>>
    [] pc[p] = "WakeEarly" -> <<nextidx[p]>>
    [] pc[p] = "Apply" -> <<nextidx[p], memberXid[nextidx[p]], Code(memberStatus[nextidx[p]])>>
    [] pc[p] = "ClearFlag" -> <<wakeidx[p]>>
    [] pc[p] = "Lookup" -> <<PageOf(asked'[p]), EntryOf(asked'[p])>>
    [] pc[p] = "ReadStatus" -> <<Code(answer'[p])>>
    [] pc[p] = "StrayPost" -> <<CHOOSE b \in Backends : strays'[b] # strays[b]>>
    [] OTHER -> <<>>

\* Shared memory, as DescribeShared reports it.
Shared == [
  clog |-> [xid \in Xids |-> Code(clog[xid])],
  exclusive |-> exclusive,
  sharers |-> [bank \in Banks |-> Cardinality(sharers[bank])],
  groupFirst |-> <<groupFirst>>,
  procXid |-> procXid,
  procSubxids |-> [b \in Backends |-> Cardinality(procSubxids[b])],
  groupMember |-> [b \in Backends |-> Bit(groupMember[b])],
  groupNext |-> groupNext,
  memberXid |-> memberXid,
  memberStatus |-> [b \in Backends |-> Code(memberStatus[b])],
  memberPage |-> memberPage,
  sem |-> sem
]
=============================================================================
