--------------------------- MODULE ProcArrayProof ---------------------------
(* What the proofs of SnapshotCacheCore and CompletionCountCore share. *)
EXTENDS ProcArray, TLAPS

ASSUME Intact == Omit = {}

Array == ArrayTypeOK /\ ArrayInv

\* Most steps need only this much of ArrayTypeOK, which leads a solver astray less.
Typed ==
  /\ nextXid \in 1 .. NXids + 1 /\ latestCompletedXid \in 0..NXids
  /\ DOMAIN procXid = Entries /\ DOMAIN subxids = Entries /\ DOMAIN newXid = Entries /\ DOMAIN dummy = Entries
  /\ DOMAIN pc = Backends /\ DOMAIN snapshot = Backends /\ DOMAIN toScan = Backends /\ DOMAIN entry = Backends
  /\ DOMAIN owner = Xids
  /\ \A e \in Entries : procXid[e] \in 0..NXids /\ newXid[e] \in 0..NXids /\ subxids[e] \subseteq Xids
  /\ \A b \in Backends : snapshot[b].xmin \in Int /\ snapshot[b].xmax \in Int /\ entry[b] \in Entries \cup {NoEntry}

USE Sizes, Intact, SMTT("r5")
  DEF Has, Array, ArrayInv, Typed, None, Xids, XidsOf, InProgress, Exclusive, AtRest, Clear, Least, Go, xids, scans

LEMMA Types == ArrayTypeOK => Typed
  BY DEF ArrayTypeOK, Snapshots

\* An instance of EntriesAreLive that a solver does not find by itself
LEMMA TopXids == Array => \A e \in Entries : procXid[e] # None =>
                   procXid[e] # newXid[e] /\ owner[procXid[e]] = IF dummy[e] = NoEntry THEN e ELSE dummy[e]
<1> SUFFICES ASSUME Array, NEW e \in Entries, procXid[e] # None PROVE EntriesAreLive!1!(e, procXid[e])  OBVIOUS
<1> procXid[e] \in Xids  BY Types
<1> QED BY Zenon DEF EntriesAreLive

LEMMA Dummies == Array => \A b \in Backends : dummy[b] # NoEntry => dummy[b] \in Entries \ Backends
  BY DEF ArrayTypeOK, EntriesAreLive

LEMMA ArrayInitial == ArrayInit => Array
<1> HAVE ArrayInit
<1> USE DEF ArrayInit
<1> ArrayTypeOK  BY DEF ArrayTypeOK, Snapshots, Blank
<1> QED BY DEF XidsInOrder, OwnersShowXids, EntriesAreLive, ScanSoFar, SkipsItself

LEMMA ArrayStays == Array /\ UNCHANGED <<xids, scans>> => Array'
<1> HAVE Array /\ UNCHANGED <<xids, scans>>
<1> ArrayTypeOK' /\ SkipsItself'  BY DEF ArrayTypeOK, SkipsItself
<1> XidsInOrder' /\ OwnersShowXids' /\ EntriesAreLive'  BY DEF XidsInOrder, OwnersShowXids, EntriesAreLive
<1> QED BY DEF ScanSoFar

\* An xid that a finished scan does not list is the caller's own, or is at or above xmax.
LEMMA ScanIsExact == ASSUME Array, NEW b \in Backends, Scanned(b) PROVE Exact(snapshot[b], XidsOf(b))
<1> SUFFICES ASSUME NEW xid \in Xids, xid \notin XidsOf(b) PROVE Running(xid, snapshot[b]) <=> InProgress(xid)
  BY DEF Exact
<1> USE Types DEF Scanned
<1> (~InProgress(xid) => xid <= latestCompletedXid) /\ newXid[b] = None  BY DEF XidsInOrder
<1> owner[xid] # b  BY DEF OwnersShowXids
<1> QED BY DEF ScanSoFar, Running

-----------------------------------------------------------------------------
(* Transactions                                                             *)

LEMMA NewXidKeeps == ASSUME Array, NEW b \in Backends, NewXid(b) PROVE Array'
<1> USE Types DEF NewXid
<1> ArrayTypeOK' /\ SkipsItself'  BY DEF ArrayTypeOK, SkipsItself
<1> /\ latestCompletedXid < nextXid /\ owner[nextXid] = NoEntry /\ dummy[b] = NoEntry
    /\ \A e \in Entries : newXid[e] = None
  BY DEF XidsInOrder
<1> XidsInOrder'  BY DEF XidsInOrder
<1> OwnersShowXids'  BY DEF OwnersShowXids
<1> EntriesAreLive'  BY TopXids, Dummies DEF EntriesAreLive
<1> QED BY DEF ScanSoFar

LEMMA StoreXidKeeps == ASSUME Array, NEW b \in Backends, StoreXid(b) PROVE Array'
<1> USE Types DEF StoreXid
<1> ArrayTypeOK' /\ SkipsItself'  BY DEF ArrayTypeOK, SkipsItself
<1> dummy[b] = NoEntry /\ owner[newXid[b]] = b /\ newXid[b] = nextXid - 1  BY DEF XidsInOrder
<1> procXid[b] # None => owner[procXid[b]] = b /\ procXid[b] # newXid[b]  BY TopXids
<1> procXid[b] < newXid[b]  BY DEF XidsInOrder
<1> XidsInOrder'  BY DEF XidsInOrder
<1> OwnersShowXids'  BY DEF OwnersShowXids
<1> EntriesAreLive'  BY TopXids, Dummies DEF EntriesAreLive
<1> QED BY DEF ScanSoFar

\* What an entry at rest shows, it owns. No other entry shows it, and nobody is about to store it.
LEMMA AtRestOwns == ASSUME Array, NEW e \in Entries, AtRest(e)
  PROVE /\ dummy[e] = NoEntry /\ XidsOf(e) \subseteq Xids
        /\ \A xid \in Xids : xid \in XidsOf(e) <=> owner[xid] = e
        /\ \A other \in Entries \ {e} : dummy[other] # e
<1> USE Types
<1> dummy[e] = NoEntry /\ \A other \in Entries \ {e} : dummy[other] # e  BY DEF EntriesAreLive
<1> \A xid \in Xids : owner[xid] = e => xid \in XidsOf(e)  BY DEF OwnersShowXids
<1> QED BY DEF EntriesAreLive

LEMMA EndKeeps == ASSUME Array, NEW e \in Entries, End(e) PROVE Array'
<1> USE Types DEF End, Complete
<1> /\ dummy[e] = NoEntry /\ (\A other \in Entries \ {e} : dummy[other] # e)
    /\ XidsOf(e) \subseteq Xids /\ \A xid \in Xids : xid \in XidsOf(e) <=> owner[xid] = e
  BY AtRestOwns
<1> HIDE DEF XidsOf
<1> ArrayTypeOK'  BY DEF ArrayTypeOK
<1> XidsInOrder'  BY DEF XidsInOrder
<1> OwnersShowXids'  BY DEF OwnersShowXids, XidsOf
<1> EntriesAreLive'
  <2>1. EntriesAreLive!1'  BY TopXids DEF EntriesAreLive
  <2>2. EntriesAreLive!2'
    <3> EntriesAreLive!2  BY DEF EntriesAreLive
    <3> QED BY Dummies
  <2> QED BY ONLY <2>1, <2>2, Zenon DEF EntriesAreLive
<1> QED BY DEF ScanSoFar, SkipsItself

LEMMA RemoveSubxidKeeps == ASSUME Array, NEW b \in Backends, RemoveSubxid(b) PROVE Array'
<1> PICK gone \in subxids[b] :
      Complete(b, {gone}, "aborted") /\ subxids' = [subxids EXCEPT ![b] = @ \ {gone}] /\ UNCHANGED procXid
  BY DEF RemoveSubxid
<1> USE Types DEF Complete
<1> gone \in Xids /\ dummy[b] = NoEntry /\ \A other \in Entries \ {b} : dummy[other] # b  BY AtRestOwns
<1> owner[gone] = b  BY DEF EntriesAreLive
<1> gone > procXid[b]  BY DEF OwnersShowXids
<1> ArrayTypeOK'  BY DEF ArrayTypeOK
<1> XidsInOrder'  BY DEF XidsInOrder
<1> OwnersShowXids'  BY DEF OwnersShowXids
<1> EntriesAreLive'  BY TopXids, Dummies DEF EntriesAreLive
<1> QED BY DEF ScanSoFar, SkipsItself

LEMMA AddDummyKeeps == ASSUME Array, NEW b \in Backends, AddDummy(b) PROVE Array'
<1> PICK d \in Entries \ Backends : AddDummy(b)!(d)  BY DEF AddDummy
<1> USE Types
<1> dummy[b] = NoEntry /\ \A xid \in Xids : xid \in XidsOf(b) <=> owner[xid] = b  BY AtRestOwns
<1> dummy[d] = NoEntry /\ \A e \in Entries : dummy[e] \notin {b, d}  BY DEF EntriesAreLive
<1> newXid[d] = None  BY DEF XidsInOrder
<1> \A xid \in Xids : owner[xid] # d  BY DEF OwnersShowXids
<1> ArrayTypeOK'  BY DEF ArrayTypeOK
<1> XidsInOrder'  BY DEF XidsInOrder
<1> OwnersShowXids'  BY DEF OwnersShowXids
<1> EntriesAreLive'  BY TopXids, Dummies DEF EntriesAreLive
<1> QED BY DEF ScanSoFar, SkipsItself

\* A backend that has a dummy owns nothing, so no scan depends on what its entry shows.
LEMMA OwnsNothing == ASSUME Array, NEW b \in Backends, dummy[b] # NoEntry
  PROVE pc[b] = "idle" /\ (\A xid \in Xids : owner[xid] # b) /\ \A e \in Entries : dummy[e] # b
<1> newXid[b] = None  BY DEF XidsInOrder
<1> QED BY DEF OwnersShowXids, EntriesAreLive

LEMMA ClearedKeeps == ASSUME Array, NEW b \in Backends, Cleared(b) PROVE Array'
<1> USE Types DEF Cleared
<1> (\A xid \in Xids : owner[xid] # b) /\ \A e \in Entries : dummy[e] # b  BY OwnsNothing
<1> ArrayTypeOK' /\ SkipsItself'  BY DEF ArrayTypeOK, SkipsItself
<1> XidsInOrder'  BY DEF XidsInOrder
<1> OwnersShowXids'  BY DEF OwnersShowXids
<1> EntriesAreLive'  BY TopXids, Dummies DEF EntriesAreLive
<1> QED BY DEF ScanSoFar

-----------------------------------------------------------------------------
(* GetSnapshotData                                                          *)

\* A step of b's call changes only b's own entries, so ScanSoFar is left to prove for b alone.
Calls(b) ==
  /\ UNCHANGED xids /\ (pc[b] = "idle" => AtRest(b))
  /\ \A c \in Backends \ {b} :
       pc'[c] = pc[c] /\ snapshot'[c] = snapshot[c] /\ toScan'[c] = toScan[c] /\ entry'[c] = entry[c]

LEMMA CallKeeps == ASSUME Array, NEW b \in Backends, Calls(b), ArrayTypeOK', SkipsItself', ScanSoFar!(b)' PROVE Array'
<1> USE DEF Calls
<1> newXid[b] = None  BY DEF XidsInOrder
<1> dummy[b] = NoEntry  BY DEF EntriesAreLive
<1> XidsInOrder' /\ OwnersShowXids' /\ EntriesAreLive'  BY DEF XidsInOrder, OwnersShowXids, EntriesAreLive
<1> QED BY DEF ScanSoFar

\* With the lock, and in place of a scan, a backend may take its snapshot from anywhere.
Takes(b, new) ==
  /\ Go(b, "locked", "locked") \/ Go(b, "locked", "reused")
  /\ snapshot' = [snapshot EXCEPT ![b] = new] /\ UNCHANGED <<toScan, entry>>

LEMMA TakesKeeps == ASSUME Array, NEW b \in Backends, NEW new \in Snapshots, Takes(b, new) PROVE Array'
<1> USE DEF Takes
<1> ArrayTypeOK'  BY DEF ArrayTypeOK
<1> Calls(b) /\ SkipsItself' /\ ScanSoFar!(b)'  BY Types DEF Calls, SkipsItself
<1> QED BY CallKeeps

LEMMA LockingKeeps == ASSUME Array, NEW b \in Backends, ShareLock(b) \/ ShareUnlock(b) PROVE Array' /\ Calls(b)
<1> USE DEF ShareLock, ShareUnlock, HasResult, Scanned
<1> Blank \in Snapshots  BY DEF Blank, Snapshots
<1> ArrayTypeOK'  BY DEF ArrayTypeOK
<1> Calls(b) /\ SkipsItself' /\ ScanSoFar!(b)'  BY Types DEF Calls, SkipsItself
<1> QED BY CallKeeps

LEMMA ReadXmaxKeeps == ASSUME Array, NEW b \in Backends, ReadXmax(b) PROVE Array' /\ Calls(b)
<1> USE Types DEF ReadXmax
<1> snapshot'[b] \in Snapshots  BY DEF Snapshots
<1> ArrayTypeOK'  BY DEF ArrayTypeOK
<1> Calls(b) /\ SkipsItself'  BY DEF Calls, SkipsItself
<1> ASSUME NEW xid \in Xids, InProgress(xid), xid <= latestCompletedXid
    PROVE owner[xid] \in Entries /\ procXid[owner[xid]] # None /\ procXid[owner[xid]] <= xid
  <2> owner[xid] \in Entries \cup {NoEntry}  BY DEF ArrayTypeOK
  <2> owner[xid] \in Entries /\ xid # newXid[owner[xid]]  BY DEF XidsInOrder
  <2> QED BY DEF OwnersShowXids
<1> ScanSoFar!(b)'  OBVIOUS
<1> QED BY CallKeeps

LEMMA ScanXidKeeps == ASSUME Array, NEW b \in Backends, ScanXid(b) PROVE Array' /\ Calls(b)
<1> PICK e \in toScan[b] : ScanXid(b)!(e)  BY DEF ScanXid
<1> e \in Entries /\ snapshot[b] \in Snapshots  BY DEF ArrayTypeOK
<1> USE Types
<1> snapshot'[b] \in Snapshots  BY DEF Snapshots
<1> ArrayTypeOK'  BY DEF ArrayTypeOK
<1> Calls(b) /\ SkipsItself'  BY DEF Calls, SkipsItself
<1> procXid[e] # None => InProgress(procXid[e])  BY TopXids DEF XidsInOrder
<1> ASSUME NEW xid \in Xids, owner[xid] = e, xid <= latestCompletedXid
    PROVE procXid[e] # None /\ procXid[e] <= xid /\ (xid = procXid[e] \/ xid \in subxids[e])
  <2> xid # newXid[e]  BY DEF XidsInOrder
  <2> QED BY DEF OwnersShowXids
<1> ScanSoFar!(b)  BY DEF ScanSoFar
<1> ScanSoFar!(b)'  BY DEF Snapshots
<1> QED BY CallKeeps

LEMMA ScanSubxidsKeeps == ASSUME Array, NEW b \in Backends, ScanSubxids(b) PROVE Array' /\ Calls(b)
<1> USE Types DEF ScanSubxids
<1> ScanSoFar!(b)  BY DEF ScanSoFar
<1> entry[b] \in Entries /\ snapshot[b] \in Snapshots  BY DEF ArrayTypeOK
<1> snapshot'[b] \in Snapshots  BY DEF Snapshots
<1> ArrayTypeOK'  BY DEF ArrayTypeOK
<1> Calls(b) /\ SkipsItself'  BY DEF Calls, SkipsItself
<1> \A xid \in subxids[entry[b]] : InProgress(xid)  BY DEF EntriesAreLive, XidsInOrder
<1> ScanSoFar!(b)'  BY DEF Snapshots
<1> QED BY CallKeeps
=============================================================================
