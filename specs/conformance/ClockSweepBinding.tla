-------------------------- MODULE ClockSweepBinding -------------------------
(* What c_reference/clocksweep shows of ClockSweep. The C speaks only integers. *)
EXTENDS ClockSweep

Bit(truth) == IF truth THEN 1 ELSE 0
Flags(s) == Bit(s.locked) + 2 * Bit(s.content) + 4 * Bit(s.tagValid) + 8 * Bit(s.valid) + 16 * Bit(s.dirty)
Word(b) == <<state[b].refcount, state[b].usage, Flags(state[b])>>

\* The values that the hook reports when p takes its step.
Reported(p) ==
  CASE pc[p] = "Call" -> <<Cardinality({wanted \in Wanted : wanted <= page'[p]}), page'[p]>>
    [] pc[p] \in {"Lookup", "Insert"} -> <<table[page[p]]>>
    [] pc[p] \in {"Tick", "Wrap"} -> <<nextVictimBuffer>>
    [] pc[p] = "SyncStart" -> <<nextVictimBuffer, completePasses>>
    [] pc[p] = "RecheckTag" -> <<tag[buf[p]]>>
    [] pc[p] = "ReadIn" -> <<disk[page[p]]>>
    [] pc[p] \in {"DropLockHeader", "Drop"} -> Word(Doomed)
    [] pc[p] \in {"LockOldMapping", "DropLockMapping"} -> <<>>
    [] OTHER -> IF buf[p] = None THEN <<>> ELSE Word(buf[p])

\* Shared memory, as DescribeShared reports it.
Shared == [
  nextVictimBuffer |-> <<nextVictimBuffer>>,
  completePasses |-> <<completePasses>>,
  strategyLock |-> <<None>>,
  refcount |-> [b \in Buffers |-> state[b].refcount],
  usage |-> [b \in Buffers |-> state[b].usage],
  flags |-> [b \in Buffers |-> Flags(state[b])],
  tag |-> tag,
  contents |-> contents,
  table |-> table,
  mappingLock |-> mappingLock,
  mappingSharers |-> [p \in Pages |-> Cardinality(mappingSharers[p])],
  disk |-> disk
]
=============================================================================
