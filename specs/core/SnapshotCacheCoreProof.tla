----------------------- MODULE SnapshotCacheCoreProof -----------------------
(* The proof of record of SnapshotCacheCore, for TLAPS. *)
EXTENDS SnapshotCacheCore, ProcArrayProof

USE Sizes, Intact, SMTT("r5") DEF Has, Inv, TypeOK, Array, Invalidate, Step, xids, scans, None

LEMMA Initial == Init => Inv
  BY ArrayInitial DEF Init, ArrayInit, Blank, Snapshots, Copying, Filling, HasTryLock, OneFiller,
    CopiesAgree, CacheIsRight

LEMMA Claim == Inv => Safe
  BY ScanIsExact DEF Safe, HasResult, CopiesAgree, Right, Exact

USE DEF Copying, Filling, HasTryLock, Scanned, InProgress

-----------------------------------------------------------------------------
(* Transactions and scans                                                   *)

LEMMA Bystander == ASSUME Inv, Array', UNCHANGED <<status, scans, cache, cacheValid, step>> PROVE Inv'
  BY DEF OneFiller, CopiesAgree, CacheIsRight, Right

\* The exclusive lock finds nobody at the cache.
LEMMA Completes ==
  ASSUME Inv, Array', Exclusive, UNCHANGED <<scans, cache, step>>,
         cacheValid' \in BOOLEAN, cacheValid' => Right(cache, {})'
  PROVE Inv'
  BY DEF Exclusive, OneFiller, CopiesAgree, CacheIsRight

LEMMA RollBackKeeps == ASSUME Inv, NEW b \in Backends, RollBack(b) PROVE Inv'
<1> USE DEF RollBack
<1> cacheValid => Right(cache, {})'  BY DEF RemoveSubxid, Complete, CacheIsRight, Right
<1> QED BY RemoveSubxidKeeps, Completes DEF RemoveSubxid, Complete

LEMMA DisownXidKeeps == ASSUME Inv, NEW b \in Backends, DisownXid(b) PROVE Inv'
<1> USE DEF DisownXid
<1> SUFFICES Array'  BY Bystander
<1> (\A xid \in Xids : owner[xid] # b) /\ \A e \in Entries : dummy[e] # b  BY OwnsNothing
<1> ArrayTypeOK'  BY DEF ArrayTypeOK
<1> USE Types DEF Typed, ArrayInv, Xids, XidsOf
<1> XidsInOrder' /\ SkipsItself'  BY DEF XidsInOrder, SkipsItself
<1> OwnersShowXids'
  <2> SUFFICES ASSUME NEW e \in Entries, NEW xid \in Xids PROVE OwnersShowXids!(e, xid)'  BY DEF OwnersShowXids
  <2> OwnersShowXids!(e, xid)  BY Zenon DEF OwnersShowXids
  <2> QED OBVIOUS
<1> EntriesAreLive'  BY TopXids, Dummies DEF EntriesAreLive
<1> QED BY DEF ScanSoFar

LEMMA ScanKeeps == ASSUME Inv, NEW b \in Backends, Scan(b) PROVE Inv'
<1> USE DEF Scan
<1> Array' /\ Calls(b)  BY LockingKeeps, ReadXmaxKeeps, ScanXidKeeps, ScanSubxidsKeeps
<1> pc'[b] # "reused"  BY Types DEF Typed, ShareLock, ReadXmax, ScanXid, ScanSubxids, ShareUnlock, Go
<1> QED BY DEF Calls, OneFiller, CopiesAgree, CacheIsRight, Right

-----------------------------------------------------------------------------
(* Copying the cache, and filling it                                        *)

LEMMA CopyingKeeps ==
  ASSUME Inv, NEW b \in Backends, TestValid(b) \/ CopyXmin(b) \/ CopyXmax(b) \/ CopyXip(b) PROVE Inv'
<1> USE DEF TestValid, CopyXmin, CopyXmax, CopyXip, Copies, Go
<1> snapshot[b] \in Snapshots /\ DOMAIN snapshot = Backends /\ DOMAIN pc = Backends  BY DEF ArrayTypeOK
<1> snapshot'[b] \in Snapshots  BY DEF Snapshots
<1> Takes(b, snapshot'[b])  BY DEF Takes
<1> Array'  BY TakesKeeps
<1> TypeOK' /\ OneFiller' /\ CacheIsRight'  BY DEF OneFiller, CacheIsRight, Right
<1> CopyXip(b) => Right(snapshot'[b], {})  BY DEF CopiesAgree, CacheIsRight, Right, Running, Snapshots
<1> QED BY DEF CopiesAgree, Right, Snapshots

\* The filler's own xids are running. Those below xmax are not below xmin, so to list them is enough.
LEMMA FillIsRight == ASSUME Inv, NEW b \in Backends, Scanned(b) PROVE ToCache(b) \in Snapshots /\ Right(ToCache(b), {})
<1> snapshot[b] \in Snapshots  BY DEF ArrayTypeOK
<1> USE Types DEF Typed, ArrayInv, Xids
<1> dummy[b] = NoEntry  BY DEF EntriesAreLive
<1> \A xid \in XidsOf(b) : xid \in Xids /\ owner[xid] = b  BY TopXids DEF EntriesAreLive, XidsOf
<1> \A xid \in XidsOf(b) : InProgress(xid) /\ procXid[b] <= xid  BY DEF XidsInOrder, OwnersShowXids, XidsOf
<1> \A xid \in XidsOf(b) : xid >= snapshot[b].xmin  BY DEF ScanSoFar
<1> ToCache(b) \in Snapshots  BY DEF ToCache, Snapshots
<1> QED BY ScanIsExact DEF ToCache, Snapshots, Exact, Right, Running

LEMMA FillingKeeps ==
  ASSUME Inv, NEW b \in Backends,
         TestInvalid(b) \/ TryLock(b) \/ Recheck(b) \/ Scribble(b) \/ LastStore(b) \/ SetValid(b) \/ Unlock(b)
  PROVE Inv'
<1> USE DEF TestInvalid, TryLock, Recheck, Scribble, LastStore, SetValid, Unlock, Fills
<1> Array'  BY ArrayStays
<1> Scanned(b)  BY DEF OneFiller
<1> ToCache(b) \in Snapshots /\ Right(ToCache(b), {})  BY FillIsRight
<1> TypeOK'  OBVIOUS
<1> OneFiller'  BY DEF OneFiller
<1> CopiesAgree'  BY DEF OneFiller, CopiesAgree, Right
<1> QED BY DEF OneFiller, CacheIsRight, Right

LEMMA Inductive == Inv /\ [Next]_vars => Inv'
<1> HAVE Inv /\ [Next]_vars
<1>1. CASE UNCHANGED vars  BY <1>1, ArrayStays, Bystander DEF vars
<1>2. ASSUME NEW e \in Entries, EndTransaction(e) PROVE Inv'
  BY <1>2, EndKeeps, Completes DEF EndTransaction, Retires, End, Complete
<1>3. ASSUME NEW b \in Backends, GetNewTransactionId(b) \/ Prepare(b) \/ DisownSubxids(b) PROVE Inv'
  <2> USE <1>3 DEF GetNewTransactionId, Prepare, DisownSubxids
  <2> Array'  BY NewXidKeeps, StoreXidKeeps, AddDummyKeeps, ClearedKeeps
  <2> QED BY Bystander DEF NewXid, StoreXid, AddDummy, Cleared
<1> HIDE DEF Inv
<1> QED BY <1>1, <1>2, <1>3, RollBackKeeps, DisownXidKeeps, ScanKeeps, CopyingKeeps, FillingKeeps DEF Next

THEOREM Safety == Init /\ [][Next]_vars => []Safe
<1> HIDE DEF Inv
<1> QED BY Initial, Inductive, Claim, PTL
=============================================================================
