----------------------------- MODULE MCFreelist -----------------------------
(* What shows that a model of Freelist is not vacuous.                      *)
EXTENDS Freelist

Unless(condition, labels) == IF condition THEN {} ELSE labels

Scanners == {p \in Writers : NScans > 0 \/ Refills(p)}
Appenders == {p \in Scanners : Appends(p)}
SomethingDirty == NDirty > 0 \/ NUpdaters > 0

\* While one backend sweeps. They need not be held at the same time.
PinsOfOthers == NReads - NReads \div NBackends + (IF SomethingDirty THEN Cardinality(Scanners) ELSE 0)

\* The labels that these constants rule out. Every other one must be reached.
IdleActions ==
  Unless(AtomicHand, {"Peek", "Wrap"})
    \cup Unless(SplitLock, {"SetLatch", "Exit"})
    \cup Unless(NFree > 0 \/ NDrops > 0 \/ ~AtomicHand, {"Pop"})
    \cup Unless(NFree > 0 \/ NDrops > 0 \/ Appenders # {}, {"TestPopped"})
    \cup Unless(NReads > NFree, {"Tick", "TestSwept"})
    \cup Unless(NHot > 0 \/ NReads > 1, {"Pin"})
    \cup Unless(PinsOfOthers >= NBuffers, {"Fail"})
    \cup Unless(NBackends > 1 \/ (Bgwriter + 1 \in Scanners /\ SomethingDirty), {"GiveUp"})
    \cup Unless(SomethingDirty, {"WriteVictim", "CleanVictim"})
    \cup Unless(NUpdaters > 0, {"Modify", "MarkDirty"})
    \cup Unless(NWriters > 0, {"WaitLatch"})
    \cup Unless(\E p \in Writers : Refills(p), {"ResetLatch", "TestLength", "AdvanceHand"})
    \cup Unless(\E p \in Writers : ~Refills(p), {"SyncStart"})
    \cup Unless(Scanners # {}, {"Inspect"})
    \cup Unless(Scanners # {} /\ SomethingDirty, {"SyncWrite", "SyncClean", "SyncUnpin"})
    \cup Unless(Appenders # {}, {"AppendTail"})
    \cup Unless(Appenders # {} /\ Retest, {"TestAgain"})
    \cup Unless(Appenders # {} /\ ~Has("test-under-lock"), {"PeekLink"})
    \cup Unless(NDrops > 0, {"Drop", "DropLock", "Invalidate", "PushHead"})

-----------------------------------------------------------------------------
(* Witnesses: states, or steps, that must be reachable.                     *)

Takes(p, label) == pc[p] = label /\ pc'[p] # label

ListedBufferPinned == \E b \in Marked : refcount[b] > 0

ListOfThree == Cardinality(Marked) >= 3

SecondAppendRefused == \E p \in Writers : Takes(p, "AppendTail") /\ target[p] \in Marked

SecondPushRefused == \E p \in Droppers : Takes(p, "PushHead") /\ doomed[p] \in Marked

\* Only a pop can empty a list that began with a buffer on it.
AppendToEmptiedList ==
  \E p \in Writers : Takes(p, "AppendTail") /\ NFree > 0 /\ firstFreeBuffer = EndOfList

AppendBehindAnother == \E p \in Writers : Takes(p, "AppendTail") /\ Marked # {} /\ target[p] \notin Marked

\* BUF_REUSABLE was out of date.
PinnedBufferAppended ==
  \E p \in Writers : Takes(p, "AppendTail") /\ target[p] \notin Marked /\ refcount[target[p]] > 0

PoppedBufferDiscarded == \E p \in Backends : pc[p] = "TestPopped" /\ pc'[p] = "Pop"

TwoWritersOfferOneBuffer ==
  \E p, q \in Writers : p < q /\ pc[p] = "AppendTail" /\ pc[q] = "AppendTail" /\ target[p] = target[q]

VictimBeingChanged == \E p \in Backends : pc[p] = "WriteVictim" /\ contentLock[buf[p]] # None

CheckpointerWritesPageInUse == \E p \in Writers \ {Bgwriter} : pc[p] = "SyncWrite" /\ refcount[target[p]] > 1

ChangeWaitsForWrite == \E p \in Backends : pc[p] = "Modify" /\ contentSharers[buf[p]] \ {Bgwriter} # {}

VictimPinnedAgain == \E p \in Backends : pc[p] = "Claim" /\ refcount[buf[p]] > 1

VictimDirtiedAgain == \E p \in Backends : pc[p] = "Claim" /\ refcount[buf[p]] = 1 /\ dirty[buf[p]]

PageArrivedMeanwhile == \E p \in Backends : pc[p] = "GiveUp" /\ mappingLock = p

\* Between a pop and the header lock.
SweepTakesPoppedBuffer ==
  \E p, q \in Backends : pc[p] = "TestPopped" /\ pc[q] = "TestSwept" /\ pc'[q] = "PinVictim" /\ buf[p] = buf[q]

UsageAtItsLimit == \E p \in Backends : pc[p] = "Pin" /\ usage[BufferOf(page[p])] = MaxUsage

TwoChangesOfOnePage == \E p \in Backends : pc[p] = "Modify" /\ contentLock[buf[p]] # None

\* The policy at work. No property speaks of it, since any choice of an unused buffer is safe.
SweepSparesNewPage == \E b \in Buffers : tag[b] > NBuffers /\ tag'[b] = tag[b] /\ usage[b] = 1 /\ usage'[b] = 0
BgwriterAgesBuffer == pc[Bgwriter] = "Inspect" /\ pc'[Bgwriter] # "Inspect" /\ usage' # usage
WriterCleansBuffer == \E p \in Writers : Takes(p, "SyncClean") /\ dirty' # dirty

NoUnpinnedBuffer == \E p \in Backends : pc[p] = "Fail"

HighWatermarkReached == pc[Bgwriter] = "TestLength" /\ numFree >= HighWatermark /\ scans[Bgwriter] < NBuffers

LapEndsShort == scans[Bgwriter] = 1 /\ scans'[Bgwriter] = 0 /\ numFree' < HighWatermark

LatchSetDuringRefill == latch /\ pc[Bgwriter] = "AppendTail"

\* Both have seen it with no lock, and only one will get it.
TwoBackendsAfterLastBuffer ==
  Cardinality(Marked) = 1 /\ \E p, q \in Backends : p < q /\ pc[p] = "Pop" /\ pc[q] = "Pop"

FailedWrap == \E p \in Backends : pc[p] = "Wrap" /\ pc'[p] = "Wrap" /\ expected'[p] # expected[p]

WrapRemovesTwoLaps == hand - hand' >= 2 * NBuffers

TwoWrapsPending == \E p, q \in Backends : p < q /\ pc[p] = "Wrap" /\ pc[q] = "Wrap"

StaleHandAtLock == \E p \in Writers : pc[p] = "SyncStart" /\ Load(p, "hand", hand) # {hand}

StalePeek == \E p \in Backends : pc[p] = "Peek" /\ pc'[p] = "Tick" /\ firstFreeBuffer # EndOfList
=============================================================================
