--------------------------- MODULE FreelistBinding --------------------------
(* What c_reference/freelist shows of Freelist. The C speaks only integers. *)
EXTENDS Freelist

Header(b) == <<refcount[b], usage[b]>>

\* The values that the hook reports when p takes its step.
Reported(p) ==
  CASE pc[p] = "Call" -> <<Cardinality({wanted \in WantedPages : wanted <= page'[p]}), page'[p]>>
    [] pc[p] = "Lookup" -> <<IF Cached(page[p]) THEN BufferOf(page[p]) ELSE None>>
    [] pc[p] = "Peek" -> <<CHOOSE first \in Load(p, "firstFreeBuffer", firstFreeBuffer) : (first = EndOfList) = (pc'[p] = "Tick")>>
    [] pc[p] = "Pop" -> <<firstFreeBuffer, numFree'>>
    [] pc[p] \in {"TestPopped", "TestSwept"} -> Header(buf[p])
    [] pc[p] \in {"Tick", "AdvanceHand"} -> <<hand>>
    [] pc[p] = "Wrap" -> IF pc'[p] = "Wrap" THEN <<0, hand>> ELSE <<1, expected[p]>>
    [] pc[p] = "PinVictim" -> <<Bit(dirty[buf[p]])>>
    [] pc[p] = "WriteVictim" -> <<Bit(pc'[p] = "CleanVictim")>>
    [] pc[p] = "LockMapping" -> <<IF Cached(page[p]) THEN BufferOf(page[p]) ELSE None>>
    [] pc[p] = "Claim" -> <<refcount[buf[p]], Bit(dirty[buf[p]])>>
    [] pc[p] = "Modify" -> <<contents'[buf[p]]>>
    [] pc[p] = "WaitLatch" -> <<Bit(Refills(p) /\ latch)>>
    [] pc[p] = "TestLength" -> <<numFree>>
    [] pc[p] = "SyncStart" -> <<IF AtomicHand THEN position'[p] - completePasses * NBuffers ELSE hand, completePasses>>
    [] pc[p] = "Inspect" -> <<refcount[target[p]], usage[target[p]], Bit(dirty[target[p]])>>
    [] pc[p] = "SyncWrite" -> <<contents[target[p]]>>
    [] pc[p] = "TestAgain" -> Header(target[p])
    [] pc[p] \in {"PeekLink", "AppendTail"} -> <<target[p], freeNext[target[p]]>>
    [] pc[p] = "Drop" -> <<doomed'[p]>>
    [] pc[p] = "Invalidate" -> <<tag[doomed[p]], refcount[doomed[p]]>>
    [] pc[p] = "PushHead" -> <<doomed[p], freeNext[doomed[p]]>>
    [] OTHER -> <<>>

\* Shared memory, as DescribeShared reports it.
Shared == [
  listLock |-> <<listLock>>,
  firstFreeBuffer |-> <<firstFreeBuffer>>,
  lastFreeBuffer |-> <<lastFreeBuffer>>,
  freeNext |-> freeNext,
  numFree |-> <<numFree>>,
  completePasses |-> <<completePasses>>,
  sweepLock |-> <<sweepLock>>,
  hand |-> <<hand>>,
  latch |-> <<Bit(latch)>>,
  running |-> <<running>>,
  headerLock |-> headerLock,
  tag |-> tag,
  refcount |-> refcount,
  usage |-> usage,
  dirty |-> [b \in Buffers |-> Bit(dirty[b])],
  mappingLock |-> <<mappingLock>>,
  mappingSharers |-> <<Cardinality(mappingSharers)>>,
  contentLock |-> contentLock,
  contentSharers |-> [b \in Buffers |-> Cardinality(contentSharers[b])],
  contents |-> contents,
  disk |-> disk
]
=============================================================================
