---------------------------- MODULE MCClockSweep ----------------------------
(* What shows that a model of ClockSweep is not vacuous. *)
EXTENDS ClockSweep

Unless(possible, labels) == IF possible THEN {} ELSE labels

\* The labels that the constants rule out. Every other one must be reached.
IdleActions ==
  Unless(~HandOnly, {"Lookup", "PinLoad", "PinWait", "PinSwap", "RecheckTag", "SweepLoad", "SweepWait", "Age",
                     "PinVictim", "Flush", "LockForIO", "EndIO", "UnlockContent", "LockOldMapping", "LockVictim",
                     "Invalidate", "GiveUp", "Insert", "Collide", "LockForTag", "SetTag", "ReadIn", "WaitIO",
                     "Modify", "MarkDirty", "Release"})
  \cup Unless(NRecent > 0, {"RecheckTag"})
  \cup Unless(NHot > 0, {"GiveUp"})
  \cup Unless(NUpdaters > 0, {"Modify", "MarkDirty"})
  \cup Unless(NUpdaters > 0 \/ NDirty > 0, {"Flush", "UnlockContent"})
  \cup Unless(NSyncs > 0, {"SyncStart"})
  \cup Unless(NDrops > 0, {"SweepWait", "DropLockMapping", "DropLockHeader", "Drop"})

At(labels) == {p \in Backends : pc[p] \in labels}

FailedWrap == \E p \in At({"Wrap"}) : expected[p] # nextVictimBuffer
TwoWrapsPending == Cardinality(At({"Wrap"})) > 1
WrapRemovesTwoLaps == nextVictimBuffer - nextVictimBuffer' >= 2 * NBuffers

FailedPin == \E p \in At({"PinSwap"}) : oldState[p] # state[buf[p]]
FailedVictimPin == \E p \in At({"PinVictim"}) : oldState[p] # state[buf[p]]
VictimPinnedAgain == \E p \in At({"Invalidate"}) : oldState[p].refcount > 1
VictimDirtiedAgain == \E p \in At({"Invalidate"}) : oldState[p].refcount = 1 /\ oldState[p].dirty
UnpinUnderHeaderLock == \E p \in At({"Invalidate", "EndIO"}) : oldState[p].refcount > state[buf[p]].refcount
ContentLockRefused == \E p \in At({"Flush"}) : state[buf[p]].content
InvalidatedDuringWait == \E p \in At({"PinWait"}) : recent[p] /\ ~state[buf[p]].valid
EmptyVictim == \E p \in At({"PinVictim"}) : ~oldState[p].tagValid
DropFindsPin == \E p \in Droppers : pc[p] = "Drop" /\ tag[Doomed] = Doomed /\ dropState[p].refcount > 0
DropFindsOtherPage == \E p \in Droppers : pc[p] = "Drop" /\ tag[Doomed] \notin {None, Doomed}
NoUnpinnedBuffers == \E p \in At({"SweepLoad"}) : trycounter[p] = 1 /\ state[buf[p]].refcount > 0
=============================================================================
