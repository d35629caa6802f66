-------------------------- MODULE FreelistCoreProof -------------------------
(* The proof of record of FreelistCore, for TLAPS. *)
EXTENDS FreelistCore, TLAPS

ASSUME Intact == Omit = {}

USE Marks, Intact, SMTT("r5") DEF Has, Listed, list, Turn, MayAdd

LEMMA Initial == Init => Inv
  BY DEF Init, Inv, TypeOK, InHand, RanksCountDown, RanksDiffer, HeadIsFirst, TailIsLast, NoSharedVictim

LEMMA Claim == Inv => Safe
  BY DEF NoDuplicate, NoCycle, Safe, Inv, TypeOK, InHand, RanksCountDown, RanksDiffer, HeadIsFirst, TailIsLast,
    NoSharedVictim

LEMMA PopKeeps == ASSUME Inv, NEW p \in Procs, Pop(p) PROVE Inv'
<1> USE DEF Pop, Inv, TypeOK
<1>1. TypeOK'  BY DEF HeadIsFirst
<1>2. InHand'  BY DEF InHand
<1>3. RanksCountDown'  BY DEF RanksCountDown, RanksDiffer, HeadIsFirst
<1>4. RanksDiffer'  BY DEF RanksCountDown, RanksDiffer
<1>5. HeadIsFirst'  BY DEF RanksCountDown, RanksDiffer, HeadIsFirst, TailIsLast
<1>6. TailIsLast'  BY DEF TailIsLast
<1>7. NoSharedVictim'  BY DEF NoSharedVictim
<1> HIDE DEF Pop, TypeOK
<1> QED BY <1>1, <1>2, <1>3, <1>4, <1>5, <1>6, <1>7

LEMMA TakePoppedKeeps == ASSUME Inv, NEW p \in Procs, TakePopped(p) PROVE Inv'
  BY DEF Unpinned, TakePopped, Inv, TypeOK, InHand, RanksCountDown, RanksDiffer, HeadIsFirst, TailIsLast,
    NoSharedVictim

LEMMA LeaveKeeps == ASSUME Inv, NEW p \in Procs, Leave(p) PROVE Inv'
  BY DEF Leave, Inv, TypeOK, InHand, RanksCountDown, RanksDiffer, HeadIsFirst, TailIsLast, NoSharedVictim

LEMMA PeekLinkKeeps == ASSUME Inv, NEW p \in Procs, PeekLink(p) PROVE Inv'
  BY DEF PeekLink, Inv, TypeOK, InHand, RanksCountDown, RanksDiffer, HeadIsFirst, TailIsLast, NoSharedVictim

LEMMA AppendTailKeeps == ASSUME Inv, NEW p \in Procs, AppendTail(p) PROVE Inv'
<1> USE DEF AppendTail, Inv, TypeOK
<1>1. TypeOK'  BY DEF InHand, HeadIsFirst
<1>2. InHand'  BY DEF InHand
<1>3. RanksCountDown'  BY DEF InHand, RanksCountDown, RanksDiffer, HeadIsFirst, TailIsLast
<1>4. RanksDiffer'  BY DEF InHand, RanksCountDown, RanksDiffer, HeadIsFirst, TailIsLast
<1>5. HeadIsFirst'  BY DEF InHand, RanksCountDown, HeadIsFirst
<1>6. TailIsLast'  BY DEF InHand, TailIsLast
<1>7. NoSharedVictim'  BY DEF NoSharedVictim
<1> HIDE DEF AppendTail, TypeOK
<1> QED BY <1>1, <1>2, <1>3, <1>4, <1>5, <1>6, <1>7

LEMMA PushHeadKeeps == ASSUME Inv, NEW p \in Procs, PushHead(p) PROVE Inv'
  BY DEF PushHead, Inv, TypeOK, InHand, RanksCountDown, RanksDiffer, HeadIsFirst, TailIsLast, NoSharedVictim

LEMMA TakeSweptKeeps == ASSUME Inv, NEW p \in Procs, NEW b \in Buffers, TakeSwept(p, b) PROVE Inv'
  BY DEF Unpinned, TakeSwept, Inv, TypeOK, InHand, RanksCountDown, RanksDiffer, HeadIsFirst, TailIsLast,
    NoSharedVictim

LEMMA PinKeeps == ASSUME Inv, NEW p \in Procs, NEW b \in Buffers, Pin(p, b) PROVE Inv'
  BY DEF Pin, Inv, TypeOK, InHand, RanksCountDown, RanksDiffer, HeadIsFirst, TailIsLast, NoSharedVictim

LEMMA OfferKeeps == ASSUME Inv, NEW p \in Procs, NEW b \in Buffers, Offer(p, b) PROVE Inv'
  BY DEF Offer, Inv, TypeOK, InHand, RanksCountDown, RanksDiffer, HeadIsFirst, TailIsLast, NoSharedVictim

LEMMA Inductive == Inv /\ [Next]_vars => Inv'
<1>1. Inv /\ UNCHANGED vars => Inv'
  BY DEF vars, Inv, TypeOK, InHand, RanksCountDown, RanksDiffer, HeadIsFirst, TailIsLast, NoSharedVictim
<1> QED BY <1>1, PopKeeps, TakePoppedKeeps, LeaveKeeps, PeekLinkKeeps, AppendTailKeeps, PushHeadKeeps,
    TakeSweptKeeps, PinKeeps, OfferKeeps DEF Next

THEOREM Safety == Init /\ [][Next]_vars => []Safe
  BY Initial, Inductive, Claim, PTL
=============================================================================
