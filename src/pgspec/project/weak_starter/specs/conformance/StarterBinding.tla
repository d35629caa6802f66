------------------------ MODULE StarterBinding -------------------------
(* What c_reference/starter shows of the spec. The C speaks only integers. *)
EXTENDS Starter

\* The values that the hook reports when p takes its step. For a load, give what it returned.
Reported(p) ==
  CASE pc[p] = "ReadCount" -> <<count'[p]>>
    [] pc[p] = "ReadItem" -> <<item'[p]>>
    [] OTHER -> <<>>

\* Shared memory, as DescribeShared reports it.
Shared == mem.main
=============================================================================
