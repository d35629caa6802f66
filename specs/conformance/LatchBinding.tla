---------------------------- MODULE LatchBinding ----------------------------
(* What c_reference/latch shows of Latch. The C speaks only integers.       *)
EXTENDS Latch

Bit(flag) == IF flag THEN 1 ELSE 0

\* The values that the hook reports when p takes its step.
Reported(p) ==
  CASE pc[p] = "Post" -> <<posted'[p]>>
    [] pc[p] = "TestSet" -> <<Bit(pc'[p] # "Set")>>
    [] pc[p] = "TestSleeping" -> <<Bit(pc'[p] = "Signal")>>
    [] pc[p] = "FindWork" -> <<found'[setter[p]]>>
    [] pc[p] \in {"TestLatch", "Recheck", "TestWoken"} -> <<seen'[p]>>
    [] OTHER -> <<>>

\* Shared memory, as DescribeShared reports it.
Shared == [work |-> mem.main.work, is_set |-> mem.main.is_set, maybe_sleeping |-> mem.main.maybe_sleeping,
           signalled |-> <<Bit(signalled)>>]
=============================================================================
