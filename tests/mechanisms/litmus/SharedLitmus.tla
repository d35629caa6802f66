---------------------------- MODULE SharedLitmus ----------------------------
(***************************************************************************)
(* Litmus.tla's programs on SharedMemory, where a barrier shares its step  *)
(* with the access after it. It adds spinlocks and exchanges, and says     *)
(* which programs have a late load.                                        *)
(***************************************************************************)
EXTENDS SharedMemory

CONSTANT Programs

VARIABLES program, next, loaded

Threads == DOMAIN Programs[program]
Kinds == [rmb |-> "read", wmb |-> "write", mb |-> "full"]

Init ==
  /\ program \in DOMAIN Programs
  /\ next = [t \in Threads |-> 1]
  /\ pc = [t \in Threads |-> "Execute"]
  /\ loaded = [t \in Threads |-> <<>>]
  /\ mem = NewMemory(Threads, [x |-> <<0>>, y |-> <<0>>, lock |-> <<0, 0>>])

Execute(t) ==
  /\ pc[t] = "Execute"
  /\ LET thread == Programs[program][t]
         fenced == thread[next[t]][1] \in DOMAIN Kinds
         barrier == IF fenced THEN Kinds[thread[next[t]][1]] ELSE "none"
         at == next[t] + (IF fenced THEN 1 ELSE 0)
         place == <<thread[at][2], 1>>
     IN /\ next' = [next EXCEPT ![t] = at + 1]
        /\ pc' = [pc EXCEPT ![t] = IF at = Len(thread) THEN "Done" ELSE @]
        /\ CASE thread[at][1] = "store" -> mem' = Store(t, barrier, place, thread[at][3]) /\ UNCHANGED loaded
             [] thread[at][1] = "lock" -> mem' \in SpinLockAcquire(t, thread[at]) /\ UNCHANGED loaded
             [] thread[at][1] = "unlock" -> mem' = SpinLockRelease(t, <<"lock", thread[at][2]>>) /\ UNCHANGED loaded
             [] thread[at][1] = "swap" -> /\ mem' = Exchange(t, place, t)
                                          /\ loaded' = [loaded EXCEPT ![t] = Append(@, Latest(t, place))]
             [] OTHER -> \E load \in Load(t, barrier, place) :
                  mem' = load.mem /\ loaded' = [loaded EXCEPT ![t] = Append(@, load.value)]

Drain == mem' \in Drains /\ UNCHANGED <<next, loaded, pc>>

Report ==
  /\ Settled
  /\ PrintT(ToString(<<"pgspec", "outcome", Memory, program, loaded, mem.main.x \o mem.main.y>>))
  /\ IF LoadsInOrder THEN TRUE ELSE PrintT(ToString(<<"pgspec", "late", program>>))
  /\ UNCHANGED <<next, loaded, mem, pc>>

Next == (Report \/ Drain \/ \E t \in Threads : Execute(t)) /\ UNCHANGED program
=============================================================================
