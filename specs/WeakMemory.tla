----------------------------- MODULE WeakMemory -----------------------------
(***************************************************************************)
(* Memory that may reorder accesses, as an overlay on a spec's variables.  *)
(*                                                                         *)
(* The spec's own variables are main memory. One more variable, here `mem`,*)
(* holds for each process                                                  *)
(*                                                                         *)
(*   stores  its stores that have not reached main memory, oldest first;   *)
(*   stale   overwritten values that its loads may still return.           *)
(*                                                                         *)
(* Memory = "sc"    Sequentially consistent: both stay empty.              *)
(*          "tso"   x86: stores leave the buffer in order; nothing is      *)
(*                  stale.                                                 *)
(*          "weak"  Stores to different places leave in any order that a   *)
(*                  write barrier allows. Loads may be stale until a read  *)
(*                  barrier, which looks as if they had run early.         *)
(*                                                                         *)
(* A place is <<name, index>> and a value is an integer. The spec adds a   *)
(* process that drains the buffers into its variables. A new spec has less *)
(* to write with SharedMemory, which is built on this.                     *)
(* docs/weak-memory.md says what ARM and POWER allow beyond this.          *)
(***************************************************************************)
EXTENDS Integers, Sequences
LOCAL INSTANCE TLC

CONSTANT Memory
ASSUME KnownMemory == Memory \in {"sc", "tso", "weak"}

\* @typeAlias: place = <<Str, Int>>;
\* @typeAlias: entry = { place: $place, value: Int, fenced: Bool };
\* @typeAlias: buffer = Seq($entry);
\* @typeAlias: memory = Int -> { stores: $buffer, stale: $buffer };
MemoryTypes == TRUE

\* @type: Set(Int) => $memory;
EmptyMemory(procs) == [p \in procs |-> [stores |-> <<>>, stale |-> <<>>]]

\* @type: ($memory, Set(Int)) => Bool;
IsMemory(mem, procs) ==
  LET \* @type: $buffer => Bool;
      IsBuffer(buffer) == \A i \in DOMAIN buffer : buffer[i].value \in Int /\ buffer[i].fenced \in BOOLEAN
  IN DOMAIN mem = procs /\ \A p \in procs : IsBuffer(mem[p].stores) /\ IsBuffer(mem[p].stale)

\* The positions in a buffer that concern one place.
\* @type: ($buffer, $place) => Set(Int);
Positions(buffer, place) == {i \in DOMAIN buffer : buffer[i].place = place}

\* The buffer without what it holds for `place` before position n.
\* @type: ($buffer, $place, Int) => $buffer;
Forget(buffer, place, n) ==
  LET \* @type: $entry => Bool;
      Elsewhere(entry) == entry.place # place
  IN SelectSeq(SubSeq(buffer, 1, n - 1), Elsewhere) \o SubSeq(buffer, n, Len(buffer))

-----------------------------------------------------------------------------
\* The overlay after p stores. Under "sc" the spec assigns its variable instead.
\* @type: ($memory, Int, $place, Int) => $memory;
Buffered(mem, p, place, value) ==
  [mem EXCEPT ![p].stores = Append(@, [place |-> place, value |-> value, fenced |-> FALSE])]

\* What a load by p may return, each with the overlay that it leaves behind.
\* `current` is the value in main memory. A process sees its own stores, and
\* never an older value of a place than one that it has seen.
\* @type: ($memory, Int, $place, Int) => Set({ value: Int, mem: $memory });
Loads(mem, p, place, current) ==
  LET own == Positions(mem[p].stores, place)
      stale == mem[p].stale
      Seen(value, n) == [value |-> value, mem |-> [mem EXCEPT ![p].stale = Forget(@, place, n)]]
  IN IF Memory = "sc" THEN {[value |-> current, mem |-> mem]}
     ELSE IF own # {}
     THEN {[value |-> mem[p].stores[i].value, mem |-> mem] : i \in {i \in own : \A j \in own : j <= i}}
     ELSE {Seen(current, Len(stale) + 1)} \cup {Seen(stale[i].value, i) : i \in Positions(stale, place)}

-----------------------------------------------------------------------------
\* No later store of p passes an earlier one. The mark is on the last of those.
\* @type: ($memory, Int) => $memory;
WriteBarrier(mem, p) ==
  IF Memory # "weak" \/ mem[p].stores = <<>> THEN mem
  ELSE [mem EXCEPT ![p].stores[Len(mem[p].stores)].fenced = TRUE]

\* @type: ($memory, Int) => $memory;
ReadBarrier(mem, p) == IF Memory = "weak" THEN [mem EXCEPT ![p].stale = <<>>] ELSE mem

\* A full barrier waits for this, and is then a read barrier.
\* @type: ($memory, Int) => Bool;
Drained(mem, p) == mem[p].stores = <<>>

-----------------------------------------------------------------------------
\* The positions in p's buffer of the stores that may reach main memory next.
\* @type: ($memory, Int) => Set(Int);
Drainable(mem, p) ==
  LET stores == mem[p].stores
  IN {i \in DOMAIN stores : \A j \in DOMAIN stores :
        j < i => Memory = "weak" /\ ~stores[j].fenced /\ stores[j].place # stores[i].place}

\* The overlay once p's i-th store has overwritten `old` in main memory.
\* Only `readers` keep the old value. Leave out only processes that have ended:
\* to go by their labels is to assume the barriers that are being tested.
\* @type: ($memory, Int, Int, Int, Set(Int)) => $memory;
AfterDrain(mem, p, i, old, readers) ==
  LET stores == mem[p].stores
      store == stores[i]
      earlier == SubSeq(stores, 1, i - 1)
      \* A barrier outlives the store that it was marked on.
      marked == IF store.fenced /\ i > 1 THEN [earlier EXCEPT ![i - 1].fenced = TRUE] ELSE earlier
  IN TLCEval([q \in DOMAIN mem |->
        IF q = p
        THEN [stores |-> marked \o SubSeq(stores, i + 1, Len(stores)),
              stale |-> Forget(mem[p].stale, store.place, Len(mem[p].stale) + 1)]
        ELSE IF Memory = "weak" /\ q \in readers /\ old # store.value
        THEN [mem[q] EXCEPT !.stale = Append(@, [place |-> store.place, value |-> old, fenced |-> FALSE])]
        ELSE mem[q]])
=============================================================================
