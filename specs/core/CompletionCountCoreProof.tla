---------------------- MODULE CompletionCountCoreProof ----------------------
(* The proof of record of CompletionCountCore, for TLAPS. *)
EXTENDS CompletionCountCore, ProcArrayProof

USE Sizes, Intact, SMTT("r5") DEF Has, Inv, TypeOK, Array, Count, kept, xids, scans, None

LEMMA Initial == Init => Inv
  BY ArrayInitial DEF Init, ArrayInit, Blank, Snapshots, CountOnlyRises, KeptIsExact, ReusedIsExact

LEMMA Claim == Inv => Safe
  BY ScanIsExact DEF Safe, HasResult, ReusedIsExact

\* A step that raises the count leaves nothing to reuse.
LEMMA Counted == ASSUME Inv, Array', Count(TRUE), Exclusive, UNCHANGED scans PROVE Inv'
  BY DEF Exclusive, CountOnlyRises, KeptIsExact, ReusedIsExact

\* Any other ends no xid, and takes none from its backend.
Quiet ==
  /\ UNCHANGED status
  /\ \A b \in Backends : XidsOf(b) \subseteq XidsOf(b)'
  /\ \A b \in Backends : pc'[b] = "reused" =>
       \/ pc[b] = "reused" /\ snapshot'[b] = snapshot[b]
       \/ previousCount[b] = completionCount /\ snapshot'[b] = previous[b]

LEMMA Uncounted == ASSUME Inv, Array', Count(FALSE), Quiet PROVE Inv'
  BY DEF Quiet, CountOnlyRises, KeptIsExact, ReusedIsExact, Exact, InProgress

LEMMA GetNewTransactionIdKeeps == ASSUME Inv, NEW b \in Backends, GetNewTransactionId(b) PROVE Inv'
<1> USE DEF GetNewTransactionId
<1> Quiet  BY Types DEF Typed, Quiet, NewXid, StoreXid, XidsOf
<1> QED BY NewXidKeeps, StoreXidKeeps, Uncounted

LEMMA PrepareKeeps == ASSUME Inv, NEW b \in Backends, Prepare(b) PROVE Inv'
<1> USE DEF Prepare
<1> Quiet  BY Types DEF Typed, Quiet, AddDummy, XidsOf
<1> QED BY AddDummyKeeps, Uncounted

LEMMA ScanKeeps == ASSUME Inv, NEW b \in Backends, Scan(b) PROVE Inv'
<1> USE DEF Scan
<1> Array' /\ Calls(b)  BY LockingKeeps, ReadXmaxKeeps, ScanXidKeeps, ScanSubxidsKeeps
<1> pc'[b] # "reused"  BY Types DEF Typed, ShareLock, ReadXmax, ScanXid, ScanSubxids, Go
<1> Quiet  BY DEF Quiet, Calls, XidsOf
<1> QED BY Uncounted

LEMMA ReuseKeeps == ASSUME Inv, NEW b \in Backends, Reuse(b) PROVE Inv'
<1> USE DEF Reuse
<1> Takes(b, previous[b]) /\ previous[b] \in Snapshots  BY DEF Takes
<1> Quiet  BY Types DEF Typed, Quiet, Go, XidsOf
<1> QED BY TakesKeeps, Uncounted

LEMMA ReturnKeeps == ASSUME Inv, NEW b \in Backends, Return(b) PROVE Inv'
<1> USE DEF Return
<1> Array' /\ Calls(b)  BY LockingKeeps
<1> pc'[b] = "idle" /\ Exact(snapshot[b], XidsOf(b))  BY Claim, Types DEF Typed, Safe, ShareUnlock, Go
<1> snapshot[b] \in Snapshots /\ Blank \in Snapshots  BY DEF ArrayTypeOK, Blank, Snapshots
<1> TypeOK' /\ CountOnlyRises'  BY DEF CountOnlyRises
<1> QED BY DEF Calls, CountOnlyRises, KeptIsExact, ReusedIsExact, Exact, InProgress, XidsOf

LEMMA Inductive == Inv /\ [Next]_vars => Inv'
<1> HAVE Inv /\ [Next]_vars
<1>1. CASE UNCHANGED vars  BY <1>1, ArrayStays, Uncounted DEF vars, Quiet, XidsOf
<1>2. ASSUME NEW e \in Entries, EndTransaction(e) PROVE Inv'
  BY <1>2, EndKeeps, Counted DEF EndTransaction, Retires, End, Complete
<1>3. ASSUME NEW b \in Backends, RollBack(b) PROVE Inv'
  BY <1>3, RemoveSubxidKeeps, Counted DEF RollBack, RemoveSubxid, Complete
<1>4. ASSUME NEW b \in Backends, ClearTransaction(b) PROVE Inv'
  BY <1>4, ClearedKeeps, Counted DEF ClearTransaction, Cleared
<1> HIDE DEF Inv
<1> QED BY <1>1, <1>2, <1>3, <1>4, GetNewTransactionIdKeeps, PrepareKeeps, ScanKeeps, ReuseKeeps, ReturnKeeps DEF Next

THEOREM Safety == Init /\ [][Next]_vars => []Safe
<1> HIDE DEF Inv
<1> QED BY Initial, Inductive, Claim, PTL
=============================================================================
