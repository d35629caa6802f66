---------------------------- MODULE SlruCoreProof ---------------------------
(* The proof of record of SlruCore, for TLAPS. *)
EXTENDS SlruCore, TLAPS

ASSUME Intact == Omit = {}

USE Marks, Intact, SMTT("r10") DEF Has, Holds, Usable, Goto, Mark

LEMMA Initial == Init => Inv
  BY DEF Init, Inv, TypeOK, LockedDuringIO, TransferIsFaithful, CleanMeansWritten, OneSlotPerPage, NoLostUpdate

LEMMA Claim == Inv => Safe
  BY DEF Safe, Inv, TypeOK, LockedDuringIO, TransferIsFaithful, CleanMeansWritten, OneSlotPerPage, NoLostUpdate

LEMMA ResetAbandonedKeeps == ASSUME Inv, NEW s \in Slots, ResetAbandoned(s) PROVE Inv'
<1> USE DEF ResetAbandoned, Inv, TypeOK
<1>1. TypeOK'  OBVIOUS
<1>2. LockedDuringIO'  BY DEF LockedDuringIO
<1>3. TransferIsFaithful'  BY DEF TransferIsFaithful
<1>4. CleanMeansWritten'  BY DEF CleanMeansWritten
<1>5. OneSlotPerPage'  BY DEF OneSlotPerPage
<1>6. NoLostUpdate'  BY DEF NoLostUpdate
<1> HIDE DEF ResetAbandoned, TypeOK
<1> QED BY <1>1, <1>2, <1>3, <1>4, <1>5, <1>6

LEMMA LateLockKeeps == ASSUME Inv, NEW s \in Slots, NEW p \in Procs, LateLock(p, s) PROVE Inv'
  BY DEF LateLock, Inv, TypeOK, LockedDuringIO, TransferIsFaithful, CleanMeansWritten, OneSlotPerPage, NoLostUpdate

LEMMA StartWriteKeeps == ASSUME Inv, NEW s \in Slots, NEW p \in Procs, StartWrite(p, s) PROVE Inv'
<1> USE DEF StartWrite, Inv, TypeOK
<1>1. TypeOK'  OBVIOUS
<1>2. LockedDuringIO'  BY DEF LockedDuringIO
<1>3. TransferIsFaithful'  BY DEF TransferIsFaithful
<1>4. CleanMeansWritten'  BY DEF CleanMeansWritten
<1>5. OneSlotPerPage'  BY DEF OneSlotPerPage
<1>6. NoLostUpdate'  BY DEF NoLostUpdate
<1> HIDE DEF StartWrite, TypeOK
<1> QED BY <1>1, <1>2, <1>3, <1>4, <1>5, <1>6

LEMMA TransferKeeps == ASSUME Inv, NEW s \in Slots, NEW p \in Procs, Transfer(p, s) PROVE Inv'
  BY DEF Transfer, Inv, TypeOK, LockedDuringIO, TransferIsFaithful, CleanMeansWritten, OneSlotPerPage, NoLostUpdate

LEMMA FinishIOKeeps == ASSUME Inv, NEW s \in Slots, NEW p \in Procs, FinishIO(p, s) PROVE Inv'
<1> USE DEF FinishIO, Inv, TypeOK
<1>1. TypeOK'  OBVIOUS
<1>2. LockedDuringIO'  BY DEF LockedDuringIO
<1>3. TransferIsFaithful'  BY DEF TransferIsFaithful
<1>4. CleanMeansWritten'  BY DEF LockedDuringIO, TransferIsFaithful, CleanMeansWritten
<1>5. OneSlotPerPage'  BY DEF LockedDuringIO, OneSlotPerPage
<1>6. NoLostUpdate'  BY DEF LockedDuringIO, TransferIsFaithful, OneSlotPerPage, NoLostUpdate
<1> HIDE DEF FinishIO, TypeOK
<1> QED BY <1>1, <1>2, <1>3, <1>4, <1>5, <1>6

LEMMA AbandonKeeps == ASSUME Inv, NEW s \in Slots, NEW p \in Procs, Abandon(p, s) PROVE Inv'
  BY DEF Abandon, Inv, TypeOK, LockedDuringIO, TransferIsFaithful, CleanMeansWritten, OneSlotPerPage, NoLostUpdate

LEMMA StartReadKeeps == ASSUME Inv, NEW s \in Slots, NEW p \in Procs, NEW page \in Pages, StartRead(p, s, page)
    PROVE Inv'
  BY DEF Selects, StartRead, Inv, TypeOK, LockedDuringIO, TransferIsFaithful, CleanMeansWritten, OneSlotPerPage,
    NoLostUpdate

LEMMA ZeroPageKeeps == ASSUME Inv, NEW s \in Slots, NEW p \in Procs, NEW page \in Pages, NEW c \in Contents,
    ZeroPage(p, s, page, c) PROVE Inv'
  BY DEF Store, Selects, ZeroPage, Inv, TypeOK, LockedDuringIO, TransferIsFaithful, CleanMeansWritten,
    OneSlotPerPage, NoLostUpdate

LEMMA UpdateKeeps == ASSUME Inv, NEW s \in Slots, NEW c \in Contents, Update(s, c) PROVE Inv'
  BY DEF Store, Update, Inv, TypeOK, LockedDuringIO, TransferIsFaithful, CleanMeansWritten, OneSlotPerPage,
    NoLostUpdate

LEMMA Inductive == Inv /\ [Next]_vars => Inv'
<1>1. Inv /\ UNCHANGED vars => Inv'
  BY DEF vars, Inv, TypeOK, LockedDuringIO, TransferIsFaithful, CleanMeansWritten, OneSlotPerPage, NoLostUpdate
<1> QED BY <1>1, ResetAbandonedKeeps, LateLockKeeps, StartWriteKeeps, TransferKeeps, FinishIOKeeps, AbandonKeeps,
    StartReadKeeps, ZeroPageKeeps, UpdateKeeps DEF Next

THEOREM Safety == Init /\ [][Next]_vars => []Safe
  BY Initial, Inductive, Claim, PTL
=============================================================================
